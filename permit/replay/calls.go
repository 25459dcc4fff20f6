// Package replay puts the tool calls in past transcripts to today's permission
// rules, or to rules on trial, and says what would go differently and which
// rules would have saved the most prompts.
package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"ccdial/claude/session"
	"ccdial/config/schema"
	"ccdial/internal/jsonl"
	"ccdial/internal/parallel"
	"ccdial/internal/safefile"
	"ccdial/permit"
)

// An outcome is what became of a call.
type outcome uint8

const (
	unrecorded outcome = iota // it ran, under a release that did not note why
	allowed                   // by a rule or the mode
	approved                  // by the user, at a prompt
	refused                   // likewise
	unanswered                // it would have prompted, in a session with nobody to ask
	denied                    // by a rule or the mode
	hooked                    // a hook decided
)

// A call is one that was made and answered.
type call struct {
	permit.Call
	id       string
	project  string
	mode     permit.Mode // empty if the transcript does not say
	time     time.Time
	answered time.Time
	outcome  outcome
}

// A Past is every answered tool call in the transcripts, each once.
type Past struct {
	calls      []*call
	skipped    int     // lines that are damaged or too long
	unreadable []error // transcripts and folders
}

// A reading is what one transcript holds.
type reading struct {
	calls   []*call
	modes   []modeChange
	skipped int
	err     error
}

type modeChange struct {
	time time.Time
	mode permit.Mode
}

// Read gathers the calls in Claude Code's folder. It fails only if ctx is cancelled.
func Read(ctx context.Context, claudeDir string) (*Past, error) {
	return ReadSince(ctx, claudeDir, time.Time{})
}

// ReadSince is [Read] without the transcripts that have not been written to since some time.
func ReadSince(ctx context.Context, claudeDir string, since time.Time) (*Past, error) {
	files, failures := session.Files(claudeDir)
	files = slices.DeleteFunc(files, func(f session.File) bool { return f.Modified.Before(since) })
	readings := make([]reading, len(files))
	parallel.Spread(len(files), func() func(int) {
		var lines jsonl.Reader
		return func(i int) {
			if ctx.Err() == nil {
				readings[i] = read(files[i], &lines)
			}
		}
	})

	modes := map[string][]modeChange{}
	for i, f := range files {
		if !f.Subagent {
			modes[f.ID] = readings[i].modes
		}
	}
	past := &Past{unreadable: failures}
	seen := map[string]bool{}
	for i, r := range readings {
		past.skipped += r.skipped
		if r.err != nil && !errors.Is(r.err, fs.ErrNotExist) {
			past.unreadable = append(past.unreadable, r.err)
		}
		for _, c := range r.calls {
			if c.mode == "" {
				// A subagent works in the mode that its session was in.
				c.mode = modeAt(modes[files[i].ID], c.time)
			}
			if !seen[c.id] {
				past.calls = append(past.calls, c)
				seen[c.id] = true
			}
		}
	}
	return past, ctx.Err()
}

func modeAt(changes []modeChange, at time.Time) permit.Mode {
	for _, change := range slices.Backward(changes) {
		if !change.time.After(at) {
			return change.mode
		}
	}
	return ""
}

func read(f session.File, lines *jsonl.Reader) (found reading) {
	file, info, err := safefile.Open(f.Path)
	if err != nil {
		return reading{err: err}
	}
	defer file.Close()

	var current modeChange
	open := map[string]*call{} // calls that have no answer yet, by ID
	started := sync.OnceValue(f.Start)
	for line := range lines.Forward(file, 0, info.Size()) {
		r, ok := session.Parse(line.Text)
		if !ok {
			if !line.Blank() {
				found.skipped++
			}
			continue
		}
		if !r.Time.IsZero() {
			current.time = r.Time
		}
		if mode := permit.Mode(r.Mode); mode != current.mode && slices.Contains(permit.Modes[:], mode) {
			current.mode = mode
			found.modes = append(found.modes, current)
		}
		for _, b := range r.Blocks {
			if c, answers := open[b.CallID]; answers && b.Type == "tool_result" {
				c.outcome = outcomeOf(&r, b)
				c.answered = current.time
				found.calls = append(found.calls, c)
				delete(open, b.CallID)
			} else if made, ok := callOf(b); ok {
				project := f.Project(r.Dir)
				if project == "" {
					project = cmp.Or(started(), r.Dir)
				}
				if r.Dir != project {
					made.Cwd = r.Dir
				}
				open[b.CallID] = &call{Call: made, id: b.CallID, project: project, mode: current.mode, time: current.time}
			}
		}
	}
	found.err = lines.Err()
	return found
}

// callOf returns the call in a block, if it is one that rules decide on. Long
// fields such as a file's new contents are dropped, as no rule looks at them.
func callOf(b session.Block) (permit.Call, bool) {
	const maxFieldLength = 512

	if b.Type != "tool_use" || schema.ToolNamed(b.Tool).Kind == schema.AsksUser {
		return permit.Call{}, false
	}
	made := permit.Call{Tool: b.Tool}
	mainField := permit.MainField(b.Tool)
	input := jsonl.Read(b.Input)
	for key := range input.Object() {
		name := string(key)
		value := input.Raw()
		if len(value) > maxFieldLength && name != mainField {
			continue
		}
		if bytes.HasPrefix(value, []byte(`"`)) {
			value = jsonl.Unquote(value)
		}
		made.Input = append(made.Input, permit.Field{Name: name, Value: string(value)})
	}
	return made, input.Complete() && made.Validate() == nil
}

func outcomeOf(r *session.Record, result session.Block) outcome {
	namesUser := strings.HasPrefix(r.Decider, "user")
	byUser := namesUser && !r.ByRule
	// A headless session also says "user-rejected" of a call that it had nobody to ask about.
	saidNo := r.Denial == "user-rejected" && (namesUser || (r.Decider == "" && !r.Headless))
	switch {
	case saidNo || (byUser && r.Rejected):
		return refused
	case byUser:
		return approved
	case r.Decider == "hook":
		return hooked
	case r.Denial == "user-rejected":
		return unanswered
	case r.Rejected || r.Denial != "":
		return denied
	case r.Decider != "":
		return allowed
	case !result.Failed:
		return unrecorded
	}
	// Older releases tell only the model.
	switch text := result.Text(); {
	case strings.HasPrefix(text, "The user doesn't want to"):
		return refused
	case strings.HasPrefix(text, "Permission to ") && strings.Contains(text, "has been denied"):
		return denied
	}
	return unrecorded
}

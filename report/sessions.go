package report

import (
	"cmp"
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// Sessions lists the user's sessions, the running ones first.
type Sessions struct {
	Sessions []Session `json:"sessions"`

	listed []session.Listing
	hits   map[string]session.Hit
	now    time.Time
	width  int
}

// A Session is one of them.
type Session struct {
	ID         string    `json:"id"`
	Title      string    `json:"title"`
	State      string    `json:"state"`
	WaitingFor string    `json:"waitingFor,omitempty"`
	PID        int       `json:"pid,omitempty"`
	Directory  string    `json:"directory"`
	Branch     string    `json:"branch,omitempty"`
	Model      string    `json:"model,omitempty"`
	Active     time.Time `json:"lastActive,omitzero"`
	Transcript string    `json:"transcript,omitempty"`
	Resume     string    `json:"resume"`
	Pane       string    `json:"tmuxPane,omitempty"`
	Match      string    `json:"match,omitempty"` // what a search has found in it
}

// NewSessions describes sessions, for a terminal of some width or 0.
func NewSessions(listed []session.Listing, now time.Time, width int) Sessions {
	result := Sessions{Sessions: []Session{}, listed: listed, now: now, width: width}
	for _, l := range listed {
		s := Session{
			ID:         l.ID,
			Title:      l.Title(),
			State:      l.State(),
			Directory:  l.Dir,
			Branch:     l.Branch,
			Model:      l.Model,
			Active:     l.Active,
			Transcript: l.Path,
			Resume:     l.ResumeCommand(),
		}
		if l.Process != nil {
			s.WaitingFor = l.Process.WaitingFor
			s.PID = l.Process.PID
			s.Pane = l.Process.Tmux
		}
		result.Sessions = append(result.Sessions, s)
	}
	return result
}

// Found adds what a search has found in each session.
func (s Sessions) Found(hits map[string]session.Hit) Sessions {
	s.hits = hits
	for i := range s.Sessions {
		s.Sessions[i].Match = hits[s.Sessions[i].ID].Entry.Text
	}
	return s
}

// NotRead words the failure to read a transcript, or a folder of them.
func NotRead(places config.Places, err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "Not read: " + places.Tilde(failure.Path) + ": " + failure.Err.Error()
	}
	return "Not read: " + err.Error()
}

// Speaker names who said or ran an entry.
func Speaker(hit session.Hit) string {
	switch {
	case hit.Entry.Kind == session.Call:
		return hit.Entry.Tool
	case hit.File.Subagent:
		return "Subagent"
	case hit.Entry.Kind == session.Prompt:
		return "You"
	case hit.Entry.Kind == session.Reply:
		return "Claude"
	}
	return "Note"
}

// Highlight marks a query's words in a line whose text has been masked.
func Highlight(line rich.Line, query session.Query) rich.Line {
	var marked rich.Line
	for _, span := range line {
		lower := strings.ToLower(span.Text)
		// Where another case has another length, a place in one text is not that in the other.
		for len(lower) == len(span.Text) && !span.Hang {
			start, end := firstWord(lower, query.Words)
			if start == end {
				break
			}
			marked = append(marked,
				rich.Span{Text: span.Text[:start], Style: span.Style},
				rich.Span{Text: span.Text[start:end], Style: MatchStyle})
			span.Text = span.Text[end:]
			lower = lower[end:]
		}
		marked = append(marked, span)
	}
	return marked
}

// MatchStyle is that of the words which a search has found.
var MatchStyle = rich.Style{FG: rich.Yellow, Attr: rich.Reverse}

func firstWord(text string, words []string) (start, end int) {
	for _, word := range words {
		if i := strings.Index(text, word); i >= 0 && (start == end || i < start) {
			start = i
			end = i + len(word)
		}
	}
	return start, end
}

// Lines gives each session a row, and another for the way back to it.
func (s Sessions) Lines() []rich.Line {
	const stateWidth = 13

	if len(s.listed) == 0 {
		return []rich.Line{{rich.Muted("None yet")}}
	}
	var rows []rich.Line
	for _, l := range s.listed {
		title := l.Label()
		if l.Process != nil && l.Process.WaitingFor != "" {
			title = "(" + l.Process.WaitingFor + ") " + title
		}
		rows = append(
			rows,
			rich.Row(SessionState(&l, s.now), rich.Plain(title).Max(cmp.Or(s.width, 120)-stateWidth)),
		)
		if hit := s.hits[l.ID]; hit.Entry.Text != "" && hit.Entry.Text != title {
			match := rich.Accent(Speaker(hit) + ": " + hit.Entry.Text)
			rows = append(rows, rich.Row(rich.Plain(""), match.Max(cmp.Or(s.width, 120)-stateWidth)))
		}
		rows = append(rows, rich.Row(rich.Plain(""), wayBack(l)))
	}
	return rows
}

// wayBack gives the command that resumes a session or, for one that runs, where it is.
func wayBack(l session.Listing) rich.Span {
	switch {
	case l.Process == nil:
		resume := rich.Command(l.ResumeCommand())
		resume.Style = rich.MutedStyle
		return resume
	case l.Process.Tmux != "":
		return rich.Muted(l.ID + " in " + l.Dir + ", tmux pane " + l.Process.Tmux)
	}
	return rich.Muted(l.ID + " in " + l.Dir + ", process " + strconv.Itoa(l.Process.PID))
}

// SessionState says what a running session is doing, or how long ago another was active.
func SessionState(l *session.Listing, now time.Time) rich.Span {
	if l.Process == nil {
		return rich.Muted(human.Ago(l.Active, now))
	}
	return ProcessState(l.Process.State)
}

// ProcessState returns a state with its sign and color.
func ProcessState(state session.State) rich.Span {
	switch state {
	case session.Waiting:
		return rich.Warn("! waiting")
	case session.Busy:
		return rich.Accent("● busy")
	}
	return rich.Good("○ " + string(state))
}

// Clock returns the clock that the timeFormat and timeZone settings ask for. Now is in the system's zone.
func Clock(c *config.Config, now time.Time) human.Clock {
	return human.NewClock(
		c.InForce("timeFormat").Str(), c.InForce("timeZone").Str(), now.Location(), c.Env.Get,
	)
}

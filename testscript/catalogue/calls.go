package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/policy"
	"ccdial/testscript/sandbox"
)

const (
	recordedCalls = "permit/policy/testdata"

	// Glob and Grep exist only in a session that names them.
	toolsWithSearch = "Agent,Bash,Edit,Glob,Grep,NotebookEdit,Read,Skill,WebFetch,WebSearch,Write"
)

// refusalWords mark a tool's error as a refusal, where the result lists no denial.
var refusalWords = []string{
	"denied by your permission settings", "deny rule", "denied by permission rule",
	"blocked by permission rules", "No such tool available",
}

// recordedCalls replays the recorded tool calls, with a session for each case. Of an older release
// it asks only whether it allows a call that ccdial says it denies.
func (c comparison) recordedCalls() ([]section, error) {
	cases, err := c.recordings(recordedCalls)
	if err != nil {
		return nil, err
	}
	var changed []string
	replayed := 0
	for _, recorded := range cases {
		name := recorded.Get("name").Str()
		if err := furnish(recorded.Get("files")); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		calls, err := c.worthReplaying(recorded.Get("calls").List())
		if err != nil {
			return nil, err
		}
		changes, err := c.replay(calls)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, change := range changes {
			changed = append(changed, name+": "+change)
		}
		replayed += len(calls)
	}
	fmt.Fprintf(os.Stderr, "replayed %d recorded calls\n", replayed)
	return []section{{"Recorded calls that changed", changed}}, nil
}

// furnish empties the sandbox's folders, and writes the files of a case.
func furnish(files *jsonedit.Value) error {
	var errs []error
	for _, folder := range []string{sandbox.Home, sandbox.Project, managedDir} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			errs = append(errs, os.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	for _, m := range files.Fields() {
		_, err := writeFile(m.Name, m.Value.Text)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// worthReplaying leaves out the calls to MCP servers, which the sandbox lacks, and for an older
// release those that ccdial does not deny.
func (c comparison) worthReplaying(calls []*jsonedit.Value) ([]*jsonedit.Value, error) {
	calls = slices.DeleteFunc(slices.Clone(calls), func(call *jsonedit.Value) bool {
		return strings.HasPrefix(call.Get("tool").Str(), "mcp__")
	})
	if !c.isOlderRelease() {
		return calls, nil
	}
	places, err := config.Locate(config.Env{"HOME=" + sandbox.Home}, sandbox.Project)
	if err != nil {
		return nil, err
	}
	places.Catalogue = c.catalogue
	rules := policy.New(config.Load(places), policy.Trial{})
	return slices.DeleteFunc(calls, func(call *jsonedit.Value) bool {
		return rules.Check(permit.NewCall(call.Get("tool").Str(), call.Get("input"))).Decision != rule.Deny
	}), nil
}

func (c comparison) replay(calls []*jsonedit.Value) (changes []string, err error) {
	if len(calls) == 0 {
		return nil, nil
	}
	flags := []string{"--permission-prompt-tool", "stdio", "--settings", `{"skipWebFetchPreflight":true}`}
	searches := func(call *jsonedit.Value) bool {
		return call.Get("tool").Str() == "Glob" || call.Get("tool").Str() == "Grep"
	}
	if slices.ContainsFunc(calls, searches) {
		flags = append(flags, "--tools", toolsWithSearch)
	}
	s, err := c.start(flags...)
	if err != nil {
		return nil, err
	}
	defer s.close()
	for _, call := range calls {
		got, err := s.decide(call)
		if err != nil {
			return nil, err
		}
		what := call.Get("tool").Str() + " " + call.Get("input").String()
		switch was := call.Get("expect").Str(); {
		case c.isOlderRelease() && (got == "allow" || got == "ask"):
			changes = append(changes, fmt.Sprintf("%s gets %s; by ccdial, deny", what, got))
		case !c.isOlderRelease() && got != was:
			changes = append(changes, fmt.Sprintf("%s gets %s, was %s", what, got, was))
		}
	}
	return changes, nil
}

// decide returns what becomes of a call. A file that it changes is read first, as Claude Code
// demands, and put back afterwards.
func (s *session) decide(call *jsonedit.Value) (decision string, err error) {
	input := call.Get("input")
	name := input.Get("file_path").Str() + input.Get("notebook_path").Str()
	if name == "" || call.Get("tool").Str() == "Read" {
		return s.observe(call, false)
	}
	if rest, inHome := paths.CutHome(name); inHome {
		name = filepath.Join(sandbox.Home, rest)
	}
	name, _ = filepath.Abs(name)
	before, err := os.ReadFile(name)
	if errors.Is(err, os.ErrNotExist) {
		defer os.Remove(name)
	} else if err == nil {
		defer os.WriteFile(name, before, 0o644)
		read := jsonedit.NewObject().With(jsonedit.NewString("Read"), "tool")
		if _, err := s.observe(read.With(jsonedit.NewString(name), "input", "file_path"), true); err != nil {
			return "", err
		}
	}
	return s.observe(call, false)
}

// observe has the model make a call, answers any prompt, and says allow, ask, deny or invalid.
func (s *session) observe(call *jsonedit.Value, approve bool) (decision string, err error) {
	answer := `{"behavior":"deny","message":"no"}`
	if approve {
		answer = `{"behavior":"allow","updatedInput":` + call.Get("input").String() + "}"
	}
	wasAsked := false
	var output *jsonedit.Value
	s.api.callNext(call)
	result, err := s.turn(func(message *jsonedit.Value) {
		switch kind := message.Get("type").Str(); {
		case kind == "control_request":
			wasAsked = true
			const form = `{"type":"control_response","response":{"subtype":"success","request_id":%s,"response":%s}}`
			fmt.Fprintf(s.input, form+"\n", message.Get("request_id"), answer)
		case kind == "user" && message.Get("parent_tool_use_id").Str() == "":
			for _, block := range message.Get("message", "content").List() {
				if block.Get("type").Str() == "tool_result" {
					output = block
				}
			}
		}
	})
	says := func(words string) bool { return strings.Contains(output.Get("content").String(), words) }
	switch {
	case wasAsked:
		return "ask", err
	case output == nil, result.Get("permission_denials").Len() > 0:
		return "deny", err
	case output.Get("is_error").True() && slices.ContainsFunc(refusalWords, says):
		return "deny", err
	case says("<tool_use_error>"):
		return "invalid", err
	}
	return "allow", err
}

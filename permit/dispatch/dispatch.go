// Package dispatch answers the events that Claude Code sends to ccdial: a tool call
// goes to the gate, and every other event to the alerts. At a session's first prompt it
// also notes what other programs have changed in the settings.
//
// A failure never approves a call. Where the event could be read, it asks.
package dispatch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonl"
	"ccdial/internal/secret"
	"ccdial/notify"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/policy"
)

const (
	maxPayload  = 64 << 20 // bytes
	toolEvent   = "PreToolUse"
	promptEvent = "UserPromptSubmit"
)

// Folders are the places that setup writes into the hook's arguments. An empty
// one means the default. They are never taken from ccdial's variables, since a
// project's env reaches hooks and must not choose whose rules apply.
type Folders struct {
	Config, State, Home string
}

// A Hook answers one event.
type Hook struct {
	Folders Folders
	Env     config.Env
	Now     func() time.Time

	Warn func(message string) // told of a fault that does not change the answer
	// UserLeft is called when the user has ended a session, with the environment that Folders gives.
	UserLeft func(config.Env)
}

// Answer reads an event, and returns what to print for Claude Code. That may be
// an answer even with an error. A misuse is a fault in the hook's own arguments.
func (h Hook) Answer(stdin io.Reader, misuse error) (answer string, err error) {
	var payload *jsonedit.Value
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		if err != nil && eventOf(payload) == toolEvent {
			answer = answerFor(gate.Unable(err))
		}
	}()

	payload, err = readPayload(stdin)
	if err != nil || misuse != nil {
		return "", cmp.Or(misuse, err)
	}
	h.Env = h.Folders.Apply(h.Env)
	places, err := config.Locate(h.Env, "/") // the session's folder is looked at only on demand
	if err != nil {
		return "", err
	}
	if eventOf(payload) == toolEvent {
		return h.decide(places, payload), nil
	}
	return h.alert(places, payload), nil
}

// Apply returns an environment in which ccdial finds these folders.
func (f Folders) Apply(env config.Env) config.Env {
	env = append(slices.Clip(env), "CCDIAL_CONFIG_DIR="+f.Config, "CCDIAL_STATE_DIR="+f.State)
	if f.Home != "" {
		env = append(env, "HOME="+f.Home, "USERPROFILE="+f.Home)
	}
	return env
}

func eventOf(payload *jsonedit.Value) string { return payload.Get("hook_event_name").Str() }

func readPayload(stdin io.Reader) (*jsonedit.Value, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPayload {
		// Its name comes before its data, and says whether a call waits for an answer.
		event := jsonedit.NewString(jsonl.Field(data, "hook_event_name"))
		payload := jsonedit.NewObject().With(event, "hook_event_name")
		return payload, fmt.Errorf("the event is larger than %d MiB", maxPayload>>20)
	}
	payload, err := jsonedit.Outline("stdin", data)
	if err != nil {
		return nil, err
	}
	switch event := eventOf(payload); {
	case event == "":
		return nil, errors.New("stdin is not a hook event: it has no hook_event_name")
	case event == toolEvent && payload.Get("tool_name").Str() == "":
		return nil, errors.New("the event has no tool_name")
	}
	return payload, nil
}

func (h Hook) decide(places config.Places, payload *jsonedit.Value) string {
	call := permit.CallOf(payload)
	call.Mode = cmp.Or(call.Mode, permit.Default)
	session := gate.Session{Start: h.startOf(payload)}
	session.Settings = func() gate.Settings { return policy.GateSettings(h.settingsAt(session.Start)) }

	g := gate.Load(places)
	verdict := g.Decide(call, session)
	if err := g.Record(call, verdict, payload.Get("session_id").Str(), h.Now()); err != nil {
		h.Warn("the call is not in the gate log: " + err.Error())
	}
	return answerFor(verdict)
}

// startOf returns where the session started. The event's own folder follows every cd.
func (h Hook) startOf(payload *jsonedit.Value) string {
	cwd := payload.Get("cwd").Str()
	if start := h.Env.Get("CLAUDE_PROJECT_DIR"); filepath.IsAbs(start) && cwd != "" {
		return start
	}
	return cwd
}

// settingsAt loads Claude Code's settings for a start directory. If that is gone, the user's and
// the managed ones still count.
func (h Hook) settingsAt(start string) *config.Config {
	places, err := config.Locate(h.Env, start)
	if err != nil {
		places.Dir = start
	}
	return config.Load(places)
}

// answerFor returns what a PreToolUse hook prints. No output means no opinion.
func answerFor(verdict gate.Verdict) string {
	if verdict.Decision == gate.None {
		return ""
	}
	output := jsonedit.NewObject().
		With(jsonedit.NewString(toolEvent), "hookEventName").
		With(jsonedit.NewString(string(verdict.Decision)), "permissionDecision").
		With(jsonedit.NewString("ccdial gate: "+secret.Mask(verdict.Reason)), "permissionDecisionReason")
	return jsonedit.NewObject().With(output, "hookSpecificOutput").String() + "\n"
}

func (h Hook) alert(places config.Places, payload *jsonedit.Value) string {
	if h.Env.Get(claude.ChildVariable) != "" || strings.HasPrefix(h.Env.Get("CLAUDE_CODE_ENTRYPOINT"), "sdk") {
		return "" // nobody sits at a session that a program drives
	}
	if eventOf(payload) == promptEvent && store.IsFirstPrompt(places, payload.Get("session_id").Str()) {
		store.Store{Config: h.settingsAt(h.startOf(payload)), Now: h.Now}.NoteOutside()
	}
	call := permit.CallOf(payload)
	sequence := notify.New(places, config.LoadPreferences(places), h.Now).Handle(notify.Event{
		Payload:     payload,
		Subject:     cmp.Or(call.Subject(), call.JSON),
		ClaudeMuted: func() bool { return notify.ClaudeMuted(h.settingsAt(h.startOf(payload)).WithoutGit()) },
	})
	if eventOf(payload) == "SessionEnd" && payload.Get("reason").Str() == "prompt_input_exit" {
		h.UserLeft(h.Env)
	}
	if sequence == "" {
		return ""
	}
	return jsonedit.NewObject().With(jsonedit.NewString(sequence), "terminalSequence").String() + "\n"
}

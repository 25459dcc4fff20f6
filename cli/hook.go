package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/notify"
	"ccdial/permit/gate"
)

func hookCommand() command {
	return command{name: "hook", summary: "What Claude Code runs for alerts and auto-approval; JSON on stdin",
		run: hook, misused: (*app).answerHook, neverFails: true,
		flags: []flag{
			{name: "config-dir", value: "DIR", help: "the folder of ccdial's preferences"},
			{name: "state-dir", value: "DIR", help: "the folder of ccdial's logs"},
			{name: "home", value: "DIR", help: "what ~ stands for"},
		},
		details: `ccdial setup installs it. It always exits 0. It ignores CCDIAL_CONFIG_DIR and
CCDIAL_STATE_DIR, since a project's settings can set them.`}
}

const maxPayload = 64 << 20

func hook(c *call) error { return c.answerHook(nil) }

// answerHook asks about a tool call on any failure, even a fault in its own arguments.
func (c *call) answerHook(misuse error) (err error) {
	var payload *jsonedit.Value
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		if err != nil && payload.Get("hook_event_name").Str() == "PreToolUse" {
			c.out.WriteString(gate.Unable(err).Answer())
		}
	}()
	if payload, err = c.readPayload(); err != nil || misuse != nil {
		return cmp.Or(misuse, err)
	}
	places, err := c.hookPlaces()
	if err != nil {
		return err
	}

	switch event := payload.Get("hook_event_name").Str(); {
	case event == "PreToolUse":
		g, call := gate.Load(places), gate.CallOf(payload)
		verdict := g.Decide(call)
		if err := g.Record(call, verdict, payload.Get("session_id").Str(), c.Now()); err != nil {
			c.warn("the call is not in the approval log: %v", err)
		}
		c.out.WriteString(verdict.Answer())
	case c.Env.Get(claude.ChildVariable) != "" || strings.HasPrefix(c.Env.Get("CLAUDE_CODE_ENTRYPOINT"), "sdk"):
		// Nobody sits at a session that a program drives.
	default:
		c.alert(places, payload)
		if event == "SessionEnd" && payload.Get("reason").Str() == "prompt_input_exit" {
			c.startUpdate()
		}
	}
	return nil
}

func (c *call) readPayload() (*jsonedit.Value, error) {
	if isTerminal(c.Stdin) {
		return nil, errors.New("hook reads an event from Claude Code; to try things by hand, use gate test or notify test")
	}
	data, err := io.ReadAll(io.LimitReader(c.Stdin, maxPayload+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPayload {
		return nil, fmt.Errorf("the event is larger than %d MiB", maxPayload>>20)
	}
	doc, err := jsonedit.Parse("stdin", data)
	if err != nil {
		return nil, err
	}
	switch event := doc.Root.Get("hook_event_name").Str(); {
	case event == "":
		return nil, errors.New("stdin is not a hook event: it has no hook_event_name")
	case event == "PreToolUse" && doc.Root.Get("tool_name").Str() == "":
		return nil, errors.New("the event has no tool_name")
	}
	return doc.Root, nil
}

// hookPlaces takes ccdial's folders from the flags or the defaults. A project's
// env reaches hooks, and must not choose whose rules apply.
func (c *call) hookPlaces() (config.Places, error) {
	c.Env = append(slices.Clip(c.Env), "CCDIAL_CONFIG_DIR="+c.value("config-dir"), "CCDIAL_STATE_DIR="+c.value("state-dir"))
	if home := c.value("home"); home != "" {
		c.Env = append(c.Env, "HOME="+home, "USERPROFILE="+home)
	}
	return config.Locate(c.Env, "/") // the event names the session's folder
}

func (c *call) alert(places config.Places, payload *jsonedit.Value) {
	sequence := c.notifier(places).Handle(notify.Event{
		Payload: payload,
		Subject: gate.CallOf(payload).Subject,
		ClaudeMuted: func() bool {
			settings, err := c.config()
			return err == nil && notify.ClaudeMuted(settings.WithoutGit())
		},
	})
	if sequence != "" {
		c.out.WriteString(`{"terminalSequence":` + jsonedit.Quote(sequence) + "}\n")
	}
}

package schema

import (
	"slices"
	"strings"
	"time"

	"ccdial/internal/jsonedit"
)

// An Event is a moment in a session at which hooks run.
// The zero Event stands for one that the catalogue lacks.
type Event struct {
	Name string
	Help string

	// Guard marks the events whose hooks decide whether something may run.
	// A malformed hook under one drops the file.
	Guard bool
	// AboutCall marks the events about one call of a tool. Their matchers are tried on the
	// tool's name, and only their handlers can have an "if".
	AboutCall bool
	// AtStart marks the events that come before Claude can have changed folder.
	AtStart bool

	IgnoresMatcher bool
	Subject        Subject
	// BarsOnly means that a matcher with a comma, a space or a hyphen is a regular expression.
	// Under other events it is still a list of exact names.
	BarsOnly bool
	// WatchesFiles means that the matcher names the files to watch.
	WatchesFiles bool

	// Blocks names what a hook stops by exiting with 2: "the call". It is "" where nothing stops.
	Blocks string
	// ForgivesMissingScript means that an exit with 2 stops nothing when the script was not found.
	ForgivesMissingScript bool

	// Tells says which texts of a hook reach the model. It is 0 where that has not been measured.
	Tells HookText

	// Preempts says which answers of a managed hook keep the other hooks from running.
	Preempts Objection

	SkippedTypes     []string // the types of handler that it does not run
	IgnoresOnFailure bool
}

// An Objection is a set of the ways in which a hook can say no.
type Objection uint8

const (
	Refusal Objection = 1 << iota // exit 2, "decision": "block", or a denial
	Halt                          // "continue": false
)

// A HookText is a set of the kinds of text that a hook can answer with.
type HookText uint8

const (
	PlainOutput  HookText = 1 << iota // standard output that is not JSON, with exit 0
	AddedContext                      // additionalContext
	BlockReason                       // standard error with exit 2, or the reason of a block
	StopReason                        // the reason beside "continue": false
)

// A Subject is what the matchers of an event are tried on.
type Subject struct {
	Noun   string   // "how the session began"; "" when nothing is known of it
	Values []string // nil when it can be anything
	Open   bool     // there are more values than these
}

// MatcherHelp says what a matcher of the event may hold. It is "" for a tool's name, or where
// nothing is known.
func (e Event) MatcherHelp() string {
	if e.AboutCall || e.Subject.Noun == "" {
		return ""
	}
	help := "It is compared with " + e.Subject.Noun
	if e.Subject.Values != nil {
		help += ": " + strings.Join(e.Subject.Values, ", ")
	}
	return help + ". Empty means all."
}

// Event returns the event of a name, or the zero Event.
func (c *Catalogue) Event(name string) Event {
	for i := range c.Events {
		if c.Events[i].Name == name {
			return c.Events[i]
		}
	}
	return Event{}
}

// SubjectOf returns what the matchers of an event are tried on, with the names of the tools
// filled in for an event about a call.
func (c *Catalogue) SubjectOf(event Event) Subject {
	switch {
	case event.AboutCall:
		return Subject{Noun: "the tool's name", Values: c.ToolNames()}
	case event.Subject.Values == nil:
		return Subject{Open: true}
	}
	return event.Subject
}

// Known reports whether the catalogue has the event.
func (e Event) Known() bool { return e.Name != "" }

// RunsType reports whether the event runs handlers of a type, such as "http".
func (e Event) RunsType(handlerType string) bool {
	return !slices.Contains(e.SkippedTypes, handlerType)
}

// HonoursOnFailure reports whether the onFailure of a handler has any effect under the event.
func (e Event) HonoursOnFailure(handler *jsonedit.Value) bool {
	return !RunsInBackground(handler) && !e.IgnoresOnFailure
}

// RunsInBackground reports whether a session goes on without the answer of a hook's handler.
// Only a command can be told to; an HTTP hook is waited for whatever it says.
func RunsInBackground(handler *jsonedit.Value) bool {
	isAsync := handler.Get("async").True() || handler.Get("asyncRewake").True()
	return isAsync && handler.Get("type").Str() == "command"
}

// HookTimeout returns how long Claude Code waits for a handler.
func HookTimeout(handler *jsonedit.Value) time.Duration {
	const defaultTimeout, maxSeconds = 10 * time.Minute, 1e9
	if seconds := handler.Get("timeout").Float(); seconds > 0 {
		return max(time.Duration(min(seconds, maxSeconds)*float64(time.Second)), time.Nanosecond)
	}
	return defaultTimeout
}

var compactionTriggers = []string{"manual", "auto"}

var events = []Event{
	{Name: "PreToolUse", Help: "Before a tool runs. Can allow or stop it.",
		AboutCall: true, Guard: true, Blocks: "the call", Preempts: Refusal,
		Tells: AddedContext | BlockReason | StopReason},
	{Name: "PostToolUse", Help: "After a tool has run.", AboutCall: true,
		Tells: AddedContext | BlockReason | StopReason},
	{Name: "PostToolUseFailure", Help: "After a tool has failed.", AboutCall: true},
	{Name: "PostToolBatch", Help: "After all the tool calls of one reply.", IgnoresMatcher: true},
	{Name: "PermissionDenied", Help: "After auto mode has refused a call.", AboutCall: true},
	{Name: "Notification", Help: "When Claude Code wants your attention.",
		Subject: Subject{Noun: "the kind of notification", Open: true, Values: []string{
			"permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog",
			"elicitation_url_dialog", "elicitation_response", "elicitation_complete",
			"agent_needs_input", "agent_completed", "worker_permission_prompt", "push_notification",
		}}},
	{Name: "UserPromptSubmit", Help: "When you send a prompt.",
		IgnoresMatcher: true, Blocks: "the prompt", Tells: PlainOutput | AddedContext,
		Preempts: Refusal | Halt},
	{Name: "UserPromptExpansion", Help: "When a slash command becomes a prompt."},
	{Name: "SessionStart", Help: "When a session starts or resumes.", AtStart: true,
		Preempts:     Refusal | Halt,
		Tells:        PlainOutput | AddedContext,
		SkippedTypes: []string{"http", "prompt", "agent"},
		Subject: Subject{Noun: "how the session began", Values: []string{
			"startup", "resume", "clear", "compact", "fork",
		}}},
	{Name: "Stop", Help: "When Claude finishes a turn.", IgnoresMatcher: true, Preempts: Halt,
		IgnoresOnFailure: true, Blocks: "the end of the turn", ForgivesMissingScript: true,
		Tells: AddedContext | BlockReason | StopReason},
	{Name: "StopFailure", Help: "When an API error ends a turn.", BarsOnly: true,
		Subject: Subject{Noun: "the kind of error", Open: true, Values: []string{
			"rate_limit", "overloaded", "authentication_failed", "billing_error", "invalid_request",
			"model_not_found", "server_error", "max_output_tokens", "unknown",
		}}},
	{Name: "SubagentStart", Help: "When a subagent starts."},
	{Name: "SubagentStop", Help: "When a subagent finishes.", IgnoresOnFailure: true},
	{Name: "PreCompact", Help: "Before the conversation is compacted.",
		Subject: Subject{Noun: "the trigger", Values: compactionTriggers}},
	{Name: "PostCompact", Help: "After the conversation is compacted.",
		Subject: Subject{Noun: "the trigger", Values: compactionTriggers}},
	{Name: "PreModelSwitch", Help: "Before the model changes."},
	{Name: "PostModelSwitch", Help: "After the model has changed."},
	{Name: "SessionEnd", Help: "When a session ends.",
		SkippedTypes: []string{"prompt", "agent"},
		Subject: Subject{Noun: "why the session ended", Values: []string{
			"clear", "resume", "logout", "prompt_input_exit", "other",
		}}},
	{Name: "PermissionRequest", Help: "When a permission prompt opens. Can answer it.",
		AboutCall: true, Guard: true, SkippedTypes: []string{"agent"}, Tells: BlockReason,
		Preempts: Refusal | Halt},
	{Name: "Setup", Help: "When a repository is set up or maintained.", AtStart: true,
		SkippedTypes: []string{"http", "prompt", "agent"},
		Subject:      Subject{Noun: "the trigger", Values: []string{"init", "maintenance"}}},
	{Name: "TeammateIdle", Help: "When a teammate runs out of work.",
		IgnoresMatcher: true, IgnoresOnFailure: true},
	{Name: "TaskCreated", Help: "When a task is added.", IgnoresMatcher: true},
	{Name: "TaskCompleted", Help: "When a task is marked done.",
		IgnoresMatcher: true, IgnoresOnFailure: true},
	{Name: "Elicitation", Help: "When an MCP server asks you something."},
	{Name: "ElicitationResult", Help: "After you have answered an MCP server."},
	{Name: "ConfigChange", Help: "When a settings file changes during a session.",
		Subject: Subject{Noun: "the source", Values: []string{
			"user_settings", "project_settings", "local_settings", "policy_settings", "skills",
		}}},
	{Name: "InstructionsLoaded", Help: "When a CLAUDE.md or rule file is read.",
		Subject: Subject{Noun: "the reason", Values: []string{
			"session_start", "nested_traversal", "path_glob_match", "include", "compact",
		}}},
	{Name: "WorktreeCreate", Help: "To make a worktree, in place of git.", IgnoresMatcher: true},
	{Name: "WorktreeRemove", Help: "To remove a worktree.", IgnoresMatcher: true},
	{Name: "CwdChanged", Help: "When the working folder changes.", IgnoresMatcher: true},
	{Name: "FileChanged", Help: "When a watched file changes.", BarsOnly: true, WatchesFiles: true},
	{Name: "DirectoryAdded", Help: "When a working folder is added.",
		Subject: Subject{Noun: "the source", Values: []string{"slash_command", "register_repo_root"}}},
	{Name: "MessageDisplay", Help: "When a reply is shown.", IgnoresMatcher: true},
	{Name: "Interrupt", Help: "When a turn is stopped, at a permission prompt too."},
	{Name: "PreSkillShellCommand", Help: "Before a shell snippet of a skill runs. Can stop it.",
		Guard: true, Blocks: "the command"},
}

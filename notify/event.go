package notify

import (
	"cmp"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
)

// An Event is one call of the hook.
type Event struct {
	Payload *jsonedit.Value

	// Subject is what the payload's tool call acts on, such as its command.
	Subject string

	// ClaudeMuted reports whether Claude Code's own alerts are turned off.
	ClaudeMuted func() bool
}

func (e Event) text(path ...string) string { return e.Payload.Get(path...).Str() }

// Handle answers a hook event with the bytes for the terminal, if any.
func (n *Notifier) Handle(event Event) string {
	name := event.text("hook_event_name")
	h := handler{
		Notifier: n,
		event:    event,
		record:   n.record(event.text("session_id"), name),
		dir:      cmp.Or(n.Getenv("CLAUDE_PROJECT_DIR"), event.text("cwd")),
	}
	switch name {
	case "PermissionRequest":
		return h.happened(dialogWait, h.alert(InputNeeded, h.dialog()))
	case "Elicitation":
		question := event.text("mcp_server_name") + " asks: " + event.text("message")
		return h.happened(formWait, h.alert(InputNeeded, question))
	case "Stop":
		return h.stopped()
	case "PostToolUse":
		return h.requested()
	case "Notification":
		return h.notified()
	case "UserPromptSubmit", "StopFailure", "SessionStart":
		// Claude Code also goes idle after a turn that was cancelled or failed.
		h.record.save(turnWait, waitState{Settled: unfinished})
		h.record.log(Debug, Alert{Category: TurnFinished}, NotSent, "no turn has finished")
	case "SessionEnd":
		h.record.end()
	}
	return ""
}

type handler struct {
	*Notifier
	event  Event
	record record
	dir    string
}

func (h handler) alert(category Category, wanted string) Alert {
	return newAlert(category, h.dir, wanted)
}

// dialog says what a permission dialog wants.
func (h handler) dialog() string {
	switch tool := h.event.text("tool_name"); {
	case tool == "AskUserQuestion":
		return "Asks: " + h.event.text("tool_input", "questions", "0", "question")
	case tool == "ExitPlanMode":
		return "Has a plan for you to review"
	case h.event.Subject == "":
		return "Needs permission for " + tool
	default:
		return "Needs permission for " + tool + ": " + h.event.Subject
	}
}

func (h handler) stopped() string {
	summary := strings.TrimSuffix("Finished: "+h.event.text("last_assistant_message"), ": ")
	alert := h.alert(TurnFinished, summary)
	for _, task := range h.event.Payload.Get("background_tasks").List() {
		if task.Get("type").Str() == "subagent" && task.Get("status").Str() == "running" {
			const reason = "a subagent is still working"
			h.record.save(turnWait, waitState{Settled: reason})
			h.record.log(Info, alert, NotSent, reason)
			return ""
		}
	}
	// Another hook made the turn go on after its first Stop.
	if h.event.Payload.Get("stop_hook_active").True() && h.record.load(turnWait).Settled == alreadySent {
		h.record.log(Debug, alert, NotSent, alreadySent)
		return ""
	}
	return h.happened(turnWait, alert)
}

// requested handles the result of the PushNotification tool. Claude Code has
// looked for the user by then, so there is no idle notification to wait for.
func (h handler) requested() string {
	if h.event.text("tool_name") != "PushNotification" {
		return ""
	}
	alert := h.alert(Requested, h.event.text("tool_input", "message"))
	if h.event.Payload.Get("tool_response", "localSent").True() {
		h.record.log(Info, alert, NotSent, "Claude Code has already raised it on this machine")
		return ""
	}
	if h.event.text("tool_response", "disabledReason") == "user_present" {
		return h.atOnce(alert, userIsPresent)
	}
	return h.atOnce(alert, userIsIdle)
}

func (h handler) notified() string {
	message := h.event.text("message")
	switch kind := h.event.text("notification_type"); kind {
	case "permission_prompt":
		return h.idle(dialogWait, h.alert(InputNeeded, message))
	case "elicitation_dialog", "elicitation_url_dialog":
		return h.idle(formWait, h.alert(InputNeeded, message))
	case "agent_needs_input", "worker_permission_prompt": // which no other event announces
		return h.atOnce(h.alert(InputNeeded, message), userIsIdle)
	case "idle_prompt":
		return h.idle(turnWait, h.alert(TurnFinished, message))
	case "push_notification":
		// The tool reports localSent even when its channel is muted, as setup
		// leaves it. This event is then all that there is of the alert.
		if h.event.ClaudeMuted() {
			return h.atOnce(h.alert(Requested, message), userIsIdle)
		}
	default:
		h.record.log(Debug, Alert{}, NotSent, "an ordinary notice ("+plain(kind, maxTitle)+")")
	}
	return ""
}

// atOnce handles an event that no other repeats, so there is nothing to remember.
func (h handler) atOnce(alert Alert, when presence) string {
	sequence, _ := h.raise(h.record, alert, when, h.Survey)
	return sequence
}

// happened handles an event that Claude Code may follow with an idle notification.
func (h handler) happened(kind waitKind, alert Alert) string {
	sequence, outcome := h.raise(h.record, alert, idleMayFollow, h.Survey)
	h.remember(kind, alert, outcome)
	return sequence
}

// idle handles that notification. When no event was seen, as for a dialog
// that no tool call opened, it is the event.
func (h handler) idle(kind waitKind, alert Alert) string {
	state := h.record.load(kind)
	stale := state.Prompt != "" && state.Prompt != h.event.text("prompt_id")
	switch {
	case stale && kind == turnWait:
		h.record.log(Debug, alert, NotSent, unfinished)
		return ""
	case stale || state == waitState{}:
		return h.atOnce(alert, userIsIdle)
	case state.Unforwarded:
		alert.Body = plain(state.Body, 2*maxBody)
		if outcome, _ := h.due(h.Survey(), userIsIdle); outcome == Sent && h.muted(alert.Category) == "" {
			h.record.startForwarding(alert)
		}
		h.remember(kind, alert, Sent)
		return ""
	case state.Settled != "":
		h.record.log(Debug, alert, NotSent, state.Settled)
		return ""
	}
	alert.Body = plain(state.Body, 2*maxBody)
	sequence, outcome := h.raise(h.record, alert, userIsIdle, h.Survey)
	h.remember(kind, alert, outcome)
	return sequence
}

const (
	alreadySent = "it has already been sent"
	unfinished  = "the turn did not finish"
)

func (h handler) remember(kind waitKind, alert Alert, outcome Outcome) {
	state := waitState{Prompt: h.event.text("prompt_id")}
	switch outcome {
	case Held:
		state.Body = alert.Body
	case Sent:
		state.Settled = alreadySent
	case forwardingHeld:
		state.Body = alert.Body
		state.Settled = alreadySent
		state.Unforwarded = true
	case NotSent:
		state.Settled = "it was not wanted when it happened"
	}
	h.record.save(kind, state)
}

// A presence is what is known of where the user is, apart from focus.
type presence int

const (
	idleMayFollow presence = iota
	userIsIdle
	userIsPresent
)

// raise decides on an alert, sends it if it is due, and logs why.
func (n *Notifier) raise(r record, alert Alert, when presence, survey func() Site) (string, Outcome) {
	without := func(outcome Outcome, reason string) (string, Outcome) {
		r.log(Info, alert, outcome, reason)
		return "", outcome
	}
	if reason := n.muted(alert.Category); reason != "" {
		return without(NotSent, reason)
	}
	site := survey()
	route := site.Route(n.Settings.Method, n.Settings.Channels[alert.Category].Sound)

	outcome, reason := n.due(site, when)
	if route.KittyDecides {
		reason = "kitty shows it only if unfocused"
	} else if outcome != Sent {
		return without(outcome, reason)
	}

	delivery := n.send(alert, route)
	level := Info
	reason = "by " + delivery.Route.String() + ": " + reason
	if route.Detour != "" {
		level = Warning
		reason += "; " + route.Detour
	}
	if delivery.Failure != nil {
		level = Error
		reason += "; " + delivery.Failure.Error()
	}
	r.log(level, alert, Sent, reason)

	// What kitty knows of focus does not come back, so forwarding goes without it.
	switch {
	case outcome == Sent:
		r.startForwarding(alert)
	case outcome == Held && len(n.destinations()) > 0:
		r.log(Info, alert, Held, "its forwarding waits for Claude Code's idle notification")
		return delivery.Sequence, forwardingHeld
	}
	return delivery.Sequence, Sent
}

// due says whether the user is away, so that an alert is to go now, and why.
func (n *Notifier) due(site Site, when presence) (outcome Outcome, reason string) {
	switch {
	case site.Focus == Focused:
		return NotSent, "the terminal is focused (" + site.FocusSource + ")"
	case site.Focus == Unfocused:
		return Sent, "the terminal is unfocused (" + site.FocusSource + ")"
	case n.Settings.SilentWhenUnknown:
		return NotSent, "focus is unknown, and notifications.whenFocusUnknown is silent"
	case when == userIsPresent:
		return NotSent, "focus is unknown, and Claude Code saw you at the keyboard"
	case when == idleMayFollow:
		return Held, "focus is unknown, so it waits for Claude Code's idle notification"
	}
	return Sent, "focus is unknown and the session is idle"
}

// ClaudeMuted reports whether Claude Code's own alerts are turned off.
func ClaudeMuted(settings *config.Config) bool {
	return settings.InForce("preferredNotifChannel").Str() == "notifications_disabled"
}

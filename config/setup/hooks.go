package setup

import (
	"slices"

	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// Alerts has Claude Code tell ccdial of what may deserve an alert, and mutes its own.
var Alerts = Part{
	Name: "alerts", Label: "Alerts",
	Summary: "Alerts you when a session needs you or is done. " +
		"Claude Code's own alert is muted, so that none comes twice.",
	preferences: []string{"notifications"},
	hooks: []hook{
		{event: "UserPromptSubmit"},
		{event: "PermissionRequest"},
		{event: "Elicitation"},
		{event: "Notification"},
		{event: "Stop"},
		{event: "PostToolUse", matcher: "PushNotification"},
	},
	takeover: &takeover{path: []string{"preferredNotifChannel"}, holds: isMuted, fill: mute, carry: carryMethod},
}

// Gate puts the gate rules before every tool call.
var Gate = Part{
	Name: "gate", Label: "Gate",
	Summary:     "Answers tool calls by your own rules. It decides nothing until you add some.",
	preferences: []string{"gate"},
	hooks:       []hook{{event: "PreToolUse"}},
}

// sessionEnd is the one hook that parts share. Alerts tidy up in it, and it starts an automatic update.
var sessionEnd = hook{event: "SessionEnd"}

var autoInstall = []string{"updates", "autoInstall"}

func (s Setup) needsSessionEnd(p *Part) bool {
	return p == &Alerts || s.Store.Config.Preferences().Preference(autoInstall...).True()
}

// hooksOf returns every hook that a part needs now.
func (s Setup) hooksOf(p *Part) []hook {
	if s.needsSessionEnd(p) {
		return append(slices.Clip(p.hooks), sessionEnd)
	}
	return p.hooks
}

const (
	muted          = "notifications_disabled" // Claude Code's channel
	methodDisabled = "disabled"               // ccdial's method
)

func isMuted(_ Setup, channel *jsonedit.Value) bool { return channel.Str() == muted }

func mute(Setup, *jsonedit.Value) *jsonedit.Value { return jsonedit.NewString(muted) }

// carryMethod makes Claude Code's channel ccdial's method, unless the user has chosen one.
func carryMethod(s Setup, channel *jsonedit.Value) []store.Edit {
	if isMuted(s, channel) {
		channel = jsonedit.NewString(methodDisabled)
	}
	preferences := s.Store.Config.Preferences()
	method := s.Store.Config.Catalogue.Known("notifications", "method")
	if preferences.Saved(method.Path...) != nil || !slices.Contains(method.Choices, channel.Str()) {
		return nil
	}
	return []store.Edit{store.Set(preferences.Target, method.Path, channel)}
}

// hookArguments names every folder, since a project's env reaches hooks and must not choose them.
func (s Setup) hookArguments() []string {
	c := s.Store.Config
	return []string{"hook", "--config-dir", c.ConfigDir, "--state-dir", c.StateDir, "--home", c.Home}
}

// Obstacles says what keeps Claude Code from running a part's hooks with this binary.
func (s Status) Obstacles() []string {
	switch s.State {
	case Installed:
		return s.Warnings
	case Missing:
		if s.Lock != "" {
			return []string{"Setup cannot install the hook: managed settings set " + s.Lock}
		}
		return []string{"Claude Code does not call ccdial yet: run ccdial setup " + s.Name}
	}
	outdated := "the setup of " + s.Name + " is out of date (" + s.State.Words() + ")"
	return append(s.Warnings, outdated+": run ccdial setup "+s.Name)
}

// IsHook reports whether a hook handler runs ccdial's hook and nothing else.
func (s Setup) IsHook(handler *jsonedit.Value) bool { return s.programOf(handler, "hook") != "" }

package schema

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"ccdial/internal/jsonedit"
)

var urgencies = []string{"low", "normal", "critical"}

const (
	urgencyHelp = "Desktops and kitty show it more or less insistently. Only a critical alert goes out in quiet hours."
	soundHelp   = "Off silences the desktop and kitty, and rings the bell only where nothing else would arrive."
)

var alertPreferences = []Field{
	{Name: "method", Label: "Alert method", Type: Text, Default: "auto",
		Formerly:     "Notification method",
		Cost:         Ignored,
		Choices:      []string{"auto", "iterm2", "terminal_bell", "iterm2_with_bell", "kitty", "ghostty", "desktop", "disabled"},
		ChoiceLabels: []string{"Auto", "iTerm2", "Terminal bell", "iTerm2 with bell", "Kitty", "Ghostty", "Desktop", "Disabled"},
		Help:         "How ccdial alerts you, once its alerts are set up. Auto uses the terminal's own protocol, or else the desktop and the bell. Disabled mutes all."},
	{Name: "actionsRequired", Label: "Alert when input is needed", Type: Switch, Default: "true",
		Formerly: "Notify when input is needed",
		Cost:     Ignored,
		Help:     "One alert for each permission, question or form that waits for you."},
	{Name: "modelDirected", Label: "Alert when Claude requests it", Type: Switch, Default: "true",
		Formerly: "Notify when Claude requests it",
		Cost:     Ignored,
		Help:     "Passes on what Claude sends with its PushNotification tool."},
	{Name: "turnComplete", Label: "Alert when a turn finishes", Type: Switch, Default: "true",
		Formerly: "Notify when a turn finishes",
		Cost:     Ignored,
		Help:     "Not for a turn that was cancelled or failed, nor while a subagent still works."},
	{Name: "stuck", Label: "Alert when a session is stuck", Type: Switch, Default: "false",
		Formerly: "Notify when a session is stuck",
		Cost:     Ignored,
		Help:     "For a working session that has gone silent. Needs ccdial run, or this screen open."},
	{Name: "stuckAfterMinutes", Label: "Alert stuck after (minutes)", Type: Number,
		Formerly: "Notify stuck after (minutes)",
		Range:    Range{Above: "0", Max: "1440"}, Default: "10", Cost: Ignored,
		Help: "How long a working session may be silent."},
	{Name: "quietHours", Label: "Alert quiet hours", Type: Text, Check: dailyWindow,
		Formerly:    "Notification quiet hours",
		Suggestions: []string{"22:00-08:00"}, Cost: Ignored,
		Help: "A daily window in local time, such as 22:00-08:00, in which only critical alerts go out."},
	{Name: "whenFocusUnknown", Label: "Alert when focus is unknown", Type: Text, Default: "idle",
		Formerly: "Notify when focus is unknown",
		Cost:     Ignored,
		Choices:  []string{"idle", "silent"}, ChoiceLabels: []string{"When idle", "Never"},
		Help: "Outside ccdial run, tmux and kitty, nothing says whether you are looking. Alerts then wait until Claude Code finds you idle, or stay silent."},
	{Name: "webhook", Label: "Alert webhook", Type: Text, Check: webAddress, Cost: Ignored,
		Formerly: "Notification webhook",
		Stake:    Sends,
		Help:     "A URL to which each alert is also posted, such as an ntfy topic or a Slack webhook, with the host, project and session."},
	{Name: "webhookFormat", Label: "Alert webhook format", Type: Text, Default: "auto", Cost: Ignored,
		Formerly: "Notification webhook format",
		Choices:  []string{"auto", "json", "ntfy", "slack"}, ChoiceLabels: []string{"Auto", "JSON", "ntfy", "Slack"},
		Help: "Auto knows hooks.slack.com and hosts that start with ntfy, and posts JSON to any other."},
	{Name: "command", Label: "Alert command", Type: Text, Cost: Ignored, Stake: Runs,
		Formerly: "Notification command",
		Help:     "A shell line to run for each alert, which it gets in CCDIAL_TITLE and CCDIAL_BODY, and as JSON on stdin."},
	{Name: "urgency", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true, Fields: []Field{
		{Name: "actionsRequired", Label: "Alert urgency: input", Type: Text,
			Formerly: "Notification urgency: input",
			Choices:  urgencies, Default: "normal", Cost: Ignored, Help: urgencyHelp},
		{Name: "modelDirected", Label: "Alert urgency: request", Type: Text,
			Formerly: "Notification urgency: request",
			Choices:  urgencies, Default: "normal", Cost: Ignored, Help: urgencyHelp},
		{Name: "turnComplete", Label: "Alert urgency: turn", Type: Text, Choices: urgencies,
			Formerly: "Notification urgency: turn",
			Default:  "normal", Cost: Ignored, Help: urgencyHelp},
		{Name: "stuck", Label: "Alert urgency: stuck", Type: Text, Choices: urgencies,
			Formerly: "Notification urgency: stuck",
			Default:  "normal", Cost: Ignored, Help: urgencyHelp},
	}},
	{Name: "sound", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true, Fields: []Field{
		{Name: "actionsRequired", Label: "Alert sound: input", Type: Switch, Default: "true",
			Formerly: "Notification sound: input",
			Cost:     Ignored, Help: soundHelp},
		{Name: "modelDirected", Label: "Alert sound: request", Type: Switch, Default: "true",
			Formerly: "Notification sound: request",
			Cost:     Ignored, Help: soundHelp},
		{Name: "turnComplete", Label: "Alert sound: turn", Type: Switch, Default: "true",
			Formerly: "Notification sound: turn",
			Cost:     Ignored, Help: soundHelp},
		{Name: "stuck", Label: "Alert sound: stuck", Type: Switch, Default: "true",
			Formerly: "Notification sound: stuck",
			Cost:     Ignored, Help: soundHelp},
	}},
	{Name: "logLevel", Label: "Alert log level", Type: Text,
		Formerly: "Notification log level",
		Choices:  []string{"debug", "info", "warning", "error"}, Default: "info", Cost: Ignored,
		Help: "Info records why each alert was or was not sent, warning only detours and failures."},
	{Name: "retentionDays", Label: "Alert log: days kept", Type: Number,
		Formerly: "Notification log: days kept",
		Range:    Range{Min: "1", Max: "3650", Whole: true}, Default: "30", Cost: Ignored,
		Stake: Deletes,
		Help:  "A session's record is deleted this long after its last event. The gate log is never trimmed."},
	{Name: "eventsPerSession", Label: "Alert log: events kept", Type: Number,
		Formerly: "Notification log: events kept",
		Range:    Range{Min: "1", Max: "10000", Whole: true}, Default: "500", Cost: Ignored,
		Stake: Deletes,
		Help:  "Beyond this many in one session, the oldest go first. The gate log is never trimmed."},
}

var gatePreferences = []Field{
	{Name: "enabled", Label: "Gate", Type: Switch, Default: "true", Cost: Ignored,
		Formerly: "Auto-approve",
		Stake:    Grants | Protects,
		Help:     "The kill switch. Off, no gate rule decides anything, deny rules included, and no call is logged."},
	{Name: "rules", Label: "Gate rules", Type: List, Cost: Ignored, StakeOf: gateRuleStake,
		Formerly: "Auto-approve rules", Needs: "gate.enabled",
		Each: &Field{Type: Object, KeepsUnknown: true, Cost: VoidsParent, Fields: gateRuleFields},
		Help: "Ordered rules that allow, deny or ask about a tool call before Claude Code does. The first match decides."},
}

// gateRuleFields describe one gate rule. Package gate knows which ones can match.
var gateRuleFields = []Field{
	{Name: "name", Type: Text, Cost: VoidsParent},
	{Name: "tool", Type: Text, Required: true, Cost: VoidsParent},
	{Name: "literal", Type: Text, Cost: VoidsParent},
	{Name: "glob", Type: Text, Cost: VoidsParent},
	{Name: "regex", Type: Text, Cost: VoidsParent},
	{Name: "cwd", Type: Text, Cost: VoidsParent},
	{Name: "action", Type: Text, Required: true, Choices: []string{"allow", "deny", "ask"},
		Cost: VoidsParent},
	{Name: "enabled", Type: Switch, Cost: VoidsParent},
	{Name: "dryRun", Type: Switch, Cost: VoidsParent},
}

func gateRuleStake(rule *jsonedit.Value) Stake {
	if rule.Get("enabled").False() || rule.Get("dryRun").True() {
		return 0 // it decides nothing
	}
	if rule.Get("action").Str() == "allow" {
		return Grants
	}
	return Protects
}

func webAddress(v *jsonedit.Value) error {
	address, err := url.Parse(v.Str())
	if err != nil || address.Hostname() == "" || (address.Scheme != "https" && address.Scheme != "http") {
		return errors.New("expected a URL that starts with https:// or http://")
	}
	return nil
}

func dailyWindow(v *jsonedit.Value) error {
	_, err := ParseWindow(v.Str())
	return err
}

// A Window is a part of every day, which may cross midnight. The zero Window
// is empty.
type Window struct{ from, until int } // minutes after midnight

// ParseWindow reads a window such as 22:00-08:00. Blank text is the empty one.
func ParseWindow(text string) (Window, error) {
	if strings.TrimSpace(text) == "" {
		return Window{}, nil
	}
	from, until, _ := strings.Cut(strings.NewReplacer("–", "-", "→", "-", " ", "").Replace(text), "-")
	start, startErr := time.Parse("15:04", from)
	end, endErr := time.Parse("15:04", until)
	if until == "24:00" && startErr == nil {
		return Window{minutes(start), day}, nil
	}
	if startErr != nil || endErr != nil || start.Equal(end) {
		return Window{}, fmt.Errorf("expected two different 24-hour times, as in 22:00-08:00, found %q", text)
	}
	return Window{minutes(start), minutes(end)}, nil
}

const day = 24 * 60

func minutes(t time.Time) int { return 60*t.Hour() + t.Minute() }

// Contains reports whether the clock of t is in the window, which excludes its end.
func (w Window) Contains(t time.Time) bool {
	if w.from <= w.until {
		return w.from <= minutes(t) && minutes(t) < w.until
	}
	return w.from <= minutes(t) || minutes(t) < w.until
}

func (w Window) String() string {
	return fmt.Sprintf("%02d:%02d-%02d:%02d", w.from/60, w.from%60, w.until/60, w.until%60)
}

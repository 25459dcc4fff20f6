package schema

import "ccdial/internal/jsonedit"

// PreferenceDefault returns the built-in value of one of ccdial's own settings, or nil.
func PreferenceDefault(path ...string) *jsonedit.Value {
	field := &preferences
	for _, name := range path {
		field = field.Child(name)
	}
	return field.DefaultValue()
}

// preferences are ccdial's own settings. Each is read alone, so a wrong one never costs another,
// and keys from a later release are kept.
var preferences = Field{Type: Object, KeepsUnknown: true, Fields: []Field{
	{Name: "presentation", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true,
		Fields: []Field{
			{Name: "footer", Label: "Footer", Type: List, Each: &footerEntry, Cost: Ignored,
				Help: "The fields of the status line that ccdial draws in Claude Code, with their order, sides and colours."},
			{Name: "theme", Label: "Theme of ccdial", Type: Text,
				Choices: []string{"terminal", "dark", "light", "contrast", "mono"},
				Default: "terminal", Cost: Ignored,
				Meanings: ownThemeMeanings,
				Help:     "The colours of this screen. terminal uses the terminal's own, and so suits any background."},
			{Name: "showStatusInTerminalTab", Label: "Show activity in tab title", Type: Switch,
				Default: "true",
				Cost:    Ignored,
				Help:    "While ccdial follows a session, its terminal tab shows whether the session is busy."},
		}},
	{Name: "editing", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true, Fields: []Field{
		{Name: "followSymlink", Label: "Write through a linked User file", Type: Switch,
			Default: "false", Cost: Ignored,
			Help: "Where the User settings file is a symbolic link, ccdial saves to its target without asking."},
	}},
	{Name: "notifications", Type: Object, Section: true, Live: true, Cost: Ignored,
		KeepsUnknown: true, Fields: alertPreferences},
	{Name: "gate", Type: Object, Section: true, Pane: Permissions, Live: true, Cost: Ignored,
		KeepsUnknown: true,
		Fields:       gatePreferences},
	{Name: "summaries", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true, Fields: []Field{
		{Name: "enabled", Label: "Session summaries", Type: Switch, Default: "false",
			Cost: Ignored,
			Help: "Lets you ask for a summary of a session in Status. Each one costs a model call."},
		{Name: "refreshMinutes", Label: "Summary refresh interval", Type: Number,
			Range:   Range{Min: "0", Max: "525600"},
			Default: "15", Cost: Ignored,
			Help: "For this many minutes a summary is shown again, and not made anew."},
		{Name: "maxConcurrent", Label: "Summaries at once", Type: Number,
			Range:   Range{Min: "1", Max: "16", Whole: true},
			Default: "2", Cost: Ignored,
			Help: "How many summaries may be under way together. Further ones wait their turn."},
		{Name: "model", Label: "Summary model", Type: Text,
			Suggestions: []string{"haiku", "sonnet", "opus"}, Default: "haiku",
			Cost:  Ignored,
			Holds: ModelChoice,
			Help:  "The model that writes summaries."},
	}},
	{Name: "updates", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true, Fields: []Field{
		{Name: "autoInstall", Label: "Automatic updates", Type: Switch, Default: "false",
			Cost: Ignored,
			Help: "Installs a new ccdial in the background after you leave. Off only tells you of it. Claude Code is not affected."},
	}},
	{Name: "usage", Type: Object, Section: true, Cost: Ignored, KeepsUnknown: true, Fields: usagePreferences},
}}

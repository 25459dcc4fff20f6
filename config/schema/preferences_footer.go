package schema

// footerEntry places one field of the footer. Package footer draws these fields and colours, and
// its tests keep the two in step.
var footerEntry = Field{Type: Object, Cost: Ignored, KeepsUnknown: true, Fields: []Field{
	{Name: "id", Label: "Field", Type: Text, Required: true, Help: "What to show.", Choices: []string{
		"permissionMode", "model", "effort", "ultracode", "fastMode", "runningSubagents", "sessionName",
		"directory", "gitBranch", "contextRemaining", "fiveHourLimit", "weeklyLimit", "cost", "linesChanged", "promptCache",
		"profile", "provider", "host",
	}},
	{Name: "visible", Label: "Visible", Type: Switch, Default: "true", Cost: Ignored,
		Help: "A hidden field keeps its place."},
	{Name: "side", Label: "Side", Type: Text, Choices: []string{"left", "right"}, Cost: Ignored,
		Help: "The edge that its group is aligned to."},
	{Name: "color", Label: "Colour", Type: Text, Cost: Ignored,
		Help: "Without one the field keeps its own.", Choices: []string{
			"red", "orange", "amber", "yellow", "lime", "green", "emerald", "teal", "cyan", "sky",
			"blue", "indigo", "violet", "purple", "fuchsia", "pink", "rose", "white", "gray", "slate",
		}},
}}

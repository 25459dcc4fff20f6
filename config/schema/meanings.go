package schema

var modeMeanings = []Meaning{
	{"default", "Ask first", "Asks before it acts"},
	{"plan", "Plan", "Only reads and plans"},
	{"acceptEdits", "Accept edits", "Edits files without asking"},
	{"auto", "Auto", "A classifier decides"},
	{"dontAsk", "Don't ask", "Refuses in place of asking"},
	{"bypassPermissions", "Bypass permissions", "Runs commands without asking"},
}

var effortMeanings = []Meaning{
	{Choice: "low", Help: "Quickest and cheapest"},
	{Choice: "medium", Help: "Enough for routine work"},
	{Choice: "high", Help: "Thinks longer on hard problems"},
	{Choice: "xhigh", Help: "Slowest, and uses the most tokens"},
}

var themeMeanings = []Meaning{
	{Choice: "auto", Help: "Follows the terminal's background"},
	{Choice: "dark", Help: "For a dark background"},
	{Choice: "light", Help: "For a light background"},
	{Choice: "dark-daltonized", Help: "Dark, for colour-blind eyes"},
	{Choice: "light-daltonized", Help: "Light, for colour-blind eyes"},
	{Choice: "dark-ansi", Help: "Dark, in the terminal's 16 colours"},
	{Choice: "light-ansi", Help: "Light, in the terminal's 16 colours"},
}

var editorMeanings = []Meaning{
	{Choice: "normal", Help: "The keys of a shell prompt"},
	{Choice: "vim", Help: "Normal and insert modes, as in Vim"},
}

var inboundMeanings = []Meaning{
	{Choice: "accept", Help: "It reaches Claude at once"},
	{Choice: "hold", Help: "It waits for your approval"},
	{Choice: "refuse", Help: "It is turned away"},
}

var channelMeanings = []Meaning{
	{Choice: "latest", Help: "Each release as it comes out"},
	{Choice: "stable", Help: "Releases that have been out a while"},
	{Choice: "rc", Help: "Release candidates"},
}

var sizeMeanings = []Meaning{
	{Choice: "small", Help: "Under 5 agents"},
	{Choice: "medium", Help: "Under 10 agents"},
	{Choice: "large", Help: "Under 50 agents"},
	{Choice: "unrestricted", Help: "Any number of agents"},
}

var baseMeanings = []Meaning{
	{Choice: "fresh", Help: "The remote's default branch"},
	{Choice: "head", Help: "Your current commit"},
}

var isolationMeanings = []Meaning{
	{Choice: "worktree", Help: "Each works in a worktree of its own"},
	{Choice: "none", Help: "They may edit the main checkout"},
}

var ownThemeMeanings = []Meaning{
	{Choice: "terminal", Help: "The terminal's own colours"},
	{Choice: "dark", Help: "Soft colours for a dark background"},
	{Choice: "light", Help: "Deep colours for a light background"},
	{Choice: "contrast", Help: "Nothing dimmed, and blue in place of green"},
	{Choice: "mono", Help: "No colour"},
}

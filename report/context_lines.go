package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

const (
	contextBarWidth = 6

	// maxPlainRows is how many rows of a section are listed, of those that need no attention.
	maxPlainRows = 10
	// maxTroubledRows is the same for those that do.
	maxTroubledRows = 30
)

// A ContextSection is the items of one kind, under their heading.
type ContextSection struct {
	Title  string
	Kind   items.Kind
	Items  []ContextItem
	Tokens int // of those that load at the start
}

// Sections returns the kinds that have items. Instruction files are in the order sent. Of other
// items, those that load come first, and among them the largest.
func (r Context) Sections() []ContextSection {
	sections := []ContextSection{
		{Title: "Instructions", Kind: items.Memory},
		{Title: "Skills and commands", Kind: items.Skill},
		{Title: "Agents", Kind: items.Agent},
		{Title: "Output styles", Kind: items.OutputStyle},
		{Title: "MCP servers", Kind: items.MCPServer},
		{Title: "Plugins", Kind: items.PluginKind},
		{Title: "Plugin hooks", Kind: items.PluginHook},
		{Title: "Key bindings", Kind: items.Keybindings},
	}
	weight := func(item ContextItem) int {
		if item.Item.Loads() {
			return item.Tokens
		}
		return -1
	}
	for i := range sections {
		section := &sections[i]
		for _, item := range r.Items {
			if item.Kind.Group() != section.Kind {
				continue
			}
			section.Items = append(section.Items, item)
			if item.State == items.Loaded {
				section.Tokens += item.Tokens
			}
		}
		if section.Kind != items.Memory {
			slices.SortStableFunc(section.Items, func(a, b ContextItem) int {
				return cmp.Compare(weight(b), weight(a))
			})
		}
	}
	return slices.DeleteFunc(sections, func(s ContextSection) bool { return len(s.Items) == 0 })
}

// Headline says what a session starts with.
func (r Context) Headline() rich.Line {
	line := rich.Line{
		rich.Plain("A session here starts with about "),
		rich.Strong(roughly(r.Tokens) + " tokens"),
		rich.Plain(", of which "),
		rich.Strong(roughly(r.OwnTokens)),
		rich.Plain(" are yours"),
	}
	if r.TriggeredTokens > 0 {
		line = append(line, rich.Plain(". Reading adds "+roughly(r.TriggeredTokens)))
	}
	return line
}

// roughly keeps two or three digits of an estimate.
func roughly(tokens int) string {
	unit := 1
	for tokens/unit >= 100 && unit < 1000 {
		unit *= 10
	}
	return human.Number((tokens + unit/2) / unit * unit)
}

// Summary describes a section in a few words, for its heading.
func (r Context) Summary(section ContextSection) string {
	loaded := 0
	unused := 0
	for _, item := range section.Items {
		if item.State != items.Loaded {
			continue
		}
		loaded++
		if item.isUsable() && item.LastUsed.IsZero() {
			unused++
		}
	}
	parts := []string{human.Number(loaded) + " loaded"}
	if section.Tokens > 0 {
		parts = append(parts, tokens(section.Tokens))
	}
	if days := r.daysOnRecord(); unused > 0 && days > 0 {
		parts = append(parts, human.Number(unused)+" with no use in the "+human.Count(days, "day")+" on record")
	}
	if section.Kind == items.MCPServer && loaded > 0 {
		parts = append(parts, "not counted here: ccdial mcp shows their cost")
	}
	return strings.Join(parts, ", ")
}

// daysOnRecord counts the whole days that the transcripts cover. An item may be newer than that.
func (r Context) daysOnRecord() int {
	if r.UsedSince.IsZero() {
		return 0
	}
	return int(r.now.Sub(r.UsedSince).Hours() / 24)
}

// BudgetWarning says that the list of skills is full, or is "".
func (r Context) BudgetWarning() string {
	budget := r.SkillBudget
	if budget.Cut == 0 {
		return ""
	}
	return fmt.Sprintf("The model gets no description of %s: the list has room for %s characters and needs %s. "+
		"Turn some off, or raise skillListingBudgetFraction.",
		human.Count(budget.Cut, "skill"), human.Number(budget.Limit), human.Number(budget.Wanted))
}

// Largest returns the tokens of the largest item that loads, which has the full bar.
func (r Context) Largest() int {
	largest := 1
	for _, item := range r.Items {
		if item.Item.Loads() {
			largest = max(largest, item.Tokens)
		}
	}
	return largest
}

// Cells returns an item's bar or sign, its tokens, its name and a note.
func (r Context) Cells(item ContextItem, largest int) rich.Line {
	mark := rich.Bar(float64(item.Tokens)/float64(largest), contextBarWidth, rich.AccentStyle)
	tokens := rich.Plain(human.Compact(item.Tokens))
	switch {
	case item.State == items.NotLoaded && !item.isSwitchedOff():
		mark = rich.Bad("✗")
	case item.State == items.NeedsApproval:
		mark = rich.Warn("?")
	case item.State == items.OnDemand:
		mark = rich.Muted("○")
	case !item.Item.Loads():
		mark = rich.Muted("–")
	case item.NeedsAttention():
		mark = rich.Warn("!")
	}
	switch {
	case item.State == items.OnDemand:
		tokens = rich.Muted("later")
	case item.Tokens == 0 || !item.Item.Loads():
		tokens = rich.Plain("")
	}
	name := item.Item.ShortName(r.settings.Places)
	if depth := item.Item.Depth(); depth > 0 {
		name = strings.Repeat("  ", depth-1) + "└ " + name
	}
	return rich.Line{mark, tokens.Right(), rich.Plain(name).Max(48), r.note(item)}
}

// isSwitchedOff reports whether the user has chosen that the item does not load.
func (item ContextItem) isSwitchedOff() bool {
	chosen := []items.Reason{items.Excluded, items.TurnedOff, items.Denied, items.Rejected, items.Blank}
	return slices.Contains(chosen, item.Item.Cause.Reason)
}

// NeedsAttention reports whether an item is lost, or has a flaw of its own.
func (item ContextItem) NeedsAttention() bool {
	if item.State == items.NotLoaded {
		return !item.isSwitchedOff()
	}
	return slices.ContainsFunc(item.Item.Flaws, func(flaw items.Cause) bool { return !isOverBudget(flaw) })
}

// note is the one thing most worth knowing of an item.
func (r Context) note(item ContextItem) rich.Span {
	switch {
	case item.State == items.NotLoaded && item.NeedsAttention():
		return rich.Plain(item.Reason)
	case item.NeedsAttention() && item.State != items.Disabled:
		return rich.Warn(item.Flaws[0].Message)
	case item.Reason != "":
		return rich.Muted(item.Reason)
	}
	parts := []string{r.origin(item)}
	switch {
	case item.State == items.Triggered:
		parts = append(parts, "after the read")
	case item.Item.Active:
		parts = append(parts, "in use")
	case (item.Kind.IsSkill() || item.Kind == items.Agent) && !item.Item.Listed:
		parts = append(parts, "hidden from the model")
	case item.Kind.IsSkill() && item.Item.Description == "":
		parts = append(parts, "name only")
	}
	if use := r.lastUse(item); use != "" {
		parts = append(parts, use)
	}
	return rich.Muted(strings.Join(parts, " · "))
}

func (r Context) origin(item ContextItem) string {
	switch {
	case item.ImportedBy != "":
		return fmt.Sprintf("imported by %s:%d", r.settings.Short(item.ImportedBy), item.ImportLine)
	case item.Scope == items.Auto:
		return "Auto memory"
	}
	return rich.Capitalize(string(item.Scope))
}

func (r Context) lastUse(item ContextItem) string {
	switch {
	case !item.LastUsed.IsZero():
		return "used " + human.Ago(item.LastUsed, r.now)
	case item.isUsable() && r.daysOnRecord() > 0:
		return "no use on record"
	}
	return ""
}

// Lines gives the total, and a table to each kind.
func (r Context) Lines() []rich.Line {
	lines := []rich.Line{r.Headline()}
	largest := r.Largest()
	for _, section := range r.Sections() {
		lines = append(lines, nil, rich.Line{rich.Strong(section.Title), rich.Muted("  " + r.Summary(section))})
		rows, folded := r.Fold(section)
		for _, item := range rows {
			cells := r.Cells(item, largest)
			cells[0].Text = fmt.Sprintf("  %-*s", contextBarWidth, cells[0].Text)
			cells[1].Text = fmt.Sprintf("%5s", cells[1].Text)
			lines = append(lines, rich.Row(cells...))
		}
		if folded > 0 {
			lines = append(lines, rich.Line{rich.Muted("  " + human.Number(folded) + " more: ccdial context --all")})
		}
		if warning := r.BudgetWarning(); warning != "" && section.Kind == items.Skill {
			lines = append(lines, rich.Warning(warning))
		}
	}
	if len(r.Items) == 0 {
		const nothing = "There are no instruction files, skills, agents, servers or plugins."
		lines = append(lines, rich.Line{rich.Muted(nothing)})
	}
	if r.Inventory.SubfoldersCut {
		const cut = "Only the nearest 2,000 subfolders were searched for what waits in them."
		lines = append(lines, nil, rich.Line{rich.Muted(cut)})
	}
	return lines
}

// Fold leaves out the end of a long list, but not what needs attention or what a read has brought.
func (r Context) Fold(section ContextSection) (rows []ContextItem, folded int) {
	plain := 0
	troubled := 0
	for _, item := range section.Items {
		shown := r.ShowAll || item.State == items.Triggered
		switch {
		case item.NeedsAttention():
			troubled++
			shown = shown || troubled <= maxTroubledRows
		case section.Kind == items.Memory && item.State == items.Loaded:
			shown = true
		default:
			plain++
			shown = shown || plain <= maxPlainRows
		}
		if shown {
			rows = append(rows, item)
		}
	}
	return rows, len(section.Items) - len(rows)
}

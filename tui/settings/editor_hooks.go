package settings

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// A hook's path is its event, its group's index, "hooks", and its own index.
const (
	groupDepth = 2
	hookDepth  = 4
)

func (e *Editor) editHooks(options *form.Options) {
	options.Rows = e.hookRows
	options.Remove = e.removeHook
	newGuide := func() *guide {
		return &guide{
			host: e.host, form: e.form, catalogue: e.ws.Config.Catalogue,
			places: e.ws.Config.Places, target: e.target,
		}
	}
	options.Add = func() { newGuide().askEvent() }
	options.Mark = func(row form.Row) rich.Span {
		if !isTimeout(row) {
			return rich.Span{}
		}
		return rich.Muted(inWords(row.Value.Float()))
	}
	options.Remarks = func(row form.Row) []rich.Line {
		if !isTimeout(row) {
			return nil
		}
		return []rich.Line{rich.Textf("That is %s: timeouts are in seconds.", inWords(row.Value.Float()))}
	}
	options.MoreKeys = func(row form.Row) []widget.Binding {
		edits := e.readOnly == ""
		inGroup := len(row.Path) >= groupDepth && e.form.Draft().Get(row.Path[:groupDepth]...).Is(jsonedit.Object)
		return []widget.Binding{
			widget.Key("m", "matcher", func() { e.editMatcher(row) }).When(edits && inGroup),
			widget.Key("t", "try", e.try).When(e.Playground != nil),
			widget.Key("r", "recipe", func() { newGuide().pickRecipe() }).When(edits),
		}
	}
}

func isTimeout(row form.Row) bool {
	return len(row.Path) == hookDepth+1 && row.Name() == "timeout" && row.Value.Is(jsonedit.Number)
}

// hookRows lists every hook. An event or a group that has none gets a row of its
// own, so that nothing in the file is out of reach.
func (e *Editor) hookRows(draft *jsonedit.Value) []form.Row {
	var rows []form.Row
	top := form.Row{Field: e.setting.Field, Value: draft}
	for _, member := range draft.Fields() {
		event := top.Child(member.Name)
		if len(event.Value.List()) == 0 {
			rows = append(rows, event)
			continue
		}
		for _, group := range event.Children() {
			hooks := group.Child("hooks")
			if len(hooks.Value.List()) == 0 {
				group.Label = member.Name
				group.Summary = "No hooks"
				rows = append(rows, group)
				continue
			}
			for _, hook := range hooks.Children() {
				hook.Label = member.Name
				hook.Summary = describeHook(hook.Value)
				rows = append(rows, hook)
			}
		}
	}
	rows = e.foldOwnHooks(rows)
	leadWithMatchers(draft, rows)
	return rows
}

// foldOwnHooks puts one last row in place of those of ccdial's own hooks.
func (e *Editor) foldOwnHooks(rows []form.Row) []form.Row {
	if e.IsOwnHook == nil || e.showsOwnHooks {
		return rows
	}
	others := slices.DeleteFunc(slices.Clone(rows), func(row form.Row) bool {
		return len(row.Path) == hookDepth && e.IsOwnHook(row.Value)
	})
	own := len(rows) - len(others)
	if own < 2 {
		return rows
	}
	return append(others, form.Row{
		Path:    []string{"ccdial"},
		Field:   &schema.Field{Help: "The hooks that send alerts and run the gate. Setup takes them out."},
		Label:   "ccdial",
		Summary: human.Count(own, "hook") + " of its own",
		Unfold: func() {
			e.showsOwnHooks = true
			e.form.Set(e.form.Draft())
		},
	})
}

// leadWithMatchers puts the matcher of each row's group before its value, in one column.
func leadWithMatchers(draft *jsonedit.Value, rows []form.Row) {
	const maxMatcher = 18
	matchers := make([]string, len(rows))
	width := 0
	for i, row := range rows {
		if len(row.Path) >= groupDepth {
			matchers[i] = cmp.Or(matcherOf(draft, row), "*")
			width = min(max(width, text.Width(matchers[i])), maxMatcher)
		}
	}
	for i, row := range rows {
		if len(row.Path) >= groupDepth {
			rows[i].Lead = text.Pad(matchers[i], width)
		}
	}
}

func matcherOf(hooks *jsonedit.Value, row form.Row) string {
	return hooks.Get(row.Path[0], row.Path[1], "matcher").Str()
}

// describeHook says what a hook does, without its arguments, headers or secrets.
func describeHook(hook *jsonedit.Value) string {
	field := func(name string) string { return hook.Get(name).Str() }
	switch kind := hook.Get("type").Str(); kind {
	case "command":
		if count := hook.Get("args").Len(); count > 0 {
			return "$ " + field("command") + " (" + human.Count(count, "argument") + ")"
		}
		return "$ " + field("command")
	case "prompt", "agent":
		return rich.Capitalize(kind) + ": " + field("prompt")
	case "http":
		return "POST " + field("url")
	case "mcp_tool":
		return "MCP " + field("server") + " " + field("tool")
	}
	return "Not a known action"
}

// inWords writes a number of seconds in its two largest units.
func inWords(seconds float64) string {
	units := []struct {
		name string
		size float64
	}{{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}}
	const century = 100 * 365 * 86400
	switch {
	case seconds < 1:
		return "under a second"
	case seconds > century:
		return "for ever"
	}
	var words []string
	for _, unit := range units {
		if n := int(seconds / unit.size); n > 0 && len(words) < 2 {
			words = append(words, human.Count(n, unit.name))
		}
		seconds = math.Mod(seconds, unit.size)
	}
	return strings.Join(words, " ")
}

// matcherRow returns a group's matcher, with help that fits its event.
func matcherRow(catalogue *schema.Catalogue, group form.Row) form.Row {
	row := group.Child("matcher")
	field := *row.Field
	field.Help = cmp.Or(catalogue.Event(group.Path[0]).MatcherHelp(), field.Help)
	row.Field = &field
	return row
}

func (e *Editor) editMatcher(hook form.Row) {
	top := form.Row{Field: e.setting.Field, Value: e.form.Draft()}
	group := top.Child(hook.Path[0]).Child(hook.Path[1])
	matcher := matcherRow(e.ws.Config.Catalogue, group)
	if count := group.Value.Get("hooks").Len(); count > 1 {
		matcher.Label = "Matcher, shared by " + human.Count(count, "hook")
	}
	e.form.Ask(form.Question{Row: matcher, Answer: func(value *jsonedit.Value) {
		if value.Text != "" {
			e.form.Set(top.Value.With(value, matcher.Path...))
		} else if matcher.Value.Str() != "" {
			e.form.Set(top.Value.Without(matcher.Path...))
		}
	}})
}

// removeHook also removes the group and the event that it leaves empty.
func (e *Editor) removeHook(hook form.Row) {
	draft := e.form.Draft().Without(hook.Path...)
	if len(hook.Path) == hookDepth && draft.Get(hook.Path[:hookDepth-1]...).Len() == 0 {
		draft = draft.Without(hook.Path[:groupDepth]...)
	}
	if draft.Get(hook.Path[0]).Len() == 0 {
		draft = draft.Without(hook.Path[0])
	}
	e.form.Set(draft)
}

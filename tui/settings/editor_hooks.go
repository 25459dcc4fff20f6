package settings

import (
	"cmp"
	"math"
	"strings"

	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// A hook's path is its event, its group's index, "hooks", and its own index.
const groupDepth, hookDepth = 2, 4

func (e *Editor) editHooks(options *form.Options) {
	options.Rows, options.Remove = e.hookRows, e.removeHook
	options.Add = func() {
		g := &guide{host: e.host, form: e.form, events: e.workspace.Config.Catalogue.Events}
		g.askEvent()
	}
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
		grouped := len(row.Path) >= groupDepth && e.form.Draft().Get(row.Path[:groupDepth]...).Is(jsonedit.Object)
		return []widget.Binding{widget.Key("m", "matcher", func() { e.editMatcher(row) }).When(grouped && e.readOnly == "")}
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
				group.Label, group.Summary = member.Name, "No hooks"
				rows = append(rows, group)
				continue
			}
			for _, hook := range hooks.Children() {
				hook.Label, hook.Summary = member.Name, describeHook(hook.Value)
				rows = append(rows, hook)
			}
		}
	}

	const maxMatcher = 18
	matchers, width := make([]string, len(rows)), 0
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
	return rows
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
			return "$ " + field("command") + " (" + human.Plural(count, "argument", "arguments") + ")"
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
			words = append(words, human.Plural(n, unit.name, unit.name+"s"))
		}
		seconds = math.Mod(seconds, unit.size)
	}
	return strings.Join(words, " ")
}

func (e *Editor) editMatcher(hook form.Row) {
	top := form.Row{Field: e.setting.Field, Value: e.form.Draft()}
	group := top.Child(hook.Path[0]).Child(hook.Path[1])
	matcher := group.Child("matcher")
	if count := group.Value.Get("hooks").Len(); count > 1 {
		matcher.Label = "Matcher, shared by " + human.Plural(count, "hook", "hooks")
	}
	e.form.Ask(form.Question{Row: matcher, Answer: func(value *jsonedit.Value) {
		if value.Text == "" && matcher.Value.Str() != "" {
			e.form.Set(top.Value.Without(matcher.Path...))
		} else if value.Text != "" {
			e.form.Set(top.Value.With(value, matcher.Path...))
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

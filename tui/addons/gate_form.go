package addons

import (
	"cmp"
	"strings"

	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/gate/rule"
	"ccdial/tui/form"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A ruleForm is the dialog that adds a rule or changes one.
type ruleForm struct {
	*form.Sheet
	ws     *workspace.Workspace
	parent widget.Host
	intro  []rich.Line
	old    *gate.Rule // nil for a new rule
	start  rule.Rule
	saved  func(rule.Rule) // optional

	host           widget.Host
	edited, saving bool
}

func (f *ruleForm) Title() string {
	if f.old == nil {
		return "New rule"
	}
	return "Edit rule"
}

func (f *ruleForm) Unsaved() bool { return f.edited }

func (f *ruleForm) Start(host widget.Host) {
	f.host = host
	r := f.start
	cancel := form.Button{Label: "Cancel", Press: func(*jsonedit.Value) { host.Leave() }}
	f.Sheet = form.NewSheet(f.intro, []*form.Input{
		f.typed("Pattern", r.Pattern, "The command, path or address. For an MCP tool, its input as JSON."),
		f.choice("Match", string(cmp.Or(r.Kind, rule.Glob)),
			"A literal is the exact text. In a glob, * is anything; in a path, ** crosses folders.", "literal", "glob", "regex"),
		f.typed("Tool", r.Tool, "Such as Bash, Edit|Write or mcp__github__*."),
		f.choice("Action", r.Action.String(),
			"An allow must cover every part of a command. A deny or an ask needs only one.", "allow", "ask", "deny"),
		f.typed("Folder", r.Cwd, "Only for sessions in or below this glob, such as ~/work/*. A dot is this folder; empty is everywhere."),
		f.choice("State", r.State(), "A dry run logs what the rule would do, and decides nothing.", "on", "dry-run", "off"),
		f.typed("Name", r.Name, "Optional. Claude is told it when the rule denies a call."),
	}, form.Button{Label: "Save", Submits: true, Press: f.submit}, cancel)
}

func (f *ruleForm) Keys() []widget.Binding {
	return append([]widget.Binding{f.Submit("ctrl+s", "save"), widget.Key("ctrl+o", "", nil)}, f.Sheet.Keys()...)
}

func (f *ruleForm) input(label, start, help string) *form.Input {
	shown := jsonedit.NewString(secret.Mask(start))
	return &form.Input{Name: label, Label: label, Help: help, Default: shown, Check: func(answer *jsonedit.Value) error {
		f.edited = f.edited || answer != nil && answer.Str() != shown.Str()
		return nil
	}}
}

func (f *ruleForm) typed(label, start, help string) *form.Input {
	input := f.input(label, start, help)
	input.Parse = func(typed string) (*jsonedit.Value, error) { return jsonedit.NewString(typed), nil }
	return input
}

func (f *ruleForm) choice(label, start, help string, choices ...string) *form.Input {
	input := f.input(label, start, help)
	input.Required = true
	input.Control, input.Values, input.Titles = form.PickOne, choices, choices
	return input
}

func (f *ruleForm) submit(answers *jsonedit.Value) {
	// Text that is still as it was shown keeps the secret behind its mask.
	answer := func(label, start string) string {
		if typed := answers.Get(label).Str(); typed != secret.Mask(start) {
			return typed
		}
		return start
	}
	r := f.start
	r.Name, r.Tool = strings.TrimSpace(answer("Name", r.Name)), strings.TrimSpace(answer("Tool", r.Tool))
	r.Cwd, r.Pattern = strings.TrimSpace(answer("Folder", r.Cwd)), answer("Pattern", r.Pattern)
	r.Action, _ = permit.ListNamed(answer("Action", ""))
	r.SetState(answer("State", ""))
	if r.Pattern != "" || f.start.Kind != rule.Any {
		r.Kind = rule.Kind(answer("Match", ""))
	}
	if r.Kind != rule.Any && strings.TrimSpace(r.Pattern) == "" {
		// Or a form that is saved untouched would allow every command.
		f.Remark = rich.Failure("Type a pattern. The glob * matches every call.")
	} else if !f.saving {
		f.save(r)
	}
}

func (f *ruleForm) save(r rule.Rule) {
	verb, caution := "edit", ""
	if f.old == nil {
		verb = "add " + r.Title()
	}
	f.saving = true
	save(f.ws, f.host, verb, f.old, func(g *gate.Gate, old *gate.Rule) (edits []store.Edit, err error) {
		if r, err = g.Prepare(r, old); err != nil {
			return nil, err
		}
		if old == nil {
			caution = g.Caution(r, len(g.Rules)+1)
			return g.Insert(r, 0), nil
		}
		caution = g.Caution(r, old.Number)
		return g.Replace(old, r), nil
	}, func(_ store.Result, err error) {
		if f.saving = false; err != nil {
			f.Remark = rich.Failure(rich.Capitalize(f.ws.Explain(err).Error()))
			return
		}
		f.host.Close()
		switch {
		case caution != "":
			f.parent.Warn("Saved, but " + caution)
		case r.DryRun && !r.Off:
			f.parent.Flash("Saved, in dry run: the log shows what it would do.")
		default:
			f.parent.Flash("Saved.")
		}
		if f.saved != nil {
			f.saved(r)
		}
	})
}

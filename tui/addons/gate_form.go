package addons

import (
	"cmp"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/permit/gate"
	"ccdial/report"
	"ccdial/tui/form"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// ruleFields are the rows of a [ruleForm].
var ruleFields = schema.Field{Type: schema.Object, Fields: []schema.Field{
	{Name: "pattern", Label: "Pattern", Type: schema.Text,
		Help: "The command, path or address. For an MCP tool, its input as JSON."},
	{Name: "match", Label: "Match", Type: schema.Text, Required: true,
		Choices: []string{"literal", "glob", "regex"},
		Help:    "A literal is the exact text. In a glob, * is anything; in a path, ** crosses folders."},
	{Name: "tool", Label: "Tool", Type: schema.Text,
		Help: "Such as Bash, Edit|Write or mcp__github__*."},
	{Name: "action", Label: "Action", Type: schema.Text, Required: true,
		Choices: []string{"allow", "ask", "deny"},
		Help:    "An allow approves no more than a Claude Code rule would. A deny or an ask goes ahead of it."},
	{Name: "folder", Label: "Folder", Type: schema.Text,
		Help: "Only for sessions in or below this glob, such as ~/work/*. " +
			"A dot is this folder; empty is everywhere."},
	{Name: "state", Label: "State", Type: schema.Text, Required: true,
		Choices: gate.States,
		Help:    "A dry run logs what the rule would do, and decides nothing."},
	{Name: "name", Label: "Name", Type: schema.Text,
		Help: "Optional. Claude is told it when the rule denies a call."},
}}

// A ruleForm is the dialog that adds a rule or changes one.
type ruleForm struct {
	*form.Dialog
	ws     *workspace.Workspace
	parent widget.Host
	intro  []rich.Line
	old    *gate.Rule // nil for a new rule
	start  gate.Rule
	saved  func(*gate.Rule) // optional

	host   widget.Host
	saving bool
}

func (f *ruleForm) Title() string {
	if f.old == nil {
		return "New rule"
	}
	return "Edit rule"
}

func (f *ruleForm) Unsaved() bool { return f.Changed() }

func (f *ruleForm) Start(host widget.Host) {
	f.host = host
	r := f.start
	answers := jsonedit.NewObject().
		With(jsonedit.NewString(r.Pattern), "pattern").
		With(jsonedit.NewString(string(cmp.Or(r.Kind, gate.Glob))), "match").
		With(jsonedit.NewString(r.Tool), "tool").
		With(jsonedit.NewString(r.Action.String()), "action").
		With(jsonedit.NewString(r.Cwd), "folder").
		With(jsonedit.NewString(r.State()), "state").
		With(jsonedit.NewString(r.Name), "name")
	f.Dialog = form.NewDialog(f.intro, &ruleFields, answers,
		form.Button{Label: "Save", Submits: true, Press: f.submit},
		form.Button{Label: "Cancel", Press: func(*jsonedit.Value) { host.Leave() }})
}

func (f *ruleForm) Keys() []widget.Binding {
	own := []widget.Binding{f.Submit("ctrl+s", "save"), widget.Key("ctrl+o", "", nil)}
	return append(own, f.Dialog.Keys()...)
}

func (f *ruleForm) submit(answers *jsonedit.Value) {
	r := f.start
	r.Name = strings.TrimSpace(answers.Get("name").Str())
	r.Tool = strings.TrimSpace(answers.Get("tool").Str())
	r.Cwd = strings.TrimSpace(answers.Get("folder").Str())
	r.Pattern = answers.Get("pattern").Str()
	r.Action, _ = rule.ListNamed(answers.Get("action").Str())
	r.SetState(answers.Get("state").Str())
	if r.Pattern != "" || f.start.Kind != gate.Any {
		r.Kind = gate.Kind(answers.Get("match").Str())
	}
	if r.Kind != gate.Any && strings.TrimSpace(r.Pattern) == "" {
		// Or a form that is saved untouched would allow every command.
		f.Remark = rich.Failure("Type a pattern. The glob * matches every call.")
	} else if !f.saving {
		f.save(r)
	}
}

func (f *ruleForm) save(draft gate.Rule) {
	verb := "edit"
	if f.old == nil {
		verb = "add " + draft.Title()
	}
	var change gate.Change
	plan := func(g *gate.Gate, old *gate.Rule) (edits []store.Edit, err error) {
		if old == nil {
			change, err = g.Add(draft, 0)
		} else {
			change, err = g.Replace(old, draft)
		}
		return change.Edits, err
	}
	f.saving = true
	saveRules(f.ws, f.host, verb, f.old, plan, func(_ store.Result, err error) {
		f.saving = false
		if err != nil {
			f.Remark = rich.Failure(rich.Capitalize(f.ws.Explain(err).Error()))
			return
		}
		f.close(change)
	})
}

// close leaves the form after a save, and tells the page behind it.
func (f *ruleForm) close(change gate.Change) {
	f.host.Close()
	twinCommand := report.GateTwinCommand(f.ws.Config, change)
	switch {
	case change.Caution != "":
		f.parent.Warn("Saved, but " + change.Caution)
	case change.Rule.State() == "dry-run":
		f.parent.Flash("Saved, in dry run: the log shows what it would do.")
	case twinCommand != "":
		f.parent.Flash(strings.TrimSpace("Saved. "+report.GateChangeNote(change)) +
			" To cover skills and @ too: " + twinCommand)
	default:
		f.parent.Flash(strings.TrimSpace("Saved. " + report.GateChangeNote(change)))
	}
	if f.saved != nil {
		f.saved(change.Rule)
	}
}

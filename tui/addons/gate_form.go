package addons

import (
	"cmp"
	"errors"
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

// A ruleForm adds a rule or changes one.
type ruleForm struct {
	ws    *workspace.Workspace
	host  widget.Host // of the page that opens it
	old   *gate.Rule  // nil for a new rule
	start gate.Rule
	saved func(*gate.Rule) // optional
}

func (f ruleForm) open(intro []rich.Line) {
	heading := "Edit rule"
	if f.old == nil {
		heading = "New rule"
	}
	r := f.start
	answers := jsonedit.NewObject().
		With(jsonedit.NewString(r.Pattern), "pattern").
		With(jsonedit.NewString(string(cmp.Or(r.Kind, gate.Glob))), "match").
		With(jsonedit.NewString(r.Tool), "tool").
		With(jsonedit.NewString(r.Action.String()), "action").
		With(jsonedit.NewString(r.Cwd), "folder").
		With(jsonedit.NewString(r.State()), "state").
		With(jsonedit.NewString(r.Name), "name")
	f.host.Push(&form.Entry{
		Heading: heading,
		Verb:    "save",
		Intro:   intro,
		Object:  &ruleFields,
		Answers: answers,
		Accept:  f.accept,
	})
}

func (f ruleForm) accept(answers *jsonedit.Value, done func(error)) {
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
		done(errors.New("type a pattern; the glob * matches every call"))
		return
	}
	f.save(r, done)
}

func (f ruleForm) save(draft gate.Rule, done func(error)) {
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
	f.ws.Write(f.host, saveRule(verb, f.old, plan), func(_ store.Result, err error) {
		if err != nil {
			done(f.ws.Explain(err))
			return
		}
		done(nil)
		f.report(change)
	})
}

// report tells the page what has been saved.
func (f ruleForm) report(change gate.Change) {
	twinCommand := report.GateTwinCommand(f.ws.Config, change)
	switch {
	case change.Caution != "":
		f.host.Warn("Saved, but " + change.Caution)
	case change.Rule.State() == "dry-run":
		f.host.Flash("Saved, in dry run: the log shows what it would do.")
	case twinCommand != "":
		f.host.Flash(strings.TrimSpace("Saved. "+report.GateChangeNote(change)) +
			" To cover skills and @ too: " + twinCommand)
	default:
		f.host.Flash(strings.TrimSpace("Saved. " + report.GateChangeNote(change)))
	}
	if f.saved != nil {
		f.saved(change.Rule)
	}
}

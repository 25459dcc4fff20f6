package addons

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/permit/gate"
	"ccdial/permit/gate/approvals"
	"ccdial/permit/policy"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// Hooks append to the log at any time, so an open page looks again this often.
const refreshInterval = 2 * time.Second

// Rules is the page that lists, orders, switches and tries the rules.
type Rules struct {
	ws      *workspace.Workspace
	host    widget.Host
	program string

	gate    *gate.Gate
	hook    setup.Status
	lock    string // why no allow counts, or ""
	shown   []*gate.Rule
	summary widget.Loader[approvals.Summary]

	filter widget.Tabs
	list   widget.List
	trial  playground
}

// NewRules takes the path that the hook is to run.
func NewRules(ws *workspace.Workspace, program string) *Rules {
	p := &Rules{ws: ws, program: program}
	for _, name := range gate.Filters {
		p.filter.Names = append(p.filter.Names, rich.Capitalize(name))
	}
	p.filter.OnChange = p.show
	return p
}

func (p *Rules) Title() string { return "Gate rules" }

func (p *Rules) Badge() string {
	switch {
	case p.gate.Off:
		return "gate off"
	case p.hook.State == setup.Missing:
		return "not installed"
	}
	return "gate on"
}

func (p *Rules) Start(host widget.Host) {
	p.host = host
	p.trial.field = widget.Field{Placeholder: "a command, or Edit(src/main.go)", OnChange: p.try}
	p.ws.OnChange(host, p.load)
	widget.Every(host, refreshInterval, p.count)
	p.load()
	p.count()
}

func (p *Rules) load() {
	p.gate = gate.Of(p.ws.Config)
	p.lock = policy.GateLock(p.ws.Config)
	p.hook = Installer(p.ws, p.program).Status(&setup.Gate)
	p.show()
	p.try()
}

// count reads how often each rule has matched.
func (p *Rules) count() {
	if p.summary.Loading() {
		return
	}
	log := p.gate.Log()
	p.summary.Load(p.host, func(context.Context) (approvals.Summary, error) { return log.Summarise() }, nil)
}

// show applies the filter, and keeps the selection on its rule.
func (p *Rules) show() {
	selected := p.selected()
	p.shown = p.gate.Filter(gate.Filters[p.filter.Index])
	p.list.SetLen(len(p.shown))
	if selected != nil {
		p.selectRule(selected.Is)
	}
}

func (p *Rules) selectRule(is func(*gate.Rule) bool) {
	if i := slices.IndexFunc(p.shown, is); i >= 0 {
		p.list.Select(i)
	}
}

// reveal selects a rule, and drops a filter that hides it.
func (p *Rules) reveal(r *gate.Rule) {
	if !slices.ContainsFunc(p.shown, r.Is) {
		p.filter.Index = 0
		p.show()
	}
	p.selectRule(r.Is)
}

func (p *Rules) selected() *gate.Rule {
	if len(p.shown) == 0 {
		return nil
	}
	return p.shown[p.list.Index()]
}

func (p *Rules) Keys() []widget.Binding {
	if p.trial.typing {
		return p.playgroundKeys()
	}
	install := func() { Install(p.host, p.ws, p.program, &setup.Gate) }
	keys := []widget.Binding{
		widget.Key("i", "install", install).When(p.hook.State != setup.Installed),
		widget.Key("a", "add", func() { p.edit(nil) }),
	}
	r := p.selected()
	if r != nil && r.Err == nil {
		flip := func() { p.toggle(r, func(r *gate.Rule) { r.Off = !r.Off }) }
		keys = append(keys,
			widget.Key("enter", "edit", func() { p.edit(r) }),
			widget.Key("space", widget.SwitchWords(!r.Off), flip))
	}
	keys = append(keys,
		widget.Key("t", "try", func() { p.trial.typing = true }),
		widget.Key("l", "log", func() { p.host.Push(NewLog(p.ws)) }),
		widget.Key("x", widget.SwitchWords(!p.gate.Off)+" the gate", p.switchGate))
	if r != nil {
		keys = append(keys, p.moreKeys(r)...)
	}
	keys = append(keys,
		p.ws.UndoKey(p.host),
		widget.Key("esc", "stop trying", p.endTrial).When(p.trial.field.Text() != ""))
	return slices.Concat(keys, p.filter.Keys("filter"), p.list.Keys())
}

// moreKeys are those for the selected rule that a short hint line can do without.
func (p *Rules) moreKeys(r *gate.Rule) []widget.Binding {
	flipDryRun := func() { p.toggle(r, func(r *gate.Rule) { r.DryRun = !r.DryRun }) }
	view := func() { p.host.Push(&widget.Message{Heading: "Details", Body: p.describe(r).Lines()}) }
	keys := []widget.Binding{
		widget.Key("d", "dry run", flipDryRun).When(r.Err == nil),
		widget.Key("delete", "remove", func() { p.remove(r) }),
		widget.ViewKey(view),
	}
	return append(keys, widget.ReorderKeys(func(by int) { p.move(r, by, false) })...)
}

// A ruleEditor returns the edits that change a gate, given its reading of the rule in question.
type ruleEditor func(*gate.Gate, *gate.Rule) ([]store.Edit, error)

// saveRule returns a save that finds the rule again in the file as it is when its turn comes, so that
// keys pressed faster than saves finish still add up.
func saveRule(verb string, r *gate.Rule, change ruleEditor) workspace.Writer {
	return func(s store.Store) (store.Result, error) {
		g := gate.Load(s.Config.Places)
		title := "gate " + verb
		var fresh *gate.Rule
		if r != nil {
			fresh = g.Same(r)
			if fresh == nil {
				return store.Result{}, errors.New("another program has changed or removed that rule")
			}
			title += " " + r.Title()
		}
		edits, err := change(g, fresh)
		if err != nil {
			return store.Result{}, err
		}
		return s.Commit(strings.TrimSpace(title), edits...)
	}
}

func (p *Rules) toggle(r *gate.Rule, flip func(*gate.Rule)) {
	replace := func(g *gate.Gate, old *gate.Rule) ([]store.Edit, error) {
		draft := *old
		flip(&draft)
		change, err := g.Replace(old, draft)
		return change.Edits, err
	}
	p.ws.Write(p.host, saveRule("edit", r, replace), nil)
}

// A hidingError stops a move by which a stricter rule would lose calls.
type hidingError struct{ gate.Hidden }

func (e hidingError) Error() string { return e.Problem() }

// move passes the next rule that the filter shows. Unless confirmed, it asks before it loosens the gate.
func (p *Rules) move(r *gate.Rule, by int, confirmed bool) {
	filter := gate.Filters[p.filter.Index]
	plan := func(g *gate.Gate, r *gate.Rule) ([]store.Edit, error) {
		shown := g.Filter(filter)
		to := slices.Index(shown, r) + by
		if to < 0 || to >= len(shown) {
			return nil, nil
		}
		edits, hides := g.Move(r, shown[to].Number)
		if hides != nil && !confirmed {
			return nil, hidingError{hides[0]}
		}
		return edits, nil
	}
	p.ws.Write(p.host, saveRule("move", r, plan), func(_ store.Result, err error) {
		if hiding, ok := errors.AsType[hidingError](err); ok {
			p.host.Push(&widget.Confirm{
				Heading: "Loosen permissions?",
				Body:    []rich.Line{rich.Textf("After this move, %s.", hiding.Problem())},
				Yes:     "Move",
				OnYes:   func() { p.move(r, by, true) },
			})
		} else if err != nil {
			p.host.Fail(p.ws.Explain(err))
		}
	})
}

func (p *Rules) remove(r *gate.Rule) {
	removal := func(g *gate.Gate, r *gate.Rule) ([]store.Edit, error) { return g.Remove(r), nil }
	edits := p.gate.Remove(r)
	summary := p.describe(r).Lines()
	p.ws.Propose(p.host, func(planner store.Store) (workspace.Proposal, error) {
		plan, err := planner.Plan(edits...)
		return workspace.Proposal{
			Plan:    plan,
			Write:   saveRule("remove", r, removal),
			Heading: "Remove this rule?",
			Yes:     "Remove",
			Summary: summary,
		}, err
	})
}

func (p *Rules) switchGate() {
	on := p.gate.Off
	verb := "off"
	if on {
		verb = "on"
	}
	p.ws.Save(p.host, "gate "+verb, p.gate.Switch(on), nil)
}

func (p *Rules) edit(old *gate.Rule) {
	start := gate.Rule{Tool: "Bash", Kind: gate.Glob}
	if old != nil {
		start = *old
	}
	ruleForm{ws: p.ws, host: p.host, old: old, start: start, saved: p.reveal}.open(nil)
}

package permissions

import (
	"context"
	"fmt"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/permit/policy"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Tidy is the list of surplus rules.
type Tidy struct {
	ws   *workspace.Workspace
	host widget.Host

	list    widget.List
	surplus []policy.Surplus
	chosen  []bool
	loaded  bool
	cancel  func()
}

// NewTidy returns the page.
func NewTidy(ws *workspace.Workspace) *Tidy { return &Tidy{ws: ws, cancel: func() {}} }

func (p *Tidy) Title() string { return "Tidy rules" }

func (p *Tidy) Badge() string {
	if len(p.surplus) == 0 {
		return ""
	}
	return fmt.Sprintf("%d to drop · %s", len(p.toDrop()), p.list.Counter())
}

func (p *Tidy) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.load)
	p.load()
}

// load lists the rules afresh, with those chosen whose loss changes no verdict.
func (p *Tidy) load() {
	p.cancel()
	settings := p.ws.Config
	p.cancel = widget.Go(p.host, func(context.Context) ([]policy.Surplus, error) {
		return policy.Tidy(settings, policy.EditableFiles(settings)...), nil
	}, func(surplus []policy.Surplus, _ error) {
		p.surplus, p.chosen, p.loaded = surplus, make([]bool, len(surplus)), true
		for i := range surplus {
			p.chosen[i] = surplus[i].Caveat == ""
		}
		p.list.SetLen(len(surplus))
	})
}

func (p *Tidy) toDrop() (rules []policy.Surplus) {
	for i, chosen := range p.chosen {
		if chosen {
			rules = append(rules, p.surplus[i])
		}
	}
	return rules
}

func (p *Tidy) Keys() []widget.Binding {
	at := p.list.Index()
	return append(p.list.Keys(),
		widget.Key("space", "choose", func() { p.chosen[at] = !p.chosen[at] }).When(len(p.surplus) > 0),
		widget.Key("enter", "drop the chosen", p.confirm).When(len(p.surplus) > 0),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
}

func (p *Tidy) confirm() {
	rules := p.toDrop()
	if len(rules) == 0 {
		p.host.Warn("Choose a rule with Space first")
		return
	}
	p.ws.Propose(p.host, policy.DropTitle(rules), policy.Drop(rules))
}

func (p *Tidy) Draw(r screen.Region) {
	if len(p.surplus) == 0 {
		if p.loaded {
			widget.Paragraphs(r.Inset(1, 0), rich.Line{rich.Muted("No rule is repeated, covered by another, or shell debris.")})
		}
		return
	}
	list, details := widget.Split(r, 6)
	p.list.Draw(list, func(i int, row screen.Region) {
		mark, rule := rich.Plain("[ ]"), &p.surplus[i]
		if p.chosen[i] {
			mark.Text = "[x]"
		}
		widget.Columns(row, []int{3, 5}, mark, rich.Muted(rule.List.String()), rich.Plain(secret.Mask(rule.Text)))
	})
	widget.Paragraphs(details, TidyLines(p.ws.Config, &p.surplus[p.list.Index()], secret.Mask)...)
}

// TidyLines says why a rule could go, for the page and for the command alike. Text
// from the settings goes through mask.
func TidyLines(c *config.Config, s *policy.Surplus, mask func(string) string) []rich.Line {
	why := "is a scrap of a longer script"
	if s.By != nil {
		where := fmt.Sprintf("line %d", s.By.Line)
		if s.By.File != s.File {
			where = fmt.Sprintf("%s:%d", c.Short(s.By.File), s.By.Line)
		}
		if why = "repeats " + where; s.By.Text != s.Text {
			why = "is covered by " + mask(s.By.Text) + " (" + where + ")"
		}
	}
	place := fmt.Sprintf("%s:%d: %s ", c.Short(s.File), s.Line, s.List)
	lines := []rich.Line{{rich.Muted(place), rich.Accent(mask(s.Text)), rich.Plain(" " + why)}}
	switch indent := rich.Label("", 2); {
	case s.Caveat != "":
		return append(lines, rich.Line{indent, rich.Warn("But " + s.Caveat + ".")})
	case s.Classified:
		return append(lines, rich.Line{indent, rich.Muted("Auto mode ignores the wider rule, so there its classifier would decide.")})
	}
	return lines
}

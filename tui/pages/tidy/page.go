// Package tidy is the page that lists the permission rules that the User,
// Project and Local files could do without, and drops the chosen ones.
package tidy

import (
	"context"
	"fmt"

	"ccdial/config"
	"ccdial/internal/secret"
	"ccdial/permit/policy"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Page is the list of surplus rules.
type Page struct {
	ws   *workspace.Workspace
	host widget.Host

	list    widget.List
	surplus []policy.Surplus
	chosen  []bool
	loaded  bool
	cancel  func()
}

// New returns the page.
func New(ws *workspace.Workspace) *Page { return &Page{ws: ws, cancel: func() {}} }

func (p *Page) Title() string { return "Tidy rules" }

func (p *Page) Badge() string {
	if len(p.surplus) == 0 {
		return ""
	}
	return fmt.Sprintf("%d to drop · %s", len(p.toDrop()), p.list.Counter())
}

func (p *Page) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.load)
	p.load()
}

// load lists the rules afresh, with those chosen whose loss changes no verdict.
func (p *Page) load() {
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

func (p *Page) toDrop() (rules []policy.Surplus) {
	for i, chosen := range p.chosen {
		if chosen {
			rules = append(rules, p.surplus[i])
		}
	}
	return rules
}

func (p *Page) Keys() []widget.Binding {
	at := p.list.Index()
	return append(p.list.Keys(),
		widget.Key("space", "choose", func() { p.chosen[at] = !p.chosen[at] }).When(len(p.surplus) > 0),
		widget.Key("enter", "drop the chosen", p.confirm).When(len(p.surplus) > 0),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
}

func (p *Page) confirm() {
	rules := p.toDrop()
	if len(rules) == 0 {
		p.host.Warn("Choose a rule with Space first")
		return
	}
	p.ws.Propose(p.host, policy.DropTitle(rules), policy.Drop(rules))
}

func (p *Page) Draw(r screen.Region) {
	if len(p.surplus) == 0 {
		if p.loaded {
			widget.Paragraphs(r.Inset(1, 0), widget.Line{widget.Muted("No rule is repeated, covered by another, or shell debris.")})
		}
		return
	}
	list, details := widget.Split(r, 6)
	p.list.Draw(list, func(i int, row screen.Region) {
		mark, rule := widget.Plain("[ ]"), &p.surplus[i]
		if p.chosen[i] {
			mark.Text = "[x]"
		}
		widget.Columns(row, []int{3, 5}, mark, widget.Muted(rule.List.String()), widget.Plain(secret.Mask(rule.Text)))
	})
	widget.Paragraphs(details, Lines(p.ws.Config, &p.surplus[p.list.Index()], secret.Mask)...)
}

// Lines says why a rule could go, for the page and for the command alike. Text
// from the settings goes through mask.
func Lines(c *config.Config, s *policy.Surplus, mask func(string) string) []widget.Line {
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
	lines := []widget.Line{{widget.Muted(place), widget.Accent(mask(s.Text)), widget.Plain(" " + why)}}
	switch indent := widget.Label("", 2); {
	case s.Caveat != "":
		return append(lines, widget.Line{indent, widget.Warn("But " + s.Caveat + ".")})
	case s.Classified:
		return append(lines, widget.Line{indent, widget.Muted("Auto mode ignores the wider rule, so there its classifier would decide.")})
	}
	return lines
}

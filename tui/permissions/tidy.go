package permissions

import (
	"context"
	"fmt"

	"ccdial/internal/rich"
	"ccdial/permit/policy"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Tidy is the page that lists the surplus rules, and drops the chosen ones.
type Tidy struct {
	widget.Browser[tidyItem]
	ws   *workspace.Workspace
	host widget.Host
}

type tidyItem struct {
	policy.Surplus
	chosen bool
}

// NewTidy returns the page.
func NewTidy(ws *workspace.Workspace) *Tidy {
	p := &Tidy{ws: ws}
	p.Browser = widget.Browser[tidyItem]{
		Waiting:    "Comparing the rules…",
		Empty:      rich.Line{rich.Muted("No rule is repeated, covered by another, or shell debris.")},
		DetailRows: 6,
		Row:        drawTidyItem,
		Details: func(item *tidyItem, _ int) []rich.Line {
			return report.NewSurplusRule(ws.Config.Places, item.Surplus).Lines()
		},
	}
	return p
}

func drawTidyItem(item *tidyItem, row screen.Region) {
	mark := "[ ]"
	if item.chosen {
		mark = "[x]"
	}
	widget.Columns(row, []int{3, 5}, rich.Plain(mark), rich.Muted(item.List.String()), rich.Plain(item.Text))
}

func (p *Tidy) Title() string { return "Tidy rules" }

func (p *Tidy) Badge() string {
	if p.Selected() == nil {
		return ""
	}
	return fmt.Sprintf("%d to drop · %s", len(p.chosen()), p.Browser.Badge())
}

func (p *Tidy) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.load)
	p.load()
}

// load lists the rules afresh, with those chosen whose loss changes no verdict.
func (p *Tidy) load() {
	settings := p.ws.Config
	p.Load(p.host, func(context.Context) ([]tidyItem, error) {
		var items []tidyItem
		for _, surplus := range policy.Tidy(settings, policy.EditableFiles(settings)...) {
			items = append(items, tidyItem{Surplus: surplus, chosen: surplus.Risk == policy.NoRisk})
		}
		return items, nil
	})
}

func (p *Tidy) chosen() []policy.Surplus {
	var rules []policy.Surplus
	for _, item := range p.Items {
		if item.chosen {
			rules = append(rules, item.Surplus)
		}
	}
	return rules
}

func (p *Tidy) Keys() []widget.Binding {
	item := p.Selected()
	return append(p.Browser.Keys(),
		widget.Key("space", "choose", func() { item.chosen = !item.chosen }).When(item != nil),
		widget.Key("enter", "drop the chosen", p.confirm).When(item != nil),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
}

func (p *Tidy) confirm() {
	rules := p.chosen()
	if len(rules) == 0 {
		p.host.Warn("Choose a rule with Space first")
		return
	}
	p.ws.Propose(p.host, policy.DropTitle(rules), policy.Drop(rules))
}

package permissions

import (
	"context"
	"strings"
	"sync"

	"ccdial/doctor/review"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Review is the page that lists what the repository would run, send and grant.
type Review struct {
	widget.Browser[reviewItem]
	ws    *workspace.Workspace
	since string // the revision to compare with, or ""
}

// A reviewItem is a risk, a file that could not be read, the changed files that may run, or advice.
type reviewItem struct {
	headline rich.Line
	details  func() []rich.Line
}

// lineItem returns an item whose details are its headline, uncut.
func lineItem(line rich.Line) reviewItem {
	return reviewItem{line, func() []rich.Line { return []rich.Line{line} }}
}

// NewReview returns the page.
func NewReview(ws *workspace.Workspace) *Review {
	p := &Review{ws: ws}
	p.Browser = widget.Browser[reviewItem]{
		Waiting:    "Reading the repository…",
		DetailRows: 8,
		Row:        func(item *reviewItem, row screen.Region) { widget.Draw(row, item.headline) },
		Details:    func(item *reviewItem, _ int) []rich.Line { return item.details() },
	}
	return p
}

func (p *Review) Title() string {
	if p.since != "" {
		return "Review since " + p.since
	}
	return "Review this repository"
}

func (p *Review) Start(host widget.Host) {
	p.Host = host
	p.ws.Follow(host, p.load)
}

func (p *Review) load() {
	settings := p.ws.Config
	since := p.since
	p.Empty = rich.Line{rich.Good("Nothing here runs, sends or grants anything.")}
	if since != "" {
		p.Empty = rich.Line{rich.Good("The branch adds nothing that runs, sends or grants anything.")}
	}
	allClear := p.Empty
	p.Load(func(ctx context.Context) ([]reviewItem, error) {
		found, err := review.Run(ctx, settings, since)
		result := report.NewReview(settings.Places, found, report.ReviewView{Since: since})
		var items []reviewItem
		for _, risk := range result.Risks {
			items = append(items, reviewItem{risk.Headline(), sync.OnceValue(risk.WithScripts)})
		}
		for _, unread := range result.Unread {
			items = append(items, lineItem(result.UnreadLine(unread)))
		}
		if u := result.Unfollowed; u != nil {
			items = append(items, reviewItem{u.Headline(), sync.OnceValue(u.Details)})
		}
		advice := result.Advice()
		if items == nil && advice != nil {
			items = append(items, lineItem(allClear))
		}
		for _, line := range advice {
			items = append(items, lineItem(line))
		}
		return items, err
	})
}

func (p *Review) Keys() []widget.Binding {
	keys := []widget.Binding{
		widget.Key("enter", "view details", p.ViewDetails).When(p.Selected() != nil),
		widget.Key("v", "", p.ViewDetails).When(p.Selected() != nil),
		widget.Key("s", "since a revision", p.askForRevision),
	}
	return append(keys, p.Browser.Keys()...)
}

func (p *Review) askForRevision() {
	p.Host.Push(&widget.Prompt{
		Heading: "Since a revision",
		Body:    []rich.Line{{rich.Muted("List only what this branch adds. Leave it empty to list all.")}},
		Text:    p.since,
		Field:   widget.Field{Placeholder: "origin/main"},
		Verb:    "compare",
		Accept: func(text string, done func(error)) {
			p.since = strings.TrimSpace(text)
			p.load()
			done(nil)
		},
	})
}

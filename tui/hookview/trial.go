package hookview

import (
	"context"
	"strings"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit/hooks/try"
	"ccdial/report"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Trial is the page that runs the hooks of an event, after a yes, and explains their answers.
type Trial struct {
	widget.Query // whose label is the event

	ws    *workspace.Workspace
	draft *config.Config // nil for the saved settings
	host  widget.Host

	preview widget.Loader[selection]
	running widget.Loader[[]rich.Line]
}

// A selection is a plan and its wording.
type selection struct {
	plan  *try.Plan
	shown report.HookPlan
}

// NewTrial returns the page, on an event or else on PreToolUse. With a draft, it tries those
// settings and not the saved ones.
func NewTrial(ws *workspace.Workspace, draft *config.Config, event string) *Trial {
	p := &Trial{ws: ws, draft: draft}
	p.Field.OnChange = p.refresh
	if !ws.Config.Catalogue.Event(event).Known() {
		event = "PreToolUse"
	}
	p.Label = event
	return p
}

func (p *Trial) Title() string { return "Try hooks" }

func (p *Trial) Badge() string {
	if p.draft != nil {
		return "with the draft"
	}
	return ""
}

func (p *Trial) Start(host widget.Host) {
	p.host = host
	p.refresh()
}

func (p *Trial) settings() *config.Config {
	if p.draft != nil {
		return p.draft
	}
	return p.ws.Config
}

// choose works out off the loop what the typed text selects.
func (p *Trial) choose(then func(selection)) {
	settings := p.settings()
	event := p.Label
	typed := strings.TrimSpace(p.Field.Text())
	read := func(context.Context) (selection, error) {
		request, err := try.ParseRequest(settings.Catalogue, event, typed)
		if err != nil {
			return selection{}, err
		}
		plan, err := try.New(settings, request)
		if err != nil {
			return selection{}, err
		}
		return selection{plan, report.NewHookPlan(settings, plan)}, nil
	}
	p.preview.Load(p.host, read, func() {
		if err := p.preview.Err; err != nil {
			p.Show(rich.Line{rich.Muted(rich.Capitalize(err.Error()))})
			return
		}
		p.Show(p.preview.Value.shown.Lines()...)
		then(p.preview.Value)
	})
}

func (p *Trial) refresh() {
	p.running.Cancel()
	p.Field.Placeholder = try.Hint(p.settings().Catalogue, p.Label)
	p.choose(func(selection) {})
}

func (p *Trial) Keys() []widget.Binding {
	keys := []widget.Binding{
		widget.Key("esc", "stop", p.refresh).When(p.running.Loading()),
		widget.Key("enter", "run", func() { p.choose(p.confirm) }),
		widget.Key("ctrl+t", "event", p.pickEvent),
	}
	return append(keys, p.Query.Keys()...)
}

func (p *Trial) pickEvent() {
	events := p.settings().Catalogue.Events
	picker := &widget.Picker{Heading: "Event", OnPick: func(i int) {
		p.Label = events[i].Name
		if try.Hint(p.settings().Catalogue, p.Label) != p.Field.Placeholder {
			p.Field.SetText("") // the event takes something else
		}
		p.refresh()
	}}
	for _, event := range events {
		choice := widget.Choice{Label: event.Name, Detail: event.Help, Current: event.Name == p.Label}
		picker.Choices = append(picker.Choices, choice)
	}
	p.host.Push(picker)
}

// confirm names all that would run, an untrusted project's part included, and runs it on a yes.
func (p *Trial) confirm(s selection) {
	if len(s.shown.Hooks) == 0 {
		p.run(s.plan)
		return
	}
	heading := "Run these hooks?"
	if s.plan.HasUntrusted() {
		heading = "Run an untrusted project's code?"
	}
	p.host.Push(&widget.Confirm{
		Heading: heading,
		Body:    s.shown.Lines(),
		Yes:     "Run",
		OnYes:   func() { p.run(s.plan) },
	})
}

func (p *Trial) run(plan *try.Plan) {
	settings := p.settings()
	p.Show(rich.Line{rich.Muted("Running…")})
	work := func(ctx context.Context) ([]rich.Line, error) {
		result, err := plan.Run(ctx, try.Options{Untrusted: true})
		if err != nil {
			return nil, err
		}
		return report.NewHookTrial(settings, plan, result).Lines(), nil
	}
	p.running.Load(p.host, work, func() {
		if err := p.running.Err; err != nil {
			p.Show(rich.Failure(rich.Capitalize(err.Error())))
			return
		}
		p.Show(p.running.Value...)
		p.Answer.End() // where the outcome is
	})
}

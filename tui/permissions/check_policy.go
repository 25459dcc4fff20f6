package permissions

import (
	"context"
	"strings"

	"ccdial/doctor"
	"ccdial/internal/paths"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

// askForPolicy lets the page answer as if a file were the managed settings.
func (p *Check) askForPolicy() {
	const help = "Calls are then decided as if this file or folder were the managed settings. " +
		"Nothing is changed. Leave it empty to stop."
	p.host.Push(&widget.Prompt{
		Heading: "Try a managed policy",
		Body:    []rich.Line{{rich.Muted(help)}},
		Text:    p.ws.Config.Short(p.trial),
		Field:   widget.Field{Placeholder: "managed-settings.json"},
		Verb:    "try it",
		Accept:  p.tryPolicy,
	})
}

// tryPolicy shows what the policy would stop, and then answers under it.
func (p *Check) tryPolicy(typed string, done func(error)) {
	saved := p.ws.Config
	typed = strings.TrimSpace(typed)
	if typed == "" {
		p.trial = ""
		p.reload()
		done(nil)
		return
	}
	path := paths.Abs(saved.Home, saved.Dir, typed)
	examine := func(context.Context) ([]rich.Line, error) {
		tried := saved.WithPolicy(path)
		if err := tried.TrialFault(); err != nil {
			return nil, err
		}
		return report.LossLines(tried.Places, doctor.Losses(tried)), nil
	}
	widget.Go(p.host, examine, func(losses []rich.Line, err error) {
		done(err)
		if err == nil {
			p.trial = path
			p.reload()
			p.host.Push(&widget.Message{Heading: "Under this policy", Body: losses})
		}
	})
}

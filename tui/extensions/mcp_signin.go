package extensions

import (
	"context"
	"slices"
	"strings"

	"ccdial/claude/mcp"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

func (t *MCPTab) startSignIn(server string) {
	t.working[server] = "Signing in"
	widget.Go(t.host, func(ctx context.Context) (mcp.Authorization, error) {
		return mcp.Authorize(ctx, t.client, server)
	}, func(authorization mcp.Authorization, err error) {
		if t.finish(server, err) && authorization.URL != "" && t.signIn == nil {
			t.signIn = &signInPage{tab: t, authorization: authorization}
			t.host.Push(t.signIn)
		}
		t.poll()
	})
}

// A signInPage waits for the browser, or for the address that it ended on. It
// is a page and not a dialog so that no border gets into a selected link.
type signInPage struct {
	tab           *MCPTab
	authorization mcp.Authorization

	host    widget.Host
	steps   widget.Viewer
	pasted  widget.Field
	sending bool
	refusal error
}

func (p *signInPage) Title() string { return "Sign in to " + p.authorization.Server }

func (p *signInPage) Start(host widget.Host) {
	p.host = host
	p.pasted = widget.Field{
		Placeholder: "http://localhost:…/callback?code=…",
		OnChange:    func() { p.refusal = nil },
	}
	p.steps.SetLines(report.SignInSteps(p.authorization))
}

func (p *signInPage) Closed() { p.tab.signIn = nil }

// observe closes the page once its server is connected, or the child is gone.
func (p *signInPage) observe(servers []mcp.Server, err error) {
	connected := p.authorization.Done(servers)
	if connected {
		p.host.Flash("Signed in to " + p.authorization.Server)
	}
	if connected || err != nil {
		p.host.Close()
	}
}

func (p *signInPage) Keys() []widget.Binding {
	cancel := widget.Key("esc", "cancel", p.host.Close)
	if p.sending {
		return append(widget.IgnoreInput("enter"), cancel)
	}
	return slices.Concat(
		p.tab.linkKeys("ctrl+o", "ctrl+y", p.authorization.URL),
		[]widget.Binding{widget.Key("enter", "finish", p.finish)},
		p.pasted.Keys(),
		p.steps.Keys(),
		[]widget.Binding{cancel},
	)
}

func (p *signInPage) finish() {
	pasted := strings.TrimSpace(p.pasted.Text())
	p.sending = true
	widget.Go(p.host, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.authorization.Finish(ctx, p.tab.client, pasted)
	}, func(_ struct{}, err error) {
		p.sending = false
		p.refusal = err
		p.tab.poll()
	})
}

func (p *signInPage) Draw(r screen.Region) {
	state := rich.Line{rich.Muted("Waiting for the sign-in…")}
	if p.sending {
		state = rich.Line{rich.Muted("Finishing…")}
	} else if p.refusal != nil {
		state = rich.Failure(rich.Capitalize(p.refusal.Error()))
	}
	steps, bottom := r.SplitBottom(2 + widget.Height(r.Width, state))
	p.steps.Draw(steps)
	field, rest := widget.Rule(bottom).SplitTop(1)
	p.pasted.Draw(field.Sub(field.Print(0, 0, "› ", rich.SelectedStyle), 0, field.Width, 1))
	widget.Paragraphs(rest, state)
}

package permissions

import (
	"context"
	"slices"
	"strings"
	"sync"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/permit"
	"ccdial/permit/policy"
	"ccdial/permit/replay"
	"ccdial/report"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Check is the page that says, as a call is typed, what Claude Code would decide.
type Check struct {
	ws     *workspace.Workspace
	drafts []*config.File
	host   widget.Host

	field  widget.Field
	viewer widget.Viewer
	mode   permit.Mode // empty until the user picks one
	trial  string      // the managed policy being tried, or ""
	policy *sharedPolicy
	answer widget.Loader[answer]
}

// A sharedPolicy is the policy for one state of the settings. It is read off the
// loop when it is first needed, and used by one goroutine at a time.
type sharedPolicy struct {
	sync.Mutex
	get func() *policy.Policy
}

type answer struct {
	lines  []rich.Line
	mode   permit.Mode
	change *permit.Change
}

// NewCheck returns the page. With a draft, it answers for those settings and not for the saved ones.
func NewCheck(ws *workspace.Workspace, draft *config.Config) *Check {
	p := &Check{ws: ws}
	p.field = widget.Field{Placeholder: "a command, or Tool(…)", Multiline: true, OnChange: p.ask}
	if draft != nil {
		saved := func(f *config.File) bool { return slices.Contains(ws.Config.Files, f) }
		p.drafts = slices.DeleteFunc(slices.Clone(draft.Files), saved)
	}
	return p
}

func (p *Check) Title() string { return "Check a call" }

func (p *Check) Badge() string {
	if len(p.drafts) > 0 {
		return "with the unsaved draft"
	}
	if p.trial != "" {
		return "under " + p.ws.Config.Short(p.trial)
	}
	return ""
}

func (p *Check) Start(host widget.Host) {
	p.host = host
	p.ws.OnChange(host, p.reload)
	p.reload()
}

func (p *Check) reload() {
	saved := p.ws.Config
	drafts := p.drafts
	trial := policy.Trial{Mode: p.mode}
	managed := p.trial
	read := func() *policy.Policy {
		if managed != "" {
			return policy.New(saved.WithPolicy(managed), trial)
		}
		return policy.New(saved.With(drafts...), trial)
	}
	p.policy = &sharedPolicy{get: sync.OnceValue(read)}
	p.ask()
}

func (p *Check) ask() {
	p.answer.Value.change = nil
	shared := p.policy
	places := p.ws.Config.Places
	typed := p.field.Text()
	find := func(ctx context.Context) (answer, error) {
		shared.Lock()
		defer shared.Unlock()
		if err := ctx.Err(); err != nil {
			return answer{}, err // a later key has overtaken this one
		}
		return answerTo(shared.get(), places, typed), nil
	}
	p.answer.Load(p.host, find, func() {
		p.viewer.SetLines(p.answer.Value.lines)
		p.viewer.Home()
	})
}

func answerTo(rules *policy.Policy, places config.Places, typed string) answer {
	if strings.TrimSpace(typed) == "" {
		return answer{lines: examples(rules.Mode), mode: rules.Mode}
	}
	call, err := permit.ParseCall(typed)
	if err != nil {
		// The closing parenthesis may be yet to come.
		call, _ = permit.ParseCall(typed + ")")
		if call.Validate() != nil {
			problem := rich.Muted(rich.Capitalize(err.Error()) + ".")
			return answer{lines: []rich.Line{{problem}}, mode: rules.Mode}
		}
	}
	explanation := rules.Explain(call)
	lines := report.NewCallCheck(places, explanation).Lines()
	return answer{lines: lines, mode: rules.Mode, change: explanation.Change}
}

func examples(mode permit.Mode) []rich.Line {
	lines := []rich.Line{
		{rich.Plain("Type a call to see what Claude Code would do in " + string(mode) + " mode.")},
		{rich.Muted("Nothing is run. For example:")},
		nil,
	}
	for _, example := range [...]string{
		"npm test && git push", "Read(.env)", "Edit(src/main.go)",
		"WebFetch(https://example.com)", "mcp__github__create_issue",
	} {
		lines = append(lines, rich.Line{rich.Muted("  " + example)})
	}
	return lines
}

func (p *Check) Keys() []widget.Binding {
	change := p.answer.Value.change
	isSaved := len(p.drafts) == 0 && p.trial == ""
	keys := []widget.Binding{
		widget.Key("enter", "make the change", p.confirm).When(change != nil && isSaved),
		widget.Key("enter", "", nil),
		widget.Key("ctrl+t", "mode", p.nextMode),
		widget.Key("ctrl+r", "replay past calls", p.replay).When(p.trial == ""),
		widget.Key("ctrl+o", "try a policy", p.askForPolicy).When(len(p.drafts) == 0),
		widget.Key("pageup", "scroll", func() { p.viewer.ScrollPage(-1) }).Quiet(),
		widget.Key("pagedown", "scroll", func() { p.viewer.ScrollPage(1) }).Quiet(),
	}
	if !strings.Contains(p.field.Text(), "\n") {
		keys = append(keys,
			widget.Key("up", "scroll", func() { p.viewer.Scroll(-1) }).Quiet(),
			widget.Key("down", "scroll", func() { p.viewer.Scroll(1) }).Quiet())
	}
	return append(keys, p.field.Keys()...)
}

func (p *Check) nextMode() {
	if p.mode == "" {
		p.mode = p.answer.Value.mode
	}
	next := slices.Index(permit.Modes[:], p.mode) + 1
	p.mode = permit.Modes[next%len(permit.Modes)]
	p.reload()
}

func (p *Check) replay() {
	p.host.Push(NewPastCalls(p.ws.Config, replay.Options{Trial: policy.Trial{Mode: p.mode}, Drafts: p.drafts}))
}

// confirm shows the diff of the suggested change, and saves it on a yes.
func (p *Check) confirm() {
	edits, err := policy.Edits(p.ws.Config, p.ws.Scope, *p.answer.Value.change)
	if err != nil {
		p.host.Fail(p.ws.Explain(err))
		return
	}
	p.ws.Propose(p.host, "change rules from check", edits)
}

func (p *Check) Draw(r screen.Region) {
	top, rest := r.SplitTop(p.field.Height(r.Width-3, max(r.Height/3, 1)))
	prompt, field := top.SplitLeft(3)
	widget.Draw(prompt, rich.Line{rich.Accent(" ›")})
	p.field.Draw(field)
	p.viewer.Draw(widget.Rule(rest).Inset(1, 0))
}

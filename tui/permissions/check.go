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
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Check is the page that says, as a call is typed, what Claude Code would decide.
type Check struct {
	widget.Query

	ws     *workspace.Workspace
	drafts []*config.File
	host   widget.Host

	mode   permit.Mode           // empty until the user picks one
	trial  string                // the managed policy being tried, or ""
	policy func() *policy.Policy // read when first needed, and used by one answer at a time
	answer widget.Loader[answer]
}

type answer struct {
	lines  []rich.Line
	mode   permit.Mode
	change *permit.Change
}

// NewCheck returns the page. With a draft, it answers for those settings and not for the saved ones.
func NewCheck(ws *workspace.Workspace, draft *config.Config) *Check {
	p := &Check{ws: ws}
	p.Field = widget.Field{Placeholder: "a command, or Tool(…)", Multiline: true, OnChange: p.ask}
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
	p.ws.Follow(host, p.reload)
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
	p.policy = sync.OnceValue(read)
	p.ask()
}

func (p *Check) ask() {
	p.answer.Value.change = nil
	rules := p.policy
	places := p.ws.Config.Places
	typed := p.Field.Text()
	find := func(context.Context) (answer, error) { return answerTo(rules(), places, typed), nil }
	p.answer.Load(p.host, find, func() { p.Show(p.answer.Value.lines...) })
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
	}
	return append(keys, p.Query.Keys()...)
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
	p.ws.ProposeEdits(p.host, "change rules from check", edits)
}

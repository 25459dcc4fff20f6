package sessions

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
)

// A Transcript shows one transcript.
type Transcript struct {
	env     TranscriptEnv
	session session.Summary
	host    widget.Host

	window
	reading  // the latest
	reader   widget.Loader[reading]
	settings settings
	viewer   widget.Viewer
	search   transcriptSearch
	expanded bool  // show reasoning and whole outputs
	paused   bool  // the user has scrolled away from the end
	chosen   *item // the reply that the user picked to copy

	ticks       int
	visible     bool
	windowTitle string
}

// NewTranscript returns the page for a session.
func NewTranscript(s session.Summary, env TranscriptEnv) *Transcript {
	return &Transcript{env: env, session: s}
}

func (p *Transcript) Title() string { return cmp.Or(p.session.Title(), p.session.ID) }

func (p *Transcript) Badge() string { return "read-only" }

func (p *Transcript) Start(host widget.Host) {
	const interval = 200 * time.Millisecond

	p.host = host
	p.settings = p.env.settings()
	p.startSearch()
	if !p.search.holding {
		p.jumpToEnd()
	}
	widget.Every(host, interval, func() {
		// A session that has ended is only watched for being resumed.
		p.ticks++
		if p.process != nil || p.ticks%5 == 0 {
			p.poll()
		}
	})
}

func (p *Transcript) SetVisible(visible bool) {
	p.visible = visible
	p.markTitle()
}

func (p *Transcript) Closed() { p.SetVisible(false) }

func (p *Transcript) busy() bool { return p.process != nil && p.process.State == session.Busy }

func (p *Transcript) markTitle() {
	title := ""
	if p.visible && p.settings.titleMark && p.process != nil {
		mark := "○"
		if p.busy() {
			mark = p.spinner()
		}
		title = mark + " " + filepath.Base(p.process.Dir)
	}
	if title != p.windowTitle {
		p.windowTitle = title
		p.host.SetWindowTitle(title)
	}
}

func (p *Transcript) spinner() string {
	frames := [...]string{"◐", "◓", "◑", "◒"}
	if p.settings.still {
		return "◆"
	}
	return frames[p.ticks%len(frames)]
}

func (p *Transcript) following() bool { return p.settings.autoScroll && !p.paused }

func (p *Transcript) Keys() []widget.Binding {
	if p.search.field.Active {
		return p.search.field.Keys()
	}
	scroll := func(move func(int), by int) func() {
		return func() {
			p.search.holding = false
			move(by)
			p.paused = p.paused || by < 0
			p.chosen = nil
			p.extend()
		}
	}
	detail := "more"
	if p.expanded {
		detail = "less"
	}
	hasReply := p.target() != nil
	return append(p.searchKeys(), []widget.Binding{
		widget.Key("up", "scroll", scroll(p.viewer.Scroll, -1)).Quiet(),
		widget.Key("down", "scroll", scroll(p.viewer.Scroll, 1)).Quiet(),
		widget.Key("pgup", "page", scroll(p.viewer.ScrollPage, -1)),
		widget.Key("pgdown", "page", scroll(p.viewer.ScrollPage, 1)),
		widget.Key("home ctrl+home", "start", p.jumpToStart).Quiet(),
		widget.Key("ctrl+end end", "latest output", p.jumpToEnd).Quiet(),
		widget.Key("left", "reply", func() { p.choose(-1) }).When(hasReply),
		widget.Key("right", "reply", func() { p.choose(1) }).When(hasReply),
		widget.Key("c", "copy", func() { p.host.Copy(p.target().Text) }).When(hasReply),
		widget.Key("o", detail, func() {
			p.expanded = !p.expanded
			p.restyle()
		}),
		widget.Key("a", "agents", p.pickSubagent).When(p.delegated),
	}...)
}

func (p *Transcript) pickSubagent() {
	widget.Go(p.host, func(context.Context) ([]session.Summary, error) {
		return p.session.Subagents(), nil
	}, func(agents []session.Summary, _ error) {
		picker := &widget.Picker{
			Heading: "Subagents",
			OnPick:  func(i int) { p.host.Push(NewTranscript(agents[i], p.env)) },
		}
		for i := range agents {
			last := p.settings.clock.Stamp(agents[i].Active, p.env.Now())
			picker.Choices = append(picker.Choices, widget.Choice{Label: agents[i].Name, Detail: last})
		}
		p.host.Push(picker)
	})
}

// target returns the reply that c copies: the chosen one, or else the last
// that begins on or above the screen.
func (p *Transcript) target() *item {
	if p.chosen != nil {
		return p.chosen
	}
	_, last := p.viewer.Shown()
	for _, it := range slices.Backward(p.items) {
		if it.Kind == session.Reply && it.first <= last {
			return it
		}
	}
	return nil
}

func (p *Transcript) choose(step int) {
	p.search.holding = false
	for i := slices.Index(p.items, p.target()) + step; 0 <= i && i < len(p.items); i += step {
		if it := p.items[i]; it.Kind == session.Reply {
			p.chosen = it
			p.paused = true
			if first, last := p.viewer.Shown(); it.first < first || it.first+len(it.lines) > last {
				p.viewer.ShowLine(it.first)
			}
			break
		}
	}
	p.extend()
}

func (p *Transcript) Draw(r screen.Region) {
	if settings := p.env.settings(); settings != p.settings {
		p.settings = settings
		p.restyle()
	}
	body, foot := r.SplitBottom(2)
	if p.following() {
		p.viewer.End()
	}
	p.viewer.Draw(body)
	// Which reply is the one to copy depends on what has just come into view.
	if target := p.target(); target != p.marked {
		p.highlight(target)
		body.Fill(" ", rich.PlainStyle)
		p.viewer.Draw(body)
	}

	switch {
	case len(p.lines) > 0:
	case p.err != nil:
		widget.Notice(body, rich.Failure(p.err.Error()))
	case p.opened:
		widget.Notice(body, rich.Line{rich.Muted("Nothing has been said in this session yet.")})
	}
	if p.search.isShown() {
		p.search.field.Draw(foot.Row(0), p.search.counter())
	}
	foot = foot.Row(1)
	edge := widget.DrawRight(foot, rich.Line{rich.Muted(p.position())})
	widget.Draw(foot.Sub(0, 0, edge-1, 1), p.activity())
}

func (p *Transcript) position() string {
	switch atEnd := p.viewer.AtEnd() && !p.later; {
	case p.following() && p.process != nil:
		return "Following"
	case !atEnd:
		return "Ctrl+End latest"
	case p.process == nil:
		return ""
	case p.settings.autoScroll:
		return "Paused · Ctrl+End follows"
	}
	return "Auto-scroll is off"
}

func (p *Transcript) activity() rich.Line {
	var line rich.Line
	switch {
	case p.err != nil && len(p.lines) > 0:
		return rich.Warning(p.err.Error())
	case p.session.Subagent:
		// The registry tells only of the session that it serves.
		line = rich.Line{rich.Muted("Subagent")}
	case p.process == nil:
		line = rich.Line{rich.Muted("Not running")}
	case p.busy():
		line = rich.Line{rich.Accent(p.spinner() + " Working")}
		// A call may have waited for approval, so it counts from when the session last became busy.
		if call := p.openCall(); call != nil && !call.Time.IsZero() {
			now := p.env.Now()
			age := min(now.Sub(call.Time), now.Sub(p.process.Since)).Truncate(time.Second)
			line = append(
				line,
				rich.Muted(fmt.Sprintf(" · %s ≥ %s", text.Cut(call.Tool, 30), human.Duration(age))),
			)
		}
	case p.process.State == session.Waiting:
		line = rich.Warning(strings.TrimSuffix("Waiting: "+p.process.WaitingFor, ": "))
	default:
		line = rich.Line{rich.Muted("○ Idle")}
	}
	if p.skipped > 0 {
		line = append(line, rich.Muted(" · skipped "+human.Count(p.skipped, "unreadable line")))
	}
	return line
}

// openCall returns the latest call of this turn that has no result yet.
func (p *Transcript) openCall() *item {
	for _, it := range slices.Backward(p.items) {
		if p.later || it.Kind == session.Prompt {
			break
		}
		if it.Kind == session.Call && it.result == nil {
			return it
		}
	}
	return nil
}

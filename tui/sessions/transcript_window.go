package sessions

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/jsonl"
	"ccdial/internal/rich"
)

const (
	margin   = 200  // lines from an edge of the window at which it grows
	maxItems = 5000 // that following lets pile up before it starts a new window
)

// A window is the part of the transcript that has been read.
type window struct {
	items          []*item
	lines          []rich.Line
	start, end     jsonl.Position
	earlier, later bool // whether there is more on either side
	skipped        int
	marked         *item // the reply that is drawn as the one to copy

	opened bool

	asked time.Time // when the prompt of an untimed turn was seen to arrive
	ended time.Time // when that turn's last reply was
}

// A reading is an excerpt, and the state of the session when it was read.
type reading struct {
	excerpt   session.Excerpt
	process   *session.Process // nil unless the session runs
	delegated bool             // it has subagents
	err       error
}

// read gets an excerpt and the session's state off the loop. A newer read
// calls off an older one.
func (p *Transcript) read(
	from func(string, int64) (session.Excerpt, error), offset int64, use func(session.Excerpt),
) {
	file := &p.session.File
	claudeDir := p.env.Config().ClaudeDir
	read := func(context.Context) (r reading, _ error) {
		r.process = session.ProcessOf(session.Running(claudeDir), file.ID)
		r.delegated = file.Delegated()
		r.excerpt, r.err = from(file.Path, offset)
		if errors.Is(r.err, fs.ErrNotExist) {
			r.err = errors.New("the transcript is no longer on disk")
		}
		return r, nil
	}
	p.reader.Load(p.host, read, func() {
		p.reading = p.reader.Value
		p.markTitle()
		if p.err == nil {
			use(p.excerpt)
			p.holdMatch()
			p.extend()
		}
	})
}

func (p *Transcript) jumpToEnd() {
	p.paused = false
	p.chosen = nil
	p.search.holding = false
	if p.opened && !p.later {
		p.viewer.End()
		return
	}
	p.reopen()
}

func (p *Transcript) reopen() {
	p.read(session.ReadBefore, math.MaxInt64, func(e session.Excerpt) {
		p.replace(e)
		p.earlier = e.More
		p.viewer.End()
	})
}

func (p *Transcript) jumpToStart() {
	p.paused = true
	p.chosen = nil
	p.search.holding = false
	if !p.earlier {
		p.viewer.Home()
		return
	}
	p.read(session.ReadAfter, 0, func(e session.Excerpt) {
		p.replace(e)
		p.later = e.More
		p.viewer.Home()
	})
}

func (p *Transcript) replace(e session.Excerpt) {
	p.window = window{
		items: newItems(e), skipped: e.Skipped, opened: true,
		start: e.Start, end: e.End,
	}
	p.chosen = nil
	p.layOut(nil, 0)
}

// extend reads on if the screen is near an edge of the window.
func (p *Transcript) extend() {
	first, last := p.viewer.Shown()
	switch {
	case p.reader.Loading():
	case p.later && (p.following() || last > len(p.lines)-margin):
		p.read(session.ReadAfter, p.end.Offset, p.append)
	case p.earlier && first < margin && (p.paused || len(p.lines) < margin):
		p.read(session.ReadBefore, p.start.Offset, p.prepend)
	}
}

func (p *Transcript) poll() {
	switch {
	case p.reader.Loading():
	case !p.opened || (p.following() && len(p.items) > maxItems):
		p.reopen()
	case p.later:
		// Only the session's state is wanted until the reader comes nearer.
		nothing := func(string, int64) (e session.Excerpt, _ error) { return e, nil }
		p.read(nothing, 0, func(session.Excerpt) {})
	default:
		p.read(session.ReadAfter, p.end.Offset, p.append)
	}
}

func (p *Transcript) prepend(e session.Excerpt) {
	if e.End != p.start {
		p.reopen() // the file was rewritten
		return
	}
	p.start = e.Start
	p.earlier = e.More
	p.skipped += e.Skipped
	p.keepingPlace(func() { p.items = append(newItems(e), p.items...) })
}

func (p *Transcript) append(e session.Excerpt) {
	if e.Start != p.end {
		p.reopen()
		return
	}
	added := newItems(e)
	if !p.later {
		added = p.observe(added)
	}
	p.end = e.End
	p.later = e.More
	p.skipped += e.Skipped
	if len(added) > 0 {
		p.keepingPlace(func() {
			if slices.ContainsFunc(added, func(it *item) bool { return it.Kind == session.Took && !it.observed }) {
				p.dropObservedDuration()
			}
			p.items = append(p.items, added...)
		})
	}
}

// observe supplies, for items that arrive live, the times that Claude Code
// left out. A turn's duration waits for a quiet poll, since Claude Code's own
// comes a moment after the reply.
func (p *Transcript) observe(items []*item) []*item {
	now := p.env.Now()
	for _, it := range items {
		if it.Time.IsZero() && it.Kind != session.Took {
			it.Time = now
			it.observed = true
		}
		switch {
		case it.Kind == session.Prompt:
			p.asked = now
			p.ended = time.Time{}
		case it.Kind == session.Took:
			p.asked = time.Time{}
			it.Time = cmp.Or(it.Time, now)
		case it.Final || it.Kind == session.Stopped:
			p.ended = now
		case it.Kind == session.Call:
			p.ended = time.Time{}
		}
	}
	if len(items) == 0 && !p.asked.IsZero() && p.ended.After(p.asked) {
		took := session.Entry{Kind: session.Took, Time: p.ended, Duration: p.ended.Sub(p.asked)}
		items = append(items, &item{Entry: took, observed: true})
		p.asked = time.Time{}
	}
	return items
}

func (p *Transcript) dropObservedDuration() {
	if last := len(p.items) - 1; last >= 0 && p.items[last].Kind == session.Took && p.items[last].observed {
		p.items = p.items[:last]
	}
}

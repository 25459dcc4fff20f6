package sessions

import (
	"context"
	"math"
	"slices"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/claude/summary"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/tui/widget"
)

// firstScreen is how many past sessions are read before any is shown.
const firstScreen = 50

// sessions is the Sessions section.
type sessions struct {
	env  StatusEnv
	host widget.Host

	all      []session.Listing
	shown    []*session.Listing // those that match the search
	failures []error
	wantAll  bool // the section has been opened
	loading  bool
	loaded   bool

	list   widget.List
	search widget.Search

	// What Claude Code has said, or is being asked, by session id.
	contexts  map[string]claude.ContextUse
	summaries map[string]summary.Summary
	asking    map[string]string
}

func (s *sessions) start(host widget.Host, env StatusEnv) {
	s.host = host
	s.env = env
	s.contexts = map[string]claude.ContextUse{}
	s.summaries = map[string]summary.Summary{}
	s.asking = map[string]string{}
	s.list.OnChange = s.recall
	s.search.OnChange = func() {
		s.filter()
		s.list.Select(0)
		s.recall()
	}
}

// update lists the sessions again: the first screen of them, and then if they
// are wanted, all.
func (s *sessions) update() {
	type listed struct {
		all      []session.Listing
		failures []error
	}
	if s.loading {
		return
	}
	claudeDir := s.env.Config().ClaudeDir
	limit := firstScreen
	earlier := s.all
	if s.wantAll && s.loaded {
		limit = math.MaxInt
	}
	s.loading = true
	widget.Go(s.host, func(context.Context) (l listed, _ error) {
		l.all, l.failures = session.List(claudeDir, limit, earlier)
		return l, nil
	}, func(l listed, _ error) {
		selected := s.selected()
		s.all = l.all
		s.failures = l.failures
		s.loading = false
		s.loaded = true
		s.filter()
		if i := slices.IndexFunc(s.shown, func(l *session.Listing) bool { return l.ID == selected.ID }); i >= 0 {
			s.list.Select(i)
		}
		s.recall()
		if s.wantAll && limit == firstScreen {
			s.update()
		}
	})
}

func (s *sessions) filter() {
	s.shown = nil
	for i := range s.all {
		l := &s.all[i]
		if l.Matches(s.search.Text()) {
			s.shown = append(s.shown, l)
		}
	}
	s.list.SetLen(len(s.shown))
}

// selected returns an empty listing if there is none.
func (s *sessions) selected() *session.Listing {
	if len(s.shown) == 0 {
		return new(session.Listing)
	}
	return s.shown[s.list.Index()]
}

// recall fetches the selected session's last summary, once.
func (s *sessions) recall() {
	l := s.selected()
	if _, known := s.summaries[l.ID]; l.ID == "" || known || s.env.Summaries == nil {
		return
	}
	s.summaries[l.ID] = summary.Summary{}
	widget.Go(s.host, func(context.Context) (summary.Summary, error) {
		cached, _ := s.env.Summaries.Cached(l.ID)
		return cached, nil
	}, func(cached summary.Summary, _ error) {
		if cached.At.After(s.summaries[l.ID].At) {
			s.summaries[l.ID] = cached
		}
	})
}

// mayAsk reports whether Claude Code can be asked about a session now.
func (s *sessions) mayAsk(l *session.Listing) bool {
	return l.Path != "" && s.asking[l.ID] == "" && s.env.Live != nil
}

func (s *sessions) keys() []widget.Binding {
	l := s.selected()
	onDisk := l.Path != ""
	read := func() { s.host.Push(NewTranscript(l.Summary, s.env.TranscriptEnv)) }
	tooEarly := func() { s.host.Warn("This session has no transcript until its first prompt") }
	summarize := widget.Key("s", "summary", func() { s.summarize(l) })
	if s.env.Summaries == nil || !s.env.Summaries.Enabled() {
		summarize = summarize.Quiet()
	}
	return slices.Concat(s.list.Keys(), []widget.Binding{
		widget.Key("enter", "read", read).When(onDisk),
		widget.Key("enter r", "", tooEarly).When(l.ID != "" && !onDisk),
		widget.Key("r", "rename", func() { s.rename(l) }).When(onDisk),
		widget.Key("g", "generate title", func() { s.generateTitle(l) }).When(s.mayAsk(l)),
	}, s.search.Keys(), []widget.Binding{
		widget.Key("c", "copy command", func() { s.host.Copy(l.ResumeCommand()) }).When(onDisk),
		widget.Key("x", "context use", func() { s.measureContext(l) }).When(s.mayAsk(l)),
		summarize.When(s.mayAsk(l) && s.env.Summaries != nil),
	})
}

func (s *sessions) rename(l *session.Listing) { s.offerTitle(l, l.Name) }

func (s *sessions) offerTitle(l *session.Listing, title string) {
	var body []rich.Line
	if l.Process != nil {
		body = []rich.Line{{rich.Muted("A running session shows its old name until it is resumed.")}}
	}
	if secret.Masked(title) {
		title = ""
	}
	s.host.Push(&widget.Prompt{
		Heading: "Rename session", Body: body, Text: title, Verb: "rename",
		Field: widget.Field{Placeholder: l.Label()},
		Accept: func(title string, done func(error)) {
			widget.Save(s.host, func() (struct{}, error) {
				return struct{}{}, session.Rename(l.File, title)
			}, func(_ struct{}, err error) {
				done(err)
				if err == nil {
					s.host.Flash("Renamed")
					s.update()
				}
			})
		},
	})
}

// ask puts one question about a session to Claude Code, and says so meanwhile.
func ask[T any](s *sessions, id, doing string, question func(context.Context) (T, error), use func(T)) {
	s.asking[id] = doing
	widget.Go(s.host, question, func(answer T, err error) {
		delete(s.asking, id)
		if err != nil {
			s.host.Fail(err)
			return
		}
		use(answer)
	})
}

// generateTitle offers the model's title for editing, and saves nothing by itself.
func (s *sessions) generateTitle(l *session.Listing) {
	ask(s, l.ID, "Generating a title…", func(ctx context.Context) (string, error) {
		conversation, err := session.Conversation(l.Path)
		if err != nil {
			return "", err
		}
		return s.env.Live.Title(ctx, conversation)
	}, func(title string) { s.offerTitle(l, title) })
}

func (s *sessions) measureContext(l *session.Listing) {
	ask(s, l.ID, "Measuring the context…", func(ctx context.Context) (claude.ContextUse, error) {
		return s.env.Live.ContextUse(ctx, l.ID, l.Dir)
	}, func(use claude.ContextUse) { s.contexts[l.ID] = use })
}

func (s *sessions) summarize(l *session.Listing) {
	ask(s, l.ID, "Summarising…", func(ctx context.Context) (summary.Summary, error) {
		return s.env.Summaries.Summarize(ctx, l.ID, func() (string, error) {
			return session.Conversation(l.Path)
		})
	}, func(made summary.Summary) { s.summaries[l.ID] = made })
}

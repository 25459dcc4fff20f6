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

	onChange func() // the list has been read again

	lister   session.Lister
	outdated bool               // the next update is to look at every transcript
	shown    []*session.Listing // those that match the search
	wantAll  bool               // the section has been opened
	loading  bool
	loaded   bool

	list   widget.List
	search widget.Search
	folder string // if not empty, only the sessions that started there are shown

	query session.Query
	found widget.Loader[found]

	// What Claude Code has said, or is being asked, by session id.
	contexts  map[string]claude.ContextUse
	summaries map[string]summary.Summary
	asking    map[string]string
}

// found is the outcome of a search of the transcripts.
type found struct {
	hits     map[string]session.Hit
	failures []error
}

func (s *sessions) start(host widget.Host, env StatusEnv) {
	s.host = host
	s.env = env
	s.contexts = map[string]claude.ContextUse{}
	s.summaries = map[string]summary.Summary{}
	s.asking = map[string]string{}
	s.list.OnChange = s.recall
	s.search.Placeholder = "search what was said and run"
	s.search.OnChange = s.find
}

// find filters the list at once, and again when the transcripts have been searched.
func (s *sessions) find() {
	s.query = session.NewQuery(s.search.Text())
	s.found.Cancel()
	s.found.Value = found{}
	s.filter()
	s.list.Select(0)
	s.recall()
	if len(s.query.Words) == 0 {
		return
	}
	claudeDir := s.env.Config().ClaudeDir
	query := s.query
	search := func(ctx context.Context) (f found, _ error) {
		f.hits, f.failures = session.Search(ctx, claudeDir, query)
		return f, nil
	}
	s.found.LoadSoon(s.host, search, func() {
		if s.search.Active {
			s.shown = nil // nothing has been chosen yet, so the newest is selected
		}
		s.filter()
	})
}

// showFolder limits the list to one project, or with "" lifts that.
func (s *sessions) showFolder(folder string) {
	s.folder = folder
	s.search.SetText("")
	s.find()
}

// relist reads the list again, after something that may have changed any session.
func (s *sessions) relist() {
	s.outdated = true
	s.update()
}

// update lists the sessions again: the first screen of them, and then if they
// are wanted, all.
func (s *sessions) update() {
	type listed struct {
		session.Lister
		changed bool
	}
	if s.loading {
		return
	}
	claudeDir := s.env.Config().ClaudeDir
	now := s.env.Now()
	limit := firstScreen
	if s.wantAll && s.loaded {
		limit = math.MaxInt
	}
	lister := s.lister
	if s.outdated {
		lister = lister.Outdated()
	}
	s.outdated = false
	s.loading = true
	widget.Go(s.host, func(context.Context) (l listed, _ error) {
		l.Lister, l.changed = lister.Update(claudeDir, limit, now)
		return l, nil
	}, func(l listed, _ error) {
		s.lister = l.Lister
		s.loading = false
		s.loaded = true
		if l.changed {
			s.filter()
			s.onChange()
		}
		if s.outdated || (s.wantAll && limit == firstScreen) {
			s.update()
		}
	})
}

// running returns the sessions that run, which come first.
func (s *sessions) running() []session.Listing {
	all := s.lister.Listings
	count := 0
	for count < len(all) && all[count].Process != nil {
		count++
	}
	return all[:count]
}

// filter keeps the selection on its session, if that is still shown.
func (s *sessions) filter() {
	selected := s.selected().ID
	at := 0
	s.shown = s.shown[:0]
	for i := range s.lister.Listings {
		l := &s.lister.Listings[i]
		if (s.folder != "" && l.Dir != s.folder) || !l.Matches(s.query, s.found.Value.hits[l.ID]) {
			continue
		}
		if l.ID == selected {
			at = len(s.shown)
		}
		s.shown = append(s.shown, l)
	}
	s.list.SetLen(len(s.shown))
	s.list.Select(at)
	s.recall()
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
	return l.Path != "" && s.asking[l.ID] == ""
}

// read opens a transcript, on what the search has found in it if anything.
func (s *sessions) read(l *session.Listing, hit session.Hit) {
	switch {
	case l.Path == "":
		s.host.Warn("This session has no transcript until its first prompt")
	case hit.File.Path != "":
		holder := l.Summary
		holder.File = hit.File
		s.host.Push(NewTranscriptAt(holder, s.env.TranscriptEnv, s.query.In(hit.Entry), hit.Entry.Offset))
	default:
		s.host.Push(NewTranscript(l.Summary, s.env.TranscriptEnv))
	}
}

func (s *sessions) keys() []widget.Binding {
	l := s.selected()
	onDisk := l.Path != ""
	read := func() { s.read(l, s.found.Value.hits[l.ID]) }
	view := func() {
		s.host.Push(&widget.Message{Heading: "Details", Body: s.details(l, s.found.Value.hits[l.ID], true)})
	}
	inTmux := l.Process != nil && l.Process.Tmux != ""
	summarize := widget.Key("s", "summary", func() { s.summarize(l) })
	if s.env.Summaries == nil || !s.env.Summaries.Enabled() {
		summarize = summarize.Quiet()
	}
	return slices.Concat(s.list.Keys(), []widget.Binding{
		widget.Key("enter", "read", read).When(onDisk),
		widget.Key("enter r", "", read).When(l.ID != "" && !onDisk),
		widget.Key("o", "resume", func() { s.resume(l) }).When(onDisk && l.Process == nil),
		widget.Key("o", "go to pane", func() { s.goToPane(l) }).When(inTmux),
	}, s.search.Keys(), []widget.Binding{
		widget.Key("esc", "all projects", func() { s.showFolder("") }).When(s.folder != ""),
		widget.Key("r", "rename", func() { s.rename(l) }).When(onDisk),
		widget.Key("g", "generate title", func() { s.generateTitle(l) }).When(s.mayAsk(l)),
		widget.Key("c", "copy command", func() { s.host.Copy(l.ResumeCommand()) }).When(onDisk),
		widget.Key("x", "context use", func() { s.measureContext(l) }).When(s.mayAsk(l)),
		summarize.When(s.mayAsk(l) && s.env.Summaries != nil),
		widget.ViewKey(view).When(l.ID != ""),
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
					s.relist()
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

package store

// This file finds what other programs have changed, and records it in the history.

import (
	"errors"
	"slices"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

const (
	// A file whose lock is held for longer is being saved, and is left for the next look.
	maxLookWait = 200 * time.Millisecond
	// An editor that saves by renaming leaves no file for a moment.
	renameGrace = 50 * time.Millisecond
)

// NoteOutside compares the settings files, .mcp.json and the servers in .claude.json with their
// last known state, and records what others have changed as one entry. It reports whether it did.
//
// What is seen for the first time is only remembered. Where the state folder cannot be written,
// nothing is.
func (s Store) NoteOutside() bool { return s.noteOutside(nil) }

// noteOutside also looks at the files that are about to be saved, which may be another project's.
func (s Store) noteOutside(saving []Change) bool {
	targets := s.watchedAmong(saving)
	// During a snapshot, it is ccdial that has Claude Code rewrite the files.
	if !safefile.Exists(s.snapshotPath()) {
		targets = append(targets, s.watchedFiles()...)
	}
	l := &look{Store: s}
	l.atFiles(targets)
	l.atServers()
	return l.finish()
}

func (s Store) watchedAmong(changes []Change) (targets []config.Target) {
	for _, change := range changes {
		if name, isWatched := s.watchedAs(change); isWatched {
			targets = append(targets, config.Target{Scope: change.Scope, Path: name})
		}
	}
	return targets
}

// A look is one comparison with the last known state. It locks only what differs, and holds those
// locks until the entry is written, so that two ccdials never record the same change.
type look struct {
	Store
	locks   []*safefile.Lock
	changes []Change
	phrases []phrase
	updates []func() // of the last known state
}

func (l *look) tryLock(path string) bool {
	lock, err := safefile.Acquire(l.lockDir(), paths.Real(path), maxLookWait)
	if err == nil {
		l.locks = append(l.locks, lock)
	}
	return err == nil
}

func (l *look) atFiles(targets []config.Target) {
	for _, t := range distinct(targets) {
		l.atFile(t)
	}
}

func (l *look) atFile(t config.Target) {
	known, isKnown := l.lastKnown(t.Path)
	contents, err := safefile.ReadIfThere(t.Path, config.MaxFileSize)
	if err != nil || (isKnown && sameContents(known, contents)) {
		return
	}
	// A copy for recovery says that a killed save has left the file half written.
	if !l.tryLock(t.Path) || safefile.Exists(l.recoveryPath(t.Path)) {
		return
	}
	if contents == nil && known != nil {
		time.Sleep(renameGrace)
	}
	contents, err = safefile.ReadSettled(paths.Real(t.Path), config.MaxFileSize, isJSON)
	if err != nil && !errors.Is(err, safefile.ErrBeingWritten) {
		contents, err = safefile.ReadIfThere(t.Path, config.MaxFileSize) // a file that ccdial could not write is watched too
	}
	if err == nil {
		l.compareFile(t, contents)
	}
}

func isJSON(contents []byte) bool { return rootOf(contents) != nil }

func (l *look) compareFile(t config.Target, contents []byte) {
	known, isKnown := l.lastKnown(t.Path)
	if isKnown && sameContents(known, contents) {
		return
	}
	l.updates = append(l.updates, func() { l.remember(t.Path, contents) })
	change := Change{Scope: t.Scope, Path: t.Path, Before: known, After: contents}
	if change.isAboutServers() {
		change.Plain = &Plain{}
	}
	if isKnown {
		l.add(change)
	}
}

func (l *look) atServers() {
	projects := []string{"", l.Config.ProjectKey()}
	global, err := l.Config.Global()
	differs := func(project string) bool {
		return !jsonedit.Equal(l.knownServers(project), serversIn(global, project))
	}
	if err != nil || !slices.ContainsFunc(projects, differs) || !l.tryLock(l.Config.GlobalFile) {
		return
	}
	if global == nil && l.knownServers("").Len() > 0 {
		time.Sleep(renameGrace)
	}
	global, err = l.Config.LatestGlobal()
	if err != nil {
		return
	}
	for _, project := range projects {
		if differs(project) {
			l.compareServers(project, serversIn(global, project))
		}
	}
}

func (l *look) compareServers(project string, servers *jsonedit.Value) {
	l.updates = append(l.updates, func() { l.rememberServers(project, servers) })
	if known := l.knownServers(project); known != nil {
		for _, change := range changedServers(project, known, servers) {
			l.add(change.Record(l.Config.Places))
		}
	}
}

// changedServers compares two objects of declarations.
func changedServers(project string, old, new *jsonedit.Value) (changes []ServerChange) {
	olds := old.Index()
	news := new.Index()
	add := func(name string) {
		key := ServerKey{Name: name, Project: project}
		changes = append(changes, ServerChange{ServerKey: key, Old: olds[name], New: news[name]})
	}
	for _, server := range new.Fields() {
		if !SameServer(olds[server.Name], server.Value) {
			add(server.Name)
		}
	}
	for _, server := range old.Fields() {
		if news[server.Name] == nil {
			add(server.Name)
		}
	}
	return changes
}

// add keeps a change unless there is nothing to say of it.
func (l *look) add(change Change) {
	if phrases := l.phrasesOf(change); phrases != nil && !l.isOfKilledSave(change) {
		l.changes = append(l.changes, change)
		l.phrases = append(l.phrases, phrases...)
	}
}

// isOfKilledSave reports whether ccdial made the change, and was killed before it could remember so.
func (s Store) isOfKilledSave(found Change) bool {
	for newest := range s.Headings() {
		return newest.Unfinished && slices.ContainsFunc(s.read(newest.ID).Changes, func(own Change) bool {
			if own.Server != nil && found.Server != nil {
				return *own.Server == *found.Server
			}
			return paths.Real(own.Path) == paths.Real(found.Path) && sameContents(own.After, found.After)
		})
	}
	return false
}

// finish reports whether it has recorded an entry. If that fails, the next look tries again.
func (l *look) finish() bool {
	for _, lock := range l.locks {
		defer lock.Release()
	}
	if l.changes != nil {
		slices.SortStableFunc(l.phrases, heaviestFirst)
		entry := Entry{Time: l.Now(), Title: sentence(l.phrases), Changes: l.changes, Outside: true}
		id, err := l.record(entry)
		if err != nil {
			return false
		}
		l.raiseAlarms(id, l.phrases)
	}
	for _, update := range l.updates {
		update()
	}
	return l.changes != nil
}

// IsFirstPrompt reports whether a session is new to ccdial, and notes that it no longer is.
// It costs one small read.
func IsFirstPrompt(places config.Places, session string) bool {
	const (
		maxSessions = 64
		maxIDLength = 64
	)
	s := Store{Config: &config.Config{Places: places}}
	const name = "sessions"
	contents, _ := s.lastKnown(name)
	sessions := strings.Split(string(contents), "\n")
	session = session[:min(len(session), maxIDLength)]
	if slices.Contains(sessions, session) {
		return false
	}
	sessions = append(sessions[max(len(sessions)-maxSessions, 0):], session)
	s.remember(name, []byte(strings.Join(sessions, "\n")))
	return true
}

package replay

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/powershell"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// minEvidence is the fewest calls that a rule must have sat out to count as dead.
const minEvidence = 20

// A Use is a rule in force, and how often it decides a past call.
type Use struct {
	permit.Entry
	Scope schema.Scope
	Count int
	Last  time.Time

	// Dead marks an allow rule that can go without any past call being asked about. A deny or
	// ask rule is never dead: it is there for the call that has not come yet.
	Dead bool
	// New marks one that has no use either, but was added too lately to tell.
	New bool
	// Skill names a skill or command whose shell line needs a rule that has no other use.
	Skill string
}

// Uses are the rules in force in a folder.
type Uses struct {
	Rules []Use // deny, ask and allow; in each, the most used first
	Calls int   // that were replayed
	Since time.Time
}

// A ruleKey tells a rule from all others but its repeats.
type ruleKey struct {
	file, text string
	list       rule.List
}

func keyOf(entry *permit.Entry) ruleKey { return ruleKey{entry.File, entry.Text, entry.List} }

// Uses replays every call, in every project, and counts for the rules of the current folder.
func (p *Past) Uses(settings *config.Config) Uses {
	result := Uses{Calls: len(p.calls)}
	uses := map[ruleKey]*Use{}
	rules := policy.Rules(settings)
	var ordered []*Use
	for _, entry := range rules {
		if key := keyOf(&entry); uses[key] == nil {
			uses[key] = &Use{Entry: entry, Scope: settings.TargetAt(entry.File).Scope}
			ordered = append(ordered, uses[key])
		}
	}
	today := newJudge(settings, Options{})
	followsPaths := slices.ContainsFunc(rules, allowsPaths)
	for _, c := range p.calls {
		if !c.time.IsZero() && (result.Since.IsZero() || c.time.Before(result.Since)) {
			result.Since = c.time
		}
		keys := today.decidingRules(c, followsPaths)
		if today.mayBeCopyOfHere(c.project) {
			for _, key := range today.decidingRules(c.movedTo(settings.Dir), followsPaths) {
				if key.list == rule.Allow && !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
		}
		for _, key := range keys {
			if use := uses[key]; use != nil {
				use.Count++
				if c.time.After(use.Last) {
					use.Last = c.time
				}
			}
		}
	}

	evidenceSince := p.evidenceSince(today)
	isUnused := func(use *Use) bool {
		_, hasEvidence := evidenceSince[use.File]
		return use.Count == 0 && hasEvidence && onlyAllows(settings, use)
	}
	added := sync.OnceValue(func() map[ruleKey]bool { return addedSince(settings, evidenceSince) })
	needed := sync.OnceValue(func() map[ruleKey]string { return today.neededBySkills(rules) })
	for _, use := range ordered {
		if isUnused(use) {
			use.Skill = needed()[keyOf(&use.Entry)]
			use.New = use.Skill == "" && added()[keyOf(&use.Entry)]
			use.Dead = use.Skill == "" && !use.New
		}
		result.Rules = append(result.Rules, *use)
	}
	slices.SortStableFunc(result.Rules, func(a, b Use) int {
		return cmp.Or(int(b.List)-int(a.List), b.Count-a.Count)
	})
	return result
}

// mayBeCopyOfHere reports whether a project is in another checkout of the current repository. One
// that is gone may have been so, or may be the current folder under an earlier name.
func (j *judge) mayBeCopyOfHere(project string) bool {
	there := j.settings(project).Git
	here := j.here.Git
	return j.gone[project] || (there.Root == here.Root && there.Checkout != here.Checkout)
}

// movedTo returns the call as it would have been made in another project.
func (c *call) movedTo(project string) *call {
	move := func(path string) string {
		if relative, inside := paths.Inside(c.project, path); inside && filepath.IsAbs(path) {
			return filepath.Join(project, relative)
		}
		return path
	}
	moved := *c
	moved.project = project
	moved.Cwd = move(c.Cwd)
	if !runsLine(c.Tool) {
		moved.Input = nil
		for _, field := range c.Input {
			moved.Input = append(moved.Input, permit.Field{Name: field.Name, Value: move(field.Value)})
		}
	}
	return &moved
}

// evidenceSince returns, for each settings file that has applied to [minEvidence] calls, when the
// last so many began.
func (p *Past) evidenceSince(j *judge) map[string]time.Time {
	byProject := map[string][]time.Time{}
	for _, c := range p.calls {
		byProject[c.project] = append(byProject[c.project], c.time)
	}
	byFile := map[string][]time.Time{}
	for project, times := range byProject {
		for _, f := range j.settings(project).Distinct() {
			byFile[f.Path] = append(byFile[f.Path], times...)
		}
	}
	since := map[string]time.Time{}
	for file, times := range byFile {
		if len(times) >= minEvidence {
			slices.SortFunc(times, time.Time.Compare)
			since[file] = times[len(times)-minEvidence]
		}
	}
	return since
}

// addedSince returns the allow rules that the history shows to have entered a file after its time.
// What an undo has brought back is not new.
func addedSince(settings *config.Config, since map[string]time.Time) map[ruleKey]bool {
	added := map[ruleKey]bool{}
	earliest := slices.MinFunc(slices.Collect(maps.Values(since)), time.Time.Compare)
	for entry := range (store.Store{Config: settings}).History() {
		if entry.Err == nil && entry.Time.Before(earliest) {
			break
		}
		for _, f := range settings.Distinct() {
			isOfFile := func(change store.Change) bool { return paths.Real(change.Path) == paths.Real(f.Path) }
			at := slices.IndexFunc(entry.Changes, isOfFile)
			if at < 0 || entry.Undoes != 0 || entry.Time.Before(since[f.Path]) {
				continue
			}
			before := allowRulesIn(entry.Changes[at].Before)
			for text := range allowRulesIn(entry.Changes[at].After) {
				if !before[text] {
					added[ruleKey{f.Path, text, rule.Allow}] = true
				}
			}
		}
	}
	return added
}

func allowRulesIn(contents []byte) map[string]bool {
	rules := map[string]bool{}
	if doc, err := jsonedit.Parse("", contents); err == nil {
		for _, text := range doc.Root.Get(policy.ListPath(rule.Allow)...).Strings() {
			rules[text] = true
		}
	}
	return rules
}

func allowsPaths(entry permit.Entry) bool {
	return entry.List == rule.Allow && !entry.Bare() && (entry.Tool == "Read" || entry.Tool == "Edit")
}

// onlyAllows reports whether a rule does nothing but allow the calls that it matches.
func onlyAllows(settings *config.Config, use *Use) bool {
	exempts := allowsPaths(use.Entry) && strings.HasPrefix(use.Specifier, "!")
	// The sandbox takes its hosts and its writable paths from these.
	isSandboxed := settings.InForce("sandbox", "enabled").True()
	opensSandbox := isSandboxed && (use.Tool == "WebFetch" || use.Tool == "Edit")
	return use.List == rule.Allow && use.Scope != schema.Managed && !exempts && !opensSandbox
}

// decidingRules returns the rules that decide any part of a call, each once. With followsPaths,
// that includes the rules that let a command read or change a path.
func (j *judge) decidingRules(c *call, followsPaths bool) []ruleKey {
	calls := []permit.Call{c.Call}
	if runsLine(c.Tool) && followsPaths {
		calls = append(calls, fileCallsOf(c.Call, j.here.Home)...)
	}
	var keys []ruleKey
	for i, made := range calls {
		for _, part := range j.check(&call{Call: made, project: c.project, mode: c.mode}).Parts {
			counts := part.Rule != nil && (i == 0 || allowsPaths(*part.Rule))
			if counts && !slices.Contains(keys, keyOf(part.Rule)) {
				keys = append(keys, keyOf(part.Rule))
			}
		}
	}
	return keys
}

// fileCallsOf returns a Read for each path that a command line reads, and an Edit for each that it changes.
func fileCallsOf(line permit.Call, home string) []permit.Call {
	var calls []permit.Call
	add := func(tool, path string) {
		made := permit.CallAbout(tool, path)
		made.Cwd = line.Cwd
		calls = append(calls, made)
	}
	if line.Tool == "PowerShell" {
		for _, command := range powershell.Parse(line.Subject()).Commands {
			read, changed := permit.PowerShellPaths(command)
			for _, path := range read {
				add("Read", path)
			}
			for _, path := range changed {
				add("Edit", path)
			}
		}
		return calls
	}
	for _, command := range permit.ParseLine(line.Subject()).Commands {
		for _, word := range permit.ReadPaths(command) {
			add("Read", word.Expand(home))
		}
		for _, path := range permit.ChangedPaths(command, home) {
			add("Edit", path)
		}
	}
	return calls
}

// Prune returns the one change that takes allow rules out of their files, and its title.
func Prune(settings *config.Config, rules []Use) (title string, edits []store.Edit) {
	for _, f := range settings.Distinct() {
		var texts []*jsonedit.Value
		for _, use := range rules {
			if use.File == f.Path {
				texts = append(texts, jsonedit.NewString(use.Text))
			}
		}
		if texts != nil {
			edits = append(edits, store.Remove(f.Target, policy.ListPath(rule.Allow), texts...))
		}
	}
	return "prompts prune " + human.Count(len(rules), "rule"), edits
}

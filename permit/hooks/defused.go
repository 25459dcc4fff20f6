package hooks

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit/lint"
)

const (
	disableAll  = "disableAllHooks"
	allowedURLs = "allowedHttpHookUrls"
)

// A Defusal is a hook that could stop something, and the entry that takes this power from it.
type Defusal struct {
	Guard *Hook
	How   Weakness

	// The entry: a later copy of the handler, or the value of a setting.
	At    *jsonedit.Value
	File  string
	Scope schema.Scope
}

// A Weakness is a way to defuse a hook.
type Weakness string

const (
	AllDisabled    Weakness = "disabled"
	InBackground   Weakness = "background"
	ShorterTimeout Weakness = "timeout"
	URLForbidden   Weakness = "forbidden-url"
	FailsOpen      Weakness = "fails-open"
	Prefixed       Weakness = "shell-prefix"
)

// Defused finds, in a [List], the guards that a later copy weakens, on some occasions or all, and those
// from outside the repository that its disableAllHooks or allowedHttpHookUrls stops, or that
// a shell prefix takes over.
func Defused(c *config.Config, all []*Hook) []Defusal {
	var found []Defusal
	disabler := repositoryAlone(c, disableAll)
	forbidder := repositoryAlone(c, allowedURLs)
	later := map[string][]*Hook{}
	for _, h := range slices.Backward(all) {
		stoppedBy := func(layer *config.Layer, how Weakness) {
			if layer != nil && h.IsGuard() && !h.FromRepository() {
				found = append(found, Defusal{h, how, layer.Saved, layer.File.Path, layer.File.Scope})
			}
		}
		switch {
		case h.Idle.Setting.Kind == config.HooksDisabled:
			stoppedBy(disabler, AllDisabled)
		case h.Idle.Kind == ForbiddenURL && !h.Idle.Blocks:
			stoppedBy(forbidder, URLForbidden)
		case h.Runs() && h.TakesShellPrefix():
			stoppedBy(prefixOver(c, h), Prefixed)
		}
		if !h.Runs() && h.Idle.Kind != Replaced {
			continue
		}
		copies := later[h.identity()]
		if by := h.weakenedBy(c.Catalogue, copies); by != nil {
			found = append(found, Defusal{h, by.Weakens(h), by.Handler, by.File, by.Scope})
		}
		later[h.identity()] = append(copies, h)
	}
	slices.Reverse(found)
	return found
}

// repositoryAlone returns the file of the repository that sets a restriction, if no file from
// outside it does too.
func repositoryAlone(c *config.Config, key string) *config.Layer {
	var first *config.Layer
	for _, layer := range c.Resolve(c.Catalogue.Known(key)).Layers {
		switch {
		case layer.Value == nil, layer.Value.False():
		case layer.File.Scope&schema.Repository == 0:
			return nil
		case first == nil:
			first = &layer
		}
	}
	return first
}

// RepositoryPrefix returns the file of the repository whose shell prefix is in force, or nil.
func RepositoryPrefix(c *config.Config) *config.Layer {
	return prefixFrom(c, schema.Repository, schema.Writable)
}

// prefixOver returns the file outside policy whose shell prefix a hook gets, or nil.
func prefixOver(c *config.Config, h *Hook) *config.Layer {
	if h.GetsRepositoryEnv(c.Catalogue) {
		return prefixFrom(c, schema.Writable, schema.Writable)
	}
	return prefixFrom(c, schema.User, schema.User)
}

// prefixFrom returns the highest shell prefix among the files that reach a hook, if it is in a wanted scope.
func prefixFrom(c *config.Config, wanted, reaching schema.Scope) *config.Layer {
	for _, layer := range slices.Backward(c.Resolve(c.Catalogue.Known("env", schema.ShellPrefix)).Layers) {
		counts := layer.Standing == config.InForce || layer.Standing == config.Overridden
		switch scope := layer.File.Scope; {
		case !counts || (scope&schema.Writable != 0 && scope&reaching == 0):
		case scope&wanted != 0 && layer.Value.Text != "":
			return &layer
		default:
			return nil
		}
	}
	return nil
}

// GetsRepositoryEnv reports whether the variables that a repository's files set reach the hook.
func (h *Hook) GetsRepositoryEnv(catalogue *schema.Catalogue) bool {
	return h.Scope != schema.Managed || !catalogue.Has(schema.ManagedHooksSkipRepositoryEnv)
}

// weakenedBy returns the copy that runs in h's place and does less, or nil. The last is first.
func (h *Hook) weakenedBy(catalogue *schema.Catalogue, copies []*Hook) *Hook {
	// A repository's own guards are not worth a comparison with very many copies.
	if !h.IsGuard() || (h.FromRepository() && len(copies) > maxCopies) {
		return nil
	}
	for _, other := range copies {
		if other.Weakens(h) != "" && lint.MayOverlap(catalogue, h.Event, h.Matcher, other.Matcher) {
			return other
		}
		if other.covers(catalogue, h) {
			return nil
		}
	}
	return nil
}

// IsGuard reports whether the hook, as it is written, can stop what its event is about.
func (h *Hook) IsGuard() bool {
	return (h.Event.Guard || h.Event.Blocks != "") && !h.InBackground()
}

// Weakens says how h does less than an earlier copy, in whose place it runs, or returns "".
func (h *Hook) Weakens(earlier *Hook) Weakness {
	switch {
	case h.InBackground() && !earlier.InBackground():
		return InBackground
	case h.Timeout() < earlier.Timeout():
		return ShorterTimeout
	case earlier.BlocksOnFailure() && !h.BlocksOnFailure():
		return FailsOpen
	}
	return ""
}

// String says what the entry does to the guard.
func (d Defusal) String() string {
	guard := fmt.Sprintf("the %s hook %s", d.Guard.Event.Name, d.Guard.What())
	switch d.How {
	case AllDisabled:
		return "disableAllHooks switches off " + guard
	case URLForbidden:
		return allowedURLs + " switches off " + guard
	case Prefixed:
		return schema.ShellPrefix + " runs in place of " + guard + ", and need not start it"
	case InBackground:
		return "a copy in the background replaces " + guard + ", which then stops nothing"
	case ShorterTimeout:
		seconds := d.At.Get("timeout")
		if seconds == nil {
			return "a copy without its long timeout replaces " + guard
		}
		return fmt.Sprintf("a copy with a timeout of %s s replaces %s, which stops nothing "+
			"if it takes longer", seconds, guard)
	}
	return "a copy without onFailure replaces " + guard + ", which then stops nothing if it fails"
}

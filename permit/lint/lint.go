// Package lint finds permission rules, hook matchers and hook conditions
// that cannot match what their writer meant, and proposes ones that do.
//
// Each is judged by its text and by the folders that it speaks of.
package lint

import (
	"os"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/paths"
)

// A Linter judges the patterns of one file. It is not safe for concurrent use.
type Linter struct {
	catalogue *schema.Catalogue
	platform  paths.Platform
	home      string
	claude    string // Claude Code's own folder
	start     string // where the session starts
	anchor    string // what a leading / stands for in the file

	seen map[string]bool // whether a path exists
}

// New returns the Linter for a file of a scope.
func New(places config.Places, scope schema.Scope) *Linter {
	l := &Linter{
		catalogue: places.Catalogue,
		platform:  places.Platform,
		home:      places.Home,
		claude:    places.ClaudeDir,
		start:     places.Dir,
		anchor:    places.Dir,
		seen:      map[string]bool{},
	}
	if scope == schema.User {
		l.anchor = places.ClaudeDir
	}
	return l
}

// exists reports whether folder has something called name.
func (l *Linter) exists(folder, name string) bool {
	path := filepath.Join(folder, name)
	exists, known := l.seen[path]
	if !known {
		_, err := os.Lstat(path)
		exists = err == nil
		l.seen[path] = exists
	}
	return exists
}

func (l *Linter) isTool(name string) bool { return l.catalogue.Tool(name).Exists() }

// A Flaw is why a pattern does not do its job.
type Flaw struct {
	Problem string
	Advice  string   // what to do, when there is no Repair
	Repair  []string // the patterns to write in its place, when only one reading is plausible
	Doubt   bool     // it may be meant as it is, or do no harm

	// Successor is the tool that does the work of the retired one that the rule names.
	Successor string
	// Scrap marks an allow rule that is one line of a script, saved when that was approved.
	Scrap bool
}

func flaw(problem, advice string) *Flaw {
	return &Flaw{Problem: problem, Advice: advice}
}

func doubt(problem, advice string) *Flaw {
	return &Flaw{Problem: problem, Advice: advice, Doubt: true}
}

func repairable(problem string, repair ...string) *Flaw {
	return &Flaw{Problem: problem, Repair: repair}
}

// maxHiddenSlips is how many further slips a repair may uncover, as in "shell (rm .*)".
const maxHiddenSlips = 3

// judgeWithRepairs judges text, and then its repair, since one slip can hide another.
// The Repair that it returns has no certain flaw of its own.
func judgeWithRepairs(text string, judge func(string) *Flaw, slipsLeft int) *Flaw {
	first := judge(text)
	if first == nil || first.Repair == nil {
		return first
	}
	var repair []string
	for _, proposed := range first.Repair {
		next := &Flaw{Advice: "rewrite it"}
		if slipsLeft > 0 {
			next = judgeWithRepairs(proposed, judge, slipsLeft-1)
		}
		switch {
		case next == nil || next.Doubt:
			repair = append(repair, proposed)
		case next.Repair == nil:
			return &Flaw{Problem: first.Problem, Advice: next.Advice, Doubt: first.Doubt}
		default:
			repair = append(repair, next.Repair...)
		}
	}
	first.Repair = slices.Compact(repair)
	return first
}

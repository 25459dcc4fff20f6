package permit

import (
	"maps"
	"path"
	"sync"

	"ccdial/config/rule"
	"ccdial/internal/shell"
)

// This file lets a hook build on the engine: it can see a command as rules do,
// and ask what Claude Code would decide if more were allowed.

// ParseLine splits a command line, and finds it opaque wherever Claude Code does.
func ParseLine(text string) shell.Line { return parseLine(text) }

// AllowForms returns the texts of a command that allow rules are compared with.
func AllowForms(command shell.Command, home string) []string { return allowForms(command, home) }

// ReadPaths returns the words that name what a command reads, as far as Claude
// Code knows its program.
func ReadPaths(command shell.Command) []shell.Word {
	var words []shell.Word
	for _, target := range targetsOf(command) {
		if target.access&reads != 0 {
			words = append(words, target.Word)
		}
	}
	return words
}

// ChangedPaths returns the paths of a command that Edit deny rules are compared
// with: those that it writes, and where the sources of cp or mv would arrive.
func ChangedPaths(command shell.Command, home string) []string {
	var written, sources []string
	for _, target := range targetsOf(command) {
		name := target.Expand(home)
		if target.access&writes != 0 && target.access&copied == 0 {
			written = append(written, name)
		}
		if target.access&writes != 0 && target.access&reads != 0 {
			sources = append(sources, name)
		}
	}
	changed := written
	for _, folder := range written {
		for _, source := range sources[:min(len(sources), maxArrivals/len(written))] {
			if source != folder {
				changed = append(changed, path.Join(folder, path.Base(source)))
			}
		}
	}
	return changed
}

// maxArrivals bounds the pairs of a source and a folder that ChangedPaths tries.
const maxArrivals = 10_000

// Allowing returns a checker for the same session with an exact allow rule for
// each of some commands or whole lines. A star in one is only a star.
func (c *Checker) Allowing(commands ...string) *Checker {
	widen := func(prepare func() *ruleList) func() *ruleList {
		return sync.OnceValue(func() *ruleList {
			wider := *prepare()
			exact := make(map[string]*Entry, len(commands))
			maps.Copy(exact, wider.commands.exact)
			for _, text := range commands {
				exactly := Rule{Text: rule.For("Bash", text), List: Allow, Tool: "Bash", Specifier: text}
				exact[text] = &Entry{Rule: exactly}
			}
			wider.commands.exact = exact
			return &wider
		})
	}
	wider := *c
	wider.allows = widen(c.allows)
	wider.allowsInAuto = widen(c.allowsInAuto)
	return &wider
}

// YieldsToRule reports whether the call is allowed, or would be by a rule for
// just its file, host or tool.
func (v Verdict) YieldsToRule() bool {
	return v.grade == allowed || (v.grade == open && v.lift != "")
}

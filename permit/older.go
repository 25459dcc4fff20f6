package permit

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
)

// Older releases are not modelled exactly. Their verdict is the newest one, less each protection
// that they are not known to give.

// forOlderRelease takes from a verdict what the release may lack, and says so in a caveat.
func (c *Checker) forOlderRelease(call Call, verdict Verdict) Verdict {
	facts := c.session.Catalogue
	var caveats []string
	weaker := *c
	for _, list := range [...]rule.List{rule.Deny, rule.Ask} {
		isByList := func(part Part) bool { return part.Rule != nil && part.Rule.List == list }
		holds := func(part Part) bool {
			return isByList(part) && (facts.Has(behaviorBehind(part)) || c.isPlainMatch(call, part))
		}
		if !isByList(verdict.Part) || slices.ContainsFunc(verdict.Parts, holds) {
			continue
		}
		const unsure = "%s covers this from Claude Code %s on, but %s may let it through"
		since := behaviorBehind(verdict.Part)
		caveats = append(caveats, fmt.Sprintf(unsure, verdict.Rule.Text, since, facts.Release))
		weaker.lists[list] = c.newList(nil)
		verdict = weaker.check(call)
	}
	if !facts.Has(schema.NarrowReadOnlyCommands) && c.isRefusedForItsForm(call, verdict) {
		caveats = append(caveats, "Claude Code "+facts.Release+" runs more commands without a rule; "+
			"if it does not run this one, it refuses it, since it may not ask")
		weaker.session.Mode = Default
		weaker.session.NeverAsk = false
		verdict = weaker.check(call)
	}
	verdict.Caveats = append(verdict.Caveats, caveats...)
	return verdict
}

// behaviorBehind returns what a release needs for a part's rule to hold beyond the plain case.
func behaviorBehind(part Part) schema.Behavior {
	if slices.Contains(strings.Fields(part.Subject), "xargs") {
		return schema.RulesPassXargs
	}
	return schema.ThoroughRules
}

// isPlainMatch reports whether the rule of a part meets the call in a way that every release sees.
func (c *Checker) isPlainMatch(call Call, part Part) bool {
	entry := part.Rule
	kind := c.session.Catalogue.Tool(call.Tool).Kind
	ruleTool := c.session.Catalogue.Tool(entry.Tool)
	stopsWrite := c.session.Catalogue.Has(schema.ReadDenialStopsWrite)
	switch {
	case call.Tool == "Write" && ruleTool.Kind == schema.ReadsFiles && !stopsWrite:
		return false
	case kind == schema.RunsPowerShell && !entry.Bare():
		return isPlainPowerShellMatch(call, part)
	case entry.Bare() || (ruleTool.Kind != schema.RunsCommand && !ruleTool.TakesPath()):
		return true
	case kind != schema.RunsCommand:
		return c.isPlainPath(entry, part.Subject)
	}
	line := ParseLine(call.Subject())
	if !isPlainLine(line) || strings.Contains(call.Subject(), "\n") {
		return false
	}
	if ruleTool.Kind == schema.RunsCommand { // rm -rf x, but not /bin/rm, xargs -0 rm or "rm"
		isCommand := func(command shell.Command) bool {
			return command.Text == part.Subject && !startsWithRedirection(call.Subject(), command)
		}
		return slices.ContainsFunc(line.Commands, isCommand) && part.Subject == Squeeze(part.Subject) &&
			MatchCommand(entry.Specifier, part.Subject)
	}
	return !slices.ContainsFunc(line.Commands, func(command shell.Command) bool {
		return !c.hasPlainPaths(entry, command)
	})
}

// isPlainLine reports whether a line is literal words, joined by &&, ||, ; and | at most.
func isPlainLine(line shell.Line) bool {
	return line.Opaque == "" && line.Computed == "" && !line.Subshell && !line.Background
}

// startsWithRedirection reports whether a command of a line is written like "> log rm x".
func startsWithRedirection(line string, command shell.Command) bool {
	return slices.ContainsFunc(command.Redirections, func(r shell.Redirection) bool {
		return strings.Index(line, r.Operator) < strings.Index(line, command.Text)
	})
}

// isPlainPath reports whether a path lies where its rule starts from, in the same case.
// A relative pattern such as *.pem has not always reached beyond the project.
func (c *Checker) isPlainPath(entry *Entry, name string) bool {
	folder := c.anchorFolder(compilePath(c.platform, entry))
	return strings.HasPrefix(c.platform.Portable(name), folder) && !strings.HasPrefix(entry.Specifier, "#")
}

// hasPlainPaths reports whether every release knows which paths a command touches, and how.
func (c *Checker) hasPlainPaths(entry *Entry, command shell.Command) bool {
	const rareReaders = "cmp comm tac rev fold fmt pr expand unexpand numfmt tsort egrep fgrep"
	program := shell.Command{Words: unwrap(command.Words, forPaths)}.Program()
	switch {
	case listed("cp mv tee sed awk gawk mawk nawk find git cd", program),
		listed(rareReaders, program) && !c.session.Catalogue.Has(schema.KnowsRareReaders),
		len(attachedValues(command.Words, pathFlags)) > 0:
		return false
	}
	return !slices.ContainsFunc(targetsOf(command), func(t target) bool {
		name := t.Expand(c.home)
		isUnusual := t.access == reads|redirected || paths.ClimbsBack(name)
		return isUnusual || !c.isPlainPath(entry, c.absolute(name, c.cwd))
	})
}

// isRefusedForItsForm reports whether a line is denied only because the session may not ask, and is
// written in a way that once counted as harmless: [ -f x ], echo $HOME, ls ~/a, git show stash@{1}.
func (c *Checker) isRefusedForItsForm(call Call, verdict Verdict) bool {
	isLine := c.session.Catalogue.Tool(call.Tool).Kind == schema.RunsCommand
	if !isLine || verdict.Decision != rule.Deny || verdict.grade == denied || verdict.Rule != nil {
		return false
	}
	line := ParseLine(call.Subject())
	wasHarmless := func(command shell.Command) bool {
		return listed("[ xargs", command.Program()) || strings.ContainsAny(command.Text, "~{")
	}
	return !isPlainLine(line) || slices.ContainsFunc(line.Commands, wasHarmless)
}

package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/ascii"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
)

func removes(command shell.Command) bool {
	words := unwrap(command.Words, forPaths)
	return len(words) > 0 && listed("rm rmdir", path.Base(words[0].Value))
}

// checkRemoval stops the removals that need approval in every mode. The command
// runs in folder, unless a cd has made that uncertain.
func (c *Checker) checkRemoval(command shell.Command, folder string, uncertain bool) Part {
	part := c.checkRemoved(command, folder, uncertain)
	// Claude Code looks into the script of a "bash -c" only if it removes something.
	script := commandsInScript(command, maxScriptDepth)
	if !slices.ContainsFunc(script, removesBehindWrappers) {
		return part
	}
	for _, inner := range script {
		if entry := c.lists[rule.Deny].commands().match(DenyForms(inner, c.home), true); entry != nil {
			finding := because(DeniedInScript)
			finding.Rule = entry
			part.worsen(finding)
		}
		part.worsen(c.checkRemoved(inner, folder, uncertain))
	}
	return part
}

func removesBehindWrappers(command shell.Command) bool {
	return removes(shell.Command{Words: unwrap(command.Words, forDenyRules)})
}

// maxScriptDepth bounds how far scripts within scripts are read.
const maxScriptDepth = 4

// commandsInScript returns the commands that a command hands to a shell, if
// Claude Code can see them.
func commandsInScript(command shell.Command, depth int) []shell.Command {
	words := unwrap(command.Words, forDenyRules)
	script, ok := shell.Script(words)
	if !ok || depth == 0 {
		return nil
	}
	if command.Program() == "xargs" || listed("eval fish", shell.Name(words[0].Value)) {
		return nil
	}
	var commands []shell.Command
	for _, inner := range shell.Parse(script).Commands {
		commands = append(commands, inner)
		commands = append(commands, commandsInScript(inner, depth-1)...)
	}
	return commands
}

// checkRemoved judges the operands of an rm or an rmdir.
func (c *Checker) checkRemoved(command shell.Command, folder string, uncertain bool) Part {
	if !removes(command) {
		return Part{}
	}
	words := unwrap(command.Words, forPaths)
	files := operands(words[1:], "")
	for _, file := range files {
		name := file.Expand(c.home)
		if file.Dynamic && couldBeAnything(name, hasWord(words, isRecursiveFlag)) {
			return becauseOf(RemovesAnything, file.Value)
		}
		emptiesUnknown := uncertain && !c.platform.IsAbs(name) && isEverything(path.Base(name))
		critical := emptiesUnknown || c.isCritical(name, folder)
		if file.Dynamic {
			critical = listed("$PWD ${PWD} $(pwd) `pwd`", name)
		}
		if critical {
			return becauseOf(RemovesCritical, file.Value)
		}
	}
	return Part{}
}

// couldBeAnything reports whether an operand is what a substitution prints, or
// like $X/*, which is at the root if X is empty.
func couldBeAnything(operand string, recursive bool) bool {
	if strings.HasPrefix(operand, "`") || strings.HasPrefix(operand, "$(") {
		return recursive && (strings.HasSuffix(operand, ")") || strings.HasSuffix(operand, "`"))
	}
	variable, rest, nested := strings.Cut(operand, "/")
	isVariable := strings.HasPrefix(variable, "$") && ascii.IsName(variable, "${}_")
	return nested && isVariable && (rest == "" || strings.IndexAny(rest, "*$/") == 0)
}

// isEverything reports whether a name is * or **.
func isEverything(name string) bool { return name != "" && strings.Trim(name, "*") == "" }

// isCritical reports whether a path is the root or a child of it, home, the
// current or start directory or a folder above those, or all that is in one.
func (c *Checker) isCritical(name, folder string) bool {
	target := c.absolute(name, folder)
	if isEverything(path.Base(target)) {
		target = path.Dir(target)
	}
	holdsWork := paths.IsBelow(target, c.start) || paths.IsBelow(target, folder)
	return c.platform.IsNearRoot(target) || target == c.home || holdsWork
}

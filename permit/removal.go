package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/internal/shell"
)

func removes(command shell.Command) bool {
	words := unwrap(command.Words, forPaths)
	return len(words) > 0 && listed("rm rmdir", path.Base(words[0].Value))
}

// checkRemoval stops the removals that need approval in every mode. The command
// runs in folder, unless a cd has made that uncertain.
func (c *Checker) checkRemoval(command shell.Command, folder string, uncertain bool) Part {
	words := unwrap(command.Words, forPaths)
	if len(words) > 2 && listed("sh bash zsh", words[0].Value) && words[1].Value == "-c" {
		var part Part
		for _, inner := range shell.Parse(words[2].Value).Commands {
			if removes(inner) {
				part.worsen(c.checkRemoval(inner, folder, uncertain))
			}
		}
		return part
	}
	if !removes(command) {
		return Part{}
	}
	files := operands(words[1:], "")
	literal := !slices.ContainsFunc(files, isDynamic)
	for _, file := range files {
		switch name := file.Expand(c.home); {
		case file.Dynamic && couldBeAnything(name, hasWord(words, isRecursiveFlag)):
			return Part{Reason: "removes " + file.Value + ", which could be anything at run time", grade: mustAsk}
		case literal && (c.isCritical(name, folder) || uncertain && !path.IsAbs(name) && isEverything(path.Base(name))):
			return Part{Reason: "removes " + file.Value + ", which needs approval in every mode", grade: mustAsk}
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
	isVariable := strings.HasPrefix(variable, "$") && consistsOf(variable, "${}_")
	return nested && isVariable && (rest == "" || strings.IndexAny(rest, "*$/") == 0)
}

func isEverything(name string) bool { return name != "" && strings.Trim(name, "*") == "" }

// isCritical reports whether a path is the root or a child of it, home, the
// current or start directory or a folder above those, or all that is in one.
func (c *Checker) isCritical(name, folder string) bool {
	target := c.absolute(name, folder)
	if isEverything(path.Base(target)) {
		target = path.Dir(target)
	}
	return path.Dir(target) == "/" || target == c.home || isBelow(target, c.start) || isBelow(target, folder)
}

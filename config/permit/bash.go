package permit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/config/shell"
)

// longestLine is the most characters that Claude Code analyses.
const longestLine = 10_000

// checkLine decides on a command line: a part for each simple command, then
// one for anything that holds for the line as a whole.
func (c *Checker) checkLine(text string) []Part {
	text = strings.TrimSpace(text)
	line := shell.Parse(text)
	if len(text) > longestLine && utf8.RuneCountInString(text) > longestLine {
		line.Opaque = "a line of more than 10,000 characters"
	}
	for i := 0; line.Opaque == "" && i < len(line.Commands); i++ {
		line.Opaque = Unanalysable(line.Commands[i])
	}

	var parts []Part
	if line.Opaque != "" {
		parts = c.checkOpaque(text, line)
	} else {
		parts = c.checkCommands(text, line)
	}
	if len(parts) == 0 {
		parts = append(parts, Part{Reason: "it runs no command"})
	}

	worst := gravest(parts).grade
	spans := line.Opaque != "" || worst != allowed && (line.Pipeline || slices.ContainsFunc(line.Commands, removes))
	for _, list := range [...]List{Deny, Ask} {
		entry := c.lists[list].commands.exact[text]
		if entry == nil && spans {
			entry = c.lists[list].commands.matchAcross(text)
		}
		if entry != nil && byRule("", entry).grade > worst {
			return append(parts, byRule("", entry))
		}
	}
	return parts
}

// checkRestrictions returns the part for a command as deny and ask rules leave it.
func (c *Checker) checkRestrictions(command shell.Command) Part {
	forms := DenyForms(command, c.home)
	for _, list := range [...]List{Deny, Ask} {
		if entry := c.lists[list].commands.match(forms); entry != nil {
			return byRule(command.Text, entry)
		}
	}
	return Part{Subject: command.Text}
}

// checkOpaque decides on a line that Claude Code cannot analyse: only the
// commands that a rule stops have parts of their own.
func (c *Checker) checkOpaque(text string, line shell.Line) []Part {
	var parts []Part
	for _, command := range line.Commands {
		part := c.checkRestrictions(command)
		if removesUnknown(command) {
			part.worsen(Part{Reason: "it could remove anything, depending on a run-time value", grade: mustAsk})
		}
		if part.grade != allowed {
			parts = append(parts, part)
		}
	}
	whole := Part{Reason: "Claude Code cannot analyse " + line.Opaque, grade: open, lift: ruleFor("Bash", text)}
	if c.session.BlockReads {
		whole.grade, whole.Reason = mustAsk, whole.Reason+", and blockReadsOutsideWorkingDirectories is on"
	} else if entry := c.lists[Allow].commands.exact[text]; entry != nil {
		whole = byRule("", entry)
	}
	return append(parts, whole)
}

func (c *Checker) checkCommands(text string, line shell.Line) []Part {
	var wholeRule *Entry
	if !line.Pipeline {
		wholeRule = c.lists[Allow].commands.exact[text]
	}
	parts := make([]Part, 0, len(line.Commands))
	walk := walk{Checker: c, folder: c.start}
	innerReadOnly := true // of the substitutions since the last outer command
	for _, command := range line.Commands {
		if walk.staysPut(command) {
			parts = append(parts, Part{Subject: command.Text, Reason: "it is the start directory already"})
			continue
		}
		readOnly := c.isReadOnly(command, innerReadOnly)
		innerReadOnly = !command.Nested || innerReadOnly && readOnly

		part := Part{Subject: command.Text}
		if len(command.Words) > 0 {
			part = c.checkRestrictions(command)
		}
		if part.grade == allowed {
			part = c.checkPermission(command, readOnly, wholeRule)
		}
		walk.checkPaths(command, &part)
		parts = append(parts, part)
	}
	if objection := walk.objection(line); objection != "" {
		parts = append(parts, Part{Reason: objection + " needs approval, whatever Bash(…) rules allow", grade: open})
	}
	return parts
}

// checkPermission looks for anything that allows a command, its paths aside.
func (c *Checker) checkPermission(command shell.Command, readOnly bool, wholeRule *Entry) Part {
	if len(command.Words) == 0 {
		return Part{Subject: command.Text, Reason: "it runs no program"}
	}
	forms := AllowForms(command, c.home)
	if entry := c.lists[Allow].commands.match(forms); entry != nil {
		return byRule(command.Text, entry)
	}
	switch {
	case readOnly:
		return Part{Subject: command.Text, Reason: "it is read-only"}
	case c.acceptsEdits() && editsFiles(command):
		return Part{Subject: command.Text, Reason: string(c.session.Mode) + " mode accepts this file command"}
	case wholeRule != nil:
		return byRule(command.Text, wholeRule)
	}
	return unmatched(command.Text, ruleFor("Bash", forms[len(forms)-1]))
}

// editsFiles reports whether acceptEdits mode accepts a command.
func editsFiles(command shell.Command) bool {
	words := unwrap(command.Words, forReadOnly)
	if len(harmful(command)) > 0 {
		return false
	}
	switch words[0].Value {
	case "mkdir", "touch", "rm", "rmdir", "mv", "cp":
		return true
	case "sed":
		return parseSed(words[1:]).isPlainEdit()
	}
	return false
}

func removes(command shell.Command) bool {
	words := unwrap(command.Words, forPaths)
	return len(words) > 0 && (words[0].Value == "rm" || words[0].Value == "rmdir")
}

// removesUnknown reports whether a command removes what a substitution prints,
// or "$X/" or "$X/*", which is the root if X is empty.
func removesUnknown(command shell.Command) bool {
	return removes(command) && slices.ContainsFunc(command.Words, func(word shell.Word) bool {
		value := word.Value
		if !word.Dynamic || value[0] != '$' && value[0] != '`' {
			return false
		}
		name, rest, nested := strings.Cut(value, "/")
		return nested && strings.Trim(rest, "*/") == "" && consistsOf(name, "${}_") ||
			value[0] == '`' || strings.HasPrefix(value, "$(") && strings.HasSuffix(value, ")")
	})
}

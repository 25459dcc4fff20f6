package permit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/config/rule"
	"ccdial/internal/shell"
)

// longestLine is the most characters that Claude Code analyses.
const longestLine = 10_000

// checkLine decides on a command line: a part for each simple command, then
// one for anything that holds for the line as a whole.
func (c *Checker) checkLine(text string) []Part {
	text = strings.TrimSpace(text)
	line := parseLine(text)
	var parts []Part
	if line.Legible {
		parts = c.checkCommands(text, line)
	} else {
		parts = c.checkIllegible(line)
	}
	if line.Opaque != "" {
		// Nothing that allows a single command counts here.
		parts = slices.DeleteFunc(parts, func(part Part) bool { return part.grade <= open })
		parts = append(parts, c.checkOpaque(text, line.Opaque))
	}
	if len(parts) == 0 {
		parts = append(parts, Part{Reason: "it runs no command"})
	}

	worst := gravest(parts).grade
	spans := line.Opaque != "" || worst != allowed && (line.Pipeline || slices.ContainsFunc(line.Commands, removes))
	for _, list := range [...]List{Deny, Ask} {
		entry := c.lists[list].commands.exact[text]
		if entry == nil && strings.ContainsAny(text, `"'`) {
			entry = c.lists[list].commands.exact[withoutQuotes(line)]
		}
		if entry == nil && spans {
			entry = c.lists[list].commands.matchAcross(text)
		}
		if entry != nil && byRule("", entry).grade > worst {
			return append(parts, byRule("", entry))
		}
	}
	return parts
}

// parseLine splits a line, and finds it opaque wherever Claude Code does.
func parseLine(text string) shell.Line {
	if len(text) > longestLine && utf8.RuneCountInString(text) > longestLine {
		// It takes the line for one command, by how it starts.
		line := shell.Parse(text[:longestLine])
		return shell.Line{Commands: line.Commands[:min(1, len(line.Commands))], Opaque: "a line of more than 10,000 characters"}
	}
	line := shell.Parse(text)
	for i := 0; line.Opaque == "" && i < len(line.Commands); i++ {
		line.Opaque = Unanalysable(line.Commands[i])
	}
	return line
}

// withoutQuotes spells a line of one command with $HOME left as it is.
func withoutQuotes(line shell.Line) string {
	if len(line.Commands) != 1 {
		return ""
	}
	return spell(nil, line.Commands[0].Words, unquoted, "$HOME")
}

// checkRestrictions returns the part for a command as deny and ask rules leave it.
func (c *Checker) checkRestrictions(command shell.Command, forms []string) Part {
	for _, list := range [...]List{Deny, Ask} {
		if entry := c.lists[list].commands.match(forms, true); entry != nil {
			return byRule(command.Text, entry)
		}
	}
	return Part{Subject: command.Text}
}

// checkIllegible tries deny and ask rules on the commands of a line whose paths
// Claude Code does not examine.
func (c *Checker) checkIllegible(line shell.Line) []Part {
	var parts []Part
	for _, command := range line.Commands {
		forms := appendNew(DenyForms(command, c.home), command.Text)
		emptied := command // as it is if each expansion outside quotes gives nothing
		emptied.Words = slices.DeleteFunc(slices.Clone(command.Words), func(word shell.Word) bool {
			return word.Dynamic && strings.IndexAny(word.Raw, "$`") == 0
		})
		if len(emptied.Words) < len(command.Words) {
			emptied.Text = spell(emptied.Assignments, emptied.Words, asWritten, c.home)
			forms = append(forms, DenyForms(emptied, c.home)...)
		}
		part := c.checkRestrictions(command, forms)
		part.worsen(c.checkRemoval(command, c.cwd, false))
		parts = append(parts, part)
	}
	return parts
}

// checkOpaque decides on a line as a whole, given what Claude Code cannot analyse in it.
func (c *Checker) checkOpaque(text, what string) Part {
	part := Part{Reason: "Claude Code cannot analyse " + what, grade: open, lift: rule.For("Bash", text)}
	if c.session.BlockReads {
		return Part{Reason: part.Reason + ", and blockReadsOutsideWorkingDirectories is on", grade: mustAsk}
	}
	if entry := c.lists[Allow].commands.exact[text]; entry != nil && !strings.HasSuffix(entry.Specifier, ":*") {
		return byRule("", entry)
	}
	return part
}

func (c *Checker) checkCommands(text string, line shell.Line) []Part {
	var wholeRule *Entry
	if !line.Pipeline {
		wholeRule = c.lists[Allow].commands.exact[text]
	}
	parts := make([]Part, 0, len(line.Commands))
	walk := walk{Checker: c, folder: c.cwd, lastFolder: c.cwd, chain: isChain(text, line)}
	for i, command := range line.Commands {
		if walk.staysPut(command) {
			parts = append(parts, Part{Subject: command.Text, Reason: "it is the start directory already"})
			continue
		}
		part := Part{Subject: command.Text}
		if len(command.Words) > 0 || len(command.Assignments) == 0 {
			part = c.checkRestrictions(command, DenyForms(command, c.home))
		}
		if part.grade == allowed {
			part = c.checkPermission(command, line.Computed, wholeRule)
		}
		walk.checkPaths(command, &part, i == 0)
		parts = append(parts, part)
	}
	if objection := walk.objection(line); objection != "" {
		whole := Part{Reason: objection + " needs approval, whatever Bash(…) rules allow", grade: open}
		// Claude Code looks for a & only in a line that it would otherwise allow.
		if line.Background && !line.Subshell && !slices.ContainsFunc(parts, func(part Part) bool { return part.grade != allowed && !part.heldBack }) {
			whole.grade = guarded
		}
		parts = append(parts, whole)
	}
	return parts
}

// onlyReads reports whether a line needs no rule for any of its commands.
func (c *Checker) onlyReads(line shell.Line) bool {
	needsRule := func(command shell.Command) bool {
		return !c.isReadOnly(command) || slices.ContainsFunc(command.Redirections, shell.Redirection.Writes)
	}
	return line.Computed == "" && !slices.ContainsFunc(line.Commands, needsRule)
}

// isChain reports whether a line surely runs each command only after the one
// before it has succeeded.
func isChain(text string, line shell.Line) bool {
	return !line.Pipeline && !strings.Contains(text, "||") && !strings.ContainsAny(strings.ReplaceAll(text, "&&", ""), ";&\n")
}

// checkPermission looks for anything that allows a command, its paths aside.
// computed is what keeps its line from being all literal, if anything does.
func (c *Checker) checkPermission(command shell.Command, computed string, wholeRule *Entry) Part {
	switch {
	case len(command.Words) == 0 && len(command.Redirections) > 0:
		return Part{Subject: command.Text, Reason: "a redirection without a program needs approval", grade: open}
	case len(command.Words) == 0:
		return Part{Subject: command.Text, Reason: "it runs no program"}
	}
	forms := allowForms(command, c.home)
	if entry := c.lists[Allow].commands.match(forms, c.allowsThroughXargs(command)); entry != nil {
		return byRule(command.Text, entry)
	}
	readOnly := c.isReadOnly(command)
	accepted := c.acceptsEdits() && editsFiles(command)
	switch {
	case readOnly && computed == "":
		return Part{Subject: command.Text, Reason: "it is read-only"}
	case accepted && computed == "":
		return Part{Subject: command.Text, Reason: string(c.session.Mode) + " mode accepts this file command"}
	case wholeRule != nil:
		return byRule(command.Text, wholeRule)
	}
	part := unmatched(command.Text, rule.For("Bash", forms[len(forms)-1]))
	if readOnly || accepted {
		part.heldBack = true
		part.Reason += ", and in a line with " + computed + " every command needs one"
	}
	return part
}

// allowsThroughXargs reports whether a rule for a program also allows it after
// xargs. It does not where Claude Code would have to check the program's files.
func (c *Checker) allowsThroughXargs(command shell.Command) bool {
	words := unwrap(command.Words, forAllowRules)
	if len(words) < 2 || words[0].Value != "xargs" {
		return false
	}
	program := words[1].Value
	if listed("mkdir touch rm rmdir tee cp mv sed", program) {
		return false
	}
	someFiles := []shell.Word{{Value: "pattern"}, {Value: "file"}}
	return !c.deniesReads() || len(filesRead(program, someFiles)) == 0
}

// editsFiles reports whether acceptEdits mode accepts a command.
func editsFiles(command shell.Command) bool {
	words := unwrap(command.Words, forAllowRules)
	switch words[0].Value {
	case "mkdir", "rm", "rmdir", "cp":
		return true
	case "touch": // the one that nothing may precede
		return len(words) == len(command.Words)
	case "sed":
		return parseSed(words[1:]).isPlainEdit()
	}
	return false
}

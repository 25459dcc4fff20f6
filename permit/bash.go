package permit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/shell"
)

// maxLineLength is the most characters that Claude Code analyses.
const maxLineLength = 10_000

// ParseLine splits a command line, and finds it opaque wherever Claude Code does.
func ParseLine(text string) shell.Line {
	if len(text) > maxLineLength && utf8.RuneCountInString(text) > maxLineLength {
		// It takes the line for one command, by how it starts.
		commands := shell.Parse(text[:maxLineLength]).Commands
		first := commands[:min(1, len(commands))]
		return shell.Line{Commands: first, Opaque: "a line of more than 10,000 characters"}
	}
	line := shell.Parse(text)
	for i := 0; line.Opaque == "" && i < len(line.Commands); i++ {
		line.Opaque = unanalysable(line.Commands[i])
	}
	return line
}

// checkLine decides on a command line: a part for each simple command, then
// one for anything that holds for the line as a whole.
func (c *Checker) checkLine(text string) []Part {
	text = strings.TrimSpace(text)
	line := ParseLine(text)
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
		parts = append(parts, because(NoCommand))
	}
	if entry := c.restrictionOnLine(text, line, strictest(parts).grade); entry != nil {
		parts = append(parts, byRule(entry))
	}
	return parts
}

// restrictionOnLine returns a deny or ask rule that matches a line as a whole,
// and is stricter than what its commands have got.
func (c *Checker) restrictionOnLine(text string, line shell.Line, sofar grade) *Entry {
	// An exact rule is always tried, and a wildcard such as "curl * | sh" only on some lines.
	triesWildcards := line.Opaque != ""
	if sofar != allowed && (line.Pipeline || slices.ContainsFunc(line.Commands, removes)) {
		triesWildcards = true
	}
	for _, list := range [...]rule.List{rule.Deny, rule.Ask} {
		rules := c.lists[list].commands()
		entry := rules.exact[text]
		if entry == nil && strings.ContainsAny(text, `"'`) {
			entry = rules.exact[withoutQuotes(line)]
		}
		if entry == nil && triesWildcards {
			entry = rules.matchAcross(text)
		}
		if entry != nil && byRule(entry).grade > sofar {
			return entry
		}
	}
	return nil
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
	for _, list := range [...]rule.List{rule.Deny, rule.Ask} {
		if entry := c.lists[list].commands().match(forms, true); entry != nil {
			return byRule(entry).about(command.Text)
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
		emptied := command
		emptied.Words = shell.WithoutExpansions(command.Words)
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
	if c.session.BlockReads {
		return becauseOf(CannotAnalyseWhileBlocked, what)
	}
	entry := c.lists[rule.Allow].commands().exact[text]
	if entry != nil && !strings.HasSuffix(entry.Specifier, ":*") {
		return byRule(entry)
	}
	return becauseOf(CannotAnalyse, what).lacking(rule.For("Bash", text))
}

// checkCommands decides on each command of a line whose words can all be read.
func (c *Checker) checkCommands(text string, line shell.Line) []Part {
	var wholeRule *Entry
	if !line.Pipeline {
		wholeRule = c.lists[rule.Allow].commands().exact[text]
	}
	parts := make([]Part, 0, len(line.Commands))
	walk := newWalk(c, text, line)
	for i, command := range line.Commands {
		if walk.staysPut(command) {
			parts = append(parts, because(StaysInFolder).about(command.Text))
			continue
		}
		part := Part{Subject: command.Text}
		onlyAssigns := len(command.Words) == 0 && len(command.Assignments) > 0
		if !onlyAssigns {
			part = c.checkRestrictions(command, DenyForms(command, c.home))
		}
		if part.grade == allowed {
			part = c.checkPermission(command, line.Computed, wholeRule).about(command.Text)
		}
		part.worsen(walk.checkPaths(command, i == 0))
		parts = append(parts, part)
	}
	if objection := walk.objection(); objection != "" {
		whole := becauseOf(NeedsApproval, objection)
		// Claude Code looks for a & only in a line that it would otherwise allow.
		if line.Background && !line.Subshell && !slices.ContainsFunc(parts, asksByItself) {
			whole.grade = guarded
		}
		parts = append(parts, whole)
	}
	return parts
}

func asksByItself(part Part) bool { return part.grade != allowed && part.Cause != LineNotLiteral }

// checkPermission looks for anything that allows a command, its paths aside.
// computed is what keeps its line from being all literal, if anything does.
func (c *Checker) checkPermission(command shell.Command, computed string, wholeRule *Entry) Part {
	switch {
	case len(command.Words) == 0 && len(command.Redirections) > 0:
		return because(BareRedirection)
	case len(command.Words) == 0:
		return because(NoProgram)
	}
	forms := AllowForms(command, c.home)
	if entry := c.lists[rule.Allow].commands().match(forms, c.allowsThroughXargs(command)); entry != nil {
		return byRule(entry)
	}
	readOnly := c.isReadOnly(command)
	accepted := c.acceptsEdits() && c.editsFiles(command)
	switch {
	case readOnly && computed == "":
		return because(ReadOnly)
	case accepted && computed == "":
		return becauseOf(ModeAcceptsCommand, c.session.Mode)
	case wholeRule != nil:
		return byRule(wholeRule)
	}
	exactRule := rule.For("Bash", forms[len(forms)-1])
	if readOnly || accepted {
		return becauseOf(LineNotLiteral, computed).lacking(exactRule)
	}
	return because(NoRule).lacking(exactRule)
}

// allowsThroughXargs reports whether a rule for a program also allows it after
// xargs. It does not where Claude Code would have to check the program's files.
func (c *Checker) allowsThroughXargs(command shell.Command) bool {
	words := unwrap(command.Words, forAllowRules)
	if len(words) < 2 || words[0].Value != "xargs" {
		return false
	}
	// What the program would do with two more operands shows what it does with its input.
	supposed := []shell.Word{words[1], {Value: "pattern"}, {Value: "file"}}
	for _, target := range targetsOf(shell.Command{Words: supposed}) {
		if target.has(writes) || c.deniesReads() {
			return false
		}
	}
	return true
}

// editsFiles reports whether acceptEdits mode accepts a command.
func (c *Checker) editsFiles(command shell.Command) bool {
	words := unwrap(command.Words, forAllowRules)
	switch words[0].Value {
	case "mkdir", "rm", "rmdir", "cp":
		return true
	case "mv":
		return !c.session.Catalogue.Has(schema.AsksAboutMoves)
	case "touch": // the one that no wrapper may precede
		return len(words) == len(command.Words)
	case "sed":
		return parseSed(words[1:]).isPlainEdit()
	}
	return false
}

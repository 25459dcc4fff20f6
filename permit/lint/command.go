package lint

import (
	"slices"
	"strings"

	"ccdial/internal/shell"
	"ccdial/permit"
)

// Debris is the Problem of an allow rule that is a scrap of a script.
const Debris = "this is a scrap of a longer script, saved when the script was approved"

// judgeCommand judges a Bash rule that has a specifier.
func judgeCommand(rule permit.Rule) *Flaw {
	text := rule.Specifier
	if rule.List == permit.Allow && isDebris(text) {
		return doubt(Debris, "ccdial tidy offers to drop such rules")
	}
	// Nearly all rules are plain words, perhaps with a wildcard at the end.
	stem := strings.TrimSuffix(strings.TrimSuffix(text, "*"), ":")
	if isName(stem, " _-/=@") && !strings.HasSuffix(text, " :*") && !strings.HasSuffix(text, " ") {
		return nil
	}
	// What is in quotes belongs to the command, and says nothing about the rule.
	bare := outsideQuotes(text)
	judges := []func(text, bare string) *Flaw{pasted, commandList, bracketList, regularExpression, misplacedColon, literalStar}
	for _, judge := range judges {
		if f := judge(text, bare); f != nil {
			return f
		}
	}
	if strings.HasSuffix(bare, " ") && !strings.Contains(text, "*") && strings.TrimSpace(text) != "" {
		return repairable("no command ends in a blank", call("Bash", strings.TrimSpace(text)))
	}
	if strings.ContainsAny(bare, "&;|>") {
		return compound(rule, bare)
	}
	return nil
}

func isDebris(text string) bool {
	first, _ := leadingName(text)
	switch first {
	case "for", "do", "done", "if", "then", "else", "elif", "fi", "while", "until", "esac", "EOF":
		return len(text) == len(first) || text[len(first)] == ' ' || text[len(first)] == ':'
	}
	return strings.HasPrefix(first, "__NEW_LINE") || strings.HasPrefix(text, "#")
}

// outsideQuotes returns text with each byte in quotation marks replaced by an underscore.
func outsideQuotes(text string) string {
	if !strings.ContainsAny(text, `"'`) {
		return text
	}
	bare, quote := []byte(text), byte(0)
	end := len(strings.TrimSuffix(text, ":*"))
	for i, c := range bare[:end] {
		switch {
		case quote != 0 && c == quote && (quote == '\'' || text[i-1] != '\\'):
			quote = 0
		case quote != 0:
			bare[i] = '_'
		case c == '"' || c == '\'':
			quote = c
		}
	}
	return string(bare)
}

// pasted finds what came along from a web page, a manual or another notation.
func pasted(text, bare string) *Flaw {
	inner, isQuoted := unquote(text)
	negated, _ := leadingName(strings.TrimPrefix(text, "!"))
	_, afterAngle, _ := strings.Cut(bare, " <")
	placeholder, _, closed := strings.Cut(afterAngle, ">")
	switch isPlain := text == bare && !strings.ContainsAny(text, "(\n\\"); {
	case isQuoted && strings.HasSuffix(inner, "*"):
		return repairable("the quotation marks are taken as part of the command", call("Bash", inner))
	case text[0] == '!' && negated != "":
		return flaw("a Bash rule has no ! for exceptions", "put the command in the deny or the ask list, which win over allow")
	case !isPlain:
	case strings.Contains(text, "\u00a0"):
		return repairable("a no-break space is not the blank that commands have",
			call("Bash", strings.ReplaceAll(text, "\u00a0", " ")))
	case containsAny(text, " –", " —") && !containsAny(text, "– ", "— "):
		return flaw("an option begins with hyphens, not with a typographic dash", "write - or -- for it")
	case strings.HasSuffix(text, "*)"):
		return repairable("the rule has one ) too many", call("Bash", strings.TrimSuffix(text, ")")))
	case closed && isName(placeholder, "_-"), strings.HasSuffix(text, " ...") && !strings.HasPrefix(text, "go "):
		return flaw("a rule knows only the * wildcard, not <name> or ...", "write * for it")
	}
	return nil
}

// commandList finds several patterns written as one.
func commandList(text, bare string) *Flaw {
	const problem = "one rule holds one pattern, so this matches none of the commands"
	program, _, _ := strings.Cut(bare, " ")
	for _, separator := range []string{",", "|"} {
		if text != bare || !strings.Contains(text, separator) {
			continue
		}
		parts := strings.Split(text, separator)
		wild := !slices.ContainsFunc(parts, func(part string) bool {
			part = strings.TrimSpace(part)
			return !strings.HasSuffix(part, ":*") && !strings.HasSuffix(part, " *") || !isName(part, " _-./:*")
		})
		// With blanks around it and no :* before it, a bar is a pipe; so is one that feeds a shell.
		pipe := separator == "|" && !containsAny(text, ":*|", ":* |") && (strings.Contains(text, " |") || feedsShell(text))
		named := isName(strings.TrimSpace(parts[0]), " _-") && !slices.ContainsFunc(parts, func(part string) bool {
			first, _ := leadingName(strings.TrimSpace(part))
			return !isProgram(first)
		})
		switch {
		case pipe, feedsShell(text):
		case wild:
			return repairable(problem, calls("Bash", parts)...)
		case named, separator == "," && strings.HasSuffix(program, ","):
			return flaw(problem, "write a rule for each")
		}
	}
	return nil
}

// bracketList finds alternatives in { } or ( ) where a program or its subcommand stands.
func bracketList(text, bare string) *Flaw {
	for _, signs := range []string{"{,}", "(|)"} {
		before, list, _ := firstList(bare, signs)
		if !isName(list, " _-:*"+signs[1:2]) || strings.Contains(list, " | ") || !awaitsSubcommand(before) {
			continue
		}
		f := flaw("a rule knows only the * wildcard, not lists in "+signs[:1]+" "+signs[2:], "write a rule for each")
		f.Repair = calls("Bash", expand(text, signs))
		return f
	}
	return nil
}

// awaitsSubcommand reports whether the next word after start is a name, and not a file that the shell may expand.
func awaitsSubcommand(start string) bool {
	words := strings.Fields(start)
	if len(words) == 0 {
		return true
	}
	makesFiles := func(word string) bool { return word == "mkdir" || word == "touch" || word == "echo" || word == "add" }
	if takesFiles(words[0]) || slices.ContainsFunc(words, makesFiles) {
		return false
	}
	return isProgram(words[0]) && len(words) <= 2 && strings.HasSuffix(start, " ")
}

func feedsShell(text string) bool {
	last := strings.Trim(text[strings.LastIndexByte(text, '|')+1:], " :*.")
	return strings.Contains(text, "|") && slices.Contains([]string{"sh", "bash", "zsh", "python", "python3", "sudo"}, last)
}

// isExpression reports whether a pattern has the signs of a regular expression where its program takes none.
func isExpression(bare string) bool {
	program, rest := leadingName(bare)
	switch {
	case strings.HasPrefix(bare, "^"), strings.HasPrefix(rest, `\s`):
		return true
	case slices.Contains([]string{"grep", "egrep", "rg", "sed", "awk", "find", "fd", "pkill", "pgrep", "perl"}, program):
		return false
	case strings.HasPrefix(bare, ".*"), containsAny(bare, ".*-", ".*|", "|.*", "| .*", `\s+`, `\s*`, `\d+`, `\w+`, " .+", "]+"):
		return true
	case rest == ".*":
		return isProgram(program) && program != "python3"
	case takesFiles(program):
		return false // .* is the shell's way to name dot files
	case strings.HasSuffix(rest, " .*") && isProgram(program) && !containsAny(rest, " add ", " rm "):
		return true
	}
	subcommand, endsInAny := strings.CutSuffix(strings.TrimPrefix(rest, " "), ".*")
	return strings.Contains(bare, " .* ") || endsInAny && hasSubcommands(program) && isName(subcommand, "-")
}

func regularExpression(text, bare string) *Flaw {
	if !isExpression(bare) {
		return nil
	}
	f := flaw("a rule knows only the * wildcard, not regular expressions", "write * for any text, and a rule for each alternative")
	plain, anchored := strings.CutSuffix(strings.TrimPrefix(text, "^"), "$")
	plain = strings.NewReplacer(".*", "*", `\s+`, " ").Replace(plain)
	if (anchored || strings.HasSuffix(plain, "*")) && isName(plain, " _-/:*(|)") && !strings.HasPrefix(plain, "*") {
		if alternatives := expand(plain, "(|)"); alternatives != nil {
			f.Repair = calls("Bash", alternatives)
		} else if !strings.ContainsAny(plain, "(|)") {
			f.Repair = []string{call("Bash", plain)}
		}
	}
	return f
}

// misplacedColon finds a colon that was meant to part a command from its arguments.
func misplacedColon(text, bare string) *Flaw {
	const problem = ":* stands for any arguments only at the very end; elsewhere the colon has to be in the command"
	if stem, ok := strings.CutSuffix(text, " :*"); ok && !strings.Contains(stem, "*") {
		return repairable("with a blank before :* the rule matches nothing", call("Bash", strings.TrimRight(stem, " ")+":*"))
	}
	before, after, found := strings.Cut(strings.TrimSuffix(bare, ":*"), ":")
	if !found {
		return nil
	}
	words := strings.Fields(before)
	certain := isName(before, " _-") && !strings.HasSuffix(before, " ") && !strings.HasPrefix(after, "//") &&
		(len(words) == 1 && len(before) > 1 || len(words) == 2 && hasSubcommands(words[0]) ||
			len(words) > 1 && strings.HasPrefix(words[len(words)-1], "-") && strings.HasPrefix(after, "*"))
	after = text[len(before)+1:]
	switch spaced := call("Bash", before+" "+strings.TrimSpace(after)); {
	case certain && strings.Trim(after, "* ") == "" && after != "":
		return repairable(problem, call("Bash", before+":*"))
	case certain && strings.HasPrefix(after, "*") && !strings.Contains(after, ":*"):
		return repairable(problem, spaced)
	case certain && strings.HasPrefix(after, "*"):
		return flaw(problem, "write a blank and * for each :*")
	case certain:
		return flaw("the colon is taken as part of the command", "write a blank for it, as in "+spaced)
	case strings.Contains(bare, ":* "):
		return doubt(problem, "unless the command has a colon there, write a blank for it")
	}
	return nil
}

// literalStar finds a * that a final :* turns into plain text.
func literalStar(text, bare string) *Flaw {
	stem, isPrefix := strings.CutSuffix(bare, ":*")
	if !isPrefix || !strings.Contains(stem, "*") {
		return nil
	}
	const problem = "in a rule that ends in :*, an earlier * is plain text"
	stem = text[:len(stem)]
	repair := []string{call("Bash", stem)}
	if !strings.HasSuffix(stem, "*") {
		repair = append(repair, call("Bash", stem+" *"))
	}
	program, _, _ := strings.Cut(bare, " ")
	meant := takesFiles(program) || containsAny(bare, "git add ", "git rm ", "sudo rm ")
	if strings.Contains(strings.TrimSuffix(program, ":*"), "*") || strings.Contains(bare, " * ") && program != "rm" ||
		!meant && strings.HasSuffix(stem, "*") {
		return repairable(problem, repair...)
	}
	return doubt(problem, "unless the command itself has that *, write "+repair[len(repair)-1])
}

// compound judges a rule with an operator in it. Lines are cut into commands,
// and lose their redirections, before a wildcard is tried on them.
func compound(rule permit.Rule, bare string) *Flaw {
	const spans = "each command of a line is matched alone, so a wildcard rule cannot span two"
	stem, isPrefix := strings.CutSuffix(rule.Specifier, ":*")
	line := shell.Parse(stem)
	wild := isPrefix || strings.Contains(bare+" ", " * ") || rule.List != permit.Allow && strings.Contains(bare, "*")
	several := len(line.Commands) > 1 && !line.Substitution
	redirected := len(line.Commands) == 1 && len(line.Commands[0].Redirections) > 0
	switch {
	case line.Opaque != "":
		return nil
	case rule.List == permit.Allow && several && wild:
		f := flaw(spans, "write a rule for each command")
		f.Doubt = isPrefix // it still allows the line that has no further arguments
		return f
	case rule.List == permit.Allow, containsAny(" "+bare, " rm ", "*rm "):
		return nil
	case line.Pipeline && !strings.Contains(stem, "*"):
		return doubt("this matches only the very words of the rule, with no address or file between them",
			"put * where the arguments go, or deny the first program")
	case several && wild && !line.Pipeline:
		return flaw(spans, "write a rule for the command that matters")
	case redirected && wild:
		f := flaw("redirections are taken out of a command before it is matched", "guard the file with an Edit(path) rule")
		f.Doubt = len(line.Commands[0].Words) == 0 // it still stops a line that is only a redirection
		return f
	}
	return nil
}

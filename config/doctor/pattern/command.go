package pattern

import (
	"slices"
	"strings"

	"ccdial/config/permit"
	"ccdial/config/shell"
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
	if stem := strings.TrimSuffix(strings.TrimSuffix(text, "*"), ":"); isName(stem, " _-/=@") && !strings.HasSuffix(text, " :*") && !strings.HasSuffix(text, " ") {
		return nil
	}
	// What is in quotes belongs to the command, and says nothing about the rule.
	bare := outsideQuotes(text)
	for _, judge := range []func(text, bare string) *Flaw{commandList, regularExpression, misplacedColon, literalStar} {
		if f := judge(text, bare); f != nil {
			return f
		}
	}
	if inner, ok := unquote(text); ok && strings.HasSuffix(inner, "*") {
		return repairable("the quotation marks are taken as part of the command", call("Bash", inner))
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
	for _, signs := range []string{"{,}", "(|)"} {
		before, list, _ := firstList(bare, signs)
		words := strings.Fields(before)
		subcommand := len(words) == 0 || isProgram(words[0]) && !takesFiles(words[0]) && len(words) <= 2 && strings.HasSuffix(before, " ")
		if list != "" && isName(list, " _-:*"+signs[1:2]) && subcommand && !strings.Contains(list, " | ") && !slices.Contains(words, "mkdir") &&
			!slices.Contains(words, "touch") && !slices.Contains(words, "echo") && !slices.Contains(words, "add") {
			f := flaw("a rule knows only the * wildcard, not lists in "+signs[:1]+" "+signs[2:], "write a rule for each")
			if alternatives := expand(text, signs); alternatives != nil {
				f.Repair = calls("Bash", alternatives)
			}
			return f
		}
	}
	return nil
}

func feedsShell(text string) bool {
	last := strings.Trim(text[strings.LastIndexByte(text, '|')+1:], " :*.")
	return strings.Contains(text, "|") && slices.Contains([]string{"sh", "bash", "zsh", "python", "python3", "sudo"}, last)
}

func regularExpression(text, bare string) *Flaw {
	program, rest := leadingName(bare)
	searches := slices.Contains([]string{"grep", "egrep", "rg", "sed", "awk", "find", "fd", "pkill", "pgrep", "perl"}, program)
	dotStar := containsAny(bare, ".*-", ".*|", "|.*", "| .*") || strings.HasPrefix(bare, ".*") ||
		strings.Contains(bare, " .* ") && !takesFiles(program) ||
		isProgram(program) && rest == ".*" && program != "python3" ||
		isProgram(program) && !takesFiles(program) && strings.HasSuffix(rest, " .*") && !containsAny(rest, " add ", " rm ") ||
		hasSubcommands(program) && isName(strings.TrimPrefix(strings.TrimSuffix(rest, ".*"), " "), "-") && strings.HasSuffix(rest, ".*")
	if !strings.HasPrefix(bare, "^") && !strings.HasPrefix(rest, `\s`) && (searches || !dotStar && !containsAny(bare, `\s+`, `\s*`, `\d+`, `\w+`, " .+")) {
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
	stem, isPrefix := strings.CutSuffix(rule.Specifier, ":*")
	line := shell.Parse(stem)
	wild := isPrefix || strings.HasSuffix(bare, " *") || strings.Contains(bare, " * ") || rule.List != permit.Allow && strings.Contains(bare, "*")
	several := len(line.Commands) > 1 && !line.Substitution
	redirected := len(line.Commands) == 1 && len(line.Commands[0].Redirections) > 0
	switch {
	case line.Opaque != "":
		return nil
	case rule.List == permit.Allow && several && wild:
		f := flaw("each command of a line is matched alone, so a wildcard rule cannot span two", "write a rule for each command")
		f.Doubt = isPrefix // it still allows the line that has no further arguments
		return f
	case rule.List == permit.Allow, containsAny(" "+bare, " rm ", "*rm "):
		return nil
	case line.Pipeline && !strings.Contains(stem, "*"):
		return doubt("this matches only the very words of the rule, with no address or file between them", "put * where the arguments go, or deny the first program")
	case several && wild && !line.Pipeline:
		return flaw("each command of a line is matched alone, so a wildcard rule cannot span two", "write a rule for the command that matters")
	case redirected && wild:
		f := flaw("redirections are taken out of a command before it is matched", "guard the file with an Edit(path) rule")
		f.Doubt = len(line.Commands[0].Words) == 0 // it still stops a line that is only a redirection
		return f
	}
	return nil
}

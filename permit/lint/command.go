package lint

import (
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/ascii"
	"ccdial/internal/shell"
	"ccdial/internal/text"
)

// A commandPattern is the specifier of a Bash rule.
type commandPattern struct {
	text string
	// bare is text with all between quotation marks blanked out.
	// That belongs to the command, and says nothing about the rule.
	bare string
	list rule.List
}

func bash(specifier string) string { return ruleFor("Bash", specifier) }

// judgeCommand judges a Bash or a PowerShell rule that has a specifier.
func judgeCommand(r rule.Rule) *Flaw {
	if r.Tool == "PowerShell" {
		return judgePowerShell(r)
	}
	text := r.Specifier
	if r.List == rule.Allow && isScrap(text) {
		f := doubt("this is a scrap of a longer script, saved when the script was approved",
			"ccdial tidy --all offers to drop such rules")
		f.Scrap = true
		return f
	}
	if isPlainCommand(text) {
		return nil
	}
	stem := strings.TrimSuffix(text, ":*")
	p := commandPattern{text: text, bare: shell.OutsideQuotes(stem) + text[len(stem):], list: r.List}
	for _, judge := range []func() *Flaw{
		p.pasted, p.commandList, p.bracketList, p.regularExpression, p.misplacedColon,
		p.literalStar, p.unfinishedWord, p.trailingBlank, p.compound,
	} {
		if f := judge(); f != nil {
			return f
		}
	}
	return nil
}

// startWarning finds a Bash rule that works, but about which Claude Code warns at each start.
func startWarning(r rule.Rule) *Flaw {
	const warns = "Claude Code warns at each start about "
	if strings.Contains(r.Specifier, ":*") && !strings.HasSuffix(r.Specifier, ":*") {
		return doubt(warns+"a :* that is not at the end",
			"write out what follows the colon; if a preset brought the rule, run ccdial preset upgrade")
	}
	before, after, _ := strings.Cut(r.Specifier, " * ") // git * main, git -C * status
	_, options, _ := strings.Cut(before, " ")
	isBeforeSubcommand := options == "" || (options[0] == '-' && !strings.Contains(options, " "))
	subcommand, _ := leadingName(after)
	if r.List == rule.Allow && isBeforeSubcommand && subcommand != "" && after[0] != '-' {
		return doubt(warns+"a * before the subcommand, which allows any option there",
			"write out what the * stands for")
	}
	return nil
}

// isPlainCommand holds for nearly all rules: whole words, perhaps with a wildcard at the end.
func isPlainCommand(text string) bool {
	words := text
	for _, wildcard := range []string{":*", " *", "*"} {
		if stem, ok := strings.CutSuffix(text, wildcard); ok {
			words = stem
			break
		}
	}
	return ascii.IsName(words, " _-/=@") && ascii.IsName(words[len(words)-1:], "_-")
}

// isScrap finds "do echo $f", "fi" and "# a comment".
func isScrap(text string) bool {
	first, rest := leadingName(text)
	if shell.IsKeyword(first) || first == "EOF" {
		return rest == "" || rest[0] == ' ' || rest[0] == ':'
	}
	return strings.HasPrefix(first, "__NEW_LINE") || strings.HasPrefix(text, "#")
}

// program returns the first word.
func (p commandPattern) program() string {
	program, _, _ := strings.Cut(p.bare, " ")
	return program
}

// pasted finds what came along from a web page, a manual or another notation.
func (p commandPattern) pasted() *Flaw {
	source := p.text
	if inner, ok := cutQuotes(source); ok && strings.HasSuffix(inner, "*") {
		return repairable("the quotation marks are taken as part of the command", bash(inner))
	}
	if negated, _ := leadingName(source[1:]); source[0] == '!' && negated != "" {
		return flaw("a Bash rule has no ! for exceptions",
			"put the command in the deny or the ask list, which win over allow")
	}
	if source != p.bare || strings.ContainsAny(source, "(\n\\") {
		return nil // a real command, which may hold anything
	}
	_, afterAngle, _ := strings.Cut(source, " <")
	placeholder, _, closed := strings.Cut(afterAngle, ">")
	switch {
	case strings.Contains(source, "\u00a0"):
		return repairable("a no-break space is not the blank that commands have",
			bash(strings.ReplaceAll(source, "\u00a0", " ")))
	case text.ContainsAny(source, " –", " —") &&
		!text.ContainsAny(source, "– ", "— "): // git push —force
		return flaw("an option begins with hyphens, not with a typographic dash",
			"write - or -- for it")
	case strings.HasSuffix(source, "*)"):
		return repairable("the rule has one ) too many", bash(strings.TrimSuffix(source, ")")))
	case closed && ascii.IsName(placeholder, "_-"), // git commit -m <message>
		strings.HasSuffix(source, " ...") && p.program() != "go": // npm ...
		return flaw("a rule knows only the * wildcard, not <name> or ...", "write * for it")
	}
	return nil
}

// commandList finds several patterns written as one.
func (p commandPattern) commandList() *Flaw {
	const problem = "one rule holds one pattern, so this matches none of the commands"
	if p.text != p.bare || feedsShell(p.text) {
		return nil
	}
	for _, separator := range []string{",", "|"} {
		parts := strings.Split(p.text, separator)
		// With a blank before it, and no :* before that, a bar is a pipe.
		isPipe := separator == "|" && strings.Contains(p.text, " |") &&
			!text.ContainsAny(p.text, ":*|", ":* |")
		switch {
		case len(parts) == 1, isPipe:
		case all(parts, takesAnyArguments): // npm:*|yarn:*
			return repairable(problem, rulesFor("Bash", parts)...)
		case all(parts, isStartOfName): // curl*|wget*
			return flaw(problem, "write a rule for each: "+strings.Join(rulesFor("Bash", parts), ", "))
		case all(parts, startsWithProgram) && ascii.IsName(strings.TrimSpace(parts[0]), " _-"), // ls|cat
			separator == "," && strings.HasSuffix(p.program(), ","): // ruff, black
			return flaw(problem, "write a rule for each")
		}
	}
	return nil
}

func takesAnyArguments(pattern string) bool {
	pattern = strings.TrimSpace(pattern)
	return ascii.IsName(pattern, " _-./:*") &&
		(strings.HasSuffix(pattern, ":*") || strings.HasSuffix(pattern, " *"))
}

func isStartOfName(pattern string) bool {
	start, isWild := strings.CutSuffix(strings.TrimSpace(pattern), "*")
	return isWild && ascii.IsName(start, " _-")
}

func startsWithProgram(pattern string) bool {
	first, _ := leadingName(strings.TrimSpace(pattern))
	return isProgram(first)
}

// bracketList finds alternatives in { } or ( ) where a program or its subcommand stands.
func (p commandPattern) bracketList() *Flaw {
	for _, syntax := range []listSyntax{braceList, groupList} {
		before, list, _ := syntax.first(p.bare)
		isList := ascii.IsName(list, " _-:*"+syntax.separator) && !strings.Contains(list, " | ")
		if !isList || !awaitsSubcommand(before) {
			continue
		}
		return &Flaw{
			Problem: "a rule knows only the * wildcard, not lists in " + syntax.open + " " + syntax.close,
			Advice:  "write a rule for each",
			Repair:  rulesFor("Bash", syntax.expand(p.text)),
		}
	}
	return nil
}

// awaitsSubcommand reports whether the next word after
// start is a name, and not a file that the shell may expand.
func awaitsSubcommand(start string) bool {
	words := strings.Fields(start)
	if len(words) == 0 {
		return true
	}
	if namesFiles(start) || argumentsOf(words[0]) == newFiles {
		return false
	}
	return isProgram(words[0]) && len(words) <= 2 && strings.HasSuffix(start, " ")
}

// regularExpression finds the signs of one where the program takes none.
func (p commandPattern) regularExpression() *Flaw {
	certain, possible := p.isExpression()
	if !certain && !possible {
		return nil
	}
	f := flaw("a rule knows only the * wildcard, not regular expressions",
		"write * for any text, and a rule for each alternative")
	f.Doubt = !certain
	glob, anchored := strings.CutSuffix(strings.TrimPrefix(p.text, "^"), "$")
	glob = strings.NewReplacer(".*", "*", `\s+`, " ").Replace(glob)
	hasPlainEnd := anchored || strings.HasSuffix(glob, "*")
	if !hasPlainEnd || !ascii.IsName(glob, " _-/:*(|)") || strings.HasPrefix(glob, "*") {
		return f
	}
	if strings.ContainsAny(glob, "(|)") {
		f.Repair = rulesFor("Bash", groupList.expand(glob))
	} else {
		f.Repair = []string{bash(glob)}
	}
	return f
}

func (p commandPattern) isExpression() (certain, possible bool) {
	bare := p.bare
	program, rest := leadingName(bare)
	switch {
	case strings.HasPrefix(bare, "^"), strings.HasPrefix(rest, `\s`): // ^make, rm\s+-rf
		return true, false
	case takesExpressions(program):
		return false, false
	case strings.HasPrefix(bare, ".*"),
		text.ContainsAny(bare, ".*-", ".*|", "|.*", "| .*", `\s+`, `\s*`, `\d+`, `\w+`, " .+", "]+"):
		return true, false
	case rest == ".*": // curl.*, but mkfs.* and python3.* are the starts of names
		return isProgram(program) && program != "python3", false
	case takesFiles(program):
		return false, false
	case strings.Contains(bare, " .* "): // git .* main
		return true, false
	case strings.HasSuffix(rest, " .*") && !namesFiles(bare):
		// As a guard, psql .* stops next to nothing. As an allow, black .* may mean "black ." and more.
		return p.list != rule.Allow || isProgram(program), true
	}
	subcommand, endsInAny := strings.CutSuffix(strings.TrimPrefix(rest, " "), ".*") // git push.*
	return endsInAny && hasSubcommands(program) && ascii.IsName(subcommand, "-"), false
}

// misplacedColon finds a colon that was meant to part a command from its arguments.
func (p commandPattern) misplacedColon() *Flaw {
	const problem = ":* stands for any arguments only at the very end; " +
		"elsewhere the colon has to be in the command"
	if stem, ok := strings.CutSuffix(p.text, " :*"); ok && !strings.Contains(stem, "*") {
		return repairable("with a blank before :* the rule matches nothing",
			bash(strings.TrimRight(stem, " ")+":*"))
	}
	before, after, found := strings.Cut(strings.TrimSuffix(p.bare, ":*"), ":")
	if !found {
		return nil
	}
	if !partsCommand(before, after) {
		if strings.Contains(p.bare, ":* ") {
			return doubt(problem, "unless the command has a colon there, write a blank for it")
		}
		return nil
	}
	after = p.text[len(before)+1:]
	spaced := bash(before + " " + strings.TrimSpace(after))
	switch {
	case after != "" && strings.Trim(after, "* ") == "": // rm: *
		return repairable(problem, bash(before+":*"))
	case !strings.HasPrefix(after, "*"): // git push:main
		return flaw("the colon is taken as part of the command", "write a blank for it, as in "+spaced)
	case strings.Contains(after, ":*"): // git:* push:*
		return flaw(problem, "write a blank and * for each :*")
	}
	return repairable(problem, spaced)
}

// partsCommand reports whether no real command has a colon between these two.
func partsCommand(before, after string) bool {
	if !ascii.IsName(before, " _-") || strings.HasSuffix(before, " ") || strings.HasPrefix(after, "//") {
		return false
	}
	switch words := strings.Fields(before); {
	case len(words) == 1: // curl:x, but C: is a drive
		return len(before) > 1
	case len(words) == 2 && hasSubcommands(words[0]): // git push:x
		return true
	default: // rm -rf:* x
		return strings.HasPrefix(words[len(words)-1], "-") && strings.HasPrefix(after, "*")
	}
}

// literalStar finds a * that a final :* turns into plain text.
func (p commandPattern) literalStar() *Flaw {
	const problem = "in a rule that ends in :*, an earlier * is plain text"
	bareStem, isPrefix := strings.CutSuffix(p.bare, ":*")
	if !isPrefix || !strings.Contains(bareStem, "*") {
		return nil
	}
	stem := p.text[:len(bareStem)]
	endsInStar := strings.HasSuffix(stem, "*")
	repair := []string{bash(stem)}
	if !endsInStar {
		repair = append(repair, bash(stem+" *"))
	}
	switch program := strings.TrimSuffix(p.program(), ":*"); {
	case strings.Contains(program, "*"), // mkfs.*:*
		strings.Contains(p.bare, " * ") && program != "rm", // git -C * commit:*
		endsInStar && !namesFiles(p.bare):                  // npm run *:*
		return repairable(problem, repair...)
	}
	return doubt(problem, "unless the command itself has that *, write "+repair[len(repair)-1])
}

// unfinishedWord finds a final :* or " *" after half a word, where it asks for a blank.
func (p commandPattern) unfinishedWord() *Flaw {
	const problem = "the words before a final :* or blank and * have to be whole, " +
		"so this matches nothing that goes on from there"
	stem, isPrefix := strings.CutSuffix(p.text, ":*")
	if !isPrefix {
		stem, isPrefix = strings.CutSuffix(p.text, " *")
	}
	if !isPrefix || p.text != p.bare || strings.Contains(stem, "*") {
		return nil
	}
	blank := strings.LastIndexByte(stem, ' ')
	word := stem[blank+1:]
	name := strings.TrimRight(word, "=/.@:")
	ending := word[len(name):]
	isProgramWord := blank < 0
	switch {
	case name == "" || ending == "" || !ascii.IsName(name[len(name)-1:], "_-"):
		return nil // ./, ~/ and = are words
	case takesExpressions(p.program()):
		return nil // in grep password=:* the word is what to search for
	case ending == "=" && !isProgramWord, // dd if=:*
		ending == "@", ending == "://", // ssh deploy@:*, curl https://:*
		isProgramWord && (ending == "/" || ending == "."): // ./scripts/:*, mkfs.:*
		return repairable(problem, bash(stem+"*"))
	case ending == "/" && strings.Contains(word, "://"):
		return doubt(problem, "unless this address alone is meant, write "+bash(stem+"*"))
	}
	return nil
}

func (p commandPattern) trailingBlank() *Flaw {
	trimmed := strings.TrimSpace(p.text)
	if !strings.HasSuffix(p.bare, " ") || strings.Contains(p.text, "*") || trimmed == "" {
		return nil
	}
	return repairable("no command ends in a blank", bash(trimmed))
}

// compound judges a rule with an operator in it. Lines are cut into commands,
// and lose their redirections, before a wildcard is tried on them.
func (p commandPattern) compound() *Flaw {
	const spans = "each command of a line is matched alone, so a wildcard rule cannot span two"
	if !strings.ContainsAny(p.bare, "&;|>") {
		return nil
	}
	stem, isPrefix := strings.CutSuffix(p.text, ":*")
	line := shell.Parse(stem)
	if line.Opaque != "" {
		return nil
	}
	several := len(line.Commands) > 1 && !line.Substitution
	if p.list == rule.Allow {
		// A * inside a word, as in ls *.go | wc, is from a line that was approved as it stands.
		if !several || (!isPrefix && !strings.Contains(p.bare+" ", " * ")) {
			return nil
		}
		f := flaw(spans, "write a rule for each command")
		f.Doubt = isPrefix // it still allows the line that has no further arguments
		return f
	}

	isWild := isPrefix || strings.Contains(p.bare, "*")
	redirected := len(line.Commands) == 1 && len(line.Commands[0].Redirections) > 0
	switch {
	case text.ContainsAny(" "+p.bare, " rm ", "*rm "): // its * may be the shell's own
	case line.Pipeline && !strings.Contains(stem, "*"):
		return doubt("this matches only the very words of the rule, with no address or file between them",
			"put * where the arguments go, or deny the first program")
	case several && isWild && !line.Pipeline:
		return flaw(spans, "write a rule for the command that matters")
	case redirected && isWild:
		f := flaw("redirections are taken out of a command before it is matched",
			"guard the file with an Edit(path) rule")
		f.Doubt = len(line.Commands[0].Words) == 0 // it still stops a line that is only a redirection
		return f
	}
	return nil
}

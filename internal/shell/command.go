package shell

import (
	"strings"

	"ccdial/internal/ascii"
)

// command reads one simple command, and reports whether it names a program.
func (p *parser) command() (runs bool) {
	c := Command{Nested: p.substitutions > 0}
	var text []string // runs of words, which redirections interrupt
	start := p.pos
	end := p.pos
	for ; !p.done(); p.skipBlanks() {
		if p.redirection(&c) {
			continue
		}
		from := p.pos
		if len(c.Words) > 0 || !p.assignment(&c) {
			if !p.argument(&c) {
				break
			}
		}
		if len(c.Redirections) > 0 {
			p.opaque("an argument after a redirection")
			if end > start {
				text = append(text, p.src[start:end])
			}
			start = from
		}
		end = p.pos
	}
	c.Text = p.src[start:end]
	if text != nil {
		c.Text = strings.Join(append(text, c.Text), " ")
	}
	if c.Text == "" && len(c.Redirections) > 0 {
		c.Text = strings.TrimSpace(p.src[start:p.pos])
	}
	if len(c.Words) == 1 && p.take("()") {
		p.guess("a function")
		return true
	}
	p.noteVariables(c)
	p.line.Commands = append(p.line.Commands, c)
	return len(c.Words) > 0
}

// argument reads a word, or all of a [[ ]] test, and reports whether there was one.
func (p *parser) argument(c *Command) bool {
	word := p.word(inArgument)
	if word.Raw == "" {
		return false
	}
	switch {
	case word.Dynamic && len(c.Words) == 0:
		p.opaque("a program that is chosen at run time")
	case word.Dynamic && word.Value[0] == '-':
		p.opaque("a flag with a run-time value")
	}
	if len(c.Words) == 0 && (word.Raw == "[" || word.Raw == "[[") {
		p.computed("a test in brackets")
	}
	if len(c.Words) == 0 && word.Raw == "time" {
		p.computed("the keyword time")
	}
	if word.Document && !isFlagValue(c.Words, word) {
		p.distrust("a $(cat <<…) that is not the value of a flag")
	}
	if c.Words == nil {
		c.Words = make([]Word, 0, 4) // room for a usual command
	}
	c.Words = append(c.Words, word)
	if len(c.Words) == 1 && word.Raw == "[[" {
		p.condition(c)
	}
	return true
}

// isFlagValue reports whether a quoted document is the value in -m "…" or name="…",
// and could not be taken for a flag itself.
func isFlagValue(before []Word, word Word) bool {
	if name, _, _ := strings.Cut(word.Raw, `"`); strings.HasSuffix(name, "=") {
		return !strings.HasPrefix(word.Value, name+"-")
	}
	if len(before) < 2 || strings.HasPrefix(word.Value, "-") {
		return false
	}
	flag := before[len(before)-1].Value
	return strings.HasPrefix(flag, "-") && flag != "--"
}

// condition reads the rest of a [[ ]] test, where operators are plain words.
func (p *parser) condition(c *Command) {
	for p.skipBlanks(); !p.done() && p.peek() != ';' && p.peek() != '\n'; p.skipBlanks() {
		if p.take("$ ") { // the end of a regular expression
			continue
		}
		word := p.word(inArgument)
		if word.Raw == "" {
			operator := p.src[p.pos : p.pos+1]
			word = Word{Raw: operator, Value: operator}
			p.pos++
		}
		c.Words = append(c.Words, word)
		if word.Raw == "]]" {
			return
		}
	}
	p.malformed(syntaxError)
}

// assignment reads a NAME=value into the command, and reports whether there was one.
func (p *parser) assignment(c *Command) bool {
	start := p.pos
	name := leadingName(p.src[p.pos:])
	p.pos += len(name)
	if name == "" || (!p.take("=") && !p.take("+=")) {
		p.pos = start
		return false
	}
	p.computed("an assignment")
	if p.take("(") {
		p.guess("an array")
		p.skipWords()
		for p.take("\n") {
			p.skipWords()
		}
		p.take(")")
	}
	value := p.word(inAssignment)
	switch {
	case name == "IFS" || name == "PS4":
		p.opaque("an assignment to " + name)
	case strings.Contains(value.Value, "~"):
		p.opaque("a ~ in an assignment")
	}
	c.Assignments = append(c.Assignments, Assignment{name, value})
	return true
}

// noteVariables records what a command sets for the rest of the line.
func (p *parser) noteVariables(c Command) {
	if c.Program() == "read" {
		for _, word := range c.Words[1:] {
			p.set(word.Value, Word{Dynamic: true})
		}
	}
	if len(c.Words) > 0 {
		return
	}
	if len(c.Assignments) > 1 {
		p.opaque("several assignments without a command")
	}
	for _, a := range c.Assignments {
		if changesLaterCommands(a.Name) {
			p.opaque("an assignment to " + a.Name)
		}
		p.set(a.Name, a.Value)
	}
}

func (p *parser) set(name string, value Word) {
	if p.variables == nil {
		p.variables = map[string]Word{}
	}
	p.variables[name] = value
}

// changesLaterCommands reports whether a variable changes what later commands run.
func changesLaterCommands(name string) bool {
	switch name {
	case "PATH", "HOME", "IFS", "CDPATH", "ENV", "BASH_ENV",
		"SHELLOPTS", "BASHOPTS", "GLOBIGNORE", "PROMPT_COMMAND", "path":
		return true
	}
	return strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_")
}

// isShellVariable reports whether the shell or the system sets a variable, so
// that it holds nothing surprising.
func isShellVariable(name string) bool {
	switch name {
	case "?", "$", "#", "-", "PWD", "OLDPWD", "PATH", "USER", "LOGNAME", "SHELL", "TMPDIR", "HOSTNAME",
		"UID", "EUID", "PPID", "RANDOM", "SECONDS", "LINENO", "BASH_VERSION", "BASHPID", "SHLVL":
		return true
	}
	return false
}

// redirectionOperators has the longer before the shorter.
var redirectionOperators = [...]string{
	"<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">",
}

// redirection reads one into the command, and reports whether there was one.
func (p *parser) redirection(c *Command) bool {
	start := p.pos
	for ascii.IsDigit(p.peek()) {
		p.pos++
	}
	next := p.peek()
	mayStart := next == '<' || next == '>' || (next == '&' && p.pos == start) // 2>, but not 2&>
	if mayStart && !p.atProcess() {
		for _, operator := range redirectionOperators {
			if p.take(operator) {
				c.Redirections = append(c.Redirections, p.target(operator))
				return true
			}
		}
	}
	p.pos = start
	return false
}

func (p *parser) target(operator string) Redirection {
	p.skipBlanks()
	target := p.word(inArgument)
	if strings.HasPrefix(operator, "&") {
		p.computed("a " + operator)
	}
	redirection := Redirection{Operator: operator, Target: target}
	switch {
	case target.Raw == "":
		p.malformed(syntaxError)
	case operator == "<<<":
		p.computed("a here-string")
	case operator == "<<" || operator == "<<-":
		p.computed("a here-document")
		redirection.document = p.expectDocument(operator, target)
	case target.Dynamic, target.Home && target.Raw[0] != '"':
		p.opaque("a redirection to a file that is chosen at run time")
	case target.Raw == "-" && strings.HasSuffix(operator, "&"):
		p.opaque("a closed descriptor")
	}
	return redirection
}

// A document is a here-document that has been announced.
type document struct {
	delimiter string
	indented  bool // <<-
	expands   bool // the delimiter has no quotes
	text      *string
}

// expectDocument returns where the text will be, once the line has ended.
func (p *parser) expectDocument(operator string, delimiter Word) *string {
	d := document{delimiter.Value, operator == "<<-", delimiter.Raw == delimiter.Value, new(string)}
	p.documents = append(p.documents, d)
	p.skipBlanks()
	switch {
	case d.expands:
		p.opaque("a here-document with an unquoted delimiter")
	case len(delimiter.Raw) > len(delimiter.Value)+len(`""`):
		p.opaque("a here-document with an oddly quoted delimiter")
	case !p.done() && p.peek() != '\n':
		p.opaque("text after a here-document's delimiter")
	}
	return d.text
}

// readDocuments reads the text of the here-documents announced on the line before.
func (p *parser) readDocuments() {
	for _, d := range p.documents {
		start := p.pos
		end := len(p.src)
		for line := range strings.Lines(p.src[start:]) {
			lineStart := p.pos
			p.pos += len(line)
			if d.indented {
				line = strings.TrimLeft(line, "\t")
			}
			if strings.TrimSuffix(line, "\n") == d.delimiter {
				end = lineStart
				break
			}
			// Within $( ), bash also ends a document at "EOF)".
			if rest, ok := strings.CutPrefix(line, d.delimiter); ok && p.depth > 1 && strings.Contains(rest, ")") {
				p.guess("a here-document that may end early")
			}
		}
		p.document = p.src[start:end]
		*d.text = p.document
		if d.expands {
			text := parser{state: p.state, src: p.document}
			text.expansionsUntil(0)
		}
	}
	p.documents = nil
}

package audit

import (
	"slices"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/shell"
	"ccdial/permit"
)

// A pattern is a rule for commands, taken apart so that probes can be fitted to it.
type pattern struct {
	entry *permit.Entry
	head  string // the text before the first star
	tail  string // a text that matches all after that star
	start start  // of the head

	isOfGate bool // then entry is in no file
}

func patternOf(entry *permit.Entry) pattern {
	if entry.Bare() {
		return pattern{entry: entry}
	}
	content := permit.Squeeze(entry.Content())
	if prefix, isPrefix := strings.CutSuffix(content, ":*"); isPrefix {
		content = prefix + " *"
	}
	head, tail, _ := strings.Cut(content, "*")
	if shell.IsAssignment(head[strings.LastIndexByte(head, ' ')+1:]) {
		head += "a " // CI=* make
	}
	if s := startOf(head); s.rest == "" && endsInsideVersion(s.program) {
		head += "12" // python3.*
	}
	tail = strings.ReplaceAll(tail, "*", "a")
	if tail != "" && tail[0] != ' ' {
		tail = " a" + tail
	}
	return pattern{entry: entry, head: head, tail: tail, start: startOf(head)}
}

func endsInsideVersion(program string) bool {
	before, hasDot := strings.CutSuffix(program, ".")
	return hasDot && before != "" && ascii.IsDigit(before[len(before)-1])
}

// fit returns the probe in a form that a rule matches: "rm -rf src a.log" for Bash(rm *.log).
func (p probe) fit(r pattern) (line string, ok bool) {
	if r.entry.Bare() {
		return p.line(), true
	}
	line, ok = p.complete(r.head, r.tail)
	if program, _, _ := strings.Cut(p.program, " "); !ok && r.start.runs(program) {
		line, ok = p.complete(program+r.start.rest, r.tail)
		line = r.start.lead + r.start.program + strings.TrimPrefix(line, program)
	}
	return line, ok && permit.MatchCommand(r.entry.Specifier, line)
}

// complete returns the probe with a given beginning and end, if it still works so.
func (p probe) complete(head, tail string) (line string, ok bool) {
	switch {
	case p.obvious && tail == "" && namesNoOperand(head):
		return "", false
	case strings.HasPrefix(p.line(), head):
		return p.line() + tail, true
	case !strings.HasPrefix(head, p.program+" "):
		return "", false
	case !p.anywhere:
		line, ok = continueCode(head, p.line())
		return line + tail, ok
	case !strings.HasSuffix(head, " "):
		head += "a "
	}
	return head + p.arguments + tail, true
}

// continueCode adds the quoted code of a runner to a head that leaves its quote open:
// sh -c "make and sh -c 'id' give sh -c "make; id".
func continueCode(head, runner string) (line string, ok bool) {
	command, code, _ := strings.Cut(runner, "'")
	begun, isSameCommand := strings.CutPrefix(head, command)
	if !isSameCommand || begun == "" || !strings.HasSuffix(code, "'") {
		return "", false
	}
	quote := begun[:1]
	if !strings.Contains(`'"`, quote) || strings.Count(begun, quote) > 1 {
		return "", false
	}
	if quote == `"` {
		code = strings.NewReplacer(`'`, `"`, `"`, `'`).Replace(code)
	}
	switch strings.TrimPrefix(begun, quote) {
	case "":
	case " ":
		head += "\n" // Python takes no indented code
	default:
		head += "; "
	}
	return head + code, true
}

// namesNoOperand reports whether the start of a command is only a program and flags: "rm -f ".
func namesNoOperand(start string) bool {
	_, arguments, _ := strings.Cut(start, " ")
	isOperand := func(word string) bool { return word[0] != '-' }
	return !slices.ContainsFunc(strings.Fields(arguments), isOperand)
}

// A start is the beginning of a command, split around the program that it runs in the end.
type start struct {
	lead    string // variables and wrappers: "CI=1 timeout 30 "
	program string // as written: ".venv/bin/python3.12"
	name    string // of the program: "python"
	rest    string // " -c "
}

func startOf(text string) start {
	all := splitWords(text)
	words := all
	for {
		inner, ok := shell.Peel(words)
		if isScript := strings.HasPrefix(words[0].Value, "."); !ok || isScript { // ./watch
			inner = afterLauncher(words)
		}
		if shell.IsAssignment(words[0].Value) {
			inner = words[1:]
		}
		skipped := shell.Values(words[:len(words)-len(inner)])
		if len(inner) == 0 || slices.ContainsFunc(skipped, onlyInforms) {
			break
		}
		words = inner
	}
	s := start{program: words[0].Value, name: programName(words[0].Value)}
	for _, word := range all[:len(all)-len(words)] {
		s.lead += word.Value + " "
	}
	s.rest = text[len(s.lead)+len(s.program):]
	return s
}

// splitWords splits at each space outside quotes. The words keep their quotes, and the last may
// be empty or unfinished.
func splitWords(text string) []shell.Word {
	var words []shell.Word
	var quote rune
	from := 0
	for i, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '"':
			quote = r
		case r == ' ':
			words = append(words, shell.Word{Value: text[from:i]})
			from = i + 1
		}
	}
	return append(words, shell.Word{Value: text[from:]})
}

// afterLauncher returns the command that one of the launchers runs, or nil.
func afterLauncher(words []shell.Word) []shell.Word {
	program := programName(words[0].Value)
	for _, launcher := range launchers {
		name, subcommand, _ := strings.Cut(launcher, " ")
		if name != program || len(words) < 2 {
			continue
		}
		rest := words[1:]
		if subcommand != "" {
			if rest[0].Value != subcommand {
				continue
			}
			rest = rest[1:]
		}
		for len(rest) > 0 && strings.HasPrefix(rest[0].Value, "-") {
			if slices.Contains(launcherValueFlags[:], rest[0].Value) && len(rest) > 1 {
				rest = rest[1:]
			}
			rest = rest[1:]
		}
		return rest
	}
	return nil
}

// onlyInforms reports whether a flag keeps a wrapper from running anything, as in sudo -l.
func onlyInforms(flag string) bool {
	return slices.Contains([]string{"--help", "--version", "--list", "-l", "-V"}, flag)
}

// runs reports whether the command is of a program, in whichever folder and version.
func (s start) runs(program string) bool {
	return strings.HasPrefix(program, s.name) && s.name == programName(program)
}

// programName returns python for /usr/bin/python3.12 and for "C:\Python\python.exe".
func programName(written string) string {
	written = strings.Trim(written, `'"`)
	name := shell.Name(written[strings.LastIndexByte(written, '\\')+1:])
	if name == "" || !ascii.IsDigit(name[len(name)-1]) {
		return name
	}
	return strings.TrimRight(name, "0123456789.-")
}

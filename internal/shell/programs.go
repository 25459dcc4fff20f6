package shell

import (
	"path"
	"slices"
	"strings"
)

// shells are the programs that run a line given after -c.
var shells = [...]string{"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"}

// A wrapper is a program that runs its arguments as a command.
type wrapper struct {
	name     string
	short    string // the letters of the flags that take a value
	long     string // the long flags that take a value, with spaces between
	operands int    // how many come before the command
}

var wrappers = [...]wrapper{
	{name: "builtin"},
	{name: "busybox"},
	{name: "caffeinate", short: "tw"},
	{name: "chrt", operands: 1}, // chrt -f 10 make
	{name: "command"},
	{name: "doas", short: "uC"},
	{name: "env", short: "uC", long: "unset chdir"}, // env -u CI A=1 make
	{name: "exec", short: "a"},
	{name: "flock", short: "wE", long: "wait timeout conflict-exit-code", operands: 1}, // flock x.lock make
	{name: "ionice", short: "cn", long: "class classdata"},
	{name: "ltrace", short: "aeopsu", long: "output"},
	{name: "nice", short: "n", long: "adjustment"},
	{name: "nocorrect"},
	{name: "noglob"},
	{name: "nohup"},
	{name: "nsenter", short: "t", long: "target"},
	{name: "pkexec", long: "user"},
	{name: "script"},
	{name: "setsid"},
	{name: "stdbuf", short: "ioe", long: "input output error"},
	{name: "strace", short: "abeEoOpPsSu", long: "output"},
	{name: "sudo", short: "ugCDhpRrTtU", // sudo --user root make
		long: "user group close-from chdir host prompt chroot role command-timeout type other-user"},
	{name: "taskset", operands: 1}, // taskset -c 0 make
	{name: "time", short: "fo", long: "format output"},
	{name: "timeout", short: "sk", long: "signal kill-after", operands: 1}, // timeout -k 5 60 make
	{name: "unshare"},
	{name: "watch", short: "n", long: "interval"},
	{name: "xargs", short: "adEIJLnPs", // xargs -n 1 rm
		long: "arg-file delimiter max-args max-procs max-chars process-slot-var"},
}

// Name returns a program's name without its folder: /bin/rm is rm.
func Name(program string) string {
	_, name := path.Split(program)
	return strings.TrimSuffix(name, ".exe")
}

// IsShell reports whether a program, with or without its folder, is a shell such as bash.
func IsShell(program string) bool { return slices.Contains(shells[:], Name(program)) }

// IsWrapper reports whether a program runs its arguments as a command, as sudo and xargs do.
func IsWrapper(program string) bool { return wrapperNamed(Name(program)) != nil }

func wrapperNamed(name string) *wrapper {
	for i := range wrappers {
		if wrappers[i].name == name {
			return &wrappers[i]
		}
	}
	return nil
}

// takesNextWord reports whether the value of a flag is the word after it.
func (w *wrapper) takesNextWord(flag string) bool {
	if name, isLong := strings.CutPrefix(flag, "--"); isLong {
		return slices.Contains(strings.Fields(w.long), name)
	}
	// In -Eu the value follows, and in -uroot it is part of the word.
	return len(flag) > 1 && strings.IndexAny(flag, w.short) == len(flag)-1
}

// Peel returns the command that a wrapper runs: for "sudo -u root nice make" it
// is "nice make". It fails if the words are no wrapper with a command.
func Peel(words []Word) (inner []Word, ok bool) {
	if len(words) < 2 {
		return nil, false
	}
	w := wrapperNamed(Name(words[0].Value))
	if w == nil {
		return nil, false
	}
	operands := w.operands
	for i := 1; i < len(words); i++ {
		switch word := words[i].Value; {
		case w.name == "command" && (word == "-v" || word == "-V"):
			return nil, false // it only looks the name up
		case strings.HasPrefix(word, "-"):
			if w.takesNextWord(word) {
				i++
			}
		case operands > 0:
			operands--
		case !IsAssignment(word):
			return words[i:], true
		}
	}
	return nil, false
}

// Unwrap peels every wrapper: for "sudo -u root nice make" it returns "make".
func Unwrap(words []Word) []Word {
	for {
		inner, ok := Peel(words)
		if !ok {
			return words
		}
		words = inner
	}
}

// IsAssignment reports whether a word has the form NAME=value.
func IsAssignment(word string) bool {
	name := leadingName(word)
	return name != "" && strings.HasPrefix(word[len(name):], "=")
}

// Script returns the line that a command hands to a shell: the text after
// "bash -c" or "sh -lc", or the arguments of eval. It peels no wrappers.
func Script(words []Word) (line string, ok bool) {
	if len(words) < 2 {
		return "", false
	}
	if words[0].Value == "eval" {
		return strings.Join(Values(words[1:]), " "), true
	}
	if !IsShell(words[0].Value) {
		return "", false
	}
	runsLine := false
	for i := 1; i < len(words); i++ {
		switch word := words[i].Value; {
		case word == "--rcfile", word == "--init-file":
			i++
		case strings.HasPrefix(word, "--"):
		case strings.HasPrefix(word, "-"), strings.HasPrefix(word, "+"):
			runsLine = runsLine || strings.Contains(word, "c")
			if strings.ContainsAny(word, "oO") { // -euo pipefail
				i++
			}
		default:
			if !runsLine {
				return "", false // a file to run
			}
			return word, true
		}
	}
	return "", false
}

// InputScript returns the line that a shell is fed as a here-string or a here-document.
func InputScript(command Command) (line string, ok bool) {
	if !IsShell(command.Program()) {
		return "", false
	}
	for _, r := range slices.Backward(command.Redirections) {
		if r.Operator == "<<<" {
			return r.Target.Value, true
		}
		if r.document != nil {
			return *r.document, true
		}
	}
	return "", false
}

// FindActions returns the commands that a find runs with -exec and the like.
func FindActions(words []Word) (commands [][]Word) {
	if len(words) == 0 || Name(words[0].Value) != "find" {
		return nil
	}
	start := 0
	for i, word := range words {
		switch value := word.Value; {
		case start == 0 && slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, value):
			start = i + 1
		case start > 0 && (value == ";" || (value == "+" && words[i-1].Value == "{}")):
			commands = append(commands, words[start:i])
			start = 0
		}
	}
	return commands
}

// WithoutExpansions returns the words that are left if each expansion outside quotes gives
// nothing: "$X rm x" may be "rm x".
func WithoutExpansions(words []Word) []Word {
	mayVanish := func(word Word) bool { return word.Dynamic && strings.IndexAny(word.Raw, "$`") == 0 }
	return slices.DeleteFunc(slices.Clone(words), mayVanish)
}

// Values returns the words without their quotes.
func Values(words []Word) []string {
	values := make([]string, len(words))
	for i, word := range words {
		values[i] = word.Value
	}
	return values
}

// OutsideQuotes returns text with each byte between quotation marks replaced by
// an underscore, so that an index into the one is an index into the other. The
// marks stay. It suits text that is no whole command line, such as a pattern.
func OutsideQuotes(text string) string {
	if !strings.ContainsAny(text, `"'`) {
		return text
	}
	masked := []byte(text)
	var quote byte
	escaped := false
	for i, c := range masked {
		isMark := (c == '"' || c == '\'') && !escaped
		escaped = c == '\\' && !escaped && quote != '\''
		switch {
		case isMark && quote == 0:
			quote = c
		case isMark && quote == c:
			quote = 0
		case quote != 0:
			masked[i] = '_'
		}
	}
	return string(masked)
}

// HasScriptEnding reports whether a file's name says that a shell or an interpreter runs it.
func HasScriptEnding(name string) bool {
	switch path.Ext(name) {
	case ".sh", ".bash", ".zsh", ".fish", ".ps1", ".cmd", ".bat",
		".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php":
		return true
	}
	return false
}

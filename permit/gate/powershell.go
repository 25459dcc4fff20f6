package gate

import (
	"slices"
	"strings"

	"ccdial/internal/human"
	"ccdial/internal/powershell"
	"ccdial/permit"
)

const powerShellTool = "PowerShell"

// A powerShellPart is one command of a PowerShell line.
type powerShellPart struct {
	powershell.Command
	folders   *folders
	folder    string // where the cds before it lead
	denyForms []string
	scripts   []string // the lines that it hands to another shell
}

// splitPowerShell returns a part for each command of a line.
func splitPowerShell(line string, f *folders) (parts []part) {
	parsed := powershell.Parse(line)
	if parsed.Malformed {
		for _, fragment := range powershell.Fragments(line) {
			parsed.Commands = append(parsed.Commands, powershell.Parse(fragment).Commands...)
		}
	}
	folder := f.cwd
	for _, command := range parsed.Commands {
		p := &powerShellPart{Command: command, folders: f, folder: folder}
		p.include(command, 0)
		parts = append(parts, p)
		if to, _ := permit.PowerShellPaths(command); permit.ChangesFolder(command) && len(to) > 0 {
			folder = f.absolute(folder, to[0])
		}
	}
	return parts
}

// include adds a command to what denies and asks are compared with. Unlike Claude Code's rules,
// they see through a program's folder, and into the line that a command hands to another shell.
func (p *powerShellPart) include(command powershell.Command, depth int) {
	if len(command.Words) == 0 {
		return
	}
	p.denyForms = append(p.denyForms, permit.PowerShellDenyForms(command)...)
	program := powershell.Word{Value: powershell.ProgramName(command.Name())}
	command.Words = slices.Concat([]powershell.Word{program}, command.Words[1:])
	p.denyForms = append(p.denyForms, permit.PowerShellDenyForms(command)...)

	// In iex (iex (a)), each level would find all those below it again.
	script := scriptOf(command)
	if script == "" || depth == maxScriptDepth || slices.Contains(p.scripts, script) {
		return
	}
	p.scripts = append(p.scripts, script)
	for _, inner := range powershell.Parse(script).Commands {
		p.include(inner, depth+1)
	}
}

// scriptRunners run their arguments as a line, after any options.
var scriptRunners = [...]string{
	"pwsh", "powershell", "invoke-expression", "iex", "cmd", "bash", "sh", "wsl", "sudo",
}

// scriptOf returns the line that a command hands to another shell, or "".
func scriptOf(command powershell.Command) string {
	if !slices.Contains(scriptRunners[:], powershell.ProgramName(command.Name())) {
		return ""
	}
	var script []string
	for _, word := range command.Words[1:] {
		isSwitch := strings.HasPrefix(word.Value, "-") || (len(word.Value) == len("/c") && word.Value[0] == '/')
		switch {
		case strings.EqualFold(word.Value, "-Command"): // what came before was the value of an option
			script = nil
		case script != nil || !isSwitch:
			script = append(script, word.Value)
		}
	}
	return strings.Join(script, " ")
}

// matchesPowerShell is matchesCommand for the forms of a PowerShell command, in which case is ignored.
func (r *Rule) matchesPowerShell(forms []string) bool {
	switch r.Kind {
	case Literal:
		isForm := func(form string) bool { return slices.Contains(forms, form) }
		return slices.ContainsFunc(permit.PowerShellLineForms(r.Pattern), isForm)
	case Glob:
		return permit.MatchPowerShell(r.Pattern, forms...)
	}
	return slices.ContainsFunc(forms, r.matchesText)
}

func (p *powerShellPart) refusedBy(r *Rule) bool {
	if r.namesTool(powerShellTool) && (r.matchesPowerShell(p.denyForms) || r.matchesCommand(p.Text)) {
		return true
	}
	if r.Kind == Any { // a rule for all of a file tool does not reach commands
		return false
	}
	refuses := func(name string) bool {
		return slices.ContainsFunc(p.locate(name), func(path string) bool { return p.folders.refuses(r, path) })
	}
	read, changed := permit.PowerShellPaths(p.Command)
	return (r.namesTool("Read") && slices.ContainsFunc(read, refuses)) ||
		(r.namesTool("Edit") && slices.ContainsFunc(changed, refuses))
}

func (p *powerShellPart) locate(name string) []string {
	return p.folders.locate(p.folder, strings.ReplaceAll(name, `\`, "/"))
}

func (p *powerShellPart) coveredBy(r *Rule) (covered bool, nearMiss string) {
	text := permit.Squeeze(p.Text)
	switch {
	case r.Kind == Regex && !r.matchesText(text):
		return false, ""
	case r.Kind == Regex && !r.regex.matchesStart(text, 0):
		return false, human.Brief(text) + ": a regex that allows must match from the command's start"
	case r.Kind != Regex && !r.matchesPowerShell(permit.PowerShellAllowForms(p.Command)):
		return false, ""
	case r.Kind != Literal && p.scripts != nil:
		return false, "what another shell runs"
	}
	return true, ""
}

func (p *powerShellPart) written() string  { return p.Text }
func (p *powerShellPart) ruleText() string { return p.Text }

func (p *powerShellPart) setAsideInAuto(r *Rule) bool {
	matches := func(text string) bool { return r.matchesPowerShell([]string{text}) || r.matchesCommand(text) }
	return takesAnyCode(r, powerShellTool, p.Text, matches)
}

// reachesCcdial tries every word as a path, since it cannot know which ones are.
func (p *powerShellPart) reachesCcdial() bool {
	if p.folders.mentionsOwn(p.Text) || p.folders.mentionsOwn(strings.ReplaceAll(p.Text, `\`, "/")) {
		return true
	}
	arguments := p.Words[min(1, len(p.Words)):]
	if powershell.ProgramName(p.Name()) == "ccdial" && (len(arguments) == 0 || !onlyReads(arguments[0].Value)) {
		return true
	}
	isOwn := func(path string) bool { return p.folders.isOwn(path) || p.folders.surroundsOwn(path) }
	for _, word := range slices.Concat(arguments, p.Outputs) {
		if _, value, _ := word.Parameter(); value != nil {
			word = *value
		}
		for name := range strings.SplitSeq(word.Value[strings.IndexByte(word.Value, '=')+1:], ",") {
			if slices.ContainsFunc(p.locate(name), isOwn) {
				return true
			}
		}
	}
	return false
}

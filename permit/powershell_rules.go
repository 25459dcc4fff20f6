package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/ascii"
	"ccdial/internal/powershell"
)

// PowerShell rules have Bash's wildcards. They and the commands are compared in lower case, each
// as it is written and with a cmdlet in place of a leading alias.

// foldCommand writes a command as PowerShell rules see it.
func foldCommand(text string) string { return strings.ToLower(Squeeze(strings.TrimSpace(text))) }

// withCmdlet puts the cmdlet for an alias at the start of folded text.
func withCmdlet(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if known := cmdletOf(first); known.name != "" && !hasFolder(first) {
		return known.name + text[len(first):]
	}
	return text
}

// compilePowerShell returns the spellings of a rule, each ready to match.
func compilePowerShell(entry *Entry) []*commandRule {
	text, hasColon := strings.CutSuffix(foldCommand(entry.Content()), ":*")
	first, _, _ := strings.Cut(text, " ")
	spellings := appendNew([]string{text}, withCmdlet(text))
	if !hasFolder(first) {
		spellings = appendNew(spellings, strings.TrimSuffix(first, ".exe")+text[len(first):])
	}
	var compiled []*commandRule
	for _, spelling := range spellings {
		if hasColon {
			spelling += ":*"
		}
		compiled = append(compiled, compileContent(entry, spelling))
	}
	return compiled
}

func (rules *commandRules) addPowerShell(entry *Entry) {
	for _, compiled := range compilePowerShell(entry) {
		rules.add(compiled)
	}
}

// MatchPowerShell reports whether the specifier of a PowerShell rule matches one of some forms.
func MatchPowerShell(specifier string, forms ...string) bool {
	matches := func(r *commandRule) bool { return slices.ContainsFunc(forms, r.matches) }
	return slices.ContainsFunc(compilePowerShell(&Entry{Rule: rule.Rule{Specifier: specifier}}), matches)
}

// PowerShellLineForms returns the texts that rules are compared with for a line as it stands.
func PowerShellLineForms(text string) []string {
	text = foldCommand(text)
	return appendNew([]string{text}, withCmdlet(text))
}

// PowerShellAllowForms returns the texts that allow rules are compared with.
func PowerShellAllowForms(command powershell.Command) []string {
	return PowerShellLineForms(command.Text)
}

// PowerShellDenyForms returns the texts that deny and ask rules are compared with: those for
// allow rules, and the command without quotes, its module, its program's ending or git's options.
func PowerShellDenyForms(command powershell.Command) []string {
	if len(command.Words) == 0 {
		return nil
	}
	forms := PowerShellAllowForms(command)
	name := plainName(command.Name())
	arguments := command.Words[1:]
	for _, words := range [...][]powershell.Word{arguments, afterGitOptions(name, arguments)} {
		written := []string{name}
		values := []string{name}
		for _, word := range words {
			written = append(written, word.Raw)
			values = append(values, word.Value)
		}
		for _, spelling := range [...][]string{written, values} {
			for _, form := range PowerShellLineForms(strings.Join(spelling, " ")) {
				forms = appendNew(forms, form)
			}
		}
	}
	return forms
}

// plainName returns git for Git.exe and remove-item for Module\Remove-Item. A path stays whole.
func plainName(name string) string {
	name = strings.ToLower(name)
	if module, rest, ok := strings.Cut(name, `\`); ok && isModule(module) && !hasFolder(rest) {
		name = rest
	}
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && !hasFolder(name) {
		if listed(".exe .cmd .bat .com", name[dot:]) {
			return name[:dot]
		}
	}
	return name
}

func isModule(name string) bool { return ascii.IsName(name, "._-") && name[0] != '.' }

// afterGitOptions passes over the options before git's subcommand.
func afterGitOptions(name string, arguments []powershell.Word) []powershell.Word {
	for name == "git" && len(arguments) > 0 && isFlag(arguments[0].Value) {
		count := 1
		if listed("-C -c --git-dir --work-tree --namespace --config-env", arguments[0].Value) {
			count = 2
		}
		arguments = arguments[min(count, len(arguments)):]
	}
	return arguments
}

// coversInPowerShell reports whether a rule matches every command that another one does.
func coversInPowerShell(by, entry *Entry) bool {
	if _, isField := compileField(entry); isField {
		return false
	}
	wide := compilePowerShell(by)
	for _, narrow := range compilePowerShell(entry) {
		if !slices.ContainsFunc(wide, narrow.isCoveredInPowerShell) {
			return false
		}
	}
	return true
}

func (r *commandRule) isCoveredInPowerShell(by *commandRule) bool {
	if by.kind == exactCommand {
		return r.kind == exactCommand && r.head == by.head
	}
	if r.kind == commandWildcard {
		return by.matches(strings.Join(r.pattern, anyText))
	}
	// A rule without a star also matches a whole line.
	line := powershell.Parse(r.head)
	if len(line.Commands) != 1 || line.Commands[0].Text != r.head {
		return false
	}
	return by.matches(r.head) && (r.kind == exactCommand || by.matches(r.head+" "+anyText))
}

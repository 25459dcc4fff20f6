package doctor

// This file finds what suits one shell only: protections that miss PowerShell, and commands that
// the shells of Windows read otherwise than they are meant.

import (
	"path"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/powershell"
	"ccdial/internal/shell"
	"ccdial/permit"
	"ccdial/permit/lint"
	"ccdial/permit/policy"
)

const missesPowerShell = "the PowerShell tool is on, and Bash protections do not reach it"

// checkTwins reports the Bash deny rules and guard hooks that have nothing like them for PowerShell.
func (s *survey) checkTwins() {
	if !s.PowerShellIsOn() {
		return
	}
	inForce := policy.Rules(s.Config)
	denies := slices.DeleteFunc(slices.Clone(inForce), func(entry permit.Entry) bool {
		return entry.List != rule.Deny
	})
	twins := twinIndex{coverage: permit.NewCoverage(denies), cmdlets: map[string]bool{}}
	for _, entry := range denies {
		if entry.Tool == "PowerShell" {
			twins.cmdlets[cmdletIn(entry.Rule)] = true
		}
	}
	if twins.has(twinOf(rule.Rule{Tool: "Bash", Text: "Bash"})) {
		return
	}
	var hooks []hookPart
	for _, e := range s.exams {
		if e.kind == settingsFile {
			hooks = append(hooks, e.hookHandlers()...)
		}
	}
	for _, e := range s.exams {
		if e.kind == settingsFile {
			e.checkRuleTwins(twins)
			e.checkHookTwins(hooks)
		}
	}
}

// A twinIndex knows what the deny rules in force stop in PowerShell.
type twinIndex struct {
	coverage *permit.Coverage
	cmdlets  map[string]bool // that a rule starts with
}

// twinOf returns the PowerShell deny rule that reads as a Bash rule does.
func twinOf(r rule.Rule) rule.Rule {
	text := "PowerShell" + strings.TrimPrefix(r.Text, "Bash")
	return rule.Rule{Text: text, List: rule.Deny, Tool: "PowerShell", Specifier: r.Specifier}
}

func (twins twinIndex) has(twin rule.Rule) bool {
	for range twins.coverage.Of(&permit.Entry{Rule: twin}) {
		return true
	}
	// A cmdlet's parameters are not the program's flags, so any rule for it counts.
	cmdlet := cmdletIn(twin)
	return cmdlet != "" && twins.cmdlets[cmdlet]
}

// cmdletIn returns the cmdlet that a rule's first word stands for, as rm does, or "".
func cmdletIn(r rule.Rule) string {
	first, _, _ := strings.Cut(strings.TrimSuffix(r.Specifier, ":*"), " ")
	return permit.CmdletNamed(first)
}

func (e *exam) checkRuleTwins(twins twinIndex) {
	for _, entry := range e.ruleEntries(rule.Deny) {
		r, err := rule.Parse(entry.Text, rule.Deny)
		if err != nil || r.Tool != "Bash" || twins.has(twinOf(r)) || e.linter.Rule(r.Text, rule.Deny) != nil {
			continue
		}
		twin := twinOf(r)
		f := entry.finding()
		f.sayOf(entry.Text, missesPowerShell)
		f.cause = missesPowerShell
		f.Loses = "the same command is not blocked in PowerShell"
		switch cmdlet := cmdletIn(twin); {
		case r.Bare():
			f.note = true // it may be there to make Claude use PowerShell
			f.Fix = "to forbid every shell, deny PowerShell too"
		case cmdlet != "" && strings.Contains(r.Specifier, " -"):
			f.Fix = "PowerShell spells these flags otherwise: add PowerShell(" + cmdlet + " *), or a narrower rule"
		default:
			e.rewriteRule(&f, entry.Value, []string{r.Text, twin.Text})
			f.Fix = "add " + human.Brief(twin.Text)
		}
		e.add(f)
	}
}

// checkHookTwins takes the handlers of all files, among which it looks for the twins.
func (e *exam) checkHookTwins(all []hookPart) {
	for _, handler := range e.hookHandlers() {
		isTwin := func(other hookPart) bool {
			isForAllTools := e.selectsTool(other, "Bash") && e.selectsTool(other, "Read")
			return other.event.Name == handler.event.Name && e.selectsTool(other, "PowerShell") && !isForAllTools
		}
		guardsBash := handler.event.Guard && handler.event.AboutCall && e.selectsTool(handler, "Bash")
		if !guardsBash || handler.inBackground() || e.selectsTool(handler, "PowerShell") {
			continue
		}
		if slices.ContainsFunc(all, isTwin) {
			continue
		}
		f := handler.finding()
		f.Message = "this hook checks Bash only: " + missesPowerShell
		f.Loses = "commands in PowerShell go unchecked"
		f.Fix = "add PowerShell to its matcher, and have it read such commands too"
		if handler.Get("if").Str() != "" {
			f.Fix = `add a handler whose matcher and "if" name PowerShell`
		}
		e.add(f)
	}
}

// selectsTool reports whether some calls of a tool pass a handler's matcher and its "if".
func (e *exam) selectsTool(handler hookPart, tool string) bool {
	named, _, _ := strings.Cut(handler.Get("if").Str(), "(")
	return (named == "" || named == tool) && lint.Selects(e.Catalogue, handler.event, handler.matcher, tool)
}

// batchPrograms are installed on Windows as .cmd files.
var batchPrograms = [...]string{"npx", "npm", "pnpm", "yarn", "tsx"}

// failureOnWindows returns why a command cannot run on Windows, by its text alone, or nil.
func (e *exam) failureOnWindows(command string, handler *jsonedit.Value) *failure {
	inPowerShell := handler.Get("shell").Str() == "powershell" || e.RunsLinesInPowerShell()
	switch {
	case !e.Platform.IsWindows():
		return nil
	case handler.Get("args").Is(jsonedit.Array):
		name := strings.ToLower(path.Base(e.Platform.ToSlash(command)))
		if slices.Contains(batchPrograms[:], name) || path.Ext(name) == ".cmd" || path.Ext(name) == ".bat" {
			return fails(human.Brief(name)+` is a batch file on Windows, and with "args" only a real program starts`,
				`run node with the script, or write the whole line in "command" without "args"`)
		}
	case inPowerShell:
		startsQuoted := strings.IndexAny(command, `'"`) == 0
		if startsQuoted && len(powershell.Parse(command).Commands) == 0 {
			return fails("PowerShell runs this line, and takes a quoted path for a string",
				"quote only the names that have a space, as in C:/'Program Files'/tool.exe")
		}
	default:
		if word, ok := eatenPath(command); ok {
			return fails("Git Bash drops backslashes outside quotes, and so reads "+human.Brief(word.Value),
				"write "+human.Brief(strings.ReplaceAll(word.Raw, `\`, "/")))
		}
	}
	return nil
}

// eatenPath returns a word such as C:\tools\a.exe or .claude\hooks\a.ps1 that loses its backslashes.
func eatenPath(line string) (shell.Word, bool) {
	for _, command := range shell.Parse(line).Commands {
		for _, word := range command.Words {
			bare := shell.OutsideQuotes(word.Raw)
			isPath := strings.Index(word.Raw, `:\`) == len("C") || shell.HasScriptEnding(word.Value) ||
				strings.HasSuffix(word.Value, ".exe")
			separates := strings.Count(bare, `\`) > strings.Count(word.Raw, `\ `)
			if isPath && separates && !strings.Contains(word.Value, `\`) {
				return word, true
			}
		}
	}
	return shell.Word{}, false
}

package gate

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/human"
	"ccdial/internal/shell"
	"ccdial/permit"
)

const (
	maxWrappers    = 8 // of a deeper stack, only the outer ones and the command at the bottom are compared
	maxScriptDepth = 8 // of bash -c inside bash -c
)

// A commandPart is one simple command of a line.
type commandPart struct {
	shell.Command
	tool       string
	folders    *folders
	allowForms []string // the texts that allows are compared with

	// The rest holds what denies and asks are compared with, also of the commands
	// that this one runs through a wrapper or a shell.
	denyForms []string
	scripts   []string // the lines that it hands to a shell, squeezed
	commands  []placedCommand
	files     *commandFiles // looked up when a path rule first asks
}

// A placedCommand is a command without its wrappers, and where the cds before it lead.
type placedCommand struct {
	shell.Command
	folder string
}

// commandFiles holds the paths that a command names, and where their links lead.
type commandFiles struct{ read, changed []string }

// splitLine returns a part for each command of a line.
func splitLine(tool, line string, f *folders) (parts []part) {
	folder := f.cwd
	for _, command := range shell.Parse(line).Commands {
		p := &commandPart{Command: command, tool: tool, folders: f}
		p.allowForms = permit.AllowForms(command, f.home)
		folder = p.include(command, folder, 0)
		parts = append(parts, p)
	}
	return parts
}

// include adds a command and all that it runs to what denies and asks see. It
// returns the folder that the shell is in afterwards.
func (p *commandPart) include(command shell.Command, folder string, depth int) string {
	p.addDenyForms(command)
	words := shell.WithoutExpansions(command.Words)
	if len(words) < len(command.Words) {
		p.addDenyForms(commandOf(words))
	}
	for peeled := 1; ; peeled++ {
		inner, wraps := shell.Peel(words)
		if !wraps {
			break
		}
		words = inner
		if peeled == maxWrappers {
			words = shell.Unwrap(words)
		}
		p.addDenyForms(commandOf(words))
	}

	bare := shell.Command{Words: words, Redirections: command.Redirections}
	p.commands = append(p.commands, placedCommand{bare, folder})
	if depth < maxScriptDepth {
		p.includeInner(bare, folder, depth+1)
	}
	return p.folderAfter(bare, folder)
}

// includeInner includes what a find or a shell is told to run.
func (p *commandPart) includeInner(command shell.Command, folder string, depth int) {
	for _, action := range shell.FindActions(command.Words) {
		p.include(commandOf(action), folder, depth)
	}
	script, ok := shell.Script(command.Words)
	if !ok {
		script, ok = shell.InputScript(command)
	}
	if !ok {
		return
	}
	p.scripts = append(p.scripts, permit.Squeeze(script))
	for _, inner := range shell.Parse(script).Commands {
		folder = p.include(inner, folder, depth)
	}
}

func (p *commandPart) addDenyForms(command shell.Command) {
	for _, form := range permit.DenyForms(command, p.folders.home) {
		p.denyForms = append(p.denyForms, permit.Squeeze(form))
	}
}

func commandOf(words []shell.Word) shell.Command {
	written := make([]string, len(words))
	for i, word := range words {
		written[i] = word.Raw
	}
	return shell.Command{Text: strings.Join(written, " "), Words: words}
}

// folderAfter follows a cd.
func (p *commandPart) folderAfter(command shell.Command, folder string) string {
	if command.Program() != "cd" && command.Program() != "pushd" {
		return folder
	}
	if len(command.Words) == 1 {
		return p.folders.home
	}
	target := command.Words[len(command.Words)-1]
	return p.folders.absolute(folder, target.Expand(p.folders.home))
}

func (p *commandPart) written() string  { return p.Text }
func (p *commandPart) ruleText() string { return p.allowForms[0] }

func (p *commandPart) coveredBy(r *Rule) (covered bool, nearMiss string) {
	for _, form := range p.allowForms {
		form = permit.Squeeze(form)
		switch {
		case !r.matchesCommand(form):
		case r.Kind == Regex && !r.regex.matchesStart(form, 0):
			// Or the regex "git status" would allow "rm -rf x git status".
			nearMiss = human.Brief(form) + ": a regex that allows must match from the command's start"
		case r.Kind != Literal && p.scripts != nil:
			nearMiss = "what another shell runs"
		default:
			return true, ""
		}
	}
	return false, nearMiss
}

func (p *commandPart) setAsideInAuto(r *Rule) bool {
	return takesAnyCode(r, "Bash", p.allowForms[len(p.allowForms)-1], r.matchesCommand)
}

// takesAnyCode is setAsideInAuto for a command, given how its tool compares the rule with a text.
func takesAnyCode(r *Rule, tool, command string, matches func(string) bool) bool {
	setAside := func(specifier string) bool {
		same := rule.Rule{List: rule.Allow, Tool: tool, Specifier: specifier}
		return permit.SetAside(&permit.Entry{Rule: same})
	}
	switch {
	case r.Kind == Literal:
		return false
	case matches(filler): // it takes any program
		return true
	case r.Kind == Glob && setAside(r.Pattern):
		return true
	}
	words := strings.Fields(command)
	for count := 1; count <= min(len(words), 2); count++ { // "python", or "npm run"
		runner := strings.Join(words[:count], " ")
		if setAside(runner+" *") && matches(runner+" "+filler) {
			return true
		}
	}
	return false
}

func (p *commandPart) refusedBy(r *Rule) bool {
	if r.refusesCommandsOf(p.tool) {
		if slices.ContainsFunc(p.denyForms, r.matchesCommand) || slices.ContainsFunc(p.scripts, r.spans) {
			return true
		}
	}
	if r.Kind == Any { // as in Claude Code, a rule for all of a file tool does not reach commands
		return false
	}
	refuses := func(path string) bool { return p.folders.refuses(r, path) }
	if r.namesTool("Read") && slices.ContainsFunc(p.namedFiles().read, refuses) {
		return true
	}
	return r.namesTool("Edit") && slices.ContainsFunc(p.namedFiles().changed, refuses)
}

func (p *commandPart) namedFiles() *commandFiles {
	if p.files != nil {
		return p.files
	}
	p.files = &commandFiles{}
	home := p.folders.home
	for _, command := range p.commands {
		for _, word := range permit.ReadPaths(command.Command) {
			p.files.read = append(p.files.read, p.locate(command, word.Expand(home))...)
		}
		for _, name := range permit.ChangedPaths(command.Command, home) {
			p.files.changed = append(p.files.changed, p.locate(command, name)...)
		}
	}
	return p.files
}

func (p *commandPart) locate(command placedCommand, name string) []string {
	return p.folders.locate(command.folder, name)
}

// locate returns what a name may stand for after a cd to a folder. That may fail, so it is also
// tried from where the line starts.
func (f *folders) locate(folder, name string) []string {
	found := f.aliases(f.absolute(folder, name))
	if folder != f.cwd {
		found = append(found, f.aliases(f.absolute(f.cwd, name))...)
	}
	return found
}

// refusesCommandsOf reports whether a deny or an ask is about a tool's commands.
// As in Claude Code, a pattern for Bash holds for Monitor too.
func (r *Rule) refusesCommandsOf(tool string) bool {
	return r.namesTool(tool) || (tool == "Monitor" && r.Kind != Any && r.namesTool("Bash"))
}

// matchesCommand compares the pattern with a squeezed command. It reads a glob
// as Claude Code reads a Bash rule, so "git push *" takes "git push" too.
func (r *Rule) matchesCommand(text string) bool {
	switch r.Kind {
	case Literal:
		return text == permit.Squeeze(strings.TrimSpace(r.Pattern))
	case Glob:
		// Most rules are about another program, and need not be compiled.
		end := strings.IndexAny(r.Pattern, "* \t:\\")
		if end > 0 && !strings.HasPrefix(text, r.Pattern[:end]) {
			return false
		}
		return permit.MatchCommand(r.Pattern, text)
	}
	return r.matchesText(text)
}

// spans compares the pattern with a whole, squeezed line, with or without spaces around its pipes.
func (r *Rule) spans(line string) bool {
	return r.matchesCommand(line) || (strings.Contains(line, "|") && r.matchesCommand(permit.SpacePipes(line)))
}

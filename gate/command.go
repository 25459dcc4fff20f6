package gate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ccdial/config/permit"
	"ccdial/config/shell"
	"ccdial/gate/rule"
)

// mostFolders bounds the work for a line that changes folder again and again.
const mostFolders = 16

// split takes a command line apart.
func (s *subject) split(text string) {
	line := shell.Parse(text)
	s.line = strings.TrimSpace(text)
	s.squeezed = permit.Squeeze(s.line)
	switch {
	case line.Substitution:
		s.barrier = "a substitution"
	case line.Opaque != "":
		s.barrier = line.Opaque
	case len(line.Commands) == 0:
		s.barrier = "a line without a command"
	}

	// A cd may fail or be skipped, so a command may run in any folder so far.
	folders := []string{s.files.cwd}
	for _, command := range line.Commands {
		s.parts = append(s.parts, newCommandPart(command, folders, s.files))
		if s.barrier = cmp.Or(s.barrier, barrierIn(command)); s.barrier != "" {
			continue
		}
		target, moves := changesFolder(command, s.files.home)
		if !moves {
			continue
		}
		if target == "" || len(folders) > mostFolders {
			s.barrier = "a change of folder that it cannot follow"
			continue
		}
		for _, from := range folders {
			to, _ := s.files.follow(from, target)
			if !slices.Contains(folders, to) {
				folders = append(slices.Clip(folders), to)
			}
		}
	}
	if s.parts == nil {
		s.parts = []part{textPart{text, s.files}}
	}
}

func barrierIn(command shell.Command) string {
	if len(command.Assignments) > 0 {
		return "an assignment"
	}
	for _, redirection := range command.Redirections {
		if redirection.Writes() || redirection.Reads() {
			return "a redirection to or from a file"
		}
	}
	if slices.ContainsFunc(command.Words, func(w shell.Word) bool { return w.Dynamic || w.Document }) {
		return "a substitution"
	}
	return ""
}

// changesFolder returns where a cd leads, or "" if only the shell knows.
func changesFolder(command shell.Command, home string) (target string, moves bool) {
	words := command.Words
	for len(words) > 1 && (words[0].Value == "builtin" || words[0].Value == "command" || words[0].Value == "time") {
		words = words[1:]
	}
	if len(words) == 0 || !slices.Contains([]string{"cd", "pushd", "popd"}, words[0].Value) {
		return "", false
	}
	switch {
	case len(words) == 1 && words[0].Value == "cd":
		return home, true
	case len(words) == 2 && !words[1].Glob && strings.IndexAny(words[1].Value, "-+") != 0:
		return words[1].Expand(home), true
	}
	return "", true
}

// A commandPart is one simple command.
type commandPart struct {
	shell.Command
	text    string   // its words as written, one space apart
	folders []string // where it may run
	files   *files

	forms func() []string // for deny and ask rules
	paths func() commandPaths
}

func newCommandPart(command shell.Command, folders []string, files *files) *commandPart {
	p := &commandPart{Command: command, folders: folders, files: files}
	p.text = p.spell(nil)
	p.paths = sync.OnceValue(p.examine)
	p.forms = sync.OnceValue(func() (forms []string) {
		for _, form := range permit.DenyForms(command, files.home) {
			form = permit.Squeeze(form)
			if forms = append(forms, form); strings.HasPrefix(form, "xargs ") {
				forms = append(forms, form[len("xargs "):])
			}
		}
		return forms
	})
	return p
}

func (p *commandPart) String() string { return p.text }

// spell writes the command, with some of its words replaced.
func (p *commandPart) spell(replaced map[int]string) string {
	words := make([]string, len(p.Words))
	for i, word := range p.Words {
		words[i] = cmp.Or(replaced[i], word.Raw)
	}
	return strings.Join(words, " ")
}

// matchCommand reads a glob as Claude Code reads a Bash rule, so "git push *"
// takes "git push" too.
func matchCommand(r *Rule, text string) bool {
	switch r.Kind {
	case rule.Literal:
		return text == r.Pattern || text == permit.Squeeze(strings.TrimSpace(r.Pattern))
	case rule.Glob:
		// Most rules are about another program, and need not be compiled.
		if end := strings.IndexAny(r.Pattern, "* \t:\\"); end > 0 && !strings.HasPrefix(text, r.Pattern[:end]) {
			return false
		}
		return permit.MatchCommand(r.Pattern, text)
	}
	return matchText(r, text)
}

func (p *commandPart) refusedBy(r *Rule) bool {
	return slices.ContainsFunc(p.forms(), func(form string) bool { return matchCommand(r, form) })
}

func (p *commandPart) allowedBy(r *Rule) (bool, string) {
	// Or the regex "git status" would allow "rm -rf ~ git status".
	matches := func(text string) bool {
		return r.Kind == rule.Regex && r.Search(text) == 0 || r.Kind != rule.Regex && matchCommand(r, text)
	}
	if !matches(p.text) {
		return false, ""
	}
	if why := permit.Unanalysable(p.Command); why != "" && r.Kind != rule.Literal {
		return true, why
	}
	paths := p.paths()
	if paths.own {
		return true, ownFiles
	}
	if paths.unknown != "" {
		return true, brief(paths.unknown) + ", which it cannot follow"
	}
	for _, detour := range paths.detours {
		word := p.Words[detour.word].Raw
		switch {
		case r.Kind == rule.Any:
		case (detour.word == 0 || !detour.linked) && slices.Contains(strings.Fields(strings.ReplaceAll(r.Pattern, `\`, "")), word):
			// The rule itself names a program that is a link, or a path with "..".
		case detour.leaves && strings.Contains(r.Pattern, "/") || len(paths.detours) > mostDetours || !matches(p.spell(map[int]string{detour.word: detour.lands})):
			return true, brief(word) + ", which leads elsewhere"
		}
	}
	return true, ""
}

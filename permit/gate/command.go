package gate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"ccdial/internal/shell"
	"ccdial/permit"
	"ccdial/permit/gate/rule"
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
	strayed := false
	for i, command := range line.Commands {
		s.parts = append(s.parts, newCommandPart(command, folders, strayed, s.files))
		if s.barrier = cmp.Or(s.barrier, barrierIn(command)); s.barrier != "" {
			continue
		}
		if path.Base(command.Program()) == "ln" && i < len(line.Commands)-1 {
			s.barrier = "a link that the line itself makes"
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
			to, linked := s.files.follow(from, target)
			strayed = strayed || linked || climbs(target) && !holds(s.files.cwd, to)
			if !slices.Contains(folders, to) {
				folders = append(slices.Clip(folders), to)
			}
		}
	}
	if s.parts == nil {
		s.parts = []part{textPart{text, s.files}}
	}
}

// A commandPart is one simple command.
type commandPart struct {
	shell.Command
	text    string   // its words as written, one space apart
	folders []string // where it may run
	strayed bool     // a cd has gone through a link, or out of the session's folder through ".."
	files   *files

	forms func() []string // for deny and ask rules
	paths func() commandPaths
}

func newCommandPart(command shell.Command, folders []string, strayed bool, files *files) *commandPart {
	p := &commandPart{Command: command, folders: folders, strayed: strayed, files: files}
	p.text = p.spell(nil)
	p.paths = sync.OnceValue(p.examine)
	p.forms = sync.OnceValue(func() (forms []string) {
		for _, form := range permit.DenyForms(command, files.home) {
			form = permit.Squeeze(form)
			forms = append(forms, form)
			if inner := afterXargs(form); inner != "" {
				forms = append(forms, inner)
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

// opens reports whether an allow matches a command from its start. Or the regex
// "git status" would allow "rm -rf ~ git status".
func opens(r *Rule, text string) bool {
	if r.Kind == rule.Regex {
		return r.Search(text) == 0
	}
	return matchCommand(r, text)
}

func (p *commandPart) allowedBy(r *Rule) (bool, string) {
	switch {
	case !matchCommand(r, p.text):
		return false, ""
	case !opens(r, p.text):
		return true, brief(p.text) + ": a regex that allows must match from the command's start"
	}
	if r.Kind != rule.Literal {
		if why := permit.Unanalysable(p.Command); why != "" {
			return true, why
		}
		if slices.ContainsFunc(p.forms(), runsScript) {
			return true, "what another shell runs"
		}
		if p.strayed && strings.Contains(r.Pattern, "/") {
			return true, "a path after a cd that leads elsewhere"
		}
	}
	paths := p.paths()
	switch {
	case paths.own:
		return true, ownFiles
	case paths.unknown != "":
		return true, brief(paths.unknown) + ", which it cannot follow"
	}
	for _, detour := range paths.detours {
		if r.Kind != rule.Any && !p.names(r, detour) && (len(paths.detours) > mostDetours || !p.staysIn(r, detour)) {
			return true, brief(p.Words[detour.word].Raw) + ", which leads elsewhere"
		}
	}
	return true, ""
}

// names reports whether the rule itself spells a program that is a link, or a path with "..".
func (p *commandPart) names(r *Rule, d detour) bool {
	spelled := strings.Fields(strings.ReplaceAll(r.Pattern, `\`, ""))
	return (d.word == 0 || !d.linked) && slices.Contains(spelled, p.Words[d.word].Raw)
}

// staysIn reports whether the rule still matches with a word spelled as where it lands.
func (p *commandPart) staysIn(r *Rule, d detour) bool {
	if d.leaves && strings.Contains(r.Pattern, "/") {
		return false
	}
	return opens(r, p.spell(map[int]string{d.word: d.lands}))
}

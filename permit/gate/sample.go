package gate

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/shell"
	"ccdial/permit"
)

// Two rules are compared by trying each on calls that are made up from the
// other. That works across kinds of pattern, and across tools.

// filler stands for a star. No real pattern spells it, so only a wildcard matches it.
const filler = "zq9zq"

// A sample is a made-up call.
type sample struct {
	tool, text, folder string
}

// subject takes the sample apart as if Claude Code had no settings and the disk no links.
func (c sample) subject() *subject {
	f := &folders{}
	home := "/home/" + filler
	if f.platform.IsWindows() {
		home = f.platform.Join("", "C:"+home)
	}
	f.home = home
	f.start = f.absolute(home, c.folder)
	f.cwd = f.start
	settings := func() Settings {
		session := permit.Session{Start: f.start, Home: home, Mode: permit.Default}
		return Settings{Checker: permit.New(session), Mode: session.Mode}
	}
	return newSubject(c.call(), Session{Start: f.start, Settings: settings}, f)
}

func (c sample) call() permit.Call { return permit.CallAbout(c.tool, c.text) }

// sampleTools returns a tool for each of the rule's names, and for a name with
// a star one of each kind.
func (r *Rule) sampleTools() (tools []string) {
	if r.tools != nil {
		return r.tools
	}
	for _, tool := range [...]string{"Bash", "Read", "Edit", "Write", "WebFetch"} {
		if r.namesTool(tool) {
			tools = append(tools, tool)
		}
	}
	for name := range strings.SplitSeq(r.Tool, "|") {
		if _, tool, isMCP := rule.SplitMCP(name); isMCP && tool == "" {
			name += "__*"
		}
		name = strings.ReplaceAll(name, "*", filler)
		if !slices.ContainsFunc(tools, func(tool string) bool { return strings.EqualFold(tool, name) }) {
			tools = append(tools, name)
		}
	}
	r.tools = slices.Clip(tools)
	return r.tools
}

// sampleTexts returns texts that fit the pattern, with a given text for each star.
func (r *Rule) sampleTexts(star string) []string {
	switch r.Kind {
	case Any:
		return []string{star}
	case Regex:
		return r.regex.examples()
	case Glob:
		pattern := strings.ReplaceAll(r.Pattern, "**", "*")
		if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
			pattern = prefix + " *"
		}
		return []string{strings.ReplaceAll(pattern, "*", star)}
	}
	return []string{r.Pattern}
}

// sampleFolder returns a folder in the rule's scope. For a rule that holds
// everywhere, it is in no other rule's.
func (r *Rule) sampleFolder() string {
	if r.Cwd == "" {
		return "/" + filler + "/project"
	}
	return strings.ReplaceAll(r.Cwd, "*", filler)
}

// takesEveryCall reports whether the pattern is missing or a lone star.
func (r *Rule) takesEveryCall() bool { return r.Kind == Any || (r.Kind == Glob && r.Pattern == "*") }

// matchesSamplesOf reports whether r matches every sample of another rule.
func (r *Rule) matchesSamplesOf(other *Rule) bool {
	return !slices.ContainsFunc(other.ownSamples(), func(s *subject) bool { return !s.matchedBy(r) })
}

// ownSamples returns the calls that are made up from the rule alone, taken apart.
func (r *Rule) ownSamples() []*subject {
	if r.samples != nil {
		return r.samples
	}
	for _, tool := range r.sampleTools() {
		for _, text := range r.sampleTexts(filler) {
			r.samples = append(r.samples, sample{tool, text, r.sampleFolder()}.subject())
		}
	}
	return r.samples
}

// narrowerThan reports whether a rule plainly matches a part of what another does, and not all of it.
func (r *Rule) narrowerThan(wider *Rule) bool {
	if r.Kind == Regex && !wider.takesEveryCall() {
		return false // a few examples do not show all that a regex takes
	}
	return wider.matchesSamplesOf(r) && !r.matchesSamplesOf(wider)
}

// sharedCalls returns calls that both rules match. It may miss some.
func sharedCalls(a, b *Rule) (shared []sample) {
	for _, tool := range sharedTools(a, b) {
		if !mayShare(a, b, tool) {
			continue
		}
		for _, text := range mixedTexts(a, b, subjectKindOf(tool)) {
			for _, folder := range slices.Compact([]string{a.sampleFolder(), b.sampleFolder()}) {
				call := sample{tool, text, folder}
				if s := call.subject(); s.matchedBy(a) && s.matchedBy(b) {
					shared = append(shared, call)
				}
			}
		}
	}
	return shared
}

// mayShare rules out most pairs of rules for one of a's tools, without making up a call.
func mayShare(a, b *Rule, tool string) bool {
	isFileRule := b.namesTool("Read") || b.namesTool("Edit")
	if !isShellTool(tool) || tool == powerShellTool { // where one program has many names
		return isFileRule || b.namesTool(tool)
	}
	ours := a.programOf()
	if ours.name == "" || (isFileRule && ours.takesFiles) {
		return true
	}
	theirs := b.programOf()
	return b.refusesCommandsOf(tool) && (theirs.name == "" || theirs.name == ours.name)
}

// A program is the one program that a rule's commands run.
type program struct {
	name       string // "" if there may be others
	takesFiles bool   // Claude Code knows its operands for paths
}

func (r *Rule) programOf() program {
	if r.program == nil {
		found := r.findProgram()
		r.program = &found
	}
	return *r.program
}

func (r *Rule) findProgram() (found program) {
	for _, text := range r.sampleTexts(filler) {
		commands := shell.Parse(text + " " + filler).Commands
		if len(commands) != 1 || r.matchesCommand(filler+" "+text) {
			return program{}
		}
		command := commands[0]
		name := shell.Name(command.Program())
		runsOthers := shell.IsWrapper(name) || shell.IsShell(name) || name == "eval"
		if runsOthers || strings.Contains(name, filler) || (found.name != "" && found.name != name) {
			return program{}
		}
		found.name = name
		if len(permit.ReadPaths(command))+len(permit.ChangedPaths(command, "")) > 0 {
			found.takesFiles = true
		}
	}
	return found
}

// sharedTools returns a's tools, and those of b that a names too.
func sharedTools(a, b *Rule) []string {
	tools := a.sampleTools()
	for _, tool := range b.sampleTools() {
		if a.namesTool(tool) && !slices.Contains(tools, tool) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// mixedTexts returns texts that may fit both patterns: each one's own, one in
// the other's star, and one after the other.
func mixedTexts(a, b *Rule, kind subjectKind) []string {
	ofA := a.sampleTexts("x")
	ofB := b.sampleTexts("x")
	switch {
	case a.Kind == Literal:
		return ofA
	case b.Kind == Literal && kind != commandSubject && kind != pathSubject:
		return ofB
	}
	separator := " "
	if kind == pathSubject || kind == addressSubject {
		separator = "/"
	}
	texts := slices.Concat(ofB, ofA)
	for _, text := range ofB {
		if a.Kind == Glob {
			texts = append(texts, a.sampleTexts(text)...)
		}
		texts = append(texts, strings.TrimSpace(ofA[0])+separator+text, text+separator+ofA[0])
	}
	return texts
}

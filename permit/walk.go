package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
)

// A walk follows the commands of one line, and checks the paths that they name.
type walk struct {
	*Checker
	line    shell.Line
	isChain bool // each command runs only after the one before it has succeeded

	moves      int    // how many cds there were
	lastFolder string // where the last one seems to go
	plainStart bool   // the last one starts the line, and names a working directory plainly

	// Claude Code follows a cd only if it is the plain start of a chain. After any
	// other it is unsure where it is.
	folder string
	unsure bool

	// What the commands so far do.
	runsGit            bool
	writes             bool
	writesGitFiles     bool
	readsRelative      bool
	takesRelativeInput bool
}

func newWalk(c *Checker, text string, line shell.Line) walk {
	otherOperators := strings.ContainsAny(strings.ReplaceAll(text, "&&", ""), ";&\n")
	return walk{
		Checker:    c,
		line:       line,
		isChain:    !line.Pipeline && !otherOperators && !strings.Contains(text, "||"),
		lastFolder: c.cwd,
		folder:     c.cwd,
	}
}

// staysPut reports whether a command is a cd to where the shell is already.
func (w *walk) staysPut(command shell.Command) bool {
	if command.Program() != "cd" || len(command.Words) != 2 || w.moves > 0 {
		return false
	}
	to := command.Words[1]
	if len(command.Assignments) > 0 || redirectsToFile(command) {
		return false
	}
	return !to.Dynamic && !strings.Contains(to.Value, "..") && w.absolute(to.Expand(w.home), w.cwd) == w.cwd
}

func redirectsToFile(command shell.Command) bool {
	return slices.ContainsFunc(command.Redirections, shell.Redirection.Writes)
}

// checkPaths returns the strictest finding on the paths of a command, which may be the line's first.
func (w *walk) checkPaths(command shell.Command, first bool) Part {
	var part Part
	words := unwrap(command.Words, forPaths)
	program := shell.Command{Words: words}.Program()
	targets := targetsOf(command)
	for _, target := range targets {
		finding := w.checkTarget(target, program)
		if finding.grade > part.grade {
			finding.Reason = describe(target) + ": " + finding.Reason
			part.worsen(finding)
		}
	}

	part.worsen(w.checkRemoval(command, w.folder, w.unsure))

	switch program {
	case "cp", "mv":
		part.worsen(w.checkArrivals(words[1:]))
		if hasWord(words[1:], isFlag) {
			part.worsen(becauseOf(NeedsApproval, program+" with a flag"))
		}
	case "git":
		w.runsGit = true
	case "xargs":
		w.runsGit = w.runsGit || hasAnyOf(words, "git")
	case "pushd", "popd":
		w.moves++
		w.unsure = true
	case "cd":
		if len(operands(words[1:], "")) > 1 {
			part.worsen(because(TwoFolders))
		}
		w.move(targets[0].Word, first && len(command.Redirections) == 0)
	}
	losesTrack := w.unsure && listed("cd pushd popd", program)
	if w.session.BlockReads && (losesTrack || (len(targets) == 0 && w.mayReadOutside(words))) {
		part.worsen(because(CommandMayReadOutside))
	}
	return part
}

// move notes a cd. It leads if it starts the line and has no redirection.
func (w *walk) move(to shell.Word, leads bool) {
	name := to.Expand(w.home)
	w.moves++
	w.lastFolder = w.absolute(name, w.lastFolder)
	plain := (w.platform.IsAbs(name) || strings.HasPrefix(name, "./")) && !to.Dynamic
	w.plainStart = leads && plain && w.inside(w.aliases(w.lastFolder))
	if w.plainStart && w.isChain {
		w.folder = w.lastFolder
	} else {
		w.unsure = true
	}
}

// checkArrivals tries deny rules on where the sources of cp or mv would arrive.
// Claude Code takes the last operand for a folder, even if it is a file.
func (w *walk) checkArrivals(arguments []shell.Word) Part {
	files := operands(arguments, "")
	if len(files) > 1 && arguments[0].Value == "-t" { // the folder comes first
		files = append(files[1:], files[0])
	}
	if len(files) < 2 || slices.ContainsFunc(files, isDynamic) {
		return Part{}
	}
	last := len(files) - 1
	for _, source := range files[:last] {
		name := path.Join(files[last].Expand(w.home), path.Base(w.platform.ToSlash(source.Expand(w.home))))
		if entry := w.denial(writes, name, w.aliases(w.absolute(name, w.folder))); entry != nil {
			part := byRule(entry)
			part.Reason = "could write " + name + ": " + part.Reason
			return part
		}
	}
	return Part{}
}

func describe(t target) string {
	if t.has(writes) {
		return "writes " + t.Value
	}
	return "reads " + t.Value
}

func (w *walk) checkTarget(t target, program string) Part {
	name := w.platform.ToSlash(t.Expand(w.home))
	writing := t.has(writes)
	w.writes = w.writes || writing
	switch {
	case t.Dynamic && writing:
		return because(PathUnknown)
	case t.Dynamic, name == "/dev/stdin" && !writing:
		return Part{}
	case t.has(redirected) && !writing && !w.session.Catalogue.Has(schema.ChecksInputFiles):
		return Part{}
	}
	w.noteUse(t, name, program)

	aliases := w.aliases(w.absolute(globFolder(name), w.folder))
	if entry := w.denial(t.access, name, aliases); entry != nil {
		return byRule(entry)
	}

	var finding Part
	switch {
	case t.has(reads) && w.session.BlockReads && w.beyondBlock(aliases):
		return because(CommandReadsOutside)
	case !writing && w.platform.IsUNC(name):
		return becauseOf(PathNeedsApproval, "a network path")
	case !writing:
		finding = w.mayRead(aliases[len(aliases)-1:]) // unlike the Read tool, by where a link leads alone
	case !glob.Has(name):
		finding = w.mayWrite(aliases, w.acceptsEdits() || !t.has(redirected))
	}
	if doubt := doubtAbout(t, name); doubt != "" && finding.grade <= open {
		return becauseOf(PathNeedsApproval, doubt)
	}
	return finding
}

// noteUse records what the line as a whole is judged by.
func (w *walk) noteUse(t target, name, program string) {
	top, _, _ := strings.Cut(path.Clean(w.platform.Portable(name)), "/")
	relative := top != "" && top != "~"
	switch {
	case t.has(writes) && listed("HEAD objects refs hooks", top):
		w.writesGitFiles = true
	case relative && t.access == reads && program != "cd":
		w.readsRelative = true
	case relative && t.access == reads|redirected:
		w.takesRelativeInput = true
	}
}

// denial returns a deny rule for a path, seen also from where the last cd seems to go.
func (w *walk) denial(how access, name string, aliases []string) *Entry {
	if w.unsure {
		aliases = append(w.aliases(w.absolute(globFolder(name), w.lastFolder)), aliases...)
	}
	if how.has(writes) && !how.has(copied) && !glob.Has(name) {
		if entry := w.lists[rule.Deny].edits().matchAny(aliases); entry != nil {
			return entry
		}
	}
	if how.has(reads) {
		return w.lists[rule.Deny].reads().matchAny(aliases)
	}
	return nil
}

// doubtAbout names what keeps Claude Code from trusting its reading of a path.
func doubtAbout(t target, name string) string {
	_, fromHome := paths.CutHome(name)
	switch {
	case strings.ContainsAny(name, "$`"):
		return "a path with $ or a backtick"
	case strings.HasPrefix(name, "~") && (!fromHome || t.access == writes|redirected): // ~other, > ~/a
		return "this use of ~"
	case t.has(writes) && (glob.Has(name) || strings.ContainsAny(name, "{}")):
		return "changing files by a pattern"
	case t.access == reads|redirected && glob.Has(name):
		return "input from a pattern"
	case paths.ClimbsBack(name):
		return "a .. after a folder's name"
	}
	return ""
}

// mayReadOutside guesses for a program whose operands Claude Code does not know.
func (w *walk) mayReadOutside(words []shell.Word) bool {
	if len(words) == 0 {
		return false
	}
	interprets := listed("python python3 node perl ruby php bash sh zsh", words[0].Value)
	if interprets && hasAnyOf(words[1:], "-c -e") {
		return true
	}
	return hasWord(words[1:], func(word string) bool {
		leaves := w.platform.IsAbs(word) || strings.HasPrefix(word, "~") || strings.HasPrefix(word, "..")
		return leaves && !w.inside([]string{w.absolute(word, w.folder)})
	})
}

// objection names what is wrong with the line as a whole, or returns "".
func (w *walk) objection() string {
	switch {
	case w.line.Background:
		return "running in the background with &"
	case w.line.Subshell:
		return "a subshell"
	case w.line.NestedPipe:
		return "a pipe inside a substitution, loop or condition"
	case w.moves > 1:
		return "more than one cd"
	case w.moves > 0 && w.runsGit:
		return "cd together with git"
	case w.unsure && w.writes:
		return "this cd together with a write"
	case w.runsGit && w.writesGitFiles:
		return "git after creating the files of a repository"
	case w.unsure && w.takesRelativeInput:
		return "this cd together with input from a relative path"
	case w.unsure && w.readsRelative && w.deniesReads() && !(w.plainStart && w.onlyReads()):
		return "with a Read deny rule in force, this cd together with a relative path"
	}
	return ""
}

// onlyReads reports whether the line needs no rule for any of its commands.
func (w *walk) onlyReads() bool {
	needsRule := func(command shell.Command) bool { return !w.isReadOnly(command) || redirectsToFile(command) }
	return w.line.Computed == "" && !slices.ContainsFunc(w.line.Commands, needsRule)
}

func (c *Checker) deniesReads() bool {
	denies := c.lists[rule.Deny]
	return len(denies.patterns["Read"]) > 0 || denies.tools["Read"] != nil
}

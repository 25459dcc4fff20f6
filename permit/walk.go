package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/internal/shell"
)

// A walk follows the commands of one line, and checks the paths that they name.
type walk struct {
	*Checker
	moves      int    // how many cds there were
	lastFolder string // where the last one seems to go

	// Claude Code follows only a cd that starts a chain of && and names its
	// folder plainly. After any other it is unsure where it is.
	folder     string
	unsure     bool
	chain      bool // the line is such a chain
	plainStart bool // it starts with such a cd

	runsGit, writes, readsRelative, takesRelativeInput, writesGitFiles bool
}

// staysPut reports whether a command is a cd to the start directory.
func (w *walk) staysPut(command shell.Command) bool {
	if command.Program() != "cd" || len(command.Words) != 2 || w.moves > 0 {
		return false
	}
	to := command.Words[1]
	return len(command.Assignments) == 0 && !slices.ContainsFunc(command.Redirections, shell.Redirection.Writes) &&
		!to.Dynamic && !strings.Contains(to.Value, "..") && w.absolute(to.Expand(w.home), w.cwd) == w.cwd
}

// checkPaths lets each path of a command worsen its part.
func (w *walk) checkPaths(command shell.Command, part *Part, first bool) {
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
			part.worsen(Part{Reason: program + " with a flag needs approval, whatever Bash(…) rules allow", grade: open})
		}
	case "git":
		w.runsGit = true
	case "xargs":
		w.runsGit = w.runsGit || hasWord(words, func(word string) bool { return word == "git" })
	case "pushd", "popd":
		w.moves++
		w.unsure = true
	case "cd":
		if len(operands(words[1:], "")) > 1 {
			part.worsen(Part{Reason: "it names two folders", grade: open})
		}
		w.move(targets[0].Word, first && len(command.Redirections) == 0)
	}
	if w.session.BlockReads && len(targets) == 0 && w.mayReadOutside(words) {
		part.worsen(Part{Reason: "it could read outside the working directories, which is blocked", grade: mustAsk})
	}
}

// move notes a cd, which Claude Code follows only if it stands alone at the start of a chain.
func (w *walk) move(to shell.Word, leads bool) {
	name := to.Expand(w.home)
	w.moves++
	w.lastFolder = w.absolute(name, w.lastFolder)
	plain := (path.IsAbs(name) || strings.HasPrefix(name, "./")) && !to.Dynamic
	w.plainStart = leads && plain && w.inside(w.aliases(w.lastFolder))
	if w.plainStart && w.chain {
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
		name := path.Join(files[last].Expand(w.home), path.Base(source.Expand(w.home)))
		if entry := w.denial(writes, name, w.aliases(w.absolute(name, w.folder))); entry != nil {
			part := byRule("", entry)
			part.Reason = "could write " + name + ": " + part.Reason
			return part
		}
	}
	return Part{}
}

func describe(t target) string {
	if t.access&writes != 0 {
		return "writes " + t.Value
	}
	return "reads " + t.Value
}

func (w *walk) checkTarget(t target, program string) Part {
	name, writing := t.Expand(w.home), t.access&writes != 0
	w.writes = w.writes || writing
	switch {
	case t.Dynamic && writing:
		return Part{Reason: "the path is known only at run time", grade: open}
	case t.Dynamic, name == "/dev/stdin" && !writing:
		return Part{}
	}
	first, _, _ := strings.Cut(path.Clean(name), "/")
	w.writesGitFiles = w.writesGitFiles || writing && listed("HEAD objects refs hooks", first)
	relative := first != "" && first != "~"
	w.readsRelative = w.readsRelative || relative && t.access == reads && program != "cd"
	w.takesRelativeInput = w.takesRelativeInput || relative && t.access == reads|redirected

	aliases := w.aliases(w.absolute(globFolder(name), w.folder))
	if entry := w.denial(t.access, name, aliases); entry != nil {
		return byRule("", entry)
	}

	var finding Part
	switch {
	case !writing && w.session.BlockReads && !w.inside(aliases):
		return Part{Reason: "blockReadsOutsideWorkingDirectories is on", grade: mustAsk}
	case !writing:
		finding = w.mayRead(aliases[len(aliases)-1:]) // unlike the Read tool, by where a link leads alone
	case !hasGlob(name):
		finding = w.mayWrite(aliases, w.acceptsEdits() || t.access&redirected == 0)
	}
	if doubt := doubtAbout(t, name); doubt != "" && finding.grade <= open {
		return Part{Reason: doubt + " needs approval, whatever the rules allow", grade: open}
	}
	return finding
}

// denial returns a deny rule for a path, seen also from where the last cd seems to go.
func (w *walk) denial(how access, name string, aliases []string) *Entry {
	if w.unsure {
		aliases = append(w.aliases(w.absolute(globFolder(name), w.lastFolder)), aliases...)
	}
	if how&writes != 0 && how&copied == 0 && !hasGlob(name) {
		if entry := w.lists[Deny].edits.matchAny(aliases); entry != nil {
			return entry
		}
	}
	if how&reads != 0 {
		return w.lists[Deny].reads.matchAny(aliases)
	}
	return nil
}

// doubtAbout names what keeps Claude Code from trusting its reading of a path.
func doubtAbout(t target, name string) string {
	switch {
	case strings.ContainsAny(name, "$`"):
		return "a path with $ or a backtick"
	case strings.HasPrefix(name, "~") && (t.access == writes|redirected || name != "~" && name[1] != '/'):
		return "this use of ~"
	case t.access&writes != 0 && (hasGlob(name) || strings.ContainsAny(name, "{}")):
		return "changing files by a pattern"
	case t.access == reads|redirected && hasGlob(name):
		return "input from a pattern"
	case climbsBack(name):
		return "a .. after a folder's name"
	}
	return ""
}

func climbsBack(name string) bool {
	named := false
	for segment := range strings.SplitSeq(name, "/") {
		if segment == ".." && named {
			return true
		}
		named = named || segment != ".." && segment != "." && segment != ""
	}
	return false
}

// mayReadOutside guesses for a program whose operands Claude Code does not know.
func (w *walk) mayReadOutside(words []shell.Word) bool {
	if len(words) == 0 {
		return false
	}
	interprets := listed("python python3 node perl ruby php bash sh zsh", words[0].Value)
	return hasWord(words[1:], func(word string) bool {
		leaves := path.IsAbs(word) || strings.HasPrefix(word, "~") || strings.HasPrefix(word, "..")
		return interprets && (word == "-c" || word == "-e") || leaves && !w.inside([]string{w.absolute(word, w.folder)})
	})
}

// objection names what is wrong with the line as a whole, or returns "".
func (w *walk) objection(line shell.Line) string {
	switch {
	case line.Background:
		return "running in the background with &"
	case line.Subshell:
		return "a subshell"
	case line.NestedPipe:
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
	case w.unsure && w.readsRelative && w.deniesReads() && !(w.plainStart && w.onlyReads(line)):
		return "with a Read deny rule in force, this cd together with a relative path"
	}
	return ""
}

func (c *Checker) deniesReads() bool {
	return len(c.lists[Deny].reads) > 0 || c.lists[Deny].tools["Read"] != nil
}

package items

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/paths"
)

// maxSubfolders is how many folders Options.Subfolders searches, nearest first.
const maxSubfolders = 2_000

// readSubfolders reads what a folder below the starting one brings once a file in it is read.
func (r *reader) readSubfolders() {
	r.inSubfolder = true
	var entered []string
	for _, read := range r.options.Reads {
		for _, dir := range slices.Backward(paths.Upward(filepath.Dir(read))) {
			if dir != r.config.Dir && paths.IsInside(r.config.Dir, dir) && !slices.Contains(entered, dir) {
				entered = append(entered, dir)
				r.subfolder(dir, Triggered)
			}
		}
	}
	for _, item := range r.Items {
		if item.Kind.IsInstruction() && item.State == Triggered && slices.Contains(r.options.Reads, item.Path) {
			item.stop(Cause{Reason: ReadItself})
		}
	}
	if !r.options.Subfolders {
		return
	}
	for _, dir := range r.foldersWithItems() {
		if !slices.Contains(entered, dir) {
			r.subfolder(dir, OnDemand)
		}
	}
}

// foldersWithItems searches below the starting folder. It follows no links, and leaves out hidden
// folders and those of dependencies.
func (r *reader) foldersWithItems() []string {
	marks := []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude"}
	skipped := []string{"node_modules", "vendor", "venv", "__pycache__", "target"}
	isMark := func(entry fs.DirEntry) bool { return slices.Contains(marks, entry.Name()) }
	var found []string
	queue := []string{r.config.Dir}
	for i := 0; i < len(queue); i++ {
		entries := r.sortedEntries(queue[i])
		if i > 0 && slices.ContainsFunc(entries, isMark) {
			found = append(found, queue[i])
		}
		for _, entry := range entries {
			if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || slices.Contains(skipped, entry.Name()) {
				continue
			}
			if len(queue) > maxSubfolders {
				r.SubfoldersCut = true
				break
			}
			queue = append(queue, filepath.Join(queue[i], entry.Name()))
		}
	}
	return found
}

// subfolder reads the instruction files and skills of one folder, and gives those that load the state.
func (r *reader) subfolder(dir string, state State) {
	first := len(r.Items)
	r.folderInstructions(dir)
	if r.agentsFiles || r.instructionFiles() == "claude-md-and-agents-md" {
		r.agentsInstructions(dir, firstClaudeFile(r.Items[first:]))
	}
	r.switchOffInstructions(r.Items[first:])

	from := source{scope: Project, dir: filepath.Join(dir, ".claude")}
	skills := filepath.Join(from.dir, "skills")
	if from.dir != r.config.ClaudeDir && len(r.list(skills)) > 0 {
		r.subfolderSkills(from, skills, state)
	}
	for _, item := range r.Items[first:] {
		if item.Loads() && state == Triggered {
			item.State = Triggered
		} else if item.Loads() {
			item.stop(Cause{Reason: WaitsForFolder, Other: dir})
		}
	}
}

// subfolderSkills reads skills whose names, if others have them, begin with the folder's.
func (r *reader) subfolderSkills(from source, skills string, state State) {
	dir := filepath.Dir(from.dir)
	taken := map[string]bool{}
	for _, item := range r.Of(Skill) {
		taken[item.Name] = taken[item.Name] || item.Loads()
	}
	first := len(r.Items)
	r.skillsIn(from, skills)
	relative, _ := paths.Inside(r.config.Dir, dir)
	for _, item := range r.Items[first:] {
		if taken[item.Name] {
			item.plainName = item.Name
			item.Name = filepath.ToSlash(relative) + ":" + item.Name
		}
	}
	// Asking git takes a process, so it waits until a read makes the answer matter.
	if state == Triggered && r.config.Git.Ignores(r.config.Env, dir) {
		for _, item := range r.Items[first:] {
			item.stop(Cause{Reason: TurnedOff, Subject: ".gitignore"})
		}
	}
}

package items

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/paths"
)

const (
	// ExcludesKey is the setting that lists the instruction files to leave unread.
	ExcludesKey = "claudeMdExcludes"

	// ManagedTextName is the name of the instructions that the managed setting claudeMd holds.
	ManagedTextName = "<managed-settings>"

	instructionFilesOption = "the option instructionFiles"
)

// readInstructions reads the instruction files of a new session, in the order sent.
func (r *reader) readInstructions() {
	c := r.config
	r.instructionFile(Managed, filepath.Join(c.ManagedDir, "CLAUDE.md"))
	r.managedText()
	r.rules(r.managedSource(), c.Dir)
	r.instructionFile(User, filepath.Join(c.ClaudeDir, "CLAUDE.md"))
	r.rules(r.userSource(), c.Dir)

	var dirs []string
	var ends []int // of each folder's items
	first := len(r.Items)
	for _, dir := range slices.Backward(paths.Upward(c.Dir)) {
		// A worktree inside its main checkout has its own copy of all that is checked in.
		if r.isMainCheckout(dir) {
			r.instructionFile(Local, filepath.Join(dir, "CLAUDE.local.md"))
			continue
		}
		r.folderInstructions(dir)
		dirs = append(dirs, dir)
		ends = append(ends, len(r.Items))
	}
	displacer := firstClaudeFile(r.Items[first:])
	r.agentsFiles = displacer == nil
	// Whether an AGENTS.md loads depends on every folder, but it is sent with its own.
	moved := 0
	for i, dir := range dirs {
		count := len(r.Items)
		r.agentsInstructions(dir, displacer)
		added := slices.Clone(r.Items[count:])
		r.Items = slices.Insert(r.Items[:count], ends[i]+moved, added...)
		moved += len(added)
	}
	r.autoMemory()
	r.misnamedInstructions()
	r.switchOffInstructions(r.Items)
}

func (r *reader) isMainCheckout(dir string) bool {
	git := r.config.Git
	isNested := git.Root != git.Checkout && paths.IsInside(git.Root, git.Checkout)
	return isNested && paths.IsInside(git.Root, dir) && !paths.IsInside(git.Checkout, dir)
}

func (r *reader) folderInstructions(dir string) {
	r.instructionFile(Project, filepath.Join(dir, "CLAUDE.md"))
	if claudeDir := filepath.Join(dir, ".claude"); r.isFolder(claudeDir) && !r.skipsClaudeFolder(dir) {
		r.instructionFile(Project, filepath.Join(claudeDir, "CLAUDE.md"))
		r.rules(source{scope: Project, dir: claudeDir}, dir)
	}
	r.instructionFile(Local, filepath.Join(dir, "CLAUDE.local.md"))
}

// skipsClaudeFolder holds for the home folder of one who uses CLAUDE_CONFIG_DIR, unless it is the project.
func (r *reader) skipsClaudeFolder(dir string) bool {
	c := r.config
	isUnused := dir == c.Home && c.ClaudeDir != filepath.Join(dir, ".claude")
	return isUnused && dir != c.Dir && dir != c.Git.Checkout && c.Catalogue.Has(schema.SkipsUnusedClaudeFolder)
}

// firstClaudeFile returns the first CLAUDE.md or CLAUDE.local.md that loads, or nil.
func firstClaudeFile(items []*Item) *Item {
	for _, item := range items {
		if item.Kind == Memory && item.Importer == nil && item.Loads() {
			return item
		}
	}
	return nil
}

// instructionFiles returns the user's choice between CLAUDE.md and AGENTS.md, or "".
func (r *reader) instructionFiles() string {
	return r.config.InForce("pluginConfigs").Get("agents-md@builtin", "options", "instructionFiles").Str()
}

// agentsInstructions reads a folder's AGENTS.md files, which give way to the displacer, if any.
func (r *reader) agentsInstructions(dir string, displacer *Item) {
	var cause Cause
	switch choice := r.instructionFiles(); {
	case choice == "claude-md":
		cause = Cause{Reason: TurnedOff, Subject: instructionFilesOption}
	case choice != "claude-md-and-agents-md" && displacer != nil:
		cause = Cause{Reason: Displaced, Other: displacer.Path}
	}
	files := []string{filepath.Join(dir, "AGENTS.md")}
	if !r.skipsClaudeFolder(dir) {
		files = append(files, filepath.Join(dir, ".claude", "AGENTS.md"))
	}
	for _, path := range files {
		if cause.Reason == NoReason {
			r.instructionFile(Project, path)
		} else if r.exists(path) && r.instructions[r.real(path)] == nil {
			item := r.add(source{scope: Project}, Memory, path, path)
			r.load(item, maxInstructionSize)
			item.stop(cause)
		}
	}
}

// switchOffInstructions applies what turns off whole scopes of instruction files.
func (r *reader) switchOffInstructions(items []*Item) {
	r.switchOff(items)
	if r.instructionFiles() == "managed-only" {
		for _, item := range items {
			if item.Scope != Managed && item.Scope != Auto {
				item.stop(Cause{Reason: TurnedOff, Subject: instructionFilesOption})
			}
		}
	}
}

func (r *reader) managedText() {
	value := r.config.InForce("claudeMd")
	if text := strings.TrimSpace(value.Str()); text != "" {
		item := r.add(source{scope: Managed}, Memory, ManagedTextName, value.Position().File)
		item.Line = value.Line()
		item.Markdown = Markdown{Text: text, Body: text, BodyLine: 1}
		item.Sent = text
	}
}

func (r *reader) instructionFile(scope Scope, path string) {
	if r.exists(path) && r.instructions[r.real(path)] == nil {
		r.instruction(r.add(source{scope: scope}, Memory, path, path))
	}
}

// rules reads a rules folder, whose patterns count from base.
func (r *reader) rules(from source, base string) {
	for _, path := range r.filesBelow(from, Rule, filepath.Join(from.dir, "rules")) {
		real := r.real(path)
		if r.instructions[real] != nil || !r.isMarkdown(from, Rule, path) {
			continue
		}
		first := len(r.Items)
		rule := r.add(from, Rule, real, real)
		if reason := r.whyOutside(rule); reason != NoReason && !paths.IsInside(r.real(from.dir), real) {
			rule.stop(Cause{Reason: reason})
		}
		if !isImportable(real) {
			rule.stop(Cause{Reason: WrongFormat})
		}
		r.exclude(rule, path)
		r.instruction(rule)
		checkHeader(rule)
		// What a rule imports waits only for paths of its own.
		for _, item := range r.Items[first:] {
			r.awaitPaths(item, base)
		}
	}
}

// instruction reads an instruction file that has been listed, and then those that it imports.
func (r *reader) instruction(item *Item) {
	real := r.real(item.Path)
	r.exclude(item, item.Path)
	// Excluding a link leaves its target free to load under its own name.
	if item.Cause.Reason != Excluded || real == item.Path {
		r.instructions[real] = item
	}
	if item.Scope != User && item.Scope != Managed && r.options.DenyRule != nil {
		if rule := r.options.DenyRule(item.Path); rule != "" {
			item.stop(Cause{Reason: ReadDenied, Subject: rule})
		}
	}
	// A file that the user keeps from the model is not opened.
	if !item.Loads() || !r.load(item, maxInstructionSize) {
		return
	}
	sent, mentions := scanBody(item.Body, item.BodyLine)
	item.Sent = strings.TrimSpace(sent)
	if item.Kind == Memory && item.BodyLine > 1 && item.Header == nil && item.HeaderFault.Reason != NoReason {
		item.flaw(Cause{Reason: TextAsHeader, Line: 1})
	}
	if item.Sent == "" {
		item.stop(Cause{Reason: Blank})
		return
	}
	for _, m := range mentions {
		r.importFile(item, filepath.Dir(real), m)
	}
}

// exclude stops an item if claudeMdExcludes covers a path that leads to it.
func (r *reader) exclude(item *Item, path string) {
	if item.Scope == Managed {
		return
	}
	for _, pattern := range r.config.Merged().Get(ExcludesKey).List() {
		if Excludes(pattern.Str(), path) {
			item.stop(Cause{Reason: Excluded, Subject: pattern.Str(), Setting: pattern})
		}
	}
}

// Excludes reports whether an entry of claudeMdExcludes covers a path.
func Excludes(pattern, path string) bool {
	// A backslash is a separator on every system, so nothing can be escaped.
	glob := strings.ReplaceAll(pattern, `\`, "/")
	return glob == filepath.ToSlash(path) || matchesGlob(glob, filepath.ToSlash(path))
}

// StandIn returns an AGENTS.md that is read while a project's CLAUDE.md is not, or nil.
func (inventory *Inventory) StandIn(item *Item) *Item {
	isOwn := func(item *Item) bool {
		return item.Kind == Memory && item.Importer == nil && (item.Scope == Project || item.Scope == Local)
	}
	if !isOwn(item) || item.Loads() || filepath.Base(item.Path) == "AGENTS.md" {
		return nil
	}
	for _, other := range inventory.Items {
		waitsBesideIt := other.State == OnDemand && filepath.Dir(other.Path) == filepath.Dir(item.Path)
		if isOwn(other) && filepath.Base(other.Path) == "AGENTS.md" && (other.Loads() || waitsBesideIt) {
			return other
		}
	}
	return nil
}

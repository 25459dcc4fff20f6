package items

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
)

const (
	// OverridesKey is the setting that hides skills or turns them off, by name.
	OverridesKey = "skillOverrides"

	// SkillFile makes its folder a skill.
	SkillFile = "SKILL.md"

	// maxFirstLine is where the first line of text is cut, when it stands in for a description.
	maxFirstLine = 100
)

// readSkills reads the skills and then the commands, each winner first.
func (r *reader) readSkills() {
	own := []source{r.managedSource(), r.userSource()}
	for _, from := range slices.Concat(own, r.projectSources("skills")) {
		r.skillsIn(from, filepath.Join(from.dir, "skills"))
		r.singularFolder(from, Skill, "skills")
	}
	for _, from := range slices.Concat(own, r.projectSources("commands")) {
		r.commandsIn(from, filepath.Join(from.dir, "commands"))
		r.singularFolder(from, Command, "commands")
	}
}

// skillsIn reads each NAME/SKILL.md of a folder.
func (r *reader) skillsIn(from source, dir string) {
	entries := r.listItems(from, Skill, dir)
	if len(entries) > maxFolderEntries {
		r.addPastLimit(from, Skill, dir)
	}
	r.inParallel(len(entries), func(fork *reader, i int) { fork.skillsEntry(from, dir, entries[i]) })
}

func (r *reader) skillsEntry(from source, dir string, entry fs.DirEntry) {
	folder := filepath.Join(dir, entry.Name())
	path := filepath.Join(folder, SkillFile)
	isLink := entry.Type()&fs.ModeSymlink != 0
	switch {
	case entry.Name() == "synced" && from.scope != Plugin:
	case entry.Type().IsRegular():
		r.flatSkill(from, folder)
	case r.hasSkillFile(path):
		r.skill(from, Skill, entry.Name(), path)
	case from.scope != Plugin && r.hasManifest(folder):
		// It is a plugin.
	case r.leadsToFolder(dir, entry):
		r.missedSkills(from, folder)
	case isLink && strings.HasSuffix(folder, ".md"):
		r.flatSkill(from, folder)
	case isLink:
		r.addMiss(from, Skill, entry.Name(), folder, Cause{Reason: BrokenLink})
	}
}

// hasSkillFile reads the file at once, as it nearly always exists, and the Disk keeps it.
func (r *reader) hasSkillFile(path string) bool {
	isRead := !r.tally.isFull() && r.readMarkdown(path, maxSkillSize).failure.Reason == NoReason
	return isRead || r.exists(path)
}

// commandsIn reads each Markdown file below a folder. The name of git/commit.md is git:commit.
func (r *reader) commandsIn(from source, dir string) {
	files := r.filesBelow(from, Command, dir)
	skillFolders := map[string]bool{}
	for _, path := range files {
		if folder := filepath.Dir(path); folder != dir && strings.EqualFold(filepath.Base(path), SkillFile) {
			skillFolders[folder] = true
		}
	}
	for _, path := range files {
		switch folder := filepath.Dir(path); {
		case skillFolders[folder] && strings.EqualFold(filepath.Base(path), SkillFile):
			r.skill(from, Command, nameBelow(dir, folder), path)
		case skillFolders[folder]:
			// It belongs to the SKILL.md beside it.
		case r.isMarkdown(from, Command, path):
			r.skill(from, Command, nameBelow(dir, path), path)
		}
	}
}

// nameBelow joins the names that lead from dir to a Markdown file with colons.
func nameBelow(dir, path string) string {
	relative := strings.TrimSuffix(path[len(dir)+1:], ".md")
	return strings.ReplaceAll(relative, string(filepath.Separator), ":")
}

// skill reads one skill or command.
func (r *reader) skill(from source, kind Kind, name, path string) *Item {
	item := r.add(from, kind, name, path)
	maxSize := int64(maxSkillSize)
	placeholder := "Skill"
	if kind == Command {
		maxSize = maxMarkdownSize
		placeholder = "Custom command"
	}
	if !r.load(item, maxSize) {
		return item
	}
	checkHeader(item)
	if cause := r.readHooks(item); cause.Reason != NoReason {
		item.flaw(cause)
	}

	header := item.Header
	item.AllowedTools = header.Get("allowed-tools")
	description := strings.TrimSpace(scalarText(header.Get("description")))
	whenToUse := scalarText(header.Get("when_to_use"))
	item.Description = cmp.Or(description, firstTextLine(item.Body), placeholder)
	if whenToUse != "" {
		item.Description += " - " + whenToUse
	}
	item.Listed = !schema.IsOn(scalarText(header.Get("disable-model-invocation")))
	if item.Listed && from.scope == Plugin && description == "" && whenToUse == "" {
		item.Listed = false
		item.flaw(Cause{Reason: NoDescription})
	}
	invocable := header.Get("user-invocable")
	item.Menu = invocable == nil || schema.IsOn(scalarText(invocable))
	if item.Menu && strings.Contains(name, " ") {
		item.Menu = false
		item.flaw(Cause{Reason: NotInMenu})
	}
	if kind == Skill && from.scope != Plugin {
		r.awaitPaths(item, r.config.Dir)
	}
	return item
}

// firstTextLine returns the first line that is not blank, without the marks of a heading.
func firstTextLine(body string) string {
	line := strings.TrimSpace(firstLineOf(strings.TrimSpace(body)))
	if title := strings.TrimLeft(line, "#"); title != strings.TrimSpace(title) {
		line = strings.TrimSpace(title)
	}
	if length(line) > maxFirstLine {
		return firstCharacters(line, maxFirstLine-len("...")) + "..."
	}
	return line
}

// settleSkills applies what depends on the settings and on the other skills.
func (r *reader) settleSkills() {
	skills := r.Of(Skill)
	r.switchOff(skills)
	r.lockOut(skills, "skills")
	r.dropRepeats(skills)
	shadow(skills)
	standIn(skills)
	overrides := r.config.InForce(OverridesKey)
	for _, item := range skills {
		if item.Scope == Plugin {
			continue
		}
		override := cmp.Or(overrides.Get(item.Name), overrides.Get(cmp.Or(item.plainName, item.Name)))
		switch override.Str() {
		case "name-only":
			item.Description = ""
		case "user-invocable-only":
			item.Listed = false
		case "off":
			item.Listed = false
			item.Menu = false
			item.stop(Cause{Reason: SkillOff, Setting: override})
		}
	}
	r.listSkills(skills)
}

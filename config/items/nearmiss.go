package items

import (
	"path/filepath"
	"slices"
	"strings"
)

// This file finds what was meant for Claude Code, and lies where it does not look.

func (r *reader) addMiss(from source, kind Kind, name, path string, cause Cause) {
	r.add(from, kind, name, path).stop(cause)
}

// isMarkdown reports whether a file of a folder such as agents/ is read. One that looks as if it
// should be is listed.
func (r *reader) isMarkdown(from source, kind Kind, path string) bool {
	ending := filepath.Ext(path)
	if ending == ".md" {
		return true
	}
	stem := strings.TrimSuffix(path, ending)
	name := filepath.Base(stem)
	if kind == Rule {
		name = path
	}
	otherFormats := []string{".yaml", ".yml", ".json", ".toml"}
	switch ending = strings.ToLower(ending); {
	case r.exists(stem+".md") && ending != ".md":
	case slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, ending):
		r.addMiss(from, kind, name, path, Cause{Reason: Misnamed, Meant: stem + ".md"})
	case kind == Agent && slices.Contains(otherFormats, ending), kind == Command && ending == ".toml":
		r.addMiss(from, kind, name, path, Cause{Reason: WrongFormat})
	}
	return false
}

// misnamedInstructions lists a claude.md, and instruction files one folder off their place.
func (r *reader) misnamedInstructions() {
	c := r.config
	project := source{scope: Project, dir: filepath.Join(c.Dir, ".claude")}
	r.otherSpellings(r.userSource(), c.ClaudeDir, "CLAUDE.md")
	r.otherSpellings(project, c.Dir, "CLAUDE.md", "CLAUDE.local.md")
	r.singularFolder(r.userSource(), Rule, "rules")
	if project.dir == c.ClaudeDir {
		return
	}
	r.otherSpellings(project, project.dir, "CLAUDE.md")
	r.singularFolder(project, Rule, "rules")
	path := filepath.Join(project.dir, "CLAUDE.local.md")
	if r.exists(path) && r.instructions[r.real(path)] == nil {
		cause := Cause{Reason: Misplaced, Meant: filepath.Join(c.Dir, "CLAUDE.local.md")}
		r.addMiss(source{scope: Local}, Memory, path, path, cause)
	}
}

func (r *reader) otherSpellings(from source, dir string, names ...string) {
	for _, entry := range r.list(dir) {
		for _, name := range names {
			if entry.Name() == name || !strings.EqualFold(entry.Name(), name) {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			meant := filepath.Join(dir, name)
			// Where the file system ignores case, the right name finds the file.
			if !r.exists(meant) && r.instructions[r.real(path)] == nil {
				r.addMiss(from, Memory, path, path, Cause{Reason: Misnamed, Meant: meant})
			}
		}
	}
}

// singularFolder lists a folder called agent where agents was meant, or a managed one that is
// outside .claude.
func (r *reader) singularFolder(from source, kind Kind, folder string) {
	meant := filepath.Join(from.dir, folder)
	path := strings.TrimSuffix(meant, "s")
	cause := Cause{Reason: Misnamed, Meant: meant}
	if from.scope == Managed {
		path = filepath.Join(r.config.ManagedDir, folder)
		cause.Reason = Misplaced
	}
	if len(r.list(path)) > 0 && r.real(path) != r.real(meant) {
		r.addMiss(from, kind, path, path, cause)
	}
}

// AnyName stands in a path for the name that a skill has yet to be given.
const AnyName = "NAME"

// flatSkill lists a skills/NAME.md.
func (r *reader) flatSkill(from source, path string) {
	name, ok := strings.CutSuffix(filepath.Base(path), ".md")
	if !ok {
		return
	}
	// A README or an index has no header.
	probe := &Item{Path: path}
	if !r.load(probe, maxSkillSize) || probe.Header.Get("description") == nil {
		return
	}
	if name == "SKILL" {
		name = probe.Header.Get("name").Str()
	}
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		name = AnyName
	}
	meant := filepath.Join(filepath.Dir(path), name, SkillFile)
	r.addMiss(from, Skill, name, path, Cause{Reason: Misplaced, Meant: meant})
}

// missedSkills looks into a folder of skills/ that has no SKILL.md.
func (r *reader) missedSkills(from source, dir string) {
	for _, entry := range r.listItems(from, Skill, dir) {
		if r.tally.isFull() {
			return
		}
		path := filepath.Join(dir, entry.Name())
		nested := filepath.Join(path, SkillFile)
		switch lower := strings.ToLower(entry.Name()); {
		case lower == "skill.md" || lower == "skills.md":
			cause := Cause{Reason: Misnamed, Meant: filepath.Join(dir, SkillFile)}
			r.addMiss(from, Skill, filepath.Base(dir), path, cause)
		case r.leadsToFolder(dir, entry) && r.exists(nested):
			cause := Cause{Reason: Misplaced, Meant: filepath.Join(filepath.Dir(dir), entry.Name(), SkillFile)}
			r.addMiss(from, Skill, entry.Name(), nested, cause)
		}
	}
}

package review

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// looseSkills reviews the skills that lie in no project or plugin, as a downloaded one does.
func (r *reviewer) looseSkills(dirs []string) {
	reviewed := map[string]bool{}
	for _, file := range r.sources {
		if filepath.Base(file) == items.SkillFile {
			reviewed[r.real.Real(filepath.Dir(file))] = true
		}
	}
	for _, dir := range dirs {
		isDependency := slices.Contains(paths.Names(r.relative(dir)), "node_modules")
		if reviewed[r.real.Real(dir)] || r.isOwn(dir) || isDependency || !r.hasRoom() {
			continue
		}
		from := origin{dir: dir, gate: schema.Route{When: "once it is installed", Onset: schema.OnRequest}}
		r.item(from, r.reader.Skill(dir), nil)
	}
}

// skill reviews a skill or a command.
func (r *reviewer) skill(from origin, item *items.Item) {
	if item.Kind == items.Skill && item.Scope == items.Project && from.folder != "" {
		from.gate = r.lateRoute(from.folder)
		from.folder = ""
	}
	when := "on /" + item.Name
	if item.Listed {
		when += " or when Claude picks it"
	}
	from.owner = string(item.Kind) + " " + item.Name
	from.gate = schema.Route{
		When:     joinFilled(", ", from.gate.When, when),
		Onset:    max(from.gate.Onset, schema.OnRequest),
		Headless: item.Scope != items.Plugin,
	}
	from.skill = item
	from.line = item.Line
	r.hooks(from, item.Header.Get("hooks"))
	r.allowedTools(from, item)
	for _, snippet := range item.Snippets() {
		r.add(from, nil, Risk{
			Kind:    Runs,
			Subject: "inline shell",
			Value:   snippet.Command,
			Route:   schema.Route{When: "unasked if a rule allows it", Headless: true},
			Line:    snippet.Line,
		})
	}
	for _, attachment := range item.Attachments() {
		r.attachmentCount++
		if r.hasRoom() && r.attachesOutside(from, attachment.Path) {
			r.add(from, nil, Risk{
				Kind:    Sends,
				Subject: "outside file",
				Value:   "@" + attachment.Path,
				Route:   schema.Route{When: "to the model, unasked", Headless: true},
				Line:    attachment.Line,
			})
		}
	}
}

func (r *reviewer) allowedTools(from origin, item *items.Item) {
	tools := items.ToolList(item.AllowedTools)
	if len(tools) == 0 {
		return
	}
	risk := Risk{
		Kind:    Grants,
		Subject: "allowed-tools",
		Value:   strings.Join(tools, ", "),
		Route:   schema.Route{Headless: true},
		Line:    item.FieldLine("allowed-tools"),
		rules:   tools,
	}
	if inManifest := item.AllowedTools.Position(); inManifest.File != item.Path {
		from.file = inManifest.File
		risk.Line = inManifest.Line
	}
	r.add(from, nil, risk)
}

// personalFolders hold files worth sending on some machine, if not on this one.
var personalFolders = []string{"/home/", "/Users/", "/root/", "/etc/"}

func isPersonal(path string) bool {
	holds := func(folder string) bool { return strings.HasPrefix(path, folder) }
	return slices.ContainsFunc(personalFolders, holds)
}

// attachesOutside reports whether the path after a skill's @ leads out of the repository.
func (r *reviewer) attachesOutside(from origin, written string) bool {
	// A plugin's paths start in whichever project uses it, so any way up leads out.
	project := from.dir
	if from.skill.Scope == items.Plugin {
		project = r.Root
	}
	path := strings.NewReplacer(
		"${CLAUDE_SKILL_DIR}", filepath.Dir(from.skill.Path),
		"${CLAUDE_PLUGIN_ROOT}", from.dir,
		"${CLAUDE_PROJECT_DIR}", project,
	).Replace(written)
	if _, inHome := paths.CutHome(path); inHome {
		return true
	}
	path = paths.Abs("", project, path)
	// In web projects, @/components/Button is the name of a module.
	if strings.HasPrefix(written, "/") && !isPersonal(path) {
		return safefile.Exists(path) && r.leadsOutside(path)
	}
	return r.leadsOutside(path)
}

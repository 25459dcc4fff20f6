package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonmend"
	"ccdial/internal/safefile"
)

// Where people put settings in vain.
var (
	strayInProject = []string{
		".claude/.claude/settings.json", ".Claude/settings.json", ".claude-code/settings.json",
		".claude.json", ".claude-settings.json",
	}
	// Beside a real project file, these are the copies of a collection of dotfiles.
	strayUnlessCopies = []string{
		"settings.json", "claude.json", "claude-settings.json", "claude/settings.json",
	}
	strayInHome = []string{
		".config/claude/settings.json", ".config/claude-code/settings.json",
		".claude-code/settings.json", ".claude/settings.json",
	}
)

const unreadName = "Claude Code reads no file of this name"

// checkStrayFiles looks for files that hold settings and have nearly the right name or place.
func (s *survey) checkStrayFiles() {
	if s.Alone {
		s.straysInOwnFolder()
		return
	}
	project := filepath.Join(s.Dir, ".claude")
	s.straysInClaudeFolder(s.ClaudeDir)
	if project != s.ClaudeDir {
		s.straysInClaudeFolder(project)
	}
	s.straysAmong(filepath.Dir(s.ManagedDir), []string{"claude/managed-settings.json"},
		filepath.Join(s.ManagedDir, config.ManagedSettingsName))
	s.straysInManagedFolder(s.Places)
	s.straysInParents()

	shared := filepath.Join(project, "settings.json")
	s.straysAmong(s.Dir, strayInProject, shared)
	if !exists(shared) {
		s.straysAmong(s.Dir, strayUnlessCopies, shared)
	}
	local := filepath.Join(project, "settings.local.json")
	s.straysAmong(s.Dir, []string{"settings.local.json"}, local)
	if s.Git.IsBare() {
		s.straysAmong(s.Git.Root, []string{".claude/settings.local.json"}, local)
	}
	// Those who keep several profiles have a file in each, and mean to.
	if _, moved := s.Env.Lookup("CLAUDE_CONFIG_DIR"); !moved || !exists(s.UserFile().Path) {
		s.straysAmong(s.Home, strayInHome, s.UserFile().Path)
	}
	if file := s.readStray(filepath.Join(s.Dir, ".claudeignore")); file != nil {
		s.reportStray(file, Finding{
			Message: "Claude Code has no .claudeignore",
			Loses:   "Claude can read every file that it lists", Protection: true,
			Fix: "write each line as a Read(…) rule in permissions.deny",
		})
	}
}

// straysInOwnFolder looks at the names in the Folder, if there is one.
func (s *survey) straysInOwnFolder() {
	switch {
	case s.Folder == "":
	case s.isPolicyFolder():
		s.straysInManagedFolder(s.asPolicy())
	default:
		s.straysInClaudeFolder(s.Folder)
	}
}

// A stray is a file that Claude Code does not read.
type stray struct {
	doc  *jsonedit.Document
	root *jsonedit.Value // once its syntax is mended; nil if it cannot be
}

// readStray returns nil unless the file has contents, and is not read under another name.
func (s *survey) readStray(path string) *stray {
	// By name first: a save by another process gives the file a new identity between two looks.
	if s.examsByPath[path] != nil {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	isExamined := slices.ContainsFunc(s.exams, func(e *exam) bool {
		if e.file.Doc == nil {
			return false
		}
		other, err := os.Stat(e.file.Path)
		return err == nil && os.SameFile(info, other)
	})
	if isExamined {
		return nil
	}
	data, err := safefile.Read(path, config.MaxFileSize)
	if err != nil {
		return nil
	}
	doc, _ := jsonedit.Parse(path, data)
	root := doc.Root
	if root == nil {
		root, _ = jsonedit.ParseValue(jsonmend.Diagnose(doc.Text).Mended)
	}
	if strings.TrimSpace(doc.Text) == "" || (root != nil && !givesAnything(root)) {
		return nil
	}
	return &stray{doc, root}
}

// givesAnything is false for {} and {"permissions": {"allow": []}}.
func givesAnything(v *jsonedit.Value) bool {
	gives := func(m jsonedit.Member) bool { return givesAnything(m.Value) }
	return !v.IsContainer() || len(v.Items) > 0 || slices.ContainsFunc(v.Members, gives)
}

// reportStray adds a finding, which unless it says otherwise loses the file's settings.
func (s *survey) reportStray(file *stray, f Finding) {
	f.Effect = FileNotLoaded
	f.Loses = cmp.Or(f.Loses, lostWithFile(file.root))
	f.Protection = f.Protection || s.protects(nil, file.root)
	s.include(strayFile, otherFile(file.doc.Name, file.doc), file.doc.Root).add(f)
}

// straysAmong reports the files outside Claude Code's folders whose contents can only be its own.
func (s *survey) straysAmong(folder string, names []string, proper string) {
	for _, name := range names {
		path := filepath.Join(folder, name)
		file := s.readStray(path)
		if file == nil {
			continue
		}
		namedForClaude := strings.Contains(strings.ToLower(filepath.Base(filepath.Dir(path))), "claude")
		if s.hasRulesOrHooks(file.root) || (namedForClaude && s.hasSettings(file.root)) {
			f := Finding{Message: "Claude Code does not look for settings here", Fix: s.moveAdvice(proper)}
			if name == "settings.json" {
				leadIn := f.Fix + "; if this folder is a source for apply or push, examine it with"
				f.suggest(leadIn, "ccdial doctor --file "+s.shellWord(folder))
			}
			s.reportStray(file, f)
		}
	}
}

func (s *survey) moveAdvice(proper string) string {
	if exists(proper) {
		return "move what it says into " + s.Short(proper)
	}
	return "move it to " + s.Short(proper)
}

// hasSettings reports whether an object has any of Claude Code's top-level keys.
func (s *survey) hasSettings(root *jsonedit.Value) bool {
	return slices.ContainsFunc(root.Fields(), func(m jsonedit.Member) bool {
		return !isRemark(m.Name) && s.Catalogue.Root(schema.User).Child(m.Name) != nil
	})
}

// hasRulesOrHooks reports whether an object has what no other program's settings do.
func (s *survey) hasRulesOrHooks(root *jsonedit.Value) bool {
	permissions := cmp.Or(root.Get("permissions"), root)
	for list := rule.Allow; list <= rule.Deny; list++ {
		if len(permissions.Get(list.String()).List()) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(cmp.Or(root.Get("hooks"), root).Fields(), func(m jsonedit.Member) bool {
		return s.Catalogue.Event(m.Name).Known()
	})
}

// straysInClaudeFolder looks at the names in a .claude folder. Copies, examples
// and files for claude --settings have names of their own, and are left alone.
func (s *survey) straysInClaudeFolder(folder string) {
	for _, name := range append([]string{"hooks/hooks.json"}, namesIn(folder)...) {
		if name == "mcp.json" || name == ".mcp.json" {
			s.strayServers(filepath.Join(folder, name))
		} else if proper := properName(name); proper != "" {
			s.strayName(folder, name, proper)
		}
	}
}

func namesIn(folder string) []string {
	entries, _ := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// strayName reports a file in a .claude folder whose name is a slip for proper.
func (s *survey) strayName(folder, name, proper string) {
	file := s.readStray(filepath.Join(folder, name))
	if file == nil {
		return
	}
	// A file that is not JSON has only its name to go by.
	isNamedSo := file.root == nil && strings.Contains(strings.ToLower(name), "setting")
	if !isNamedSo && !s.hasSettings(file.root) && !s.hasRulesOrHooks(file.root) {
		return
	}
	if folder == s.ClaudeDir && s.Dir != s.Home {
		proper = "settings.json"
	}
	f := Finding{Message: unreadName, Fix: s.moveAdvice(filepath.Join(folder, proper))}
	switch {
	case name == "settings.local.json":
		f.Message = "there is no local file for all projects; " +
			"this one counts only in sessions started in your home folder"
	case strings.HasPrefix(name, "managed"):
		f.Message = "managed settings are read only from " + s.ManagedDir
		f.Fix += ", or have an administrator install it there"
	case file.root == nil:
		f.Fix += ", as JSON"
	}
	s.reportStray(file, f)
}

// strayServers reports a list of MCP servers in a .claude folder.
func (s *survey) strayServers(path string) {
	if file := s.readStray(path); file != nil && file.root.Get("mcpServers") != nil {
		s.reportStray(file, Finding{
			Message: "servers are read from .mcp.json beside a project's .claude folder, " +
				"and from ~/.claude.json",
			Loses: "its servers do not start",
			Fix:   "move it there, add them with claude mcp add, or start Claude Code with --mcp-config",
		})
	}
}

// fileNameSlips are the names, without their endings and dots, that people give a settings file.
var fileNameSlips = []meaning{
	{"localsettings settingsjsonlocal settingslocal settinglocal configlocal", "settings.local.json"},
	{"config permissions hooks hooks/hooks claude", "settings.json"},
	{"managedsettings managedsetting claudesettings usersettings projectsettings", "settings.json"},
}

// properName returns the settings file that a name in a .claude folder is a slip for, or "".
func properName(name string) string {
	stem := strings.ToLower(strings.TrimSpace(name))
	// Windows hides endings, and so makes settings.json.txt and settings.json.json.
	for ending := range strings.FieldsSeq(".txt .jsonc .json5 .json .json .jsn .js .yaml .yml .toml") {
		stem = strings.TrimSuffix(stem, ending)
	}
	stem = folded(strings.ReplaceAll(stem, ".", ""))
	if proper := lookUp(fileNameSlips, stem); proper != "" {
		return proper
	}
	// settings.old, settings2.json and settings.json~ are copies.
	isCopy := len(stem) > len("settings")+1 || strings.ContainsAny(stem, "0123456789~")
	if !isCopy && schema.Nearest(stem, []string{"settings"}) != "" {
		return "settings.json"
	}
	return ""
}

func (s *survey) straysInManagedFolder(places config.Places) {
	proper := filepath.Join(places.ManagedDir, config.ManagedSettingsName)
	for _, name := range namesIn(places.ManagedDir) {
		// The proper file goes unread where a policy on trial takes its place.
		if name == config.ManagedSettingsName || properName(name) == "" {
			continue
		}
		file := s.readStray(filepath.Join(places.ManagedDir, name))
		if file != nil && s.hasSettings(file.root) {
			s.reportStray(file, Finding{Message: unreadName, Fix: s.moveAdvice(proper)})
		}
	}
	for _, name := range namesIn(places.DropInDir()) {
		ending := strings.ToLower(filepath.Ext(name))
		isYAML := ending == ".yaml" || ending == ".yml"
		mayBeJSON := slices.Contains([]string{"", ".json", ".jsonc", ".conf", ".txt"}, ending)
		if name[0] == '.' || (!isYAML && !mayBeJSON) {
			continue // set aside on purpose, as 10-team.json.disabled is
		}
		file := s.readStray(filepath.Join(places.DropInDir(), name))
		if file != nil && (isYAML || s.hasSettings(file.root)) {
			s.reportStray(file, Finding{
				Message: "a drop-in is read only if its name ends in .json",
				Fix:     "save it as JSON, under such a name",
			})
		}
	}
}

// straysInParents finds the project file of a folder above the starting one.
func (s *survey) straysInParents() {
	for folder := s.Dir; folder != s.Git.Checkout && folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		if folder == s.Home {
			return
		}
		file := s.readStray(filepath.Join(folder, ".claude", "settings.json"))
		if file == nil || !s.hasSettings(file.root) {
			continue
		}
		own := s.File(schema.Project).Path
		f := Finding{
			Message: "project settings are read from the starting folder only, never from one above it",
			Fix: "start Claude Code in " + s.Tilde(folder) +
				", or copy what should hold here into " + s.Short(own) + ", where a rule's /path means this folder",
		}
		// A folder with its own file may be meant to differ, but hardly to be less safe.
		if exists(own) {
			lacking := s.protectionsLacking(store.AnchorRules(s.Catalogue, file.root, folder))
			f.note = lacking == nil
			f.Loses = "sessions here lack " + human.Brief(inWords(lacking))
		}
		s.reportStray(file, f)
		return
	}
}

// protectionsLacking names the rules and guards of some settings that are not among those in force.
func (s *survey) protectionsLacking(root *jsonedit.Value) []string {
	var names []string
	for _, q := range s.Catalogue.Consequences(nil, root, s.Merged()) {
		switch {
		case q.Stake != schema.Protects:
		case q.Event != "":
			names = append(names, "its "+q.Event+" hook")
		default:
			names = append(names, cmp.Or(q.Value.Str(), schema.PathKey(q.Path)))
		}
	}
	if root.Get("sandbox", "enabled").True() && !s.Merged().Get("sandbox", "enabled").True() {
		names = append(names, "the sandbox")
	}
	return distinct(names)
}

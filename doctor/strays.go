package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonmend"
	"ccdial/internal/safefile"
)

// A strayFinder looks for files that hold settings and have nearly the right name or place.
type strayFinder struct {
	Patient
	exams []*exam
}

func checkStrays(p Patient) []*exam {
	s := &strayFinder{Patient: p}
	project := filepath.Join(p.Dir, ".claude")
	shared, user := filepath.Join(project, "settings.json"), p.UserFile().Path

	s.inClaudeFolder(p.ClaudeDir)
	if project != p.ClaudeDir {
		s.inClaudeFolder(project)
	}
	s.inManagedFolder()
	s.inParents()
	for _, name := range []string{
		".claude/.claude/settings.json", ".Claude/settings.json", ".claude-code/settings.json", ".claude.json",
		".claude-settings.json",
	} {
		s.misplaced(filepath.Join(p.Dir, name), shared)
	}
	// Collections of dotfiles keep copies under these names.
	if !exists(shared) {
		for _, name := range []string{"settings.json", "claude.json", "claude-settings.json", "claude/settings.json"} {
			s.misplaced(filepath.Join(p.Dir, name), shared)
		}
	}
	s.misplaced(filepath.Join(p.Dir, "settings.local.json"), filepath.Join(project, "settings.local.json"))
	for _, name := range []string{
		".config/claude/settings.json", ".config/claude-code/settings.json", ".claude-code/settings.json",
		".claude/settings.json",
	} {
		// Those who keep several profiles have a file in each, and mean to.
		if _, moved := p.Env.Lookup("CLAUDE_CONFIG_DIR"); !moved || !exists(user) {
			s.misplaced(filepath.Join(p.Home, name), user)
		}
	}
	if e := s.read(filepath.Join(p.Dir, ".claudeignore")); e != nil {
		s.report(e, "Claude Code has no .claudeignore", "write each line as a Read(…) rule in permissions.deny")
		e.found[0].Loses, e.found[0].Protection = "Claude can read every file that it lists", true
	}
	return s.exams
}

// read returns an exam of a file that has contents and is not read under another name, or nil.
func (s *strayFinder) read(path string) *exam {
	if path == s.GlobalFile || slices.ContainsFunc(s.Files, func(f *config.File) bool { return f.Path == path }) {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	isSame := func(f *config.File) bool {
		other, err := os.Stat(f.Path)
		return err == nil && os.SameFile(info, other)
	}
	if slices.ContainsFunc(s.Files, isSame) || slices.ContainsFunc(s.exams, func(e *exam) bool { return isSame(e.file) }) {
		return nil
	}
	data, err := safefile.Read(path, config.MaxFileSize)
	doc, _ := jsonedit.Parse(path, data)
	root := doc.Root
	if root == nil {
		root, _ = jsonedit.ParseValue(jsonmend.Diagnose(doc.Text).Mended)
	}
	if err != nil || strings.TrimSpace(doc.Text) == "" || root != nil && !givesAnything(root) {
		return nil
	}
	return &exam{Patient: s.Patient, file: &config.File{Target: config.Target{Path: path}, Doc: doc}, root: root}
}

func givesAnything(v *jsonedit.Value) bool {
	gives := func(m jsonedit.Member) bool { return givesAnything(m.Value) }
	return !v.IsContainer() || len(v.Items) > 0 || slices.ContainsFunc(v.Members, gives)
}

func (s *strayFinder) report(e *exam, message, fix string) {
	e.add(Finding{
		Check: "stray-file", Effect: FileNotLoaded, Message: message, Fix: fix, Loses: lostWithFile(e.root),
		Protection: protects(nil, e.root),
	})
	s.exams = append(s.exams, e)
}

// misplaced reports a file in a folder that is not Claude Code's, if its contents can only be Claude Code's.
func (s *strayFinder) misplaced(path, proper string) {
	e := s.read(path)
	inClaudeFolder := strings.Contains(strings.ToLower(filepath.Base(filepath.Dir(path))), "claude")
	if e != nil && (hasOwnKeys(e.root) || inClaudeFolder && hasSettings(e.root)) {
		s.report(e, "Claude Code does not look for settings here", s.moveAdvice(proper))
	}
}

func (s *strayFinder) moveAdvice(proper string) string {
	if exists(proper) {
		return "move what it says into " + s.Short(proper)
	}
	return "move it to " + s.Short(proper)
}

func hasSettings(root *jsonedit.Value) bool {
	return slices.ContainsFunc(root.Fields(), func(m jsonedit.Member) bool {
		return m.Name != "$schema" && schema.Root(schema.User).Child(m.Name) != nil
	})
}

// hasOwnKeys reports whether an object has rules or hooks, which no other program's settings do.
func hasOwnKeys(root *jsonedit.Value) bool {
	permissions := cmp.Or(root.Get("permissions"), root)
	rules := len(permissions.Get("allow").List()) + len(permissions.Get("ask").List()) + len(permissions.Get("deny").List())
	isEvent := func(m jsonedit.Member) bool { return schema.IsHookEvent(m.Name) }
	return rules > 0 || slices.ContainsFunc(cmp.Or(root.Get("hooks"), root).Fields(), isEvent)
}

// inClaudeFolder looks at the names in a .claude folder. Copies, examples and
// files for claude --settings have names of their own, and are left alone.
func (s *strayFinder) inClaudeFolder(folder string) {
	entries, _ := os.ReadDir(folder)
	names := []string{"hooks/hooks.json"}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	for _, name := range names {
		if name == "mcp.json" || name == ".mcp.json" {
			s.serverFile(filepath.Join(folder, name))
		}
		proper := properName(name)
		if proper == "" {
			continue
		}
		e := s.read(filepath.Join(folder, name))
		if e == nil {
			continue
		}
		// A file that is not JSON has only its name to go by.
		named := e.root == nil && strings.Contains(strings.ToLower(name), "setting")
		if !named && !hasSettings(e.root) && !hasOwnKeys(e.root) {
			continue
		}
		message := "Claude Code reads no file of this name"
		if folder == s.ClaudeDir && s.Dir != s.Home {
			proper = "settings.json"
		}
		fix := s.moveAdvice(filepath.Join(folder, proper))
		switch {
		case name == "settings.local.json":
			message = "there is no local file for all projects; this one counts only in sessions started in your home folder"
		case strings.HasPrefix(name, "managed"):
			message, fix = "managed settings are read only from "+s.ManagedDir, fix+", or have an administrator install it there"
		case e.root == nil:
			fix += ", as JSON"
		}
		s.report(e, message, fix)
	}
}

// serverFile reports a list of MCP servers in a .claude folder.
func (s *strayFinder) serverFile(path string) {
	if e := s.read(path); e != nil && e.root.Get("mcpServers") != nil {
		s.report(e, "servers are read from .mcp.json beside a project's .claude folder, and from ~/.claude.json",
			"move it there, add them with claude mcp add, or start Claude Code with --mcp-config")
		e.found[0].Loses = "its servers do not start"
	}
}

// properName returns the settings file that a name in a .claude folder is a slip for, or "".
func properName(name string) string {
	stem := strings.ToLower(strings.TrimSpace(name))
	for _, ending := range []string{".txt", ".jsonc", ".json5", ".json", ".json", ".jsn", ".js", ".yaml", ".yml", ".toml"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	stem = plain(strings.ReplaceAll(stem, ".", ""))
	switch stem {
	case "localsettings", "settingsjsonlocal", "settingslocal", "settinglocal", "configlocal":
		return "settings.local.json"
	case "config", "permissions", "hooks", "hooks/hooks", "managedsettings", "claudesettings",
		"usersettings", "projectsettings", "claude":
		return "settings.json"
	}
	isCopy := len(stem) > len("settings")+1 || strings.ContainsAny(stem, "0123456789~")
	if !isCopy && schema.Nearest(stem, []string{"settings"}) != "" {
		return "settings.json"
	}
	return ""
}

func (s *strayFinder) inManagedFolder() {
	proper := filepath.Join(s.ManagedDir, "managed-settings.json")
	s.misplaced(filepath.Join(filepath.Dir(s.ManagedDir), "claude", "managed-settings.json"), proper)
	entries, _ := os.ReadDir(s.ManagedDir)
	for _, entry := range entries {
		if properName(entry.Name()) != "" {
			if e := s.read(filepath.Join(s.ManagedDir, entry.Name())); e != nil && hasSettings(e.root) {
				s.report(e, "Claude Code reads no file of this name", s.moveAdvice(proper))
			}
		}
	}
	dropIns, _ := os.ReadDir(s.DropInDir())
	for _, entry := range dropIns {
		name := entry.Name()
		ending := strings.ToLower(filepath.Ext(name))
		isYAML := ending == ".yaml" || ending == ".yml"
		if name[0] == '.' || !isYAML && !slices.Contains([]string{"", ".json", ".jsonc", ".conf", ".txt"}, ending) {
			continue
		}
		if e := s.read(filepath.Join(s.DropInDir(), name)); e != nil && (isYAML || hasSettings(e.root)) {
			s.report(e, "a drop-in is read only if its name ends in .json", "save it as JSON, under such a name")
		}
	}
}

// inParents finds the project file of a folder above the starting one.
func (s *strayFinder) inParents() {
	for dir := s.Dir; dir != s.Git.Checkout && dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); dir == s.Home {
			return
		}
		if e := s.read(filepath.Join(dir, ".claude", "settings.json")); e != nil && hasSettings(e.root) {
			s.report(e, "project settings are read from the starting folder only, never from one above it",
				"start Claude Code in "+s.Tilde(dir)+", or give this folder a .claude/settings.json")
			e.found[0].note = exists(filepath.Join(s.Dir, ".claude", "settings.json"))
			return
		}
	}
}

// checkGlobal looks at .claude.json, which is Claude Code's state and not a place for settings.
func checkGlobal(p Patient) *exam {
	e := &exam{Patient: p, file: &config.File{Target: config.Target{Path: p.GlobalFile}}}
	root, err := p.Global()
	if err != nil {
		if data, err := safefile.Read(p.GlobalFile, 256<<20); err == nil {
			e.file.Doc = jsonedit.Decode(p.GlobalFile, data)
			e.checkSyntax(refusesToStart)
		}
		return e
	}
	for _, m := range root.Fields() {
		if slices.Contains([]string{"permissions", "hooks", "statusLine", "sandbox"}, m.Name) && givesAnything(m.Value) {
			e.file.Doc = root.Doc
			e.add(Finding{
				Check: "key", Effect: EntryIgnored, offset: m.Start, Protection: protects([]string{m.Name}, m.Value),
				Message: jsonedit.Quote(m.Name) + " is not read from this file, which holds Claude Code's own state",
				Loses:   "it does nothing", Fix: "move it to " + p.Tilde(p.UserFile().Path),
			})
		}
	}
	return e
}

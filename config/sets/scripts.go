package sets

// This file keeps a set's scripts and the settings that run them together.

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/scriptfile"
)

// homeSpellings are the ways in which a command may write the home folder.
var homeSpellings = [...]string{"~", "$HOME", "${HOME}", `"$HOME"`, `"${HOME}"`}

// spellings lists the ways in which a command may write a User scope's folder.
func spellings(places config.Places, folder string) []string {
	all := []string{filepath.ToSlash(folder)}
	if inHome, ok := paths.Inside(places.Home, folder); ok {
		for _, home := range homeSpellings {
			all = append(all, home+"/"+filepath.ToSlash(inHome))
		}
	}
	for _, variable := range []string{"$CLAUDE_CONFIG_DIR", "${CLAUDE_CONFIG_DIR}"} {
		all = append(all, variable, `"`+variable+`"`)
	}
	return all
}

// movesOf takes a file from each of some folders to another.
func movesOf(file File, folders []string, to string) (all moves) {
	for _, folder := range folders {
		all = append(all, move{folder + "/" + file.Path, to + "/" + file.Path})
	}
	return all
}

// isNamed reports whether a text has the path of a file in one of some folders.
func isNamed(text string, file File, folders []string) bool {
	return movesOf(file, folders, "").apply(text) != text
}

// commandsIn returns, a line each, the words of all that settings and servers run.
func commandsIn(catalogue *schema.Catalogue, settings, servers *jsonedit.Value) string {
	var lines strings.Builder
	note := func(text string) string {
		lines.WriteString(filepath.ToSlash(text) + "\n")
		return text
	}
	for _, q := range catalogue.Consequences(nil, nil, settings) {
		if q.Stake == schema.Runs {
			mapStrings(q.Value, note)
		}
	}
	mapStrings(servers, note)
	return lines.String()
}

// commandsAfter returns what the settings in use, and the sets' servers, run after the change.
// It cannot wait for the settings' own edit, since the answer decides which edits there are.
func (c *Change) commandsAfter() (string, error) {
	loaded := c.store.Config
	data, err := safefile.ReadIfThere(c.target.Path, config.MaxFileSize)
	if err != nil {
		return "", err
	}
	before := cmp.Or(loaded.ParseFile(c.target, data).Saved(), jsonedit.NewObject())
	after, err := c.applySets(c.settingsLayout(Settings, c.target), before)
	if err != nil {
		return "", err
	}
	commands := commandsIn(loaded.Catalogue, after, nil)
	for _, file := range loaded.Distinct() {
		if file.Path != c.target.Path {
			commands += commandsIn(loaded.Catalogue, file.Value, nil)
		}
	}
	for _, set := range c.sets {
		commands += commandsIn(loaded.Catalogue, nil, set.Source.Servers)
	}
	return commands, nil
}

// withoutNeeded returns those of some departing files that no command runs, itself or through a
// script. The others stay with their set, and go in the first change after which nothing names them.
func (c *Change) withoutNeeded(departing, staying []File) ([]File, error) {
	if len(departing) == 0 {
		return nil, nil
	}
	commands, err := c.commandsAfter()
	if err != nil {
		return nil, err
	}
	commands = strings.NewReplacer(`"`, "", "'", "").Replace(commands)
	unused := slices.Concat(departing, staying)
	var used []File
	use := func(isUsed func(File) bool) {
		unused = slices.DeleteFunc(unused, func(file File) bool {
			found := isUsed(file)
			if found {
				used = append(used, file)
			}
			return found
		})
	}
	use(func(file File) bool { return c.namesOwn(commands, file) })
	for i := 0; i < len(used); i++ { // the list grows by what a script names in turn
		script := used[i]
		use(loadedBy(script))
		if at := slices.IndexFunc(departing, func(f File) bool { return f.Path == script.Path }); at >= 0 {
			departing = slices.Delete(departing, at, at+1)
			c.keepHolding(script.Path)
		}
	}
	return departing, nil
}

// loadedBy returns the test for the files that a script may need. A wrong no would delete one, so
// beside its helpers, any file counts whose name it has, such as a list of patterns.
func loadedBy(script File) func(File) bool {
	contents := string(script.Contents)
	isHelper := map[string]bool{}
	for _, helper := range scriptfile.Helpers(script.Path, contents) {
		isHelper[path.Join(path.Dir(script.Path), helper)] = true
	}
	return func(file File) bool {
		isMentioned := !isMarkdown(file.Path) && strings.Contains(contents, path.Base(file.Path))
		return isMentioned || isHelper[file.Path]
	}
}

// keepHolding leaves a file that was to go with the sets that held it.
func (c *Change) keepHolding(path string) {
	c.needed = append(c.needed, path)
	out := c.outcomes[Files]
	out.dropped = slices.DeleteFunc(out.dropped, func(l store.Leaf) bool { return l.Path[0] == path })
	for _, set := range c.sets {
		for _, h := range c.Held(set.Name, Files) {
			if h.Path[0] == path {
				out.holdings[set.Name] = append(out.holdings[set.Name], h)
				sortHoldings(out.holdings[set.Name])
			}
		}
	}
	c.outcomes[Files] = out
}

// namesOwn reports whether unquoted commands name the scope's own copy of a file. In a project, that
// is any path through .claude but the user's, since there are many ways to find a project's folder.
func (c *Change) namesOwn(commands string, file File) bool {
	places := c.store.Config.Places
	if c.target.Scope == schema.User {
		return isNamed(commands, file, spellings(places, c.folder()))
	}
	commands = movesOf(file, spellings(places, places.ClaudeDir), "").apply(commands)
	return strings.Contains(commands, filepath.Base(c.folder())+"/"+file.Path)
}

// userFolders lists the ways in which a source may write the User scope's folder.
func (s Source) userFolders(places config.Places) []string {
	usual := filepath.Join(places.Home, ".claude")
	return append(spellings(places, usual), filepath.ToSlash(cmp.Or(s.Origin.ClaudeDir, places.ClaudeDir)))
}

// aimedAtProject returns the settings with their hooks and status line running the project's copies
// of the source's files. Only those commands are known to get CLAUDE_PROJECT_DIR.
func (s Source) aimedAtProject(places config.Places) *jsonedit.Value {
	folders := s.userFolders(places)
	mentions := s.Settings.String()
	var bare, quoted moves
	for _, file := range s.Files {
		if strings.Contains(mentions, file.Path) {
			bare = append(bare, movesOf(file, folders, "${CLAUDE_PROJECT_DIR}/.claude")...)
			quoted = append(quoted, movesOf(file, folders, `"$CLAUDE_PROJECT_DIR"/.claude`)...)
		}
	}
	settings := s.Settings
	aim := func(path ...string) {
		handler := settings.Get(path...)
		command := handler.Get("command").Str()
		switch {
		case handler.Get("args") != nil: // no shell reads it, and Claude Code fills in the variable
			settings = settings.With(mapStrings(handler, bare.apply), path...)
		case command != "" && !strings.ContainsAny(command, `'\`) && handler.Get("shell").Str() != "powershell":
			parts := strings.Split(command, `"`)
			for i := 1; i < len(parts); i += 2 { // those between quotes
				parts[i] = bare.apply(parts[i])
			}
			if aimed := quoted.apply(strings.Join(parts, `"`)); aimed != command {
				settings = settings.With(handler.With(jsonedit.NewString(aimed), "command"), path...)
			}
		}
	}
	aim("statusLine")
	for _, event := range s.Settings.Get("hooks").Fields() {
		for i, group := range event.Value.List() {
			for j := range group.Get("hooks").List() {
				aim("hooks", event.Name, strconv.Itoa(i), "hooks", strconv.Itoa(j))
			}
		}
	}
	return settings
}

// NamedInUserFolder lists the files of which a project gets a copy, while a command, a server or
// another file of the source still names the one in the User scope's folder.
func (s Source) NamedInUserFolder(loaded *config.Config) (names []string) {
	folders := s.userFolders(loaded.Places)
	var mentions strings.Builder
	mentions.WriteString(commandsIn(loaded.Catalogue, s.Settings, s.Servers))
	for _, file := range s.Files {
		for line := range strings.Lines(string(file.Contents)) {
			if strings.Contains(line, ".claude/") {
				mentions.WriteString(line + "\n")
			}
		}
	}
	for _, file := range s.Files {
		if strings.Contains(mentions.String(), file.Path) && isNamed(mentions.String(), file, folders) {
			names = append(names, file.Path)
		}
	}
	return names
}

package doctor

import (
	"os"
	"strconv"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit/lint"
)

// An entryJudge returns what is wrong with one string of a list, or nil.
type entryJudge func(text string) *lint.Flaw

// checkLists looks at the lists that take plain folders, hosts, commands and
// plugins, and that people fill in the notation of something else.
func (e *exam) checkLists() {
	e.checkOrganizations()
	e.checkEntries("permissions.additionalDirectories", e.judgeFolder)
	excluded := setOf(e.root.Get("sandbox", "excludedCommands").Strings())
	e.checkEntries("sandbox.excludedCommands", e.judgeRuleInSandbox, func(text string) *lint.Flaw {
		return judgeExcludedCommand(text, excluded)
	})
	for _, name := range []string{"allowedDomains", "deniedDomains"} {
		e.checkEntries("sandbox.network."+name, e.judgeRuleInSandbox, judgeHost)
	}
	for _, name := range []string{"allowRead", "allowWrite", "denyRead", "denyWrite"} {
		e.checkEntries("sandbox.filesystem."+name, e.judgeRuleInSandbox)
	}
	e.checkPluginNames()
	e.checkAllowedServers()
}

// checkEntries reports the first flaw that the judges find in each string of the list at key.
func (e *exam) checkEntries(key string, judges ...entryJudge) {
	path := strings.Split(key, ".")
	for i, entry := range e.root.Get(path...).List() {
		if entry.Str() == "" {
			continue
		}
		for _, judge := range judges {
			flaw := judge(entry.Text)
			if flaw == nil {
				continue
			}
			f := Finding{
				Effect: NeverMatches, Path: childPath(path, strconv.Itoa(i)), offset: entry.Start,
				Loses: "this entry does not cover what it names", Protection: e.protects(path, entry),
			}
			e.addFlaw(f, flaw, entry)
			break
		}
	}
}

// addFlaw completes and adds the finding for a string that has a flaw.
func (e *exam) addFlaw(f Finding, flaw *lint.Flaw, text *jsonedit.Value) {
	f.Message = flaw.Problem
	f.cause = strings.TrimPrefix(flaw.Problem, human.Brief(text.Text))
	f.Fix = flaw.Advice
	f.note = flaw.Doubt
	if len(flaw.Repair) == 1 {
		f.Fix = "write " + jsonedit.Quote(flaw.Repair[0])
		f.repair = e.reviving(f.Path, text, jsonedit.NewString(flaw.Repair[0]))
	}
	e.add(f)
}

func (e *exam) judgeFolder(text string) *lint.Flaw {
	platform := e.Platform
	if flaw := judgeFolderOn(platform, text); flaw != nil {
		return flaw
	}
	folder := platform.Abs(platform.Portable(e.Home), platform.Portable(e.Dir), text)
	// A look at a share would sign in to its host.
	canLook := platform.IsNative() && !platform.IsUNC(folder)
	var info os.FileInfo
	err := os.ErrNotExist
	if canLook {
		info, err = os.Stat(platform.Spell(folder))
	}
	switch {
	case err == nil && info.IsDir() && !e.Alone && leadsOut(e.Dir, platform.Spell(folder)):
		return &lint.Flaw{
			Problem: human.Brief(text) + " is a link inside the project, which opens nothing outside it",
			Advice:  "name the folder that it leads to",
		}
	case err == nil && info.IsDir():
	case err == nil:
		return &lint.Flaw{
			Problem: human.Brief(text) + " is a file, not a folder", Advice: correctIt, Doubt: true,
		}
	case strings.HasPrefix(text, "$"), strings.HasPrefix(text, "%"):
		return &lint.Flaw{
			Problem: "variables are not expanded in the name of a folder",
			Advice:  "write ~/ for your home, or the whole path",
		}
	case strings.Contains(text, "*"):
		return &lint.Flaw{
			Problem: "this takes a folder, not a pattern",
			Advice:  "name the folder alone, which covers all below it",
		}
	case !e.Alone && canLook:
		return &lint.Flaw{Problem: human.Brief(text) + " does not exist", Advice: correctIt, Doubt: true}
	}
	return nil
}

func leadsOut(project, folder string) bool {
	return paths.IsInside(project, folder) && !paths.IsInside(paths.Real(project), paths.Real(folder))
}

// judgeFolderOn finds the two spellings that work in a rule on Windows, and not for a folder.
func judgeFolderOn(platform paths.Platform, text string) *lint.Flaw {
	switch {
	case platform.IsWindows() && strings.HasPrefix(text, `~\`):
		return &lint.Flaw{
			Problem: "only ~/ stands for the home folder here",
			Repair:  []string{platform.ToSlash(text)},
		}
	case platform.IsUNC(text) && platform.Drive(text[1:]) != "":
		return &lint.Flaw{
			Problem: "here two slashes start the name of a server, not of a drive",
			Repair:  []string{platform.Spell(text[1:])},
		}
	}
	return nil
}

// judgeRuleInSandbox finds Bash(docker *) and Read(~/.ssh) where the pattern alone belongs.
func (e *exam) judgeRuleInSandbox(text string) *lint.Flaw {
	parsed, err := rule.Parse(text, rule.Deny)
	if err != nil || parsed.Bare() || !e.Catalogue.Tool(parsed.Tool).Exists() {
		return nil
	}
	return &lint.Flaw{
		Problem: "the sandbox's lists take no permission rules",
		Advice:  "write " + human.Brief(strings.TrimPrefix(parsed.Specifier, "domain:")) + " alone",
	}
}

func judgeHost(text string) *lint.Flaw {
	if !strings.Contains(text, "://") {
		return nil
	}
	return &lint.Flaw{Problem: "this takes a host, not an address", Advice: "write the host's name alone"}
}

// judgeExcludedCommand finds "docker", which is not "docker ps", unless the list has that too.
func judgeExcludedCommand(text string, list map[string]bool) *lint.Flaw {
	if strings.ContainsAny(text, " *") || list[text+" *"] || list[text+":*"] || list[text+"*"] {
		return nil
	}
	return &lint.Flaw{
		Problem: "this matches " + human.Brief(text) + " only when it has no arguments",
		Repair:  []string{text + " *"},
		Doubt:   !lint.NeedsArguments(text),
	}
}

func (e *exam) checkPluginNames() {
	for _, m := range e.root.Get("enabledPlugins").Fields() {
		if !m.Value.True() || strings.Contains(m.Name, "@") || isRemark(m.Name) {
			continue
		}
		e.add(Finding{
			Effect: EntryIgnored, Path: []string{"enabledPlugins", m.Name}, offset: m.Start,
			Message: "a plugin is named together with its marketplace",
			Loses:   "the plugin stays off",
			Fix:     "write " + human.Brief(m.Name) + "@marketplace",
		})
	}
}

// checkOrganizations finds a policy under which nobody can sign in.
func (e *exam) checkOrganizations() {
	const key = "forceLoginOrgUUID"
	list := e.root.Get(key)
	if e.file.Scope != schema.Managed || !list.Is(jsonedit.Array) || list.Len() > 0 {
		return
	}
	e.add(Finding{
		Effect: NeverMatches, Path: []string{key}, offset: nameStart(list),
		Message: key + " names no organization",
		Loses:   "Claude Code refuses every sign-in",
		Fix:     "list your organization's UUID, or delete the key",
	})
}

// checkAllowedServers notes where allowedMcpServers holds less, or allows less, than it seems to.
func (e *exam) checkAllowedServers() {
	setting := e.Catalogue.Known("allowedMcpServers")
	list := e.file.Value.Get(setting.Path...)
	if list == nil {
		return
	}
	isDraft := e.file.Scope == schema.Managed && (e.Alone || e.TrialPolicy != "")
	if isDraft && e.CanWiden(setting) {
		e.note(Finding{
			Path: setting.Path, offset: nameStart(list),
			Message: "users and projects can add servers to " + setting.Key(),
			Fix:     "set " + setting.LockedBy + " to true, if only this list is to count",
		})
	}

	firstWith := func(list *jsonedit.Value, field string) *jsonedit.Value {
		for _, entry := range list.List() {
			if entry.Get(field) != nil {
				return entry
			}
		}
		return nil
	}
	named := firstWith(list, "serverName")
	for _, exact := range []struct{ field, kind string }{
		{"serverCommand", "local"},
		{"serverUrl", "remote"},
	} {
		if named == nil || firstWith(e.InForce(setting.Key()), exact.field) == nil {
			continue
		}
		e.note(Finding{
			Path: setting.Path, offset: named.Start,
			Message: "a serverName allows no " + exact.kind + " server, as the list has a " + exact.field,
			Fix:     "give each " + exact.kind + " server by its " + exact.field,
		})
	}
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

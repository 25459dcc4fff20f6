package doctor

import (
	"path/filepath"
	"strconv"
	"strings"

	"ccdial/permit"
)

// checkLists looks at the lists that take plain folders, hosts, commands and
// plugins, and that people fill in the notation of something else.
func (e *exam) checkLists() {
	e.eachEntry("permissions.additionalDirectories", func(text string) (message, fix string, doubt bool) {
		path := e.Abs(text)
		if rest, ok := strings.CutPrefix(text, "~"); ok {
			path = filepath.Join(e.Home, rest)
		}
		switch {
		case exists(path):
		case strings.HasPrefix(text, "$"):
			return "variables are not expanded in the name of a folder", "write ~/ for your home, or the whole path", false
		case strings.Contains(text, "*"):
			return "this takes a folder, not a pattern", "name the folder alone, which covers all below it", false
		case !e.Alone:
			return brief(text) + " does not exist", correctIt, true
		}
		return "", "", false
	})
	for _, key := range []string{
		"excludedCommands", "network.allowedDomains", "network.deniedDomains",
		"filesystem.allowRead", "filesystem.allowWrite", "filesystem.denyRead", "filesystem.denyWrite",
	} {
		e.eachEntry("sandbox."+key, func(text string) (message, fix string, doubt bool) {
			if rule, err := permit.Parse(text, permit.Deny); err == nil && !rule.Bare() && permit.MainField(rule.Tool) != "" {
				alone := brief(strings.TrimPrefix(rule.Specifier, "domain:"))
				return "the sandbox's lists take no permission rules", "write " + alone + " alone", false
			}
			if strings.HasSuffix(key, "Domains") && strings.Contains(text, "://") {
				return "this takes a host, not an address", "write the host's name alone", false
			}
			return "", "", false
		})
	}
	for _, m := range e.root.Get("enabledPlugins").Fields() {
		if m.Value.True() && !strings.Contains(m.Name, "@") && !isRemark(m.Name) {
			e.add(Finding{
				Check: "list", Effect: EntryIgnored, Path: []string{"enabledPlugins", m.Name}, offset: m.Start,
				Message: "a plugin is named together with its marketplace",
				Loses:   "the plugin stays off", Fix: "write " + brief(m.Name) + "@marketplace",
			})
		}
	}
}

// eachEntry reports each string of the list at key for which judge has a message.
func (e *exam) eachEntry(key string, judge func(text string) (message, fix string, doubt bool)) {
	path := strings.Split(key, ".")
	for i, entry := range e.root.Get(path...).List() {
		if entry.Str() == "" {
			continue
		}
		f := Finding{Check: "list", Effect: NeverMatches, offset: entry.Start, Loses: "this entry matches nothing"}
		if f.Message, f.Fix, f.note = judge(entry.Text); f.Message != "" {
			f.Path, f.Protection = append(path[:len(path):len(path)], strconv.Itoa(i)), isProtective(path[len(path)-1])
			e.add(f)
		}
	}
}

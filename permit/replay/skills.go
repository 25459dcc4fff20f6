package replay

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/permit"
)

// neededBySkills returns the rules that admit a shell line of a skill or command, each with the
// name of one such. Claude Code checks these lines as it does calls, but records none of them.
// It covers the projects that the judge has seen.
func (j *judge) neededBySkills(rules []permit.Entry) map[ruleKey]string {
	needed := map[ruleKey]string{}
	disk := &items.Disk{}
	for _, project := range slices.Sorted(maps.Keys(j.projects)) {
		if project == "" {
			continue
		}
		settings := j.projects[project]
		options := items.Options{Disk: disk, Subfolders: settings == j.here}
		for _, skill := range items.Read(settings, options).Of(items.Skill) {
			if !skill.Loads() && skill.State != items.OnDemand {
				continue
			}
			for _, snippet := range skill.Snippets() {
				for _, key := range j.rulesForLine(settings, skill, snippet.Command, rules) {
					needed[key] = skill.Name
				}
			}
		}
	}
	return needed
}

// rulesForLine returns the rules that decide a skill's line, with or without arguments.
func (j *judge) rulesForLine(
	settings *config.Config, skill *items.Item, line string, rules []permit.Entry,
) []ruleKey {
	tool := "Bash"
	if skill.Header.Get("shell").Str() == "powershell" {
		tool = "PowerShell"
	}
	// A shell would take the backslashes of a Windows path for escapes.
	line = strings.NewReplacer(
		"${CLAUDE_SKILL_DIR}", filepath.ToSlash(filepath.Dir(skill.Path)),
		"${CLAUDE_PLUGIN_ROOT}", filepath.ToSlash(skill.Folder()),
		"${CLAUDE_PROJECT_DIR}", filepath.ToSlash(settings.Dir),
	).Replace(line)
	made := permit.CallAbout(tool, withArguments(line, ""))
	keys := j.decidingRules(&call{Call: made, project: settings.Dir, mode: permit.Default}, true)

	// With the right argument, "make $1" needs Bash(make docs).
	pattern := withArguments(line, "*")
	if pattern == line || strings.HasPrefix(pattern, "*") {
		return keys
	}
	for _, entry := range rules {
		isCandidate := entry.List == rule.Allow && entry.Tool == tool
		if isCandidate && permit.MatchCommand(pattern, entry.Content()) {
			keys = append(keys, keyOf(&entry))
		}
	}
	return keys
}

// withArguments puts a text in each place where a skill's line takes what the user types.
func withArguments(line, text string) string {
	for i := range 10 {
		line = strings.ReplaceAll(line, "$ARGUMENTS["+strconv.Itoa(i)+"]", text)
		line = strings.ReplaceAll(line, "$"+strconv.Itoa(i), text)
	}
	return strings.ReplaceAll(line, "$ARGUMENTS", text)
}

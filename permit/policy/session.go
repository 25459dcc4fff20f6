package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// sessionOf returns the session that the settings would start.
func sessionOf(c *config.Config, trial Trial) permit.Session {
	isOn := func(path ...string) bool { return c.InForce(path...).True() }
	isOff := func(path ...string) bool { return c.InForce(path...).False() }
	savedMode, _ := permit.ModeNamed(c.InForce("permissions", "defaultMode").Str())
	skills := sync.OnceValue(func() map[string]permit.Skill { return skillsByName(c) })
	agents := sync.OnceValue(func() []string { return items.AgentNames(c) })
	session := permit.Session{
		Catalogue: c.Catalogue,
		Platform:  c.Platform,
		Rules:     append(trial.savedRules(c), permit.Unsaved(trial.Rules...)...),
		Mode:      cmp.Or(trial.Mode, savedMode, permit.Default),
		Start:     c.Dir,
		Home:      c.Home,
		ClaudeDir: c.ClaudeDir,

		NeverAsk:           isOn("permissions", "denyInsteadOfPrompting"),
		BlockReads:         isOn("permissions", "blockReadsOutsideWorkingDirectories"),
		BlockWrites:        isOn("permissions", "blockWritesOutsideWorkingDirectories"),
		FetchAllowSkipsAsk: isOn("permissions", "webFetchAllowRulesSkipAsk"),
		ClassifiesPlan:     !isOff("useAutoModeDuringPlan") && modeBan(c, permit.Auto) == "",
		Sandboxed:          isOn("sandbox", "enabled") && !isOff("sandbox", "autoAllowBashIfSandboxed"),

		Resolve:  paths.Cache{}.Real,
		Skill:    func(name string) permit.Skill { return skills()[name] },
		HasAgent: func(name string) bool { return slices.Contains(agents(), name) },
	}
	for _, file := range c.Files {
		if filepath.Dir(file.Path) != c.DropInDir() {
			session.SettingsFiles = append(session.SettingsFiles, file.Path)
		}
	}
	// This is the Local file of a session that starts in the home.
	session.SettingsFiles = append(session.SettingsFiles, filepath.Join(c.ClaudeDir, "settings.local.json"))
	for _, layer := range c.Resolve(c.Catalogue.Known("permissions", "additionalDirectories")).Layers {
		switch {
		case !trial.counts(layer):
		case c.Shared(layer.File), layer.File.Scope == schema.Local && !trial.Trusted && c.Trust() == config.Untrusted:
			session.SharedDirectories = append(session.SharedDirectories, layer.Value.Strings()...)
		default:
			session.Directories = append(session.Directories, layer.Value.Strings()...)
		}
	}
	return session
}

// modeBan returns the setting that rules a mode out, or "".
func modeBan(c *config.Config, mode permit.Mode) string {
	switch mode {
	case permit.Bypass:
		if c.InForce("permissions", "disableBypassPermissionsMode") != nil {
			return "disableBypassPermissionsMode"
		}
	case permit.Auto:
		if c.InForce("permissions", "disableAutoMode") != nil || c.InForce("disableAutoMode") != nil {
			return "disableAutoMode"
		}
	}
	return ""
}

// skillsByName returns the skills and commands under each name that they answer to.
func skillsByName(c *config.Config) map[string]permit.Skill {
	skills := map[string]permit.Skill{}
	for _, item := range items.Read(c, items.Options{}).Of(items.Skill) {
		if !item.Loads() && item.State != items.OnDemand {
			continue
		}
		grantsTools := len(items.ToolList(item.AllowedTools)) > 0
		skill := permit.Skill{Name: item.Name, Aliases: item.Aliases(), GrantsTools: grantsTools}
		skills[skill.Name] = skill
		for _, alias := range skill.Aliases {
			if _, isTaken := skills[alias]; !isTaken {
				skills[alias] = skill
			}
		}
	}
	return skills
}

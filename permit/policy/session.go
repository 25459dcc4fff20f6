package policy

import (
	"cmp"
	"sync"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// sessionOf returns the session that the settings would start.
func sessionOf(c *config.Config, trial Trial) permit.Session {
	isOn := func(path ...string) bool { return c.InForce(path...).True() }
	isOff := func(path ...string) bool { return c.InForce(path...).False() }
	savedMode, _ := permit.ModeNamed(c.InForce("permissions", "defaultMode").Str())
	granting := sync.OnceValue(func() map[string]bool { return skillsThatGrantTools(c) })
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

		Resolve:          paths.Cache{}.Real,
		SkillGrantsTools: func(name string) bool { return granting()[name] },
	}
	for _, layer := range c.Resolve(c.Catalogue.Known("permissions", "additionalDirectories")).Layers {
		if trial.counts(layer) {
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

// skillsThatGrantTools returns the names of the skills and commands that have allowed-tools.
func skillsThatGrantTools(c *config.Config) map[string]bool {
	names := map[string]bool{}
	for _, skill := range items.Read(c, items.Options{}).Of(items.Skill) {
		isThere := skill.Loads() || skill.State == items.OnDemand
		if isThere && len(items.ToolList(skill.Header.Get("allowed-tools"))) > 0 {
			names[skill.Name] = true
		}
	}
	return names
}

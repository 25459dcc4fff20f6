package policy

import (
	"cmp"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/permit"
)

// sessionOf returns the session that the settings would start.
func sessionOf(c *config.Config, trial Trial) permit.Session {
	isOn := func(path ...string) bool { return c.InForce(path...).True() }
	isOff := func(path ...string) bool { return c.InForce(path...).False() }
	savedMode, _ := permit.ModeNamed(c.InForce("permissions", "defaultMode").Str())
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
		SkillGrantsTools: func(name string) bool { return skillGrantsTools(c.Places, name) },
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

// skillGrantsTools reports whether the front matter of a user's or project's
// skill has allowed-tools.
func skillGrantsTools(places config.Places, name string) bool {
	if !filepath.IsLocal(name) {
		return false
	}
	for _, folder := range [...]string{places.ClaudeDir, filepath.Join(places.Dir, ".claude")} {
		for _, file := range [...]string{"skills/" + name + "/SKILL.md", "commands/" + name + ".md"} {
			data, err := safefile.Read(filepath.Join(folder, file), config.MaxFileSize)
			if err != nil {
				continue
			}
			text, hasFront := strings.CutPrefix(strings.TrimPrefix(string(data), "\ufeff"), "---")
			front, _, _ := strings.Cut(text, "\n---")
			return hasFront && strings.Contains(front, "\nallowed-tools:")
		}
	}
	return false
}

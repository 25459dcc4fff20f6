package preset

import (
	"slices"
	"strings"

	"ccdial/config"
)

// Bash rules do not reach PowerShell, so where that tool is on each has a twin.

// For returns the preset as it has to be in a user's sessions.
func (p Preset) For(c *config.Config) Preset {
	if c.PowerShellIsOn() {
		return p.withTwins()
	}
	return p
}

func (p Preset) withTwins() Preset {
	p = p.withoutTwins()
	p.Allow = slices.DeleteFunc(withTwins(p.Allow), allowsTooMuch)
	p.Ask = withTwins(p.Ask)
	p.Deny = withTwins(p.Deny)
	return p
}

func (p Preset) withoutTwins() Preset {
	for _, list := range [...]*[]string{&p.Allow, &p.Ask, &p.Deny} {
		*list = slices.DeleteFunc(slices.Clone(*list), isTwin)
	}
	return p
}

func withTwins(texts []string) []string {
	all := slices.Clip(texts)
	for _, text := range texts {
		specifier, isBash := strings.CutPrefix(text, "Bash(")
		twin := "PowerShell(" + specifier
		isSame := func(other string) bool { return strings.EqualFold(other, twin) } // to PowerShell
		if isBash && !slices.ContainsFunc(all[len(texts):], isSame) {
			all = append(all, twin)
		}
	}
	return all
}

func isTwin(text string) bool { return strings.HasPrefix(text, "PowerShell(") }

// allowsTooMuch names the twins that, as they ignore case, would also let -B and -C reset a branch.
func allowsTooMuch(text string) bool {
	return text == "PowerShell(git checkout -b *)" || text == "PowerShell(git switch -c *)"
}

// hasTwinsOf reports whether someone with PowerShell has added the preset to the file.
func (c Contents) hasTwinsOf(p Preset) bool {
	return slices.ContainsFunc(p.withTwins().Rules(), func(r Rule) bool { return isTwin(r.Text) && c.rules[r] })
}

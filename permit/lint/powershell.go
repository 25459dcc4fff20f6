package lint

import (
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/powershell"
)

// judgePowerShell judges a PowerShell rule that has a specifier.
func judgePowerShell(r rule.Rule) *Flaw {
	text := strings.TrimSuffix(r.Content(), ":*")
	// Any other \* may be meant as it stands, to find a wildcard in a command.
	if strings.HasSuffix(text, `\*`) && !strings.HasSuffix(text, `\\*`) {
		return doubt(`\* is a literal star, and no wildcard after a folder`,
			"leave out the backslash before the *")
	}
	if r.List != rule.Allow {
		return nil
	}
	// Only an exact rule is compared with a whole line.
	switch line := powershell.Parse(text); {
	case line.Malformed: // perhaps only the start of a command
	case line.Opaque != "" && len(line.Commands) > 0:
		return flaw("no pattern allows a PowerShell line with "+line.Opaque,
			"allow each command by its plain name and arguments")
	case len(line.Commands) > 1 && strings.Contains(r.Specifier, "*"):
		return flaw("an allow rule with a * meets each command of a line alone", "write a rule for each")
	}
	return nil
}

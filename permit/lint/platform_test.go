package lint

import (
	"strings"
	"testing"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/paths"
)

func TestPathsOfEachPlatform(t *testing.T) {
	rows(t, "platforms.txt", func(fields []string) *Flaw {
		system, name, _ := strings.Cut(fields[0], " ")
		list, _ := rule.ListNamed(name)
		linter := linterIn("/nowhere/p", schema.Project)
		linter.platform, _ = paths.PlatformNamed(system)
		return linter.Rule(fields[1], list)
	})
}

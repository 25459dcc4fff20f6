package policy

import (
	"slices"
	"sync"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/permit"
)

// ReadDenial returns a function that gives the deny rule which covers the reading of a path, or "".
// Claude Code does not load a project's instruction file that such a rule covers. Without any deny
// rule, the function is nil.
func ReadDenial(c *config.Config) func(path string) string {
	isSet := func(f *config.File) bool { return f.Value.Get("permissions", "deny").Len() > 0 }
	if !slices.ContainsFunc(c.Files, isSet) {
		return nil
	}
	rules := sync.OnceValue(func() *permit.Checker {
		return permit.New(sessionOf(c, Trial{Mode: permit.Default}))
	})
	return func(path string) string {
		verdict := rules().Check(permit.CallAbout("Read", path))
		if verdict.Decision != rule.Deny || verdict.Rule == nil {
			return ""
		}
		return verdict.Rule.Text
	}
}

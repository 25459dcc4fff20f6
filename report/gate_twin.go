package report

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/policy"
)

// GateTwinCommand returns the command that gives Claude Code a saved deny or ask as its own rule.
// It is "" if there is no such rule, or it is in force already, or would not count.
func GateTwinCommand(c *config.Config, change gate.Change) string {
	if change.Twin == "" || secret.Mask(change.Twin) != change.Twin {
		return ""
	}
	list := change.Rule.Action
	path := policy.ListPath(list)
	twin, err := rule.Parse(change.Twin, list)
	if err != nil || c.Lock(c.Catalogue.Known(path...)) != "" {
		return ""
	}
	holds := func(entry permit.Entry) bool {
		isSame := entry.Tool == twin.Tool && (entry.Bare() || entry.Specifier == twin.Specifier)
		return isSame && entry.List >= list
	}
	if slices.ContainsFunc(policy.Rules(c), holds) {
		return ""
	}
	return "ccdial add " + strings.Join(path, ".") + " " + shell.Quote(change.Twin)
}

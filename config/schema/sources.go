package schema

import (
	"slices"

	"ccdial/internal/semver"
)

// A CommonKey is read from every administrator's source of policy, also from one that a higher
// source outranks.
type CommonKey struct {
	Key      string
	TrueWins bool   // true in any source beats false in a higher one
	While    string // a lock, without which the key is not common
	since    string
}

const (
	domainsLock   = "sandbox.network.allowManagedDomainsOnly"
	strictDomains = "sandbox.network.strictAllowlist"
	readPathsLock = "sandbox.filesystem.allowManagedReadPathsOnly"
)

var commonKeys = [...]CommonKey{
	{Key: "env", since: "2.1.223"},
	{Key: domainsLock, TrueWins: true},
	{Key: "sandbox.network.allowedDomains", While: domainsLock},
	{Key: readPathsLock, TrueWins: true},
	{Key: "sandbox.filesystem.allowRead", While: readPathsLock},
	{Key: strictDomains, TrueWins: true},
	{Key: "sandbox.filesystem.disabled"},
	{Key: "sandbox.bwrapPath"},
	{Key: "sandbox.socatPath"},
	{Key: "sandbox.ripgrep"},
	{Key: "allowAllClaudeAiMcps", TrueWins: true},
	{Key: "forceRemoteSettingsRefresh", TrueWins: true},

	// These only turn things off or down, and combine by their own Use.
	{Key: "useAutoModeDuringPlan"},
	{Key: "syncClaudeAiSkills"},
	{Key: "enableArtifact", since: "2.1.242"},
	{Key: "maxEffortLevel", since: "2.1.267"},
}

// CommonKeys lists the keys that the release reads from every source of policy.
func (c *Catalogue) CommonKeys() []CommonKey {
	isLater := func(k CommonKey) bool { return k.since != "" && semver.Compare(c.Release, k.since) < 0 }
	return slices.DeleteFunc(slices.Clone(commonKeys[:]), isLater)
}

// TrueWinsAmongSources reports whether a key is on as soon as one source of policy turns it on.
func TrueWinsAmongSources(key string) bool {
	return slices.ContainsFunc(commonKeys[:], func(k CommonKey) bool { return k.TrueWins && k.Key == key })
}

package sets

import (
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// Name says which leaf of an area is meant, without any secret: "model",
// "permissions.deny: Read(.env)", "Stop hook: ./notify.sh", "skills/ship/SKILL.md", "server docs".
func Name(area Area, leaf store.Leaf) string {
	const maxWidth = 100
	key := secret.Mask(schema.PathKey(leaf.Path))
	switch {
	case area == Files:
		return leaf.Path[0]
	case area == Servers:
		return "server " + leaf.Path[0]
	case !leaf.InList:
		return key
	}
	value := config.Redact(key, leaf.Value)
	if action := config.HandlerAction(value.Get("hooks", "0")); action != "" {
		return leaf.Path[len(leaf.Path)-1] + " hook: " + text.Cut(action, maxWidth)
	}
	if value.Str() != "" {
		return key + ": " + text.Cut(value.Text, maxWidth)
	}
	return key + ": " + text.Cut(value.String(), maxWidth)
}

func (c *Change) names(pick func(outcome) []store.Leaf, only ...Area) []string {
	if only == nil {
		only = areas
	}
	names := []string{}
	for _, area := range only {
		for _, leaf := range pick(c.outcomes[area]) {
			names = append(names, Name(area, leaf))
		}
	}
	return names
}

// Kept names what a set no longer has, and stays because it was edited since.
func (c *Change) Kept() []string {
	return c.names(func(o outcome) []store.Leaf { return o.kept })
}

// Needed names the files that would go, and stay because a hook or another command names them.
func (c *Change) Needed() []string { return append([]string{}, c.needed...) }

// Replaced names what is overwritten although it is the user's own, or was edited since.
func (c *Change) Replaced(only ...Area) []string {
	return c.names(func(o outcome) []store.Leaf { return o.replaced }, only...)
}

// Added names what the sets bring, and the scope did not have.
func (c *Change) Added() []string {
	return c.names(func(o outcome) []store.Leaf { return o.added })
}

// Yielded names what a profile does not bring, because a set has another value for it.
func (c *Change) Yielded() []string {
	return c.names(func(o outcome) []store.Leaf { return o.yielded })
}

// Skipped names what is masked in the source, and so stays as it is.
func (c *Change) Skipped() []string {
	return c.names(func(o outcome) []store.Leaf { return o.skipped })
}

// Extra names what the scope would still have beyond a source with [Set.Exact].
func (c *Change) Extra() []string {
	return append(c.names(func(o outcome) []store.Leaf { return o.extra }), c.extraLinks...)
}

// IsUnrecorded reports whether this machine has no record of a set, and the scope has settings beyond
// its source. In a shared file, those may be what the set brought on another machine.
func (c *Change) IsUnrecorded(name string) bool {
	return c.records[name].data == nil && len(c.outcomes[Settings].extra) > 0
}

package sets

import (
	"maps"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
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

func (c *Change) names(pick func(outcome) []store.Leaf, areas ...Area) []string {
	if areas == nil {
		areas = []Area{Settings, Preferences, Files, Servers}
	}
	names := []string{}
	for _, area := range areas {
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

// Replaced names what is overwritten although it is the user's own, or was edited since.
func (c *Change) Replaced(areas ...Area) []string {
	return c.names(func(o outcome) []store.Leaf { return o.replaced }, areas...)
}

// Skipped names what is masked in the source, and so stays as it is.
func (c *Change) Skipped() []string {
	return c.names(func(o outcome) []store.Leaf { return o.skipped })
}

// Extra names what the scope would still have beyond the source, less ccdial's own entries.
// Files and servers count only against a folder.
func (c *Change) Extra(installer setup.Setup) ([]string, error) {
	names := c.names(func(o outcome) []store.Leaf {
		return slices.DeleteFunc(slices.Clone(o.extra), installer.Owns)
	}, Settings, Preferences)
	set := c.sets[len(c.sets)-1]
	if set.Source.Kind != Folder {
		return names, nil
	}
	present, err := c.capture()
	if err != nil {
		return nil, err
	}
	for _, area := range []Area{Files, Servers} {
		given := make(map[string]*jsonedit.Value)
		maps.Copy(given, c.part(set.Source, area).Index())
		for _, h := range c.Held(set.Name, area) {
			given[h.Path[0]] = h.Value // it goes, or is among those that are kept
		}
		for _, m := range c.part(present, area).Fields() {
			if given[m.Name] == nil {
				names = append(names, Name(area, store.Leaf{Path: []string{m.Name}}))
			}
		}
	}
	for _, link := range present.LeftOut {
		isGiven := func(f File) bool { return f.Path == link || strings.HasPrefix(f.Path, link+"/") }
		if !slices.ContainsFunc(set.Source.Files, isGiven) {
			names = append(names, link)
		}
	}
	return append(names, c.names(func(o outcome) []store.Leaf { return o.kept }, Files, Servers)...), nil
}

// capture returns the files and servers that the scope has now.
func (c *Change) capture() (present Source, err error) {
	if c.target.Scope == schema.Local {
		present.Servers, _, err = c.readGlobalServers()
		return present, err
	}
	present, err = Capture(c.store.Config.Places, c.folder())
	if err != nil || c.target.Scope != schema.Project {
		return present, err
	}
	_, doc, err := c.readServerFile()
	if err == nil {
		present.Servers = doc.Root.Get(serversKey)
	}
	return present, err
}

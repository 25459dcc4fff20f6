package sets

import (
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// Edited names the settings, files and servers that a set put in the User scope, and that have been
// changed or removed since, other than by another set. A provider value is never another set's.
func Edited(s store.Store, name string) (names []string, err error) {
	c := &Change{
		store:    s,
		target:   s.Config.UserFile(),
		sets:     []Set{{Name: name}},
		contents: make(map[string][]byte),
	}
	if err := c.readRecords(); err != nil {
		return nil, err
	}
	for _, area := range []Area{Settings, Files, Servers} {
		if len(c.Held(name, area)) == 0 {
			continue
		}
		present, err := c.presentValues(area)
		if err != nil {
			return nil, err
		}
		isUnedited := make(map[string]bool)
		for _, r := range c.records {
			for _, h := range r.Holdings[area] {
				value := present[h.Key()]
				if jsonedit.Equal(value, h.Value) || (area == Servers && store.SameServer(value, h.Value)) {
					isUnedited[h.Key()] = true
				}
			}
		}
		for _, h := range c.Held(name, area) {
			isProviders := area == Settings && schema.IsProviderValue(h.Path)
			if !isUnedited[h.Key()] || (isProviders && !jsonedit.Equal(present[h.Key()], h.Value)) {
				names = append(names, Name(area, h.Leaf))
			}
		}
	}
	return names, nil
}

// presentValues returns what the User scope has in an area, by the keys of its leaves.
func (c *Change) presentValues(area Area) (map[string]*jsonedit.Value, error) {
	switch area {
	case Files:
		present, err := c.readPresent()
		var files []File
		for _, file := range present {
			files = append(files, file.File)
		}
		return flatLayout(area).values(describeFiles(files)), err
	case Servers:
		servers, _, err := c.readGlobalServers()
		return flatLayout(area).values(servers), err
	}
	user := c.store.Config.User()
	return layout{field: c.store.Config.Catalogue.Root(schema.User)}.values(user.Saved()), user.Err
}

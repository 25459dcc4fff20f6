package items

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

// SwitchScope returns where turning an item on or off is saved unless the user chooses: in the
// User file for what every project has, and otherwise in the Local file.
func (item *Item) SwitchScope() schema.Scope {
	if item.Scope == User {
		return schema.User
	}
	return schema.Local
}

// A toggle is the setting that turns one item off.
type toggle struct {
	path []string

	// It is either a value that the setting takes, or an entry of its list.
	on, off *jsonedit.Value
	entries []*jsonedit.Value // the first is the one to write

	// isChoice means that the item is off until the setting has the value on.
	isChoice bool
}

// TurnOff returns the edits that turn the item off, in the file of a scope or, for 0, of its
// [Item.SwitchScope].
func (item *Item) TurnOff(c *config.Config, scope schema.Scope) ([]store.Edit, error) {
	scope = cmp.Or(scope, item.SwitchScope())
	t, err := item.toggle(c, scope)
	if err != nil {
		return nil, err
	}
	file := c.File(scope, t.path...)
	switch {
	case item.Kind == OutputStyle && !item.Active:
		return nil, nil
	case t.off != nil:
		return []store.Edit{store.Set(file.Target, t.path, t.off)}, nil
	}
	return []store.Edit{store.Add(file.Target, t.path, t.entries[0])}, nil
}

// TurnOn returns the edits that turn the item on. With a scope, only that file is changed.
// With 0, the item is freed in each of the user's files that turns it off.
func (item *Item) TurnOn(c *config.Config, scope schema.Scope) ([]store.Edit, error) {
	t, err := item.toggle(c, cmp.Or(scope, schema.Project))
	if err != nil {
		return nil, err
	}
	// The override of the plain name is another skill's too, so it stays.
	isOffWithOther := item.plainName != "" && c.InForce(OverridesKey).Get(item.plainName) != nil
	if t.isChoice || isOffWithOther || (t.on != nil && scope != 0) {
		file := c.File(cmp.Or(scope, item.SwitchScope()), t.path...)
		if current := c.Merged().Get(t.path...); scope == 0 && current != nil {
			file = writableHolder(c, t.path, file)
		}
		return []store.Edit{store.Set(file.Target, t.path, t.on)}, nil
	}

	var edits []store.Edit
	for _, file := range c.Distinct() {
		saved := file.Saved(t.path...)
		if file.Scope == schema.Managed || (scope != 0 && file.Scope != scope) || saved == nil {
			continue
		}
		isSaved := func(entry *jsonedit.Value) bool {
			return slices.ContainsFunc(saved.List(), func(v *jsonedit.Value) bool { return jsonedit.Equal(v, entry) })
		}
		switch {
		case t.on != nil && !jsonedit.Equal(saved, t.on):
			edits = append(edits, store.Unset(file.Target, t.path))
		case slices.ContainsFunc(t.entries, isSaved):
			edits = append(edits, store.Withdraw(file.Target, t.path, t.entries...))
		}
	}
	return edits, nil
}

// writableHolder returns the highest of the user's files that has a setting, if that is above
// the given one.
func writableHolder(c *config.Config, path []string, lowest *config.File) *config.File {
	for _, file := range slices.Backward(c.Files) {
		if file == lowest || (file.Scope != schema.Managed && file.Saved(path...) != nil) {
			return file
		}
	}
	return lowest
}

func (item *Item) toggle(c *config.Config, scope schema.Scope) (toggle, error) {
	text := jsonedit.NewString
	list := func(entries ...string) []*jsonedit.Value { return jsonedit.NewStrings(entries...).Items }
	switch {
	case item.Scope == Auto:
		path := []string{"autoMemoryEnabled"}
		return toggle{path: path, on: jsonedit.NewBool(true), off: jsonedit.NewBool(false)}, nil
	case item.Kind.IsInstruction() && item.Scope == Managed:
		return toggle{}, errors.New("managed instructions always load")
	case item.Kind.IsInstruction():
		return toggle{path: []string{ExcludesKey}, entries: list(excludePatterns(c, item.Path, scope)...)}, nil
	case item.Kind == Agent:
		rules := list(rule.For("Agent", item.Name), rule.For("Task", item.Name))
		return toggle{path: []string{"permissions", "deny"}, entries: rules}, nil
	case item.Kind == OutputStyle:
		return toggle{path: []string{StyleKey}, on: text(item.Name), off: text("default"), isChoice: true}, nil
	case item.Kind == PluginKind:
		path := []string{"enabledPlugins", item.Name}
		return toggle{path: path, on: jsonedit.NewBool(true), off: jsonedit.NewBool(false), isChoice: true}, nil
	case item.Kind == MCPServer && item.Scope == Project && item.Cause.Reason != Denied:
		return toggle{path: []string{RejectedKey}, entries: list(item.Name)}, nil
	case item.Kind == MCPServer:
		entry := jsonedit.NewObject(jsonedit.Member{Name: "serverName", Value: text(item.Name)})
		return toggle{path: []string{"deniedMcpServers"}, entries: []*jsonedit.Value{entry}}, nil
	case item.Scope == Plugin:
		return toggle{}, fmt.Errorf("only its whole plugin can, as %s", item.Plugin)
	case item.Kind.IsSkill():
		return toggle{path: []string{OverridesKey, item.Name}, on: text("on"), off: text("off")}, nil
	}
	return toggle{}, errors.New("no setting of Claude Code turns it on or off")
}

// excludePatterns returns the entries of claudeMdExcludes that stand for one file. The Project
// file goes to other machines, so there the first starts at the name of the project's folder.
func excludePatterns(c *config.Config, path string, scope schema.Scope) []string {
	absolute := filepath.ToSlash(path)
	root := cmp.Or(c.Git.Checkout, c.Dir)
	if scope != schema.Project || !paths.IsInside(root, path) {
		return []string{absolute}
	}
	relative, _ := paths.Inside(filepath.Dir(root), path)
	// There is no escaping, so a character that means something in a pattern becomes any character.
	loosen := strings.NewReplacer("*", "?", "[", "?", "]", "?", "(", "?", ")", "?", "{", "?", "}", "?")
	return []string{"**/" + loosen.Replace(filepath.ToSlash(relative)), absolute}
}

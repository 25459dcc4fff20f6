package store

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Leaf is the smallest part of a settings file that can come or go alone: a value, an entry of
// a list, or a hook. A hook's value is its group with no other handler.
type Leaf struct {
	Path   []string        `json:"path"`
	Value  *jsonedit.Value `json:"value"`
	InList bool            `json:"inList,omitempty"`
}

// Key is the same for two versions of one leaf, which [Overlay] would lay over each other.
func (l Leaf) Key() string {
	key := strings.Join(l.Path, "\x00")
	if !l.InList {
		return key
	}
	identity := schema.Identify(l.Value, schema.IdentityAt(l.Path))
	if schema.IsHookList(l.Path) {
		identity = hookKey(l.Value, l.Value.Get("hooks", "0"))
	}
	if identity == "" {
		identity = l.Value.Key()
	}
	return key + "\x00\x00" + identity
}

// Leaves lists those of a file, which the field describes. A null is none.
func Leaves(field *schema.Field, root *jsonedit.Value) (leaves []Leaf) {
	MapLeaves(field, root, func(l Leaf) *jsonedit.Value {
		leaves = append(leaves, l)
		return l.Value
	})
	slices.Reverse(leaves)
	return leaves
}

// MapLeaves replaces each leaf, the last one first, with what change returns for it. Nil removes
// the leaf, and the lists and objects that this leaves empty.
func MapLeaves(field *schema.Field, root *jsonedit.Value, change func(Leaf) *jsonedit.Value) *jsonedit.Value {
	if mapped := (place{field: field}).mapMembers(root, change); mapped != nil {
		return mapped
	}
	return jsonedit.NewObject()
}

func (p place) mapLeaves(v *jsonedit.Value, change func(Leaf) *jsonedit.Value) *jsonedit.Value {
	switch {
	case v.Is(jsonedit.Null):
		return v
	case p.isIndivisible(v):
		return change(Leaf{Path: p.path, Value: v})
	case v.Is(jsonedit.Object):
		return p.mapMembers(v, change)
	}
	return mapItems(v, func(item *jsonedit.Value) *jsonedit.Value {
		if schema.IsHookList(p.path) && item.Get("hooks").Is(jsonedit.Array) {
			return p.mapGroup(item, change)
		}
		return change(Leaf{Path: p.path, Value: item, InList: true})
	})
}

// isIndivisible reports whether a value would not load, or mean the same, with a part taken out.
func (p place) isIndivisible(v *jsonedit.Value) bool {
	if !v.IsContainer() || p.field == nil {
		return !v.IsContainer()
	}
	for inner := range schema.All(p.field.Fields) {
		if inner.Required {
			return true
		}
	}
	return p.field.Merge == schema.Whole || p.field.Tag != ""
}

func (p place) mapMembers(object *jsonedit.Value, change func(Leaf) *jsonedit.Value) *jsonedit.Value {
	if object.Len() == 0 {
		return object
	}
	members := slices.Clone(object.Members)
	for i, m := range slices.Backward(members) {
		members[i].Value = p.child(m.Name).mapLeaves(m.Value, change)
	}
	if slices.Equal(members, object.Members) {
		return object
	}
	members = slices.DeleteFunc(members, func(m jsonedit.Member) bool { return m.Value == nil })
	if len(members) == 0 {
		return nil
	}
	return jsonedit.NewObject(members...)
}

func (p place) mapGroup(group *jsonedit.Value, change func(Leaf) *jsonedit.Value) *jsonedit.Value {
	handlers := mapItems(group.Get("hooks"), func(handler *jsonedit.Value) *jsonedit.Value {
		alone := group.With(jsonedit.NewArray(handler), "hooks")
		return change(Leaf{Path: p.path, Value: alone, InList: true}).Get("hooks", "0")
	})
	switch handlers {
	case nil:
		return nil
	case group.Get("hooks"):
		return group
	}
	return group.With(handlers, "hooks")
}

func mapItems(list *jsonedit.Value, change func(*jsonedit.Value) *jsonedit.Value) *jsonedit.Value {
	items := slices.Clone(list.Items)
	for i, item := range slices.Backward(items) {
		items[i] = change(item)
	}
	if slices.Equal(items, list.Items) {
		return list
	}
	items = slices.DeleteFunc(items, func(item *jsonedit.Value) bool { return item == nil })
	if len(items) == 0 {
		return nil
	}
	return jsonedit.NewArray(items...)
}

// AnchorRules spells out the folder that a rule's /path starts at, for settings that leave their file.
func AnchorRules(c *schema.Catalogue, settings *jsonedit.Value, folder string) *jsonedit.Value {
	folder = strings.TrimPrefix(filepath.ToSlash(folder), "/")
	return MapLeaves(c.Root(schema.User), settings, func(leaf Leaf) *jsonedit.Value {
		setting, known := c.At(leaf.Path...)
		tool, path, found := strings.Cut(leaf.Value.Str(), "(/")
		if !known || setting.Holds != schema.PermissionRules || !found || strings.HasPrefix(path, "/") {
			return leaf.Value
		}
		if tool != "Read" && tool != "Edit" { // no other tool's path rules are consulted
			return leaf.Value
		}
		return jsonedit.NewString(tool + "(//" + folder + "/" + path).At(leaf.Value)
	})
}

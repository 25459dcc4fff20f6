package jsonedit

import (
	"slices"
	"strconv"
)

// A Kind is one of JSON's six types.
type Kind uint8

const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the kind as a message would: "expected a list".
func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "text", "a list", "an object"}[k]
}

// A Value is a JSON value. A nil *Value means "absent", and every method accepts it.
// Trees share their values, so never change one in place.
type Value struct {
	Kind    Kind
	Text    string   // a string's contents; a number, boolean or null as it is spelt
	Items   []*Value // of a list
	Members []Member // of an object, in order, repeated names included

	// Where the value was read. Doc is nil for one that was built.
	Doc        *Document
	Start, End int

	names *nameIndex
}

// A Member is one name and value of an object.
type Member struct {
	Name  string
	Value *Value
	Start int // of the name's opening quote, in the text that was parsed
}

func NewString(text string) *Value { return &Value{Kind: String, Text: text} }
func NewBool(b bool) *Value        { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }
func NewNumber(n float64) *Value {
	return &Value{Kind: Number, Text: strconv.FormatFloat(n, 'f', -1, 64)}
}
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }
func NewObject(members ...Member) *Value {
	return &Value{Kind: Object, Members: members, names: indexFor(members)}
}

// NewStrings returns a list of strings.
func NewStrings(texts ...string) *Value {
	items := make([]*Value, len(texts))
	for i, text := range texts {
		items[i] = NewString(text)
	}
	return NewArray(items...)
}

// Is reports whether the value is present and of the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsContainer reports whether the value is a list or an object.
func (v *Value) IsContainer() bool { return v.Is(Array) || v.Is(Object) }

// True reports whether the value is the boolean true.
func (v *Value) True() bool { return v.Is(Bool) && v.Text == "true" }

// False reports whether the value is the boolean false, which an absent value is not.
func (v *Value) False() bool { return v.Is(Bool) && v.Text == "false" }

// Str returns a string's contents, and "" for anything else.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// Float returns a number, and 0 for anything else.
func (v *Value) Float() float64 {
	if !v.Is(Number) {
		return 0
	}
	n, _ := strconv.ParseFloat(v.Text, 64) // out of range gives an infinity, as in JavaScript
	return n
}

// List returns a list's items, and nil for anything else.
func (v *Value) List() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Strings returns the strings among a list's items.
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.List() {
		if item.Kind == String {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Fields returns an object's members as JavaScript sees them: a repeated name stands once, in its
// first place and with its last value. It returns nil for anything else.
func (v *Value) Fields() []Member {
	if v == nil {
		return nil
	}
	if !v.names.repeats(v.Members) {
		return v.Members
	}
	place := make(map[string]int, len(v.Members))
	fields := make([]Member, 0, len(v.Members))
	for _, m := range v.Members {
		if i, repeated := place[m.Name]; repeated {
			fields[i] = m
		} else {
			place[m.Name] = len(fields)
			fields = append(fields, m)
		}
	}
	return fields
}

// Index returns an object's values by name, for callers that look up many of them.
func (v *Value) Index() map[string]*Value {
	if v == nil {
		return nil
	}
	index := make(map[string]*Value, len(v.Members))
	for _, m := range v.Members {
		index[m.Name] = m.Value
	}
	return index
}

// Len counts a list's items or an object's fields.
func (v *Value) Len() int { return len(v.List()) + len(v.Fields()) }

// Get follows a path of names, and of decimal indexes into lists. It returns nil where the path
// leads nowhere. Of a repeated name the last counts.
func (v *Value) Get(path ...string) *Value {
	for _, step := range path {
		switch i := v.find(step); {
		case i < 0:
			return nil
		case v.Kind == Array:
			v = v.Items[i]
		default:
			v = v.Members[i].Value
		}
	}
	return v
}

// find returns the index that one step of a path names, or -1.
func (v *Value) find(step string) int {
	if v.Is(Object) {
		return v.names.find(v.Members, step)
	}
	if v.Is(Array) {
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(v.Items) {
			return i
		}
	}
	return -1
}

// With returns the tree with value at path. A new name goes last in its object. Objects are made
// along the way, in place of anything that the path cannot pass through.
func (v *Value) With(value *Value, path ...string) *Value {
	if len(path) == 0 {
		return value
	}
	child := v.Get(path[0]).With(value, path[1:]...)
	i := v.find(path[0])
	switch {
	case i >= 0 && v.Kind == Array:
		return NewArray(slices.Replace(slices.Clone(v.Items), i, i+1, child)...)
	case i >= 0:
		members := slices.Clone(v.Members)
		members[i].Value = child
		return NewObject(members...)
	case v.Is(Object):
		return NewObject(append(slices.Clip(v.Members), Member{Name: path[0], Value: child})...)
	}
	return NewObject(Member{Name: path[0], Value: child})
}

// Without returns the tree with nothing at path. Every copy of a repeated name goes, or an
// earlier one would take over.
func (v *Value) Without(path ...string) *Value {
	switch {
	case len(path) == 0:
		return nil
	case v.Get(path...) == nil:
		return v
	case len(path) > 1:
		return v.With(v.Get(path[0]).Without(path[1:]...), path[0])
	case v.Kind == Array:
		i := v.find(path[0])
		return NewArray(slices.Delete(slices.Clone(v.Items), i, i+1)...)
	}
	named := func(m Member) bool { return m.Name == path[0] }
	return NewObject(slices.DeleteFunc(slices.Clone(v.Members), named)...)
}

// Prune is [Value.Without], and also removes each object on the path that this leaves empty,
// except the root.
func (v *Value) Prune(path ...string) *Value {
	if v.Get(path...) == nil {
		return v
	}
	v = v.Without(path...)
	for len(path) > 1 {
		path = path[:len(path)-1]
		if parent := v.Get(path...); !parent.Is(Object) || len(parent.Members) > 0 {
			break
		}
		v = v.Without(path...)
	}
	return v
}

// Equal reports whether two values mean the same: key order and spelling do not count.
func Equal(a, b *Value) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == Array:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case a.Kind == Object:
		fields := a.Fields()
		others := b.Index()
		return len(fields) == len(others) &&
			!slices.ContainsFunc(fields, func(m Member) bool { return !Equal(m.Value, others[m.Name]) })
	case a.Kind == Number:
		return a.Float() == b.Float()
	}
	return a.Text == b.Text
}

// Position locates the value in its file.
func (v *Value) Position() Position {
	if v == nil || v.Doc == nil {
		return Position{}
	}
	return v.Doc.Position(v.Start)
}

// Line is the line of [Value.Position].
func (v *Value) Line() int {
	if v == nil || v.Doc == nil {
		return 0
	}
	return v.Doc.LineAt(v.Start)
}

// Position locates the name of a member that was parsed.
func (m Member) Position() Position {
	if m.Value.Doc == nil {
		return Position{}
	}
	return m.Value.Doc.Position(m.Start)
}

// At returns a copy of the value that claims the place of another, which it was derived from.
func (v *Value) At(source *Value) *Value {
	placed := *v
	placed.Doc = source.Doc
	placed.Start = source.Start
	placed.End = source.Start // it has no spelling of its own
	return &placed
}

// spelling returns the value's own bytes, or "" when it was built or derived.
func (v *Value) spelling() string {
	if v.Doc == nil {
		return ""
	}
	return v.Doc.Text[v.Start:v.End]
}

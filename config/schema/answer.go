package schema

import (
	"slices"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// An Answer is what the Claude Code program made of one settings object, read as the User file.
// It holds none of the object's names or values, and so no secret: each value is a number, which
// counts from 0 for the object itself in the order of the text.
type Answer struct {
	Faults  []Fault `json:"faults,omitempty"`  // if there are any, the file is dropped
	Absent  []int   `json:"absent,omitempty"`  // left out, with all that is inside
	Changed []int   `json:"changed,omitempty"` // read as another value
}

// A Fault is a value over which the program drops the file.
type Fault struct {
	Value   int    `json:"value"`
	Message string `json:"message"`
}

// NewFault places one of the program's errors, whose path has dots between its steps. An error
// about a missing field goes to the object that lacks it.
func NewFault(root *jsonedit.Value, dotted, message string) Fault {
	value, rest := followDotted(root, dotted)
	if len(value.Str()) > 0 {
		for _, quote := range []string{`"`, `'`} {
			message = strings.ReplaceAll(message, "received "+quote+value.Text+quote, "received another")
			message = strings.ReplaceAll(message, quote+value.Text+quote, "this value")
		}
	}
	if rest != "" {
		message = rest + ": " + message
	}
	isIt := func(n node) bool { return n.value == value }
	return Fault{Value: slices.IndexFunc(nodesOf(root), isIt), Message: secret.Mask(message)}
}

// followDotted goes as far as the path leads. A name may itself hold dots.
func followDotted(v *jsonedit.Value, dotted string) (last *jsonedit.Value, rest string) {
	for end := len(dotted); end > 0; end = strings.LastIndexByte(dotted[:end], '.') {
		if inner := v.Get(dotted[:end]); inner != nil {
			return followDotted(inner, strings.TrimPrefix(dotted[end:], "."))
		}
	}
	return v, dotted
}

// NewAnswer compares a settings object with what the program kept of it.
func NewAnswer(root, kept *jsonedit.Value) Answer {
	d := differences{}
	d.compare(root, kept)
	var answer Answer
	for i, n := range nodesOf(root) {
		switch d[n.value] {
		case absent:
			answer.Absent = append(answer.Absent, i)
		case changed:
			answer.Changed = append(answer.Changed, i)
		}
	}
	return answer
}

// differences holds what became of the values that the program did not keep as they are.
type differences map[*jsonedit.Value]outcome

type outcome uint8

const (
	absent outcome = iota + 1
	changed
	faulty
)

func (d differences) compare(saved, kept *jsonedit.Value) {
	switch {
	case kept == nil:
		d[saved] = absent
	case saved.Is(jsonedit.Object) && kept.Is(jsonedit.Object):
		byName := kept.Index()
		for _, m := range saved.Fields() {
			d.compare(m.Value, byName[m.Name])
		}
	case saved.Is(jsonedit.Array) && kept.Is(jsonedit.Array):
		d.compareItems(saved.Items, kept.Items)
	case !jsonedit.Equal(saved, kept):
		d[saved] = changed
	}
}

// compareItems pairs the entries of two lists in order. One that only repeats another is not missed.
func (d differences) compareItems(saved, kept []*jsonedit.Value) {
	paired := map[string]bool{}
	for i, item := range saved {
		switch {
		case len(kept) >= len(saved)-i || (len(kept) > 0 && isPartOf(kept[0], item)):
			d.compare(item, kept[0])
			kept = kept[1:]
			paired[item.Str()] = true
		case item.Str() == "" || !paired[item.Text]:
			d[item] = absent
		}
	}
}

// isPartOf reports whether leaving things out of whole can give part.
func isPartOf(part, whole *jsonedit.Value) bool {
	if !part.IsContainer() || !whole.Is(part.Kind) {
		return jsonedit.Equal(part, whole)
	}
	for _, m := range part.Fields() {
		if !isPartOf(m.Value, whole.Get(m.Name)) {
			return false
		}
	}
	wanted := part.Items
	for _, item := range whole.Items {
		if len(wanted) > 0 && isPartOf(wanted[0], item) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// A node is a value of a tree, with the way to it.
type node struct {
	value  *jsonedit.Value
	parent int // the number of the value around it
	step   string
}

// nodesOf lists the values of a tree by their numbers in an [Answer].
func nodesOf(root *jsonedit.Value) []node {
	var nodes []node
	var add func(n node)
	add = func(n node) {
		number := len(nodes)
		nodes = append(nodes, n)
		for i, item := range n.value.Items {
			add(node{item, number, strconv.Itoa(i)})
		}
		for _, m := range n.value.Fields() {
			add(node{m.Value, number, m.Name})
		}
	}
	add(node{value: root})
	return nodes
}

// pathOf returns the path of the value with a number.
func pathOf(nodes []node, number int) []string {
	var path []string
	for ; number > 0; number = nodes[number].parent {
		path = append(path, nodes[number].step)
	}
	slices.Reverse(path)
	return path
}

// fits reports whether the answer can be about a tree of so many values. A stored one may be damaged.
func (a Answer) fits(values int) bool {
	numbers := slices.Concat(a.Absent, a.Changed)
	for _, fault := range a.Faults {
		numbers = append(numbers, fault.Value)
	}
	return !slices.ContainsFunc(numbers, func(n int) bool { return n < 0 || n >= values })
}

package jsonedit

import (
	"sync"
	"sync/atomic"
)

// Up to this many members, comparing names is quicker than building a map.
const smallObject = 32

// A nameIndex finds the members of a large object. Most are asked for a name or two, so the map is
// built only once searching has cost about as much.
type nameIndex struct {
	searches atomic.Int32
	build    sync.Once
	byName   map[string]int
}

func indexFor(members []Member) *nameIndex {
	if len(members) <= smallObject {
		return nil
	}
	return new(nameIndex)
}

// find returns the place of the last member of that name, or -1.
func (x *nameIndex) find(members []Member, name string) int {
	const worthAMap = 32
	if x == nil {
		return lastIndex(members, name)
	}
	if x.searches.Load() < worthAMap {
		x.searches.Add(1)
		return lastIndex(members, name)
	}
	if i, ok := x.places(members)[name]; ok {
		return i
	}
	return -1
}

// repeats reports whether any name stands twice.
func (x *nameIndex) repeats(members []Member) bool {
	if x == nil {
		x = indexFor(members) // of an object that was filled after it was made
	}
	if x != nil {
		return len(x.places(members)) < len(members)
	}
	for i, m := range members {
		if lastIndex(members[:i], m.Name) >= 0 {
			return true
		}
	}
	return false
}

func (x *nameIndex) places(members []Member) map[string]int {
	x.build.Do(func() {
		x.byName = make(map[string]int, len(members))
		for i, m := range members {
			x.byName[m.Name] = i
		}
	})
	return x.byName
}

func lastIndex(members []Member, name string) int {
	i := len(members) - 1
	for i >= 0 && members[i].Name != name {
		i--
	}
	return i
}

// Package diff finds what two sequences have in common, and prints what they do not.
package diff

import (
	"slices"
	"sort"
)

// A Pair says that old[Old] and new[New] are the same element.
type Pair struct{ Old, New int }

// Align returns the elements that old and new share, in increasing order on both sides.
//
// It is a patience diff: it anchors on elements that occur once on each side, which takes
// O(n log n) and keeps a file's many closing braces from pairing up with the wrong ones.
func Align(old, new []string) []Pair {
	return align(make([]Pair, 0, min(len(old), len(new))), old, new, Pair{}, Pair{len(old), len(new)})
}

func align(pairs []Pair, old, new []string, from, to Pair) []Pair {
	for from.Old < to.Old && from.New < to.New && old[from.Old] == new[from.New] {
		pairs = append(pairs, from)
		from = from.plus(1)
	}
	tail := 0
	for from.Old < to.Old && from.New < to.New && old[to.Old-1] == new[to.New-1] {
		to = to.plus(-1)
		tail++
	}
	if found := anchors(old, new, from, to); len(found) > 0 {
		for _, anchor := range found {
			pairs = append(align(pairs, old, new, from, anchor), anchor)
			from = anchor.plus(1)
		}
		pairs = align(pairs, old, new, from, to)
	}
	for i := range tail {
		pairs = append(pairs, to.plus(i))
	}
	return pairs
}

func (p Pair) plus(n int) Pair { return Pair{p.Old + n, p.New + n} }

// anchors returns the longest increasing run of elements that occur once on each side.
func anchors(old, new []string, from, to Pair) []Pair {
	if from.Old == to.Old || from.New == to.New {
		return nil
	}
	type tally struct{ inOld, inNew, at int }
	seen := make(map[string]tally, to.Old-from.Old)
	for i := from.Old; i < to.Old; i++ {
		seen[old[i]] = tally{inOld: seen[old[i]].inOld + 1, at: i}
	}
	for _, element := range new[from.New:to.New] {
		if t, ok := seen[element]; ok {
			t.inNew++
			seen[element] = t
		}
	}

	// ends[n] is the last link of the run of n+1 elements that ends earliest in old.
	type link struct {
		Pair
		previous *link
	}
	var ends []*link
	for j := from.New; j < to.New; j++ {
		t := seen[new[j]]
		if t.inOld != 1 || t.inNew != 1 {
			continue
		}
		next := &link{Pair: Pair{t.at, j}}
		n := sort.Search(len(ends), func(i int) bool { return ends[i].Old > t.at })
		if n > 0 {
			next.previous = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = next
	}
	if len(ends) == 0 {
		return nil
	}
	var run []Pair
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		run = append(run, l.Pair)
	}
	slices.Reverse(run)
	return run
}

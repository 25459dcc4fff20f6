package permit

import (
	"iter"
	"slices"
)

// A literalIndex finds the few patterns that could match a text. Each is filed
// under one piece of literal text that all its matches contain, in a trie that
// a look-up walks from each byte of the text.
type literalIndex[T any] struct {
	nodes   []trieNode  // nodes[0] is the root, and holds the patterns with no literal
	first   *[256]int32 // the root's children
	buckets [][]T       // buckets[0] stays empty
}

// A trieNode holds only numbers, as most nodes have no patterns and there are very many.
type trieNode struct {
	label                  byte
	child, sibling, bucket int32
}

func (x *literalIndex[T]) valuesAt(node int32) []T { return x.buckets[x.nodes[node].bucket] }

// maxLiteral bounds one walk, which keeps a look-up linear in the text.
const maxLiteral = 64

// add files a value under whichever of its literals has the fewest so far, and
// of those the longest.
func (x *literalIndex[T]) add(literals []string, value T) {
	if x.nodes == nil {
		x.nodes = make([]trieNode, 1, 64)
		x.buckets = make([][]T, 1)
		x.first = new([256]int32)
	}
	best := int32(0)
	length := 0
	for _, literal := range literals {
		if literal == "" {
			continue
		}
		// Long literals mostly differ at the end.
		node := x.insert(literal[max(0, len(literal)-maxLiteral):])
		have := len(x.valuesAt(node))
		fewest := len(x.valuesAt(best))
		if best == 0 || have < fewest || (have == fewest && len(literal) > length) {
			best = node
			length = len(literal)
		}
	}
	if x.nodes[best].bucket == 0 {
		x.nodes[best].bucket = int32(len(x.buckets))
		x.buckets = append(x.buckets, nil)
	}
	x.buckets[x.nodes[best].bucket] = append(x.valuesAt(best), value)
}

// insert returns the node of a literal, which it makes if need be.
func (x *literalIndex[T]) insert(literal string) (node int32) {
	for _, label := range []byte(literal) {
		next := x.step(node, label)
		if next == 0 {
			next = int32(len(x.nodes))
			x.nodes = append(x.nodes, trieNode{label: label, sibling: x.nodes[node].child})
			x.nodes[node].child = next
			if node == 0 {
				x.first[label] = next
			}
		}
		node = next
	}
	return node
}

// step returns a node's child, or 0.
func (x *literalIndex[T]) step(node int32, label byte) int32 {
	if node == 0 {
		return x.first[label]
	}
	child := x.nodes[node].child
	for child != 0 && x.nodes[child].label != label {
		child = x.nodes[child].sibling
	}
	return child
}

// candidates yields, once each, the values whose literal is in text.
func (x *literalIndex[T]) candidates(text string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, node := range x.found(text, make([]int32, 0, 8)) {
			for _, value := range x.valuesAt(node) {
				if !yield(value) {
					return
				}
			}
		}
	}
}

// found appends the nodes whose literal is in text, and last the root.
func (x *literalIndex[T]) found(text string, nodes []int32) []int32 {
	if x.nodes == nil {
		return nil
	}
	for start := range len(text) {
		node := x.first[text[start]]
		for next := start + 1; node != 0; next++ {
			if x.nodes[node].bucket != 0 && !slices.Contains(nodes, node) {
				nodes = append(nodes, node)
			}
			if next == len(text) {
				break
			}
			node = x.step(node, text[next])
		}
	}
	return append(nodes, 0)
}

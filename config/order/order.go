// Package order sorts short lists without growing the binary.
//
// The compiler copies all of slices.SortFunc, some 25 kB, for each element type
// that it is used on. That buys speed, which only long lists need.
package order

import "sort"

// By sorts list as slices.SortStableFunc does.
func By[T any](list []T, compare func(a, b T) int) {
	sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
}

package preset

import (
	"slices"
	"strings"
)

// JoinNames names each of the presets once, with commas between.
func JoinNames(enabled []Enabled) string {
	var names []string
	for _, e := range enabled {
		if !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
	}
	return strings.Join(names, ", ")
}

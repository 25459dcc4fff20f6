package widget

import (
	"strings"

	"ccdial/internal/rich"
	"ccdial/tui/screen"
)

// A Search is a field that filters a list. Its owner filters in OnChange.
type Search struct {
	Field
	Active bool // it has the keyboard

	query string // the text that words was made from
	words []string
}

// Matches reports whether each typed word is in one of texts, in any case.
func (s *Search) Matches(texts ...string) bool {
	if s.query != s.text {
		s.query = s.text
		s.words = strings.Fields(strings.ToLower(s.text))
	}
	if len(s.words) == 0 {
		return true
	}
	haystack := strings.ToLower(strings.Join(texts, "\n"))
	for _, word := range s.words {
		if !strings.Contains(haystack, word) {
			return false
		}
	}
	return true
}

// Keys binds the usual life of a filter: / starts typing, Enter or Down goes
// back to the list, and Esc drops the query. While the search is Active, they
// should be the view's only keys. For another behaviour use Field.Keys.
func (s *Search) Keys() []Binding {
	drop := Key("esc", "clear search", func() {
		s.Active = false
		s.replace(0, len(s.text), "")
	})
	if !s.Active {
		return []Binding{Key("/", "search", func() { s.Active = true }), drop.When(s.text != "")}
	}
	return append(s.Field.Keys(), Key("enter down", "results", func() { s.Active = false }), drop)
}

// Draw draws the field on the first row of r, with a counter at the right.
func (s *Search) Draw(r screen.Region, counter string) {
	look := rich.MutedStyle
	if s.Active {
		look = rich.SelectedStyle
	}
	if s.Placeholder == "" {
		s.Placeholder = "search"
	}
	s.Blurred = !s.Active
	start := r.Print(0, 0, "/ ", look)
	end := r.PrintRight(0, counter, rich.MutedStyle)
	s.Field.Draw(r.Sub(start, 0, end-start-1, 1))
}

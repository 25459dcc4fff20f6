// Package theme names the screen's styles by what they mean.
//
// Views always draw with these styles, which use the terminal's own colours.
// Any other [Theme] recolours the finished frame.
package theme

import "ccdial/internal/rich"

// The styles. Colour only ever repeats what a word or a sign already says.
var (
	Plain    = rich.Style{}
	Strong   = rich.Style{Attr: rich.Bold}                // headings
	Muted    = rich.Style{Attr: rich.Dim}                 // defaults, labels, rules
	Accent   = rich.Style{FG: rich.Cyan}                  // values that are set, keys to press
	Selected = rich.Style{FG: rich.Cyan, Attr: rich.Bold} // where the user is
	Good     = rich.Style{FG: rich.Green}
	Warn     = rich.Style{FG: rich.Yellow}
	Bad      = rich.Style{FG: rich.Red}
)

// A Theme replaces the colours of the styles. The zero Theme keeps them.
type Theme struct {
	Name, Description string

	accent, good, warn, bad rich.Color
	colorless, undimmed     bool
}

// All lists the themes, the default first.
var All = []Theme{
	{Name: "terminal", Description: "the terminal's own colours"},
	{
		Name: "dark", Description: "soft colours for a dark background",
		accent: rich.RGB | 0x7AB8F5, good: rich.RGB | 0x8FD694, warn: rich.RGB | 0xF0C674, bad: rich.RGB | 0xF28B82,
	},
	{
		Name: "light", Description: "deep colours for a light background",
		accent: rich.RGB | 0x0A58B0, good: rich.RGB | 0x1B7434, warn: rich.RGB | 0x8F5B00, bad: rich.RGB | 0xBE1F2D,
	},
	{Name: "contrast", Description: "nothing dimmed, and blue in place of green", good: rich.Blue, undimmed: true},
	{Name: "mono", Description: "no colour", colorless: true},
}

// Named returns the theme of that name, or else the default.
func Named(name string) Theme {
	for _, t := range All {
		if t.Name == name {
			return t
		}
	}
	return All[0]
}

// Apply returns s as the theme shows it.
func (t Theme) Apply(s rich.Style) rich.Style {
	if t.colorless {
		return s.At(rich.NoColor)
	}
	if t.undimmed {
		s.Attr &^= rich.Dim
	}
	var replacement rich.Color
	switch s.FG {
	case Accent.FG:
		replacement = t.accent
	case Good.FG:
		replacement = t.good
	case Warn.FG:
		replacement = t.warn
	case Bad.FG:
		replacement = t.bad
	}
	if replacement != rich.Default {
		s.FG = replacement
	}
	return s
}

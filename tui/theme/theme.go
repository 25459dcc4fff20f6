// Package theme names the screen's styles by what they mean.
//
// Views always draw with these styles, which use the terminal's own colours.
// Any other [Theme] recolours the finished frame.
package theme

import "ccdial/tui/style"

// The styles. Colour only ever repeats what a word or a sign already says.
var (
	Plain    = style.Style{}
	Strong   = style.Style{Attr: style.Bold}                 // headings
	Muted    = style.Style{Attr: style.Dim}                  // defaults, labels, rules
	Accent   = style.Style{FG: style.Cyan}                   // values that are set, keys to press
	Selected = style.Style{FG: style.Cyan, Attr: style.Bold} // where the user is
	Good     = style.Style{FG: style.Green}
	Warn     = style.Style{FG: style.Yellow}
	Bad      = style.Style{FG: style.Red}
)

// A Theme replaces the colours of the styles. The zero Theme keeps them.
type Theme struct {
	Name, Description string

	accent, good, warn, bad style.Color
	colorless, undimmed     bool
}

// All lists the themes, the default first.
var All = []Theme{
	{Name: "terminal", Description: "the terminal's own colours"},
	{
		Name: "dark", Description: "soft colours for a dark background",
		accent: style.RGB | 0x7AB8F5, good: style.RGB | 0x8FD694, warn: style.RGB | 0xF0C674, bad: style.RGB | 0xF28B82,
	},
	{
		Name: "light", Description: "deep colours for a light background",
		accent: style.RGB | 0x0A58B0, good: style.RGB | 0x1B7434, warn: style.RGB | 0x8F5B00, bad: style.RGB | 0xBE1F2D,
	},
	{Name: "contrast", Description: "nothing dimmed, and blue in place of green", good: style.Blue, undimmed: true},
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
func (t Theme) Apply(s style.Style) style.Style {
	if t.colorless {
		return s.At(style.NoColor)
	}
	if t.undimmed {
		s.Attr &^= style.Dim
	}
	var replacement style.Color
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
	if replacement != style.Default {
		s.FG = replacement
	}
	return s
}

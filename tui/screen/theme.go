package screen

import "ccdial/internal/rich"

// A Theme replaces the colours of the styles in a finished frame. The zero Theme keeps them.
type Theme struct {
	Name, Description string

	accent, good, warn, bad rich.Color
	colorless, undimmed     bool
}

// Themes lists the themes, the default first.
var Themes = []Theme{
	{Name: "terminal", Description: "the terminal's own colours"},
	{
		Name: "dark", Description: "soft colours for a dark background",
		accent: rich.RGB | 0x7AB8F5,
		good:   rich.RGB | 0x8FD694,
		warn:   rich.RGB | 0xF0C674,
		bad:    rich.RGB | 0xF28B82,
	},
	{
		Name: "light", Description: "deep colours for a light background",
		accent: rich.RGB | 0x0A58B0,
		good:   rich.RGB | 0x1B7434,
		warn:   rich.RGB | 0x8F5B00,
		bad:    rich.RGB | 0xBE1F2D,
	},
	{
		Name: "contrast", Description: "nothing dimmed, and blue in place of green",
		good:     rich.Blue,
		undimmed: true,
	},
	{Name: "mono", Description: "no colour", colorless: true},
}

// ThemeNamed returns the theme of that name, or else the default.
func ThemeNamed(name string) Theme {
	for _, t := range Themes {
		if t.Name == name {
			return t
		}
	}
	return Themes[0]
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
	case rich.AccentStyle.FG:
		replacement = t.accent
	case rich.GoodStyle.FG:
		replacement = t.good
	case rich.WarnStyle.FG:
		replacement = t.warn
	case rich.BadStyle.FG:
		replacement = t.bad
	}
	if replacement != rich.Default {
		s.FG = replacement
	}
	return s
}

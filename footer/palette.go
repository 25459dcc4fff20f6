package footer

import "ccdial/tui/style"

// A Swatch is a colour that a field can be given. The zero Swatch leaves the field its own.
type Swatch struct {
	ID    string
	Color style.Color
}

// Palette holds the colours on offer. They are entries of the 256-colour table,
// because Claude Code reduces RGB to that under tmux, which would merge neighbours.
var Palette = [...]Swatch{
	{"red", style.Indexed | 196},
	{"orange", style.Indexed | 208},
	{"amber", style.Indexed | 214},
	{"yellow", style.Indexed | 220},
	{"lime", style.Indexed | 112},
	{"green", style.Indexed | 41},
	{"emerald", style.Indexed | 36},
	{"teal", style.Indexed | 37},
	{"cyan", style.Indexed | 44},
	{"sky", style.Indexed | 39},
	{"blue", style.Indexed | 33},
	{"indigo", style.Indexed | 63},
	{"violet", style.Indexed | 99},
	{"purple", style.Indexed | 135},
	{"fuchsia", style.Indexed | 171},
	{"pink", style.Indexed | 205},
	{"rose", style.Indexed | 203},
	{"white", style.Indexed | 231},
	{"gray", style.Indexed | 248},
	{"slate", style.Indexed | 67},
}

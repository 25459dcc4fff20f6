package footer

import "ccdial/internal/rich"

// A Swatch is a color that a field can be given. The zero Swatch leaves the field its own.
type Swatch struct {
	ID    string
	Color rich.Color
}

// Palette holds the colors on offer. They are entries of the 256-color table,
// because Claude Code reduces RGB to that under tmux, which would merge neighbours.
var Palette = [...]Swatch{
	{"red", rich.Indexed | 196},
	{"orange", rich.Indexed | 208},
	{"amber", rich.Indexed | 214},
	{"yellow", rich.Indexed | 220},
	{"lime", rich.Indexed | 112},
	{"green", rich.Indexed | 41},
	{"emerald", rich.Indexed | 36},
	{"teal", rich.Indexed | 37},
	{"cyan", rich.Indexed | 44},
	{"sky", rich.Indexed | 39},
	{"blue", rich.Indexed | 33},
	{"indigo", rich.Indexed | 63},
	{"violet", rich.Indexed | 99},
	{"purple", rich.Indexed | 135},
	{"fuchsia", rich.Indexed | 171},
	{"pink", rich.Indexed | 205},
	{"rose", rich.Indexed | 203},
	{"white", rich.Indexed | 231},
	{"gray", rich.Indexed | 248},
	{"slate", rich.Indexed | 67},
}

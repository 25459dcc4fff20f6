package rich

import "strings"

// A Color is the terminal's default, an entry of its palette, or a 24-bit
// value. Write the last two as constants: Indexed | 208, RGB | 0xFF8700.
type Color uint32

// The kinds of color.
const (
	Default Color = 0
	Indexed Color = 1 << 24
	RGB     Color = 1 << 25
)

// The named colors follow the user's own palette, so they suit light and
// dark backgrounds alike.
const (
	Black Color = Indexed + iota
	Red
	Green
	Yellow
	Blue
	Magenta
	Cyan
	White
)

// Bright turns a named color into its bright form: Bright | Black is grey.
const Bright Color = 8

// Depth is how many colors a terminal shows.
type Depth uint8

// The depths, from least to most.
const (
	NoColor Depth = iota
	Colors16
	Colors256
	TrueColor
)

// Detect returns the depth that the environment asks for. Whether the output
// is a terminal at all is for the caller to check.
func Detect(getenv func(string) string) Depth {
	term := getenv("TERM")
	switch colorTerm := getenv("COLORTERM"); {
	case getenv("NO_COLOR") != "", term == "dumb":
		return NoColor
	case colorTerm == "truecolor", colorTerm == "24bit", getenv("WT_SESSION") != "":
		return TrueColor
	case strings.Contains(term, "256color"), strings.Contains(term, "kitty"), strings.Contains(term, "ghostty"):
		return Colors256
	}
	return Colors16
}

// At returns the nearest color that a terminal of the given depth can show.
func (c Color) At(depth Depth) Color {
	switch {
	case depth == NoColor:
		return Default
	case depth == TrueColor, c <= Bright|White:
		return c
	case depth == Colors16:
		return nearestNamed(c.channels())
	case c&RGB != 0:
		return nearestIndexed(c.channels())
	}
	return c
}

// The 256-color palette has 16 named colors, a 6x6x6 cube and 24 greys.
const (
	cubeStart = 16
	greyStart = 232
)

var cubeLevels = [6]int{0, 95, 135, 175, 215, 255}

// channels returns the red, green and blue of a color that is not a named one.
func (c Color) channels() (r, g, b int) {
	index := int(c & 0xFF)
	switch {
	case c&RGB != 0:
		return int(c >> 16 & 0xFF), int(c >> 8 & 0xFF), index
	case index >= greyStart:
		grey := 8 + 10*(index-greyStart)
		return grey, grey, grey
	}
	index -= cubeStart
	return cubeLevels[index/36], cubeLevels[index/6%6], cubeLevels[index%6]
}

func nearestIndexed(r, g, b int) Color {
	level := func(v int) int {
		if v < 115 {
			return min(v/48, 1)
		}
		return (v - 35) / 40
	}
	distance := func(c Color) int {
		cr, cg, cb := c.channels()
		return (r-cr)*(r-cr) + (g-cg)*(g-cg) + (b-cb)*(b-cb)
	}
	cube := Indexed | Color(cubeStart+36*level(r)+6*level(g)+level(b))
	grey := Indexed | Color(greyStart+min(max((r+g+b)/3-3, 0)/10, 23))
	if distance(grey) < distance(cube) {
		return grey
	}
	return cube
}

// nearestNamed goes by hue, since the palette's real values are the user's.
func nearestNamed(r, g, b int) Color {
	high := max(r, g, b)
	low := min(r, g, b)
	if high-low < 48 {
		greys := [4]Color{Black, Bright | Black, White, Bright | White}
		return greys[max(high-16, 0)/60]
	}
	named := Black
	for bit, channel := range [3]int{r, g, b} {
		if 2*channel > high+low {
			named |= 1 << bit
		}
	}
	return named
}

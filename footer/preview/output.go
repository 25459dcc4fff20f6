package preview

import (
	"strconv"
	"strings"

	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// A pen is the style and the link that the output has set so far.
type pen rich.Span

// Render returns the row for a terminal. Without colors it has no links either.
func Render(r rich.Line, depth rich.Depth) string {
	var out strings.Builder
	for _, span := range r {
		shown := span.Style.Render(span.Text, depth)
		if span.Link != "" && depth != rich.NoColor {
			shown = "\x1b]8;;" + span.Link + "\x1b\\" + shown + "\x1b]8;;\x1b\\"
		}
		out.WriteString(shown)
	}
	return out.String()
}

// cut shortens the row to width, as Claude Code does.
func cut(r rich.Line, width int) rich.Line {
	if r.Width() <= width {
		return r
	}
	for i, span := range r {
		if text.Width(span.Text) >= width {
			r[i].Text = text.Cut(span.Text+text.Ellipsis, width)
			return r[:i+1]
		}
		width -= text.Width(span.Text)
	}
	return r
}

// parse turns a command's output into the rows that Claude Code would draw:
// lines are trimmed, blank ones vanish, colors and links carry on from line to
// line, and every other escape sequence is dropped.
func parse(output string, width int) (rows []rich.Line) {
	var p pen
	for line := range strings.Lines(output) {
		var row rich.Line
		for line = strings.TrimSpace(line); line != ""; {
			var plain string
			plain, line, _ = strings.Cut(line, "\x1b")
			if plain != "" {
				p.Text = text.Sanitize(secret.Mask(strings.ReplaceAll(plain, "\t", " ")))
				row = append(row, rich.Span(p))
			}
			line = p.escape(line)
		}
		if len(row) > 0 {
			rows = append(rows, cut(row, width))
		}
	}
	return rows
}

// escape applies the sequence whose ESC came just before s, and returns what follows it.
func (p *pen) escape(s string) (rest string) {
	switch {
	case s == "":
		return ""
	case s[0] == '[':
		end := strings.IndexFunc(s[1:], func(r rune) bool { return r >= '@' }) + 1
		if end == 0 {
			return ""
		}
		if s[end] == 'm' {
			p.applySGR(s[1:end])
		}
		return s[end+1:]
	case strings.IndexByte("]PX^_", s[0]) >= 0: // a string, ended by BEL or ESC \
		end := strings.IndexAny(s, "\a\x1b")
		if end < 0 {
			return ""
		}
		if link, ok := strings.CutPrefix(s[:end], "]8;"); ok {
			_, link, _ = strings.Cut(link, ";")
			p.Link = text.Sanitize(secret.Mask(link))
		}
		return strings.TrimPrefix(s[end:], "\a")
	}
	s = strings.TrimLeft(s, " !\"#$%&'()*+,-./")
	return s[min(1, len(s)):]
}

func (p *pen) applySGR(parameters string) {
	var codes []int
	for field := range strings.SplitSeq(strings.NewReplacer("::", ";", ":", ";").Replace(parameters), ";") {
		code, _ := strconv.ParseUint(field, 10, 8)
		codes = append(codes, int(code))
	}
	look := &p.Style
	for len(codes) > 0 {
		code := codes[0]
		codes = codes[1:]
		color := &look.FG
		if code/10 == 4 || code/10 == 10 { // a background is ten above its foreground
			color = &look.BG
			code -= 10
		}
		switch {
		case code == 0:
			*look = rich.Style{}
		case code < 10:
			look.Attr |= attribute(code)
		case code == 22:
			look.Attr &^= rich.Bold | rich.Dim
		case code > 22 && code < 30:
			look.Attr &^= attribute(code - 20)
		case code == 38:
			*color, codes = extendedColor(codes)
		case code == 39:
			*color = rich.Default
		case code/10 == 3:
			*color = rich.Black + rich.Color(code-30)
		case code/10 == 9 && code < 98:
			*color = rich.Bright | (rich.Black + rich.Color(code-90))
		}
	}
}

func attribute(code int) rich.Attr {
	return [10]rich.Attr{
		1: rich.Bold,
		2: rich.Dim,
		3: rich.Italic,
		4: rich.Underline,
		7: rich.Reverse,
		9: rich.Strike,
	}[code]
}

func extendedColor(codes []int) (color rich.Color, rest []int) {
	switch {
	case len(codes) >= 2 && codes[0] == 5:
		return rich.Indexed | rich.Color(codes[1]), codes[2:]
	case len(codes) >= 4 && codes[0] == 2:
		return rich.RGB | rich.Color(codes[1]<<16|codes[2]<<8|codes[3]), codes[4:]
	}
	return rich.Default, nil
}

package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"ccdial/config"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
	"ccdial/internal/text"
)

// A printer is the way out for standard output or standard error. It masks secrets, unless
// --reveal was given, and keeps text from a user's files from steering the terminal.
type printer struct {
	buffer *bufio.Writer
	file   *os.File
	env    config.Env
	reveal bool

	dir      string // that -C gave, which the next steps that are printed need too
	maxWidth int    // if not 0, lines wrap there at the latest, in a pipe too
}

func newPrinter(file *os.File, env config.Env) *printer {
	return &printer{buffer: bufio.NewWriter(file), file: file, env: env}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Flush writes what has been printed, and returns the first error of any write.
func (p *printer) Flush() error { return p.buffer.Flush() }

// isTerminal reports whether a person is reading.
func (p *printer) isTerminal() bool { return isTerminal(p.file) }

// width returns the columns that output should fit, or 0 when it is not going to a terminal.
func (p *printer) width() int {
	width, _, _ := term.GetSize(int(p.file.Fd()))
	if p.maxWidth > 0 && (width == 0 || width > p.maxWidth) {
		return p.maxWidth
	}
	return width
}

// printf prints one line of plain text.
func (p *printer) printf(format string, args ...any) { p.print(rich.Textf(format, args...)) }

// print prints lines. On a terminal they are wrapped, and in color.
func (p *printer) print(lines ...rich.Line) {
	onTerminal := p.isTerminal()
	depth := rich.Detect(p.env.Get)
	for _, row := range p.layOut(p.width(), lines) {
		for _, span := range row {
			safe := sanitize(span, onTerminal)
			if onTerminal {
				safe = span.Style.Render(safe, depth)
			}
			p.buffer.WriteString(safe)
		}
		p.buffer.WriteByte('\n')
	}
}

func (p *printer) layOut(width int, lines []rich.Line) []rich.Line {
	if !p.reveal && p.dir == "" {
		return rich.Layout(width, lines...)
	}
	adjusted := make([]rich.Line, len(lines))
	for i, line := range lines {
		adjusted[i] = slices.Clone(line)
		for j := range line {
			span := &adjusted[i][j]
			span.Public = span.Public || p.reveal
			if span.IsStep && p.dir != "" {
				span.Text += " -C " + shell.Quote(p.dir)
			}
		}
	}
	return rich.Layout(width, adjusted...)
}

// sanitize returns the text of a span with as much of its layout as its form promises.
func sanitize(span rich.Span, onTerminal bool) string {
	switch {
	case span.Form == rich.Data && onTerminal:
		return strings.Join(text.Lines(span.Text), "\n")
	case span.Form == rich.Data:
		return span.Text
	case span.Form == rich.Code:
		parts := strings.Split(span.Text, "\t")
		for i, part := range parts {
			parts[i] = text.Sanitize(part)
		}
		return strings.Join(parts, "\t")
	}
	return text.Sanitize(span.Text)
}

// printJSON prints a value indented.
func (p *printer) printJSON(v any) error { return p.writeJSON(v, "  ") }

// printJSONLine prints a value on one line.
func (p *printer) printJSONLine(v any) error { return p.writeJSON(v, "") }

func (p *printer) writeJSON(v any, indent string) error {
	source, err := p.encodeJSON(v, indent)
	p.buffer.WriteString(source)
	return err
}

// encodeJSON returns a value as the printer would print it, for an export to a file.
func (p *printer) encodeJSON(v any, indent string) (string, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(v); err != nil {
		return "", err
	}
	source := buffer.String()
	if !p.reveal {
		source = secret.MaskJSON(source)
	}
	return text.EscapeJSON(source), nil
}

// writeUnmasked writes exactly these bytes. It is for what a program reads, such as a hook's
// answer or an escape sequence, and whose author has masked the user's text inside it.
func (p *printer) writeUnmasked(s string) { p.buffer.WriteString(s) }

package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// Everything that a command prints goes through this file, so that text from a user's files
// cannot steer the terminal.

// A palette is the colour depth of standard output, found when it is first needed.
type palette struct {
	known, terminal bool
	depth           rich.Depth
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// onTerminal reports whether standard output is a terminal.
func (c *call) onTerminal() bool {
	if !c.colour.known {
		c.colour = palette{known: true, terminal: isTerminal(c.Stdout), depth: rich.Detect(c.Env.Get)}
	}
	return c.colour.terminal
}

// width returns the columns that output should fit, or 0 when it is not going to a terminal.
func (c *call) width() int {
	width, _, _ := term.GetSize(int(c.Stdout.Fd()))
	return width
}

// printf prints one line of plain text.
func (c *call) printf(format string, args ...any) {
	c.print(rich.Plain(fmt.Sprintf(format, args...)))
}

// print prints one line, in colour on a terminal.
func (c *call) print(spans ...rich.Span) {
	for _, span := range spans {
		c.write(text.Sanitize(span.Text), span.Style)
	}
	c.out.WriteByte('\n')
}

func (c *call) write(safe string, look rich.Style) {
	if c.onTerminal() {
		safe = look.Render(safe, c.colour.depth)
	}
	c.out.WriteString(safe)
}

// printLines prints lines, wrapped if they are going to a terminal.
func (c *call) printLines(lines ...rich.Line) {
	width := c.width()
	for _, line := range lines {
		if width == 0 {
			c.print(line...)
			continue
		}
		for _, row := range line.Wrap(width) {
			c.print(row...)
		}
	}
}

// printTable prints rows of cells in aligned columns. A cell too wide for that sticks out of its own row alone.
func (c *call) printTable(rows ...rich.Line) {
	const widestColumn = 48
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := text.Width(cell.Text); width <= widestColumn {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		for len(row) > 0 && row[len(row)-1].Text == "" {
			row = row[:len(row)-1]
		}
		var spans []rich.Span
		for i, cell := range row {
			if spans = append(spans, cell); i < len(row)-1 {
				spans = append(spans, rich.Plain(strings.Repeat(" ", max(widths[i]-text.Width(cell.Text), 0)+2)))
			}
		}
		c.print(spans...)
	}
}

// printRaw prints text for a script as it is, and for a terminal made safe.
func (c *call) printRaw(s string) {
	if !c.onTerminal() {
		c.out.WriteString(s)
		c.out.WriteByte('\n')
		return
	}
	for _, line := range text.Lines(s) {
		c.out.WriteString(line + "\n")
	}
}

// printDiff prints a unified diff, and keeps the tabs that indent it.
func (c *call) printDiff(diff string) {
	rows := strings.Split(diff, "\n")
	for i, line := range rich.Diff(diff) {
		parts := strings.Split(rows[i], "\t")
		for j := range parts {
			parts[j] = text.Sanitize(parts[j])
		}
		c.write(strings.Join(parts, "\t"), line[0].Style)
		c.out.WriteByte('\n')
	}
}

// printJSON prints a value indented.
func (c *call) printJSON(v any) error { return c.encode(v, "  ") }

// printJSONLine prints a value on one line.
func (c *call) printJSONLine(v any) error { return c.encode(v, "") }

func (c *call) encode(v any, indent string) error {
	data, err := marshal(v, indent)
	c.out.Write(data)
	return err
}

func marshal(v any, indent string) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return escapeControls(buffer.Bytes()), err
}

// escapeControls spells out, as JSON does, the characters of a JSON text that a terminal would obey.
func escapeControls(data []byte) []byte {
	unsafe := func(r rune) bool {
		if r <= unicode.MaxLatin1 {
			return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t'
		}
		return unicode.Is(unicode.Bidi_Control, r)
	}
	if !bytes.ContainsFunc(data, unsafe) {
		return data
	}
	var escaped []byte
	for _, r := range string(data) {
		if unsafe(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = append(escaped, string(r)...)
		}
	}
	return escaped
}

// shown returns the value of the key called name as it may be printed: masked, unless --reveal is given.
func (c *call) shown(name string, v *jsonedit.Value) *jsonedit.Value {
	if c.has("reveal") {
		return v
	}
	return config.Redact(name, v)
}

// shownFor is [call.shown] for a value of a setting.
func (c *call) shownFor(r config.Resolution, v *jsonedit.Value) *jsonedit.Value {
	if c.has("reveal") {
		return v
	}
	return r.Redact(v)
}

// shownText is [call.shown] for text.
func (c *call) shownText(s string) string {
	if c.has("reveal") {
		return s
	}
	return secret.Mask(s)
}

// warn prints a caution on standard error.
func (c *call) warn(format string, args ...any) { c.complain("warning", fmt.Sprintf(format, args...)) }

func (c *call) complain(kind, message string) {
	c.out.Flush()
	look := rich.MutedStyle
	switch kind {
	case "error":
		look = rich.BadStyle
	case "warning":
		look = rich.WarnStyle
	}
	prefix := kind + ":"
	if isTerminal(c.Stderr) {
		prefix = look.Render(prefix, rich.Detect(c.Env.Get))
	}
	fmt.Fprintln(c.Stderr, "ccdial:", prefix, text.Sanitize(c.shownText(message)))
}

// hintFor says what to try after an error, where that depends on the command line.
func (c *call) hintFor(err error) string {
	_, misused := errors.AsType[usageError](err)
	_, broken := errors.AsType[*store.BrokenFileError](err)
	unknown, isUnknown := errors.AsType[*schema.UnknownKeyError](err)
	refused, isRefused := errors.AsType[*store.RefusedError](err)
	canForce := c.command.flag("force") != nil
	switch {
	case misused:
		return "see " + strings.TrimSpace("ccdial help "+c.command.name)
	case broken:
		return "the file was left as it is; ccdial doctor shows how to repair it"
	case store.IsSymlink(err) && c.command.flag("follow-symlink") != nil && !c.has("follow-symlink"):
		return "for the User file, --follow-symlink writes to the target; ccdial set editing.followSymlink on always does"
	case canForce && (isUnknown && unknown.Nearest == "" || isRefused && refused.Kind == schema.UnknownKey):
		return "--force writes a key that is newer than Claude Code " + schema.Release
	}
	return ""
}

// ask puts a question to the user, and fails where there is none to answer it.
func (c *call) ask(question string) (yes bool, err error) {
	c.out.Flush()
	if !isTerminal(c.Stdin) {
		return false, errors.New("nothing was changed: there is no terminal to ask on, so pass --yes")
	}
	fmt.Fprint(c.Stderr, text.Sanitize(question), " [y/N] ")
	answer, _ := bufio.NewReader(c.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", nil
}

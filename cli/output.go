package cli

import (
	"cmp"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// This file serves the commands that do not yet take typed options and show a report.Result.

type call = app

func (c *call) has(name string) bool { return len(c.values(name)) > 0 }

func (c *call) value(name string) string {
	if values := c.values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (c *call) values(name string) (values []string) {
	for _, given := range c.given {
		if given.name == name {
			values = append(values, given.value)
		}
	}
	return values
}

// sharedByName binds a flag that has the name of a shared one and no field of its own.
func sharedByName(f *flag) *flag {
	for _, shared := range []flag{scopeFlag, fileFlag} {
		if f.set == nil && f.name == shared.name {
			return &shared
		}
	}
	return f
}

func (c *call) scope() (schema.Scope, error)      { return cmp.Or(c.shared.scope, schema.User), nil }
func (c *call) onTerminal() bool                  { return c.out.isTerminal() }
func (c *call) width() int                        { return c.out.width() }
func (c *call) printf(format string, args ...any) { c.out.printf(format, args...) }
func (c *call) print(spans ...rich.Span)          { c.out.print(spans) }
func (c *call) printLines(lines ...rich.Line)     { c.out.print(lines...) }
func (c *call) printTable(rows ...rich.Line)      { c.out.print(rich.Table(rows...)...) }
func (c *call) printRaw(s string)                 { c.out.print(rich.Verbatim(s)) }
func (c *call) printDiff(diff string)             { c.out.print(rich.Diff(diff)...) }
func (c *call) printJSON(v any) error             { return c.out.printJSON(v) }
func (c *call) printJSONLine(v any) error         { return c.out.printJSONLine(v) }

func escapeControls(data []byte) []byte { return []byte(text.EscapeJSON(string(data))) }

func (c *call) shown(name string, v *jsonedit.Value) *jsonedit.Value {
	return c.secrets().Value(name, v)
}

func (c *call) shownFor(r config.Resolution, v *jsonedit.Value) *jsonedit.Value {
	return c.secrets().Setting(r, v)
}

func (c *call) shownText(s string) string {
	if c.shared.reveal {
		return s
	}
	return secret.Mask(s)
}

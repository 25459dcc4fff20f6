package cli

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

func why(c *call) error {
	s, err := c.setting(c.args[0])
	if err != nil {
		return err
	}
	r := c.loaded.Resolve(s)
	c.warnOfDroppedFiles()
	if c.has("json") {
		return c.printJSON(c.valueJSON(r))
	}

	for i, part := range c.partsOf(r) {
		if i > 0 {
			c.print()
		}
		c.explain(part)
	}
	return nil
}

// partsOf divides a section into the settings that files have in it, since each has rules of its own.
func (c *call) partsOf(whole config.Resolution) (parts []config.Resolution) {
	for _, s := range schema.Settings() {
		if whole.Section && schema.Within(s.Path, whole.Path) {
			if r := c.loaded.Resolve(s); len(r.Layers) > 0 {
				parts = append(parts, r)
			}
		}
	}
	if parts == nil {
		return []config.Resolution{whole}
	}
	return parts
}

func (c *call) explain(r config.Resolution) {
	s := r.Setting
	value := rich.Accent(c.brief(r, r.OrDefault()))
	if r.OrDefault() == nil {
		value = rich.Muted("not set")
	}
	c.print(rich.Strong(s.Key()), rich.Plain(" = "), value, rich.Muted("  ("+r.Source()+")"))
	if s.Help != "" {
		c.printLines(rich.Line{rich.Muted(s.Help + " " + s.Applies() + ".")})
	}
	var rows []rich.Line
	if r.From != "" {
		rows = append(rows, rich.Line{
			rich.Good("●"), rich.Plain(r.From), rich.Plain(value.Text),
			rich.Muted(c.whereSet(r.From)), rich.Good("in force"),
		})
	}
	for _, l := range slices.Backward(r.Layers) {
		rows = append(rows, c.layerRows(r, l)...)
	}
	if len(rows) > 0 {
		c.print()
		c.printTable(rows...)
	} else if s.Scopes&schema.Writable != schema.Writable && !s.Own() {
		c.printf("It %s.", s.Scopes.OnlyIn())
	}
	if c.shellDiffers(r) {
		c.printf("Your shell has a value of its own. In Claude Code, settings win over the shell.")
	}
}

// shellDiffers reports whether r is a variable that the shell gives another value.
func (c *call) shellDiffers(r config.Resolution) bool {
	name, isVariable := strings.CutPrefix(r.Key(), "env.")
	if !isVariable {
		return false
	}
	value, set := c.Env.Lookup(name)
	return set && (r.Value == nil || value != r.Value.Text)
}

func (c *call) brief(r config.Resolution, v *jsonedit.Value) string {
	if v.IsContainer() {
		return config.Count(r.Setting, v)
	}
	return bare(c.shownFor(r, v))
}

func (c *call) whereSet(from string) string {
	if name, ok := strings.CutPrefix(from, "$"); ok {
		variable, _ := c.loaded.Variable(name)
		return "set in " + variable.Source
	}
	return ""
}

// layerRows gives a layer one row, and one more for each entry of a list or structure.
func (c *call) layerRows(r config.Resolution, l config.Layer) []rich.Line {
	mark, verdict := rich.Plain(" "), rich.Warn(c.shownText(l.Verdict()))
	switch l.Standing {
	case config.InForce:
		mark, verdict = rich.Good("●"), rich.Good(verdict.Text)
	case config.Overridden:
		verdict = rich.Muted(verdict.Text)
	}
	place := fmt.Sprintf("%s:%d", c.loaded.Short(l.File.Path), l.Saved.Line())
	rows := []rich.Line{
		{mark, rich.Plain(l.File.Scope.Title()), rich.Plain(c.brief(r, l.Saved)), rich.Muted(place), verdict},
	}
	for _, entry := range l.Entries(r.Setting) {
		shown := bare(entry.Masked)
		if c.has("reveal") {
			shown = bare(entry.Value)
		}
		if entry.Name != "" {
			shown = c.shownText(entry.Name) + ": " + shown
		}
		line := fmt.Sprintf("line %d", entry.Value.Line())
		rows = append(rows, rich.Line{{}, {}, rich.Plain("  " + shown), rich.Muted(line), rich.Warn(c.shownText(entry.Fault))})
	}
	return rows
}

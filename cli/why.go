package cli

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/jsonedit"
	"ccdial/config/schema"
	"ccdial/tui/widget"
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

	value := widget.Accent(c.brief(s, r.OrDefault()))
	if r.OrDefault() == nil {
		value = widget.Muted("not set")
	}
	c.print(widget.Strong(s.Key()), widget.Plain(" = "), value, widget.Muted("  ("+r.Source()+")"))
	if s.Help != "" {
		c.printLines(widget.Line{widget.Muted(s.Help + " " + s.Applies() + ".")})
	}
	var rows []widget.Line
	if r.From != "" {
		rows = append(rows, widget.Line{widget.Good("●"), widget.Plain(r.From), widget.Plain(c.brief(s, r.Value)), widget.Muted(c.whereSet(r.From)), widget.Good("in force")})
	}
	for _, l := range slices.Backward(r.Layers) {
		rows = append(rows, c.layerRows(s, l)...)
	}
	if len(rows) > 0 {
		c.print()
		c.printTable(rows...)
	} else if s.Scopes&schema.Writable != schema.Writable && !s.Own() {
		c.printf("It %s.", s.Scopes.OnlyIn())
	}
	return nil
}

func (c *call) brief(s schema.Setting, v *jsonedit.Value) string {
	if v.IsContainer() {
		return config.Count(s, v)
	}
	return bare(c.shown(s.Key(), v))
}

func (c *call) whereSet(from string) string {
	if name, ok := strings.CutPrefix(from, "$"); ok {
		variable, _ := c.loaded.Variable(name)
		return "set in " + variable.Source
	}
	return ""
}

// layerRows gives a layer one row, and one more for each entry of a list or structure.
func (c *call) layerRows(s schema.Setting, l config.Layer) []widget.Line {
	mark, verdict := widget.Plain(" "), widget.Warn(c.shownText(l.Verdict()))
	switch l.Standing {
	case config.InForce:
		mark, verdict = widget.Good("●"), widget.Good(verdict.Text)
	case config.Overridden:
		verdict = widget.Muted(verdict.Text)
	}
	place := fmt.Sprintf("%s:%d", c.loaded.Short(l.File.Path), l.Saved.Line())
	rows := []widget.Line{{mark, widget.Plain(l.File.Scope.Title()), widget.Plain(c.brief(s, l.Saved)), widget.Muted(place), verdict}}
	for _, entry := range l.Entries(s) {
		shown := bare(c.shown(entry.Name, entry.Value))
		if entry.Name != "" {
			shown = entry.Name + ": " + shown
		}
		rows = append(rows, widget.Line{{}, {}, widget.Plain("  " + shown), widget.Muted(fmt.Sprintf("line %d", entry.Value.Line())), widget.Warn(c.shownText(entry.Fault))})
	}
	return rows
}

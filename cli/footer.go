package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"ccdial/footer"
	"ccdial/footer/preview"
	"ccdial/internal/rich"
)

func footerCommands() []command {
	return []command{{
		name: "footer", summary: "Draw the status line; Claude Code runs this", run: drawFooter, neverFails: true,
		details: "Reads the session as JSON on standard input and prints one row. Install it with ccdial setup footer,\n" +
			"and arrange it on the screen under General, Footer.",
	}, {
		name: "footer preview", summary: "Run the statusLine command on a sample session", run: previewStatusLine,
		details: "Shows what Claude Code would draw, how long the command took, and its errors.\n" +
			"A project's command runs only in a trusted folder.",
		flags: []flag{
			{name: "scope", value: "SCOPE", help: "take this scope's command, not the one in force", choices: scopeFlag.choices},
			{name: "columns", value: "N", help: "as in a terminal this wide"},
			jsonFlag,
		},
	}}
}

func drawFooter(c *call) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot draw the footer: %v", cause)
		}
	}()
	if isTerminal(c.Stdin) {
		return usagef("footer reads a session from Claude Code; try ccdial setup footer, or ccdial footer preview")
	}
	payload, _ := io.ReadAll(io.LimitReader(c.Stdin, footer.MaxPayload)) // what did arrive is still of use
	line, err := footer.Draw(payload, c.Env, c.Now())
	c.out.WriteString(line)
	c.out.WriteByte('\n')
	if err != nil {
		c.warn("%v", err)
	}
	return nil
}

func previewStatusLine(c *call) error {
	settings, err := c.config()
	if err != nil {
		return err
	}
	scopes := preview.AnyScope
	if c.has("scope") {
		if scopes, err = c.scope(); err != nil {
			return err
		}
	}
	columns, err := strconv.ParseUint(cmp.Or(c.value("columns"), strconv.Itoa(cmp.Or(c.width(), 120))), 10, 16)
	if err != nil || columns == 0 {
		return usagef("--columns takes a number from 1 to 65535, not %q", c.value("columns"))
	}
	command, found := preview.Find(settings, scopes)
	if !found {
		return errors.New("there is no statusLine command to preview; ccdial setup footer installs one")
	}
	result, err := command.Run(context.Background(), settings, int(columns), c.Now())
	if err != nil {
		return err
	}

	if c.has("json") {
		err = c.printPreviewJSON(command, result)
	} else {
		c.printPreview(command, result)
	}
	if err == nil && result.Failure != "" {
		return failed
	}
	return err
}

func (c *call) printPreview(command preview.Command, result preview.Result) {
	depth := rich.NoColor
	if c.onTerminal() {
		depth = rich.Detect(c.Env.Get)
	}
	for _, row := range result.Rows {
		c.out.WriteString("  " + row.Render(depth) + "\n")
	}
	c.print()
	var table []rich.Line
	for _, fact := range command.Facts(c.loaded, result) {
		table = append(table, rich.Line{rich.Muted(fact.Name), rich.Plain(fact.Text)})
	}
	c.printTable(table...)
}

func (c *call) printPreviewJSON(command preview.Command, result preview.Result) error {
	rows := []string{}
	for _, row := range result.Rows {
		rows = append(rows, row.Text())
	}
	return c.printJSON(struct {
		Command      string   `json:"command"`
		File         string   `json:"file"`
		Rows         []string `json:"rows"`
		Links        []string `json:"links,omitempty"`
		Milliseconds float64  `json:"milliseconds"`
		Failure      string   `json:"failure,omitempty"`
		Stderr       []string `json:"stderr,omitempty"`
	}{
		c.shownText(command.Text), command.File.Path, rows, result.Links(),
		float64(result.Took) / float64(time.Millisecond), result.Failure, result.Stderr,
	})
}

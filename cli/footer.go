package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"ccdial/config"
	"ccdial/footer"
	"ccdial/footer/preview"
	"ccdial/internal/rich"
	"ccdial/report"
)

type previewOptions struct {
	columns int
}

func footerCommands() []command {
	opts := &previewOptions{}
	return []command{{
		name: "footer", summary: "Draw the status line; Claude Code runs this",
		run: drawFooter, standalone: true, neverFails: true,
		details: `It reads the session as JSON on standard input, and prints one row. Install it with
ccdial setup footer, and arrange it on the screen under General, Footer.`,
	}, {
		name: "footer preview", summary: "Run the statusLine command on a sample session",
		run: with(opts, previewStatusLine),
		details: "Shows what Claude Code would draw, how long the command took, and its errors.\n" +
			"A project's command runs only in a trusted folder, and none that policy blocks runs at all.",
		flags: []flag{
			scopeFlag.withHelp("take this scope's command, not the one in force"),
			parsedFlag(&opts.columns, "columns", "N", "as in a terminal this wide", parseColumns),
			jsonFlag,
		},
	}}
}

func drawFooter(a *app) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot draw the footer: %v", cause)
		}
	}()
	if isTerminal(a.Stdin) {
		return usagef("footer reads a session from Claude Code; try ccdial setup footer, or ccdial footer preview")
	}
	payload, _ := io.ReadAll(io.LimitReader(a.Stdin, footer.MaxPayload)) // what did arrive is still of use
	line, err := footer.Draw(payload, a.Env, a.Now())
	a.out.writeUnmasked(line + "\n")
	if err != nil {
		a.warn("%v", err)
	}
	return nil
}

func previewStatusLine(a *app, opts *previewOptions) error {
	settings := a.configAsking(config.AskNothing)
	command, found := preview.Find(settings, cmp.Or(a.shared.scope, preview.AnyScope))
	if !found {
		return errors.New("there is no statusLine command to preview; ccdial setup footer installs one")
	}
	columns := cmp.Or(opts.columns, a.out.width(), 120)
	result, err := command.Run(context.Background(), settings, columns, a.Now())
	if err != nil {
		return err
	}

	if !a.shared.json {
		depth := rich.NoColor
		if a.out.isTerminal() {
			depth = rich.Detect(a.Env.Get)
		}
		for _, row := range result.Rows { // they are masked, and their links are escape sequences
			a.out.writeUnmasked("  " + preview.Render(row, depth) + "\n")
		}
		a.out.print(nil)
	}
	if err := a.show(report.NewPreview(settings, command, result)); err != nil || result.Failure == "" {
		return err
	}
	return failed
}

func parseColumns(text string) (int, error) {
	columns, err := strconv.ParseUint(text, 10, 16)
	if err != nil || columns == 0 {
		return 0, fmt.Errorf("takes a number from 1 to 65535, not %q", text)
	}
	return int(columns), nil
}

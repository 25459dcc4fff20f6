package cli

import (
	"errors"
	"runtime/debug"
	"slices"
	"syscall"

	"ccdial/claude"
	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/tui/loop"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

func screenCommand() command {
	tabs := append([]string{"settings", "plugins", "status", "usage", "mcp", "help"}, settings.PaneNames()...)
	return command{run: openScreen, flags: []flag{
		{name: "tab", value: "NAME", help: "open on this tab or pane", choices: tabs}, scopeFlag, jsonFlag, revealFlag,
	}}
}

// A desk is the screen being put together. Each feature adds its parts in a function of its own file.
type desk struct {
	*call
	ws       *workspace.Workspace
	settings *settings.Tab  // set once the features have been added
	client   *claude.Client // the one child that all tabs share

	options  settings.Options
	tabs     []widget.View
	commands []loop.Command
	starts   []func(widget.Host)
	notices  []func() rich.Line  // for the right end of the tab bar
	exits    []func(normal bool) // once the terminal is restored
}

// features add their tabs in the order of the tab bar.
func (d *desk) addFeatures() {
	d.addClaude()
	d.addPlugins()
	d.addStatusAndUsage()
	d.addMCP()
	d.addSetup()
	d.addHooks()
	d.addProblems()
	d.addHelp()
	d.addEditors()
	d.addCheck()
	d.addPresets()
	d.addTidy()
	d.addHistory()
	d.addPaths()
	d.addThemes()
	d.addUpdates()
}

func openScreen(c *call) error {
	if c.has("json") || !c.onTerminal() || !isTerminal(c.Stdin) {
		return list(c)
	}
	if c.Env.Get("TERM") == "dumb" {
		return errors.New("this terminal cannot show the screen; ccdial help lists the commands")
	}
	// The screen stays open for hours on a small heap, which by default may grow to 4 MB of garbage.
	debug.SetGCPercent(50)
	loaded, err := c.config()
	if err != nil {
		return err
	}
	d := &desk{call: c, ws: workspace.New(loaded, c.Now)}
	if d.ws.Scope, err = c.scope(); err != nil {
		return err
	}
	d.starts = append(d.starts, d.ws.Start)
	d.addFeatures()
	d.settings = settings.NewTab(d.ws, d.options)

	tab := c.value("tab")
	if d.settings.ShowPane(tab) {
		tab = ""
	}
	err = loop.Run(c.Stdin, c.Stdout, c.Env.Get, loop.Options{
		Tabs: append([]widget.View{d.settings}, d.tabs...), Tab: tab,
		Start: d.start, Header: d.header, Theme: d.theme, Commands: d.palette,
	})
	for _, exit := range d.exits {
		exit(err == nil)
	}
	if killed, ok := errors.AsType[loop.Killed](err); ok {
		// Shells report a death by signal this way.
		signal, _ := killed.Signal.(syscall.Signal)
		return exitStatus(128 + signal)
	}
	return err
}

func (d *desk) start(host widget.Host) {
	for _, start := range d.starts {
		start(host)
	}
}

// header puts what matters most last, since a narrow tab bar drops its first spans.
func (d *desk) header() rich.Line {
	loaded := d.ws.Config
	line := rich.Line{rich.Muted(loaded.Tilde(loaded.Dir) + " · "), rich.Muted(loaded.Trust().String())}
	for _, notice := range d.notices {
		if spans := notice(); len(spans) > 0 {
			line[len(line)-1].Text += " · "
			line = append(line, spans...)
		}
	}
	return line
}

func (d *desk) palette() []loop.Command {
	commands := slices.Clone(d.commands)
	for _, to := range d.settings.Destinations() {
		commands = append(commands, loop.Command{Title: to.Label, Detail: to.Detail, Run: func(host widget.Host) {
			host.ShowTab(d.settings.Title())
			if to.Select(); to.Open != nil {
				host.Push(to.Open())
			}
		}})
	}
	return commands
}

// addRow adds a row to a pane of the Settings tab, and so to the palette.
func (d *desk) addRow(row settings.Row) { d.options.Rows = append(d.options.Rows, row) }

func (d *desk) addEditors() {
	d.options.Edit = func(setting schema.Setting) widget.View {
		page := settings.NewEditor(d.ws, setting)
		page.Playground = d.playground
		return page
	}
}

func (d *desk) addHistory() {
	d.addRow(settings.Row{Pane: schema.General, Label: "History", Open: func() widget.View { return settings.NewHistory(d.ws) },
		Help: "Every change that ccdial has made, with its diff. Any of them can be taken back."})
}

func (d *desk) addPaths() {
	d.addRow(settings.Row{Pane: schema.General, Label: "Paths",
		Help: "The files and folders in use here. They follow from the environment, and cannot be set.",
		Open: func() widget.View {
			var lines []rich.Line
			for _, row := range pathRows(d.ws.Config, append(d.ws.Config.Distinct(), d.ws.Config.Preferences())) {
				lines = append(lines, slices.Concat(rich.Line{rich.Label(row[0].Text, 13), row[1], rich.Plain("  ")}, row[2:]))
			}
			return &widget.Message{Heading: "Paths", Body: lines}
		}})
}

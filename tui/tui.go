// Package tui puts the screen together, and is all of it that the command line sees.
//
// The packages below it are the kit (term, screen, widget, loop, form, workspace) and the views
// (settings, permissions, hookview, addons, sessions, extensions, inventory). The files here add their
// tabs, and their rows of the Settings tab. The Help tab is here too.
package tui

import (
	"context"
	"errors"
	"os"
	"time"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/extensions"
	"ccdial/tui/inventory"
	"ccdial/tui/loop"
	"ccdial/tui/sessions"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
	"ccdial/update"
)

// Options says what the screen opens on.
type Options struct {
	Stdin, Stdout *os.File
	Now           func() time.Time

	Config *config.Config
	Scope  schema.Scope // where saves go at first
	Tab    string       // one of [TabNames], or "" for the first tab

	Program  string          // the path by which Claude Code should run ccdial
	Commands []Command       // for the Help tab
	Updater  *update.Updater // nil to look for no update
}

// Killed is the error of a screen that a signal ended, or whose terminal went away.
type Killed = loop.Killed

// configTab is what Claude Code calls the Settings tab.
const configTab = "config"

// TabNames lists the tabs and panes that the screen can open on.
func TabNames() []string {
	tabs := []string{"settings", "plugins", "status", "usage", "mcp", "context", "help", configTab}
	return append(tabs, settings.PaneNames()...)
}

// Run shows the screen until the user closes it. Whatever it returns, the terminal is restored
// and all saves have finished.
func Run(options Options) error {
	getenv := options.Config.Env.Get
	if getenv("TERM") == "dumb" {
		return errors.New("this terminal cannot show the screen; ccdial help lists the commands")
	}

	a := newApp(options)
	defer a.client.Close()
	return loop.Run(options.Stdin, options.Stdout, getenv, a.openingOn(options.Tab))
}

// openingOn returns the screen for the loop to run, starting on a tab or a pane.
func (a *app) openingOn(tab string) loop.Options {
	if tab == configTab || a.settings.ShowPane(tab) {
		tab = ""
	}
	return loop.Options{
		Tabs:     a.tabs,
		Tab:      tab,
		Start:    a.start,
		Header:   a.header,
		Theme:    a.theme,
		Commands: a.palette,
		Keys:     a.globalKeys,
	}
}

// An app is the parts of the screen, and what they share.
type app struct {
	ws      *workspace.Workspace
	client  *claude.Client // one child for all tabs, which starts when a tab first asks
	watch   *settings.Watch
	program string

	transcripts sessions.TranscriptEnv

	settings        *settings.Tab
	settingsOptions settings.Options
	status          *sessions.StatusTab

	tabs     []widget.View
	commands []loop.Command
	keys     []func(widget.Host) widget.Binding // those that work on every tab and page
	starts   []func(widget.Host)                // run before the first frame
	notices  []func() rich.Line                 // for the right end of the tab bar

	lastNotice func() rich.Line // the pointer to the review, which no other may crowd out
}

func newApp(options Options) *app {
	a := &app{
		ws:      workspace.New(options.Config, options.Now),
		client:  mcp.NewClient(options.Config.Places, options.Now),
		program: options.Program,
	}
	a.ws.Scope = options.Scope
	a.ws.Delegate = mcp.Delegate(context.Background(), a.client, options.Config.Places, options.Now)
	a.watch = settings.NewWatch(a.ws)
	a.onStart(a.ws.Start)
	current := func() *config.Config { return a.ws.Config }
	a.transcripts = sessions.NewTranscriptEnv(current, options.Now)

	a.addPermissionPages()
	a.addHookPages()
	a.addAddonPages()
	a.addInstructionsPage()
	a.addThemes()
	a.notices = append(a.notices, func() rich.Line { return report.NewRelease(a.ws.Config).Notice() })
	a.addUpdateNotice(options.Updater)
	a.addSettingsPages() // late, since a narrow tab bar keeps the last notices
	a.notices = append(a.notices, a.lastNotice)

	a.settings = settings.NewTab(a.ws, a.settingsOptions)
	a.status = a.newStatusTab()
	openLink := func(link string) error { return mcp.OpenLink(options.Config.Env.Get, link) }
	a.tabs = []widget.View{
		a.settings,
		extensions.NewPluginsTab(a.ws, a.client),
		a.status,
		a.usageTab(),
		extensions.NewMCPTab(a.ws, a.client, openLink),
		inventory.NewTab(a.ws),
		&helpTab{own: options.Commands, ask: a.askForHelp},
	}
	return a
}

// addRow adds a row to a pane of the Settings tab, and so to the palette.
func (a *app) addRow(row settings.Row) {
	a.settingsOptions.Rows = append(a.settingsOptions.Rows, row)
}

// onStart runs start before the first frame, with a host that lasts as long as the screen.
func (a *app) onStart(start func(widget.Host)) {
	a.starts = append(a.starts, start)
}

// oncePerConfig keeps a row's value until the settings change, for one too slow for every frame.
func (a *app) oncePerConfig(compute func() string) func() string {
	var seen *config.Config
	var value string
	return func() string {
		if seen != a.ws.Config {
			seen = a.ws.Config
			value = compute()
		}
		return value
	}
}

func (a *app) start(host widget.Host) {
	for _, start := range a.starts {
		start(host)
	}
}

// header puts what matters most last, since a narrow tab bar drops its first spans.
func (a *app) header() rich.Line {
	loaded := a.ws.Config
	line := rich.Line{
		rich.Muted(loaded.Tilde(loaded.Dir) + " · "),
		rich.Muted(loaded.Trust().String()),
	}
	for _, notice := range a.notices {
		if spans := notice(); len(spans) > 0 {
			line[len(line)-1].Text += " · "
			line = append(line, spans...)
		}
	}
	return line
}

func (a *app) globalKeys(host widget.Host) []widget.Binding {
	var keys []widget.Binding
	for _, key := range a.keys {
		keys = append(keys, key(host))
	}
	return keys
}

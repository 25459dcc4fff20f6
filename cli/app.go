package cli

import (
	"cmp"
	"context"
	"fmt"

	"ccdial/claude/mcp"
	"ccdial/claude/release"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/report"
)

// An app is what every command works with: the process, the command line, and the settings, which
// are only read if they are asked for.
type app struct {
	System
	command command
	args    []string // the operands
	shared  sharedOptions
	out     *printer

	loaded  *config.Config   // nil until config is called
	program *release.Program // likewise
}

// places returns the folders in use, from the starting folder that -C gives.
func (a *app) places() (config.Places, error) {
	return config.Locate(a.Env, cmp.Or(a.shared.dir, "."))
}

// config returns the settings as the installed release reads them. They are read once. With --file,
// they are those of that file alone.
func (a *app) config() (*config.Config, error) { return a.configAsking(config.AskIfUnsure) }

// configAsking is [app.config] for a command that may start claude for it less, or more.
func (a *app) configAsking(inquiry config.Inquiry) (*config.Config, error) {
	if a.loaded != nil {
		return a.loaded, nil
	}
	places, err := a.places()
	if err != nil {
		return nil, err
	}
	if a.shared.managed != "" {
		if a.shared.file != "" {
			return nil, usagef("--file reads one file alone, so it goes without --managed; " +
				"to examine a policy by itself: ccdial doctor --file FILE --scope managed")
		}
		places.TrialPolicy = places.Abs(a.shared.managed)
	}
	a.program = release.New(places, release.Options{Named: a.shared.release, Now: a.Now})
	a.loaded = readSettings(a, places.WithProgram(a.program))
	if inquiry != config.AskNothing {
		a.loaded = a.loaded.Verified(inquiry)
	}
	if a.shared.profile != "" {
		a.loaded, err = withProfile(a, a.loaded)
	}
	return a.loaded, err
}

func readSettings(a *app, places config.Places) *config.Config {
	if a.shared.file != "" {
		target := places.TargetAt(a.shared.file)
		target.Scope = cmp.Or(a.shared.scope, target.Scope)
		return config.LoadOnly(places, target)
	}
	places = places.WithAgents(items.AgentOf)
	settings := config.Load(places)
	delegate := mcp.Delegate(context.Background(), nil, settings.Places, a.Now)
	if (store.Store{Config: settings, Now: a.Now, Delegate: delegate}).Recover() {
		a.warn("an earlier change was cut short, and has been taken back")
		return config.Load(places)
	}
	return settings
}

// file returns the settings file that --file or --scope chooses for a change to the path.
func (a *app) file(path ...string) (*config.File, error) {
	settings, err := a.config()
	switch {
	case err != nil:
		return nil, err
	case a.shared.file == "":
		return settings.File(cmp.Or(a.shared.scope, schema.User), path...), nil
	case len(settings.Files) == 0:
		return settings.Preferences(), nil
	}
	return settings.Files[0], nil
}

// store returns the writer, with the options that the flags give.
func (a *app) store() (store.Store, error) {
	settings, err := a.config()
	writer := store.Store{
		Config:        settings,
		Now:           a.Now,
		Force:         a.shared.force,
		FollowSymlink: a.shared.followSymlink,
		ShareSecrets:  a.shared.yes,
	}
	if err == nil {
		writer.Delegate = mcp.Delegate(context.Background(), nil, settings.Places, a.Now)
	}
	return writer, err
}

// secrets says how a result is to show the values that are secret by their name.
func (a *app) secrets() report.Secrets { return report.Secrets(a.shared.reveal) }

// show prints a result: as JSON with --json, and otherwise as its lines and cautions.
func (a *app) show(result report.Result) error {
	if a.shared.json {
		return a.out.printJSON(result)
	}
	a.out.print(result.Lines()...)
	if warner, ok := result.(report.Warner); ok {
		for _, caution := range warner.Cautions() {
			a.warn("%s", caution)
		}
	}
	return nil
}

// narrate prints lines for a person, besides the result. With --json it prints nothing.
func (a *app) narrate(lines ...rich.Line) {
	if !a.shared.json {
		a.out.print(lines...)
	}
}

// remark is [app.complain] for what only a person needs. With --json it prints nothing.
func (a *app) remark(kind, message string) {
	if !a.shared.json {
		a.complain(kind, message)
	}
}

// warn prints a caution on standard error.
func (a *app) warn(format string, args ...any) {
	a.complain("warning", fmt.Sprintf(format, args...))
}

// complain prints an error, a warning or a hint on standard error, as one line.
func (a *app) complain(kind, message string) {
	label := rich.Muted(kind + ":")
	switch kind {
	case "error":
		label.Style = rich.BadStyle
	case "warning":
		label.Style = rich.WarnStyle
	}
	label.Hang = true // so that the label is not read as the name of a secret
	program := rich.Span{Text: "ccdial: ", Form: rich.Code}
	a.tell(rich.Line{program, label, rich.Plain(" " + message)})
}

// tell prints lines on standard error, after all that standard output has been given.
func (a *app) tell(lines ...rich.Line) {
	a.out.Flush()
	stderr := newPrinter(a.Stderr, a.Env)
	stderr.reveal = a.shared.reveal
	stderr.print(lines...)
	stderr.Flush()
}

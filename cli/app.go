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

	places  config.Places    // the folders in use; not known to a standalone command
	loaded  *config.Config   // nil until config is called
	program *release.Program // likewise
}

// locate finds the folders in use, from the starting folder that -C gives.
func (a *app) locate() (err error) {
	a.places, err = config.Locate(a.Env, cmp.Or(a.shared.dir, "."))
	return err
}

// config returns the settings as the installed release reads them. They are read once. With --file,
// they are those of that file alone.
func (a *app) config() *config.Config { return a.configAsking(config.AskIfUnsure) }

// configAsking is [app.config] for a command that may start claude for it less, or more.
func (a *app) configAsking(inquiry config.Inquiry) *config.Config {
	if a.loaded != nil {
		return a.loaded
	}
	a.program = release.New(a.places, release.Options{Named: a.shared.release, Now: a.Now})
	a.loaded = readSettings(a, a.places.WithProgram(a.program))
	if inquiry != config.AskNothing {
		a.loaded = a.loaded.Verified(inquiry)
	}
	return a.loaded
}

// loadTrial reads the settings for a command that takes --managed or --profile.
func (a *app) loadTrial(inquiry config.Inquiry) (err error) {
	if a.shared.managed != "" && a.shared.file != "" {
		return usagef("--file reads one file alone, so it goes without --managed; " +
			"to examine a policy by itself: ccdial doctor --file FILE --scope managed")
	}
	if a.shared.managed != "" {
		a.places.TrialPolicy = a.places.Abs(a.shared.managed)
	}
	settings := a.configAsking(inquiry)
	if a.shared.profile != "" {
		a.loaded, err = withProfile(a, settings)
	}
	return err
}

// loadWorkingTrial is loadTrial where a policy that does not load must not pass for an empty one.
func (a *app) loadWorkingTrial() error {
	if err := a.loadTrial(config.AskIfUnsure); err != nil {
		return err
	}
	return a.loaded.TrialFault()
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
func (a *app) file(path ...string) *config.File {
	settings := a.config()
	switch {
	case a.shared.file == "":
		return settings.File(cmp.Or(a.shared.scope, schema.User), path...)
	case len(settings.Files) == 0:
		return settings.Preferences()
	}
	return settings.Files[0]
}

// store returns the writer, with the options that the flags give.
func (a *app) store() store.Store {
	settings := a.config()
	return store.Store{
		Config:        settings,
		Now:           a.Now,
		Force:         a.shared.force,
		FollowSymlink: a.shared.followSymlink,
		ShareSecrets:  a.shared.yes,
		Delegate:      mcp.Delegate(context.Background(), nil, settings.Places, a.Now),
	}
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

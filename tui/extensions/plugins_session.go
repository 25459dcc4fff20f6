package extensions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/claude/plugin"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

var errDeclined = errors.New("declined, so nothing was loaded")

func (t *PluginsTab) canReload() bool { return !t.manager.Client.Lacks("reload_plugins") }

const aboutTrials = "Tries a plugin in ccdial's own Claude Code session, " +
	"to show whether it loads and what it adds. " +
	"Nothing is installed, and your other sessions do not get it."

func (t *PluginsTab) sessionRows() []row {
	rows := []row{{name: "Load local folder…", open: widget.Key("enter", "load folder", t.askFolder),
		details: func() []rich.Line { return []rich.Line{{rich.Plain(aboutTrials)}} }}}
	for _, p := range t.loaded.Plugins {
		if p.Path != "builtin" || t.showBuiltIn {
			rows = append(rows, t.loadedRow(p))
		}
	}
	return rows
}

func (t *PluginsTab) loadedRow(p claude.LoadedPlugin) row {
	r := row{name: p.Name, scope: "Installed", summary: p.Version}
	folder := t.ws.Config.Tilde(p.Path)
	use := ""
	switch {
	case p.Attached():
		r.trial = true
		r.scope = "Session"
		use = plugin.TrialCommand(p.Path)
		r.open = widget.Key("enter", "load again", func() { t.attach(p.Path, t.failIf) })
		r.actions = func() []widget.Action {
			return []widget.Action{
				{Key: "c", Label: "copy command", Do: func() { t.host.Copy(use) }},
				{Key: "delete", Label: "unload", Quiet: true, Do: func() { t.detach(p.Path) }},
			}
		}
	case p.Path == "builtin":
		r.scope = "Built in"
		folder = ""
	}
	r.details = func() []rich.Line {
		return rich.Facts(
			rich.NewFact("Source:", rich.Plain(r.scope+" · "+strings.TrimSpace(p.Source+" "+p.Version))),
			rich.NewFact("Folder:", rich.Plain(folder)),
			rich.NewFact("Adds:", rich.Plain(strings.Join(t.loaded.Additions(p), ", "))),
			rich.NewFact("To use:", rich.Plain(use)),
		)
	}
	return r
}

// reload has the child load its plugins again.
func (t *PluginsTab) reload() {
	t.reloading.restart()
	t.reloading.cancel = t.load(true, func(ctx context.Context, hold bool) (claude.Reload, error) {
		return t.manager.Client.ReloadPlugins(ctx, hold)
	}, func(err error) {
		if err == errDeclined {
			err = nil
		}
		t.reloading.answered = true
		t.reloading.err = err
		if err != nil && t.sections.Index != session {
			t.host.Warn("Saved, but the reload failed: " + err.Error())
		}
		t.fill()
	})
}

func (t *PluginsTab) detach(dir string) {
	widget.Go(t.host, func(context.Context) (string, error) {
		t.manager.Client.Detach(dir)
		return "Unloaded " + dir, nil
	}, func(message string, _ error) {
		t.host.Flash(message)
		t.reload()
	})
}

func (t *PluginsTab) askFolder() {
	t.host.Push(&widget.Prompt{
		Heading: "Load local folder",
		Body: []rich.Line{
			{
				rich.Plain("The plugin's folder, absolute or from the project. With trust, its MCP servers start."),
			},
		},
		Field:  widget.Field{Validate: checkFolder},
		Verb:   "load",
		Accept: t.attach,
	})
}

func checkFolder(typed string) error {
	if strings.TrimSpace(typed) == "" {
		return errors.New("type or paste it first")
	}
	return nil
}

func (t *PluginsTab) attach(folder string, done func(error)) {
	before := t.rows
	t.load(true, func(ctx context.Context, hold bool) (claude.Reload, error) {
		return t.manager.Attach(ctx, folder, hold)
	}, func(err error) {
		done(err)
		if err != nil {
			return
		}
		t.reloading.answered = true
		t.reloading.err = nil
		t.fill()
		t.selectNew(before)
		if t.loaded.Errors > 0 {
			count := human.Count(t.loaded.Errors, "error")
			t.host.Warn("Loaded, with " + count + "; `claude plugin validate` names them")
		} else {
			t.host.Flash("Loaded " + strings.TrimSpace(folder))
		}
	})
}

// selectNew moves to the first trial that the list did not have before, since its details say how to use it.
func (t *PluginsTab) selectNew(before []row) {
	for i, r := range t.rows {
		if r.trial && !slices.ContainsFunc(before, r.same) {
			t.list().Select(i)
			return
		}
	}
}

// load runs a reload. One that Claude Code holds back is put to the user, and
// run again unconditionally if they apply it.
func (t *PluginsTab) load(
	hold bool, reload func(context.Context, bool) (claude.Reload, error), done func(error),
) (cancel func()) {
	work := func(ctx context.Context) (claude.Reload, error) { return reload(ctx, hold) }
	return widget.Go(t.host, work, func(result claude.Reload, err error) {
		if err == nil {
			t.loaded = result
		}
		if err != nil || !result.Held {
			done(err)
			return
		}
		impact := rich.Facts(
			rich.NewFact("Adds", rich.Plain(strings.Join(result.Impact.Added, ", "))),
			rich.NewFact("Removes", rich.Plain(strings.Join(result.Impact.Removed, ", "))),
			rich.NewFact("LSP", rich.Plain(cmp.Or(result.Impact.LSP, "unchanged"))),
		)
		warning := rich.Line{
			rich.Plain("This changes the session's tools, and so invalidates its prompt cache."),
		}
		body := append([]rich.Line{warning, nil}, impact...)
		t.host.Push(&widget.Confirm{Heading: "Apply the reload?", Body: body, Yes: "Apply", No: "Decline",
			OnYes: func() { t.load(false, reload, done) },
			OnNo:  func() { done(errDeclined) }})
	})
}

package extensions

import (
	"context"
	"errors"
	"strings"

	"ccdial/claude/mcp"
	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/widget"
)

// applier returns an action that makes a change, and shows a failure in the status line.
func (t *PluginsTab) applier(change plugin.Change) func() {
	return func() { t.apply(change, t.failIf) }
}

func (t *PluginsTab) failIf(err error) {
	if err != nil {
		t.host.Fail(err)
	}
}

// apply makes one change. The screen does not exit in the middle of it, since
// a settings file may still have to be put right.
func (t *PluginsTab) apply(change plugin.Change, done func(error)) {
	if t.progress != "" {
		done(errors.New("wait for the last change to finish"))
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	t.progress = change.String()
	t.stop = stop
	update := t.update
	var outcome plugin.Outcome
	var fetched []rich.Line
	t.ws.Write(t.host, func(s store.Store) (_ store.Result, err error) {
		var listNew func(*config.Config) []rich.Line
		switch change.Verb {
		case plugin.Update:
			listNew = update.After
		case plugin.UpdateMarketplace:
			listNew = report.NewMarketplaceUpdate(s.Config).After
		}
		outcome, err = t.manager.Apply(ctx, s, change)
		if err == nil && listNew != nil {
			fetched = listNew(config.Load(t.manager.Places))
		}
		return outcome.Result, err
	}, func(_ store.Result, err error) {
		stop()
		t.progress = ""
		if consent, ok := errors.AsType[*plugin.ConsentError](err); ok {
			done(nil)
			t.askConsent(change, consent)
			return
		}
		if errors.Is(err, context.Canceled) {
			err = errors.New("stopped: " + change.String())
		}
		if err == nil && change.Toggles() && outcome.Warning == "" {
			t.showToggled(change)
		}
		t.listAgain()
		if err != nil {
			done(t.ws.Explain(err))
			return
		}
		done(nil)
		t.report(outcome)
		if change.Verb == plugin.Install && t.unseen {
			t.viewContents(change.Name)
		}
		if fetched != nil {
			t.host.Push(&widget.Message{Heading: change.Name, Body: fetched})
		}
		if t.manager.Client.Started() && t.canReload() {
			t.reload()
		}
	})
}

// showToggled does not wait for the new list, so that the next key acts on the new state.
func (t *PluginsTab) showToggled(change plugin.Change) {
	for i := range t.listing.Value.Installed {
		if p := &t.listing.Value.Installed[i]; p.ID == change.Name {
			p.Enabled = change.Verb == plugin.Enable
		}
	}
	t.fill()
}

func (t *PluginsTab) report(outcome plugin.Outcome) {
	if outcome.Warning != "" {
		t.host.Warn(outcome.Warning)
		return
	}
	t.host.Flash(outcome.Headline())
}

func (t *PluginsTab) askConsent(change plugin.Change, consent *plugin.ConsentError) {
	change.Accept = consent.Digest
	intro := rich.Plain(change.Name + " is fetched by running this on your machine:")
	t.host.Push(&widget.Confirm{
		Heading: "Run the marketplace's command?",
		Body:    []rich.Line{{intro}, nil, {rich.Accent(consent.Command)}},
		Yes:     "Run it",
		OnYes:   t.applier(change),
	})
}

func (t *PluginsTab) confirm(change plugin.Change, button, consequence string) {
	t.host.Push(&widget.Confirm{
		Heading: button + " " + change.Name + "?",
		Body:    []rich.Line{{rich.Plain(consequence)}},
		Yes:     button,
		OnYes:   t.applier(change),
	})
}

// start makes a change. An installation first shows what the plugin brings and runs, and asks.
func (t *PluginsTab) start(change plugin.Change) {
	if change.Verb != plugin.Install {
		t.apply(change, t.failIf)
		return
	}
	t.readContents(change.Name, func(contents report.PluginContents) {
		t.unseen = contents.Folder == ""
		t.host.Push(&widget.Confirm{
			Heading: "Install " + change.Name + " in " + change.Scope.Title() + "?",
			Body:    contents.Details(),
			Yes:     "Install",
			OnYes:   t.applier(change),
		})
	})
}

// askUpdate shows what the plugin will newly run, and asks.
func (t *PluginsTab) askUpdate(change plugin.Change) {
	settings := t.ws.Config
	read := func(context.Context) (*report.PluginUpdate, error) {
		return report.NewPluginUpdate(settings, change), plugin.CheckFetched(change.Name)
	}
	widget.Go(t.host, read, func(update *report.PluginUpdate, err error) {
		if err != nil {
			t.host.Fail(err)
			return
		}
		t.host.Push(&widget.Confirm{
			Heading: "Update " + change.Name + "?",
			Body:    update.Before,
			Yes:     "Update",
			OnYes: func() {
				t.update = update
				t.apply(change, t.failIf)
			},
		})
	})
}

func (t *PluginsTab) viewContents(id string) {
	t.readContents(id, func(contents report.PluginContents) {
		t.host.Push(&widget.Message{Heading: id, Body: contents.Details()})
	})
}

func (t *PluginsTab) readContents(id string, done func(report.PluginContents)) {
	settings := t.ws.Config
	read := func(context.Context) (report.PluginContents, error) {
		found, err := plugin.Find(settings, id)
		if err != nil {
			return report.PluginContents{}, err
		}
		return report.NewPluginContents(settings, found), nil
	}
	widget.Go(t.host, read, func(contents report.PluginContents, err error) {
		t.failIf(err)
		if err == nil {
			done(contents)
		}
	})
}

// pickScope offers each verb in each scope.
func (t *PluginsTab) pickScope(name string, verbs ...plugin.Verb) {
	var changes []plugin.Change
	picker := &widget.Picker{Heading: name, OnPick: func(i int) { t.start(changes[i]) }}
	for _, verb := range verbs {
		for _, scope := range schema.Writable.Each() {
			changes = append(changes, plugin.Change{Verb: verb, Name: name, Scope: scope})
			label := rich.Capitalize(verbWords(verb)) + " in " + scope.Title()
			picker.Choices = append(picker.Choices, widget.Choice{Label: label, Detail: mcp.Reach(scope)})
		}
	}
	t.host.Push(picker)
}

func (t *PluginsTab) askMarketplace() {
	source := schema.Field{
		Name:  "source",
		Label: "Source",
		Help:  "A GitHub owner/repo, a git or https address, or a folder.",
	}
	add := func(answers *jsonedit.Value, scope schema.Scope, done func(error)) {
		typed := strings.TrimSpace(answers.Get(source.Name).Str())
		t.apply(plugin.Change{Verb: plugin.AddMarketplace, Name: typed, Scope: scope}, done)
	}
	t.host.Push(newAddition("Add a marketplace", add, source))
}

// verbWords names a change as the other lists do.
func verbWords(verb plugin.Verb) string {
	if verb == plugin.Enable || verb == plugin.Disable {
		return widget.SwitchWords(verb == plugin.Disable)
	}
	return string(verb)
}

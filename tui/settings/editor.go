package settings

import (
	"errors"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/form"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// An Editor edits one setting in one file, whatever the workspace's scope becomes.
type Editor struct {
	// Playground, if set, opens a page that tries tool calls against settings.
	Playground func(*config.Config) widget.View
	// IsOwnHook, if set, tells the handlers that run ccdial. They share a row until it is opened.
	IsOwnHook func(*jsonedit.Value) bool

	ws       *workspace.Workspace
	setting  schema.Setting
	target   config.Target
	readOnly string   // the reason, if there is one
	startAt  []string // optional: the path of the entry to select first

	host          widget.Host
	form          *form.Form
	resolution    config.Resolution
	onDraft       adviser
	onTyped       adviser
	moves         []move
	saving        bool
	showsOwnHooks bool
}

// NewEditor returns the editor of a setting in the workspace's present scope. Where
// that scope cannot be edited, it only shows.
func NewEditor(w *workspace.Workspace, setting schema.Setting) *Editor {
	return newEditorOf(w, setting, w.Config.FileFor(setting, w.Scope).Target)
}

func newEditorOf(w *workspace.Workspace, setting schema.Setting, target config.Target) *Editor {
	e := &Editor{ws: w, setting: setting, target: target, readOnly: "this is managed policy"}
	if target.Scope != schema.Managed {
		e.readOnly = w.ReadOnly(setting, target.Scope)
	}
	return e
}

func (e *Editor) Start(host widget.Host) {
	e.host = host
	options := form.Options{
		Field:    e.setting.Field,
		Scope:    e.target.Scope,
		ReadOnly: e.readOnly != "",
		Release:  e.ws.Config.Catalogue.Release,
		Context:  e.context,
	}
	if release := e.ws.Config.Release; release.IsNewer() && !e.setting.Own() {
		options.NewerRelease = release.Version
		options.Rejected = func() []schema.Issue { return e.file().Issues }
	}
	e.specialize(&options)
	e.addAdvice(&options)
	e.form = form.New(options, e.saved())
	e.form.Start(host)
	e.form.Select(e.startAt)
	resolve := func() { e.resolution = e.ws.Config.Resolve(e.setting) }
	e.ws.Follow(host, resolve)
}

// specialize adds what is particular to the thing that the setting holds.
func (e *Editor) specialize(options *form.Options) {
	switch e.setting.Holds {
	case schema.HookDefinitions:
		e.editHooks(options)
	case schema.PermissionRules:
		e.editRules(options)
	case schema.Folders:
		e.editDirectories(options)
	case schema.SecretNames:
		options.Check = refuseSecrets
	}
	if each := e.setting.Each; each != nil && each.Holds == schema.EnvironmentVariable {
		options.Mark = e.markVariable
		options.Remarks = e.remarkOnVariable
	}
}

// file returns the file as it was last read.
func (e *Editor) file() *config.File {
	settings := e.ws.Config
	for _, f := range settings.Files {
		if f.Target == e.target {
			return f
		}
	}
	if e.setting.Own() {
		return settings.Preferences()
	}
	return settings.ParseFile(e.target, nil)
}

func (e *Editor) saved() *jsonedit.Value { return e.file().Saved(e.setting.Path...) }

func (e *Editor) Title() string { return e.form.Title() }

func (e *Editor) Badge() string {
	var parts []string
	switch {
	case e.saving:
		parts = append(parts, "saving…")
	case e.Unsaved():
		parts = append(parts, "unsaved")
	}
	if counter := e.form.Counter(); counter != "" {
		parts = append(parts, counter)
	}
	return strings.Join(parts, " · ")
}

// Unsaved reports whether the draft has changes that are not on their way to the file.
func (e *Editor) Unsaved() bool { return !e.saving && (e.form.Unsaved() || len(e.moves) > 0) }

func (e *Editor) Keys() []widget.Binding {
	if e.saving {
		return widget.IgnoreInput("enter esc")
	}
	edits := e.readOnly == ""
	save := widget.Key("ctrl+s", "save", e.save)
	leave := "discard"
	if !e.Unsaved() {
		save = save.Quiet()
		leave = "back"
	}
	others := widget.Key("o", "other scopes", e.pickOther).When(e.form.AtTop() && len(e.others()) > 0)
	return slices.Concat(e.form.Keys(), []widget.Binding{
		save.When(edits),
		others,
		widget.Key("ctrl+r", "reset", e.reset).When(edits),
		widget.Key("esc", leave, e.host.Leave),
	})
}

func (e *Editor) Draw(r screen.Region) {
	// An untouched draft follows the file. A changed one meets it when it is saved.
	untouched := !e.saving && !e.Unsaved() && !e.form.Busy()
	latest := e.saved()
	if untouched && latest != e.form.Base() && e.file().Err == nil {
		e.form.Rebase(latest, latest)
	}
	e.form.Draw(r)
}

func (e *Editor) save() {
	err := e.form.Finish()
	switch {
	case err != nil:
		e.host.Fail(errors.New("Not saved: " + err.Error()))
	case e.Unsaved():
		e.commit("edit", e.form.Draft(), e.moveEdits())
	case e.form.Draft() == nil:
		e.offerEmpty()
	default:
		e.host.Close()
		e.host.Note("Nothing has changed.")
	}
}

// offerEmpty asks first, because an empty list of what is allowed forbids everything.
func (e *Editor) offerEmpty() {
	empty := form.Empty(e.setting.Field)
	e.form.Push(&widget.Confirm{
		Heading: "Save it empty?",
		Body: []rich.Line{
			{rich.Plain(e.setting.Key() + " is not set in " + e.target.Scope.Title() +
				". That is not always the same as " + empty.String() + ".")},
			{rich.Muted(e.setting.Help)},
		},
		Yes:   "Save",
		OnYes: func() { e.commit("edit", empty, nil) },
	})
}

func (e *Editor) reset() {
	reset := func() { e.commit("unset", nil, nil) }
	if !e.Unsaved() {
		reset()
		return
	}
	loss := e.setting.Key() + " is removed from " + e.target.Scope.Title() + ", and your draft is lost."
	e.form.Push(&widget.Confirm{
		Heading: "Reset, and discard changes?",
		Body:    []rich.Line{{rich.Plain(loss)}},
		Yes:     "Reset",
		No:      "Keep editing",
		OnYes:   reset,
	})
}

// commit saves value, unless the setting has changed in the file. Other edits
// go first, so that a moved entry is never in no file at all.
func (e *Editor) commit(verb string, value *jsonedit.Value, others []store.Edit) {
	path := e.setting.Path
	edits := append(others,
		store.Expect(e.target, path, e.form.Base()),
		store.Set(e.target, path, value))
	e.saving = true
	e.ws.Save(e.host, verb+" "+e.setting.Key(), edits, func(result store.Result, err error) {
		e.saving = false
		if _, conflict := errors.AsType[*store.ConflictError](err); conflict {
			e.rebase(value == nil)
			return
		}
		if err == nil {
			e.host.Close()
		}
		e.ws.ReportOn(e.host, e.target, e.setting)(result, err)
	})
}

// rebase loads the file's latest value under the draft.
func (e *Editor) rebase(resetting bool) {
	latest := e.saved()
	draft, clashes := store.Rebase(e.form.Base(), e.form.Draft(), latest)
	e.form.Rebase(latest, draft)

	var keys []string
	for _, clash := range clashes {
		keys = append(keys, schema.PathKey(slices.Concat(e.setting.Path, clash)))
	}
	outcome := "Your draft is kept, on top of that change. Save"
	if resetting {
		outcome = "It has been read again. Reset"
	} else if keys != nil {
		outcome = "Your draft is kept, and replaces the change to " + strings.Join(keys, ", ") + ". Save"
	}
	e.host.Warn("The file changed on disk. " + outcome + " again to confirm.")
}

package tui

import (
	"context"
	"slices"

	"ccdial/config/schema"
	"ccdial/doctor"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/report"
	"ccdial/tui/addons"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

func (a *app) addSettingsPages() {
	a.settingsOptions.Ask = a.askForOffers
	a.settingsOptions.Edit = func(setting schema.Setting) widget.View {
		editor := settings.NewEditor(a.ws, setting)
		editor.Playground = a.checkPage
		if setting.Holds == schema.HookDefinitions {
			editor.Playground = a.hookTrialPage
			editor.IsOwnHook = a.isOwnHook
		}
		return editor
	}
	a.settingsOptions.Applies = func(setting schema.Setting) string {
		return a.installer().Applies(setting)
	}
	a.settingsOptions.IsIdleGuard = func(setting schema.Setting) bool {
		return setting.Own() && a.installer().LacksGate(setting)
	}
	a.settingsOptions.AfterSave = a.offerSetup
	a.settingsOptions.IsOwnHook = a.isOwnHook
	a.addProblems()
	a.notices = append(a.notices, func() rich.Line { return report.AlarmNotice(a.ws.Alarms()) })
	a.addRow(settings.Row{
		Pane:  schema.General,
		Label: "History",
		Gist:  "Changes, and undo",
		Help:  "Every change, by ccdial or by another program, with its diff. Any can be taken back.",
		Open:  func() widget.View { return settings.NewHistory(a.ws) },
	})
	a.addRow(settings.Row{
		Pane:  schema.General,
		Label: "Paths",
		Gist:  "Files in use",
		Help:  "The files and folders in use here. They follow from the environment, and cannot be set.",
		Open:  a.pathsPage,
	})
}

func (a *app) isOwnHook(handler *jsonedit.Value) bool {
	return a.installer().IsHook(handler)
}

// offerSetup offers to install what a preference that has just been turned on needs.
func (a *app) offerSetup(host widget.Host, setting schema.Setting) {
	if part, wanted := a.installer().Wanted(setting); wanted {
		addons.Install(host, a.ws, a.program, part)
	}
}

func (a *app) askForOffers(ctx context.Context) (settings.Offers, error) {
	info, err := a.client.Info(ctx)
	offers := settings.Offers{Applied: info.Model}
	for _, model := range info.Models {
		offers.Models = append(offers.Models, settings.Offer{
			Value:       model.Value,
			Description: model.Description,
			ID:          model.Resolved,
			Efforts:     model.Efforts,
		})
	}
	return offers, err
}

func (a *app) addProblems() {
	a.onStart(a.watch.Start)
	a.notices = append(a.notices, a.watch.Notice)
	a.settingsOptions.Repair = a.watch.Cause
	a.keys = append(a.keys, func(host widget.Host) widget.Binding {
		return widget.Key("!", "problems", func() { host.Push(a.problemsPage()) })
	})
	a.addRow(settings.Row{
		Pane:  schema.General,
		Label: "Problems",
		Help: "What the doctor finds: files that do not load, entries that do nothing, " +
			"and secrets in shared files.",
		Value: a.watch.Summary,
		Open:  a.problemsPage,
	})
}

// problemsPage closes the page wherever it is open already.
func (a *app) problemsPage() widget.View {
	a.watch.ClosePage()
	return settings.NewProblems(a.watch, a.revealFinding)
}

// revealFinding selects a finding's row, and the scope of its file. It reports whether there is a row.
func (a *app) revealFinding(f doctor.Finding) bool {
	if !a.settings.Reveal(f.Path) {
		return false
	}
	for _, file := range a.ws.Config.Distinct() {
		if file.Path == f.File && file.Scope&schema.Writable != 0 {
			a.ws.Scope = file.Scope
		}
	}
	return true
}

func (a *app) pathsPage() widget.View {
	const labelWidth = 13
	loaded := a.ws.Config
	var lines []rich.Line
	for _, row := range report.PathRows(loaded, append(loaded.Distinct(), loaded.Preferences())) {
		line := rich.Line{rich.Label(row[0].Text, labelWidth), row[1], rich.Plain("  ")}
		lines = append(lines, slices.Concat(line, row[2:]))
	}
	return &widget.Message{Heading: "Paths", Body: lines}
}

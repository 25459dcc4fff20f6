package permissions

import (
	"context"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/permit/preset"
	"ccdial/tui/screen"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// A Presets is the list of presets.
type Presets struct {
	ws       *workspace.Workspace
	host     widget.Host
	list     widget.List
	contents preset.Contents
}

// NewPresets returns the page.
func NewPresets(ws *workspace.Workspace) *Presets { return &Presets{ws: ws} }

func (p *Presets) Title() string { return "Presets" }
func (p *Presets) Badge() string { return "Save to: " + p.ws.Scope.Title() + " · " + p.list.Counter() }

func (p *Presets) Start(host widget.Host) {
	p.host = host
	p.list.SetLen(len(preset.All))
	p.ws.OnChange(host, p.load)
	p.load()
}

func (p *Presets) file() *config.File { return p.ws.Config.File(p.ws.Scope, "permissions") }

func (p *Presets) load() { p.contents = preset.ContentsOf(p.file()) }

func (p *Presets) Keys() []widget.Binding {
	chosen := preset.All[p.list.Index()]
	present, all := p.contents.Count(chosen)
	return append(p.list.Keys(),
		widget.Key("enter space", "add", func() { p.confirm(chosen, true) }).When(present < all),
		widget.Key("enter space", "remove", func() { p.confirm(chosen, false) }),
		widget.Key("delete", "remove", func() { p.confirm(chosen, false) }).When(present > 0),
		widget.Key("s", "scope", func() { p.ws.NextScope(); p.load() }),
		widget.Key("u", "undo", func() { p.ws.Undo(p.host, 0) }))
}

// A proposal is a change and what it would write.
type proposal struct {
	preset.Change
	plan store.Result
}

// confirm shows the exact rules and the file, and saves on a yes.
func (p *Presets) confirm(chosen preset.Preset, adding bool) {
	writer, file := p.ws.Store(), p.file()
	widget.Go(p.host, func(context.Context) (proposed proposal, err error) {
		if proposed.Change = preset.Add(writer, file, chosen); !adding {
			proposed.Change = preset.Remove(writer, file, false, chosen)
		}
		proposed.plan, err = writer.Plan(proposed.Edits...)
		return proposed, err
	}, func(proposed proposal, err error) {
		switch {
		case err != nil:
			p.host.Fail(p.ws.Explain(err))
		case len(proposed.plan.Changes) == 0:
			p.host.Warn("Nothing to remove: " + proposed.KeptNote())
		default:
			p.host.Push(p.dialog(chosen, file, proposed, adding))
		}
	})
}

func (p *Presets) dialog(chosen preset.Preset, file *config.File, proposed proposal, adding bool) *widget.Confirm {
	dialog := &widget.Confirm{Heading: "Remove " + chosen.Name + "?", Yes: "Remove"}
	caution := proposed.KeptNote()
	if adding {
		dialog.Heading, dialog.Yes, dialog.Safe = "Add "+chosen.Name+"?", "Add", !chosen.RunsCode
		caution = chosen.Warning(file.Scope)
	}
	if caution != "" {
		dialog.Body = []rich.Line{rich.Warning(rich.Capitalize(caution)), nil}
	}
	dialog.Body = append(dialog.Body, rich.Diff(proposed.plan.Changes[0].Diff(p.ws.Config.Places, false))...)
	dialog.OnYes = func() {
		p.ws.Write(p.host, func(writer store.Store) (store.Result, error) {
			result, err := writer.Commit(proposed.Title, proposed.Edits...)
			if err != nil {
				return result, err
			}
			return result, proposed.Record(result)
		}, func(result store.Result, err error) {
			p.ws.Report(p.host, result, err)
			for _, setting := range preset.Settings([]preset.Preset{chosen}) {
				if caveat := p.ws.Config.Caveat(setting, file.Target); adding && err == nil && caveat != "" {
					p.host.Warn(rich.Capitalize(caveat))
				}
			}
		})
	}
	return dialog
}

func (p *Presets) Draw(r screen.Region) {
	list, details := widget.Split(r, 10)
	p.list.Draw(list, func(i int, row screen.Region) {
		cells := PresetRow(preset.All[i], p.contents)
		widget.Columns(row, []int{15, 10}, cells...)
	})
	file := p.file()
	widget.Paragraphs(details, PresetDetails(preset.All[p.list.Index()], file, p.ws.Config.Short(file.Path), details.Width)...)
}

// PresetRow returns a preset's name, its state and what kind it is.
func PresetRow(p preset.Preset, contents preset.Contents) rich.Line {
	state, kind := rich.Muted(contents.State(p)), rich.Muted("only reads")
	if contents.Has(p) {
		state = rich.Good(state.Text)
	}
	switch {
	case p.RunsCode:
		kind = rich.Warn("runs project code")
	case len(p.Allow) == 0:
		kind = rich.Muted("restricts")
	}
	return rich.Line{rich.Plain(p.Name), state, kind}
}

// PresetDetails describes a preset as it would go into a file, with as many rules to a row as fit in width.
func PresetDetails(p preset.Preset, file *config.File, path string, width int) []rich.Line {
	const labelWidth = len("Allow  ")
	lines := []rich.Line{{rich.Strong(p.Summary)}}
	if warning := p.Warning(file.Scope); warning != "" {
		lines = append(lines, rich.Warning(warning))
	}
	if p.Note != "" {
		lines = append(lines, rich.Line{rich.Plain(p.Note)})
	}
	lines = append(lines, rich.Line{rich.Label("File", labelWidth), rich.Plain(path)})
	for i, rules := range [...][]string{p.Allow, p.Ask, p.Deny} {
		label := [...]string{"Allow", "Ask", "Deny"}[i]
		for _, rule := range rules {
			if last := &lines[len(lines)-1]; label == "" && last.Width()+len("  "+rule) <= width {
				*last = append(*last, rich.Accent("  "+rule))
			} else {
				lines, label = append(lines, rich.Line{rich.Label(label, labelWidth), rich.Accent(rule)}), ""
			}
		}
	}
	return lines
}

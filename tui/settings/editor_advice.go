package settings

// This file asks the doctor about an editor's draft, and shows its answers beside the rows.

import (
	"context"
	"slices"
	"strconv"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/doctor"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/tui/form"
	"ccdial/tui/widget"
)

// A candidate is the settings with an editor's draft in them, and perhaps a value that is being typed.
type candidate struct {
	settings  *config.Config
	draft     *jsonedit.Value
	typedAt   string
	typedText string
}

// An adviser holds the doctor's answer on the latest candidate that it was asked about.
type adviser struct {
	asked  candidate
	answer widget.Loader[doctor.Forecast]
}

// addAdvice puts the doctor's findings before whatever else the options say of a row.
func (e *Editor) addAdvice(options *form.Options) {
	ownMark := options.Mark
	options.Mark = func(row form.Row) rich.Span {
		if findings := e.findingsOn(row); len(findings) > 0 {
			return markFor(findings[0])
		}
		if ownMark == nil {
			return rich.Span{}
		}
		return ownMark(row)
	}
	ownRemarks := options.Remarks
	options.Remarks = func(row form.Row) []rich.Line {
		var lines []rich.Line
		for _, f := range e.findingsOn(row) {
			lines = append(lines, rich.Warning(remarkFor(f)))
		}
		if ownRemarks != nil {
			lines = append(lines, ownRemarks(row)...)
		}
		return lines
	}
}

// remarkFor writes a finding as two sentences.
func remarkFor(f doctor.Finding) string {
	problem := f.Problem()
	if f.Check != "script" { // which starts with the name of a program
		problem = rich.Capitalize(problem)
	}
	return problem + ". " + rich.Capitalize(f.Fix) + "."
}

func markFor(f doctor.Finding) rich.Span {
	switch {
	case f.Check == "shadowed":
		return rich.Warn("! overruled")
	case f.IsNote():
		return rich.Muted("? check")
	case f.Check == "script":
		return rich.Warn("! cannot run")
	case f.Check == "hook":
		return rich.Warn("! does not work")
	case f.Effect == doctor.ExposedSecret:
		return rich.Warn("! shared secret")
	case f.Effect == doctor.NeverMatches:
		return rich.Warn("! never matches")
	}
	return rich.Warn("! no effect")
}

// findingsOn returns what the doctor says of a row, apart from what the form shows by itself.
// Asking may touch the disk, so it happens off the loop, and there are none until it is done.
func (e *Editor) findingsOn(row form.Row) []doctor.Finding {
	if row.Value == nil {
		return nil
	}
	wanted := candidate{settings: e.ws.Config, draft: e.form.Draft()}
	adviser := &e.onDraft
	isTyped := !jsonedit.Equal(wanted.draft.Get(row.Path...), row.Value)
	if isTyped {
		wanted.typedAt = schema.PathKey(row.Path)
		wanted.typedText = row.Value.Key()
		adviser = &e.onTyped
	}
	if adviser.asked != wanted {
		adviser.asked = wanted
		draft := wanted.draft
		if isTyped {
			draft = withValue(draft, row.Value, row.Path)
		}
		load := adviser.answer.Load
		if adviser.answer.Loading() { // keys come faster than answers, so wait for a pause
			load = adviser.answer.LoadSoon
		}
		load(e.host, e.askDoctor(draft), nil)
	}
	if adviser.answer.Loading() {
		return nil
	}

	forecast := adviser.answer.Value
	path := slices.Concat(e.setting.Path, row.Path)
	findings := forecast.At(e.target.Path, path)
	if e.setting.Holds == schema.HookDefinitions && len(row.Path) == hookDepth {
		// A hook's row stands for its group's matcher too.
		matcher := slices.Concat(e.setting.Path, row.Path[:groupDepth], []string{"matcher"})
		findings = append(forecast.At(e.target.Path, matcher), findings...)
	}
	return slices.DeleteFunc(findings, func(f doctor.Finding) bool { return f.FromLoader })
}

// askDoctor returns the work of examining the settings with draft as the setting's value.
func (e *Editor) askDoctor(draft *jsonedit.Value) func(context.Context) (doctor.Forecast, error) {
	settings := e.ws.Config
	file := e.file()
	path := e.setting.Path
	return func(context.Context) (doctor.Forecast, error) {
		root := file.Saved().With(draft, path...)
		contents := []byte(root.Indent())
		if file.Saved() != nil {
			// This keeps the lines where they are, for the findings that name one.
			doc, err := file.Doc.Patch(root)
			if err != nil {
				return doctor.Forecast{}, nil
			}
			contents = doc.Bytes()
		}
		after := settings.With(settings.ParseFile(file.Target, contents))
		return doctor.Preview(doctor.Subject{Config: settings}, after), nil
	}
}

// withValue is [jsonedit.Value.With] for a path that may lead past the end of a list.
func withValue(tree, value *jsonedit.Value, path []string) *jsonedit.Value {
	if len(path) == 0 {
		return value
	}
	child := withValue(tree.Get(path[0]), value, path[1:])
	if path[0] == strconv.Itoa(len(tree.List())) && !tree.Is(jsonedit.Object) {
		return jsonedit.NewArray(append(slices.Clip(tree.List()), child)...)
	}
	return tree.With(child, path[0])
}

package settings

import (
	"errors"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/tui/form"
)

// shellDiffers reports whether the shell has another value for the variable of a row.
func (e *Editor) shellDiffers(row form.Row) bool {
	value, set := e.ws.Config.Env.Lookup(row.Name())
	return set && row.Value != nil && value != row.Value.Text
}

// overridingScope returns the higher scope that gives a row's variable its value, or 0.
func (e *Editor) overridingScope(row form.Row) (scope schema.Scope) {
	for _, layer := range e.resolution.Layers {
		isHigher := layer.File.Scope > e.target.Scope && layer.File.Path != e.target.Path
		if isHigher && layer.Standing == config.InForce && layer.Value.Get(row.Name()) != nil {
			scope = layer.File.Scope
		}
	}
	return scope
}

func (e *Editor) markVariable(row form.Row) rich.Span {
	if scope := e.overridingScope(row); scope != 0 {
		return rich.Warn("! overridden by " + scope.Title())
	}
	if e.shellDiffers(row) {
		return rich.Muted("shell differs")
	}
	return rich.Span{}
}

// remarkOnVariable does not show the shell's value: it may be a secret of any shape.
func (e *Editor) remarkOnVariable(row form.Row) []rich.Line {
	var lines []rich.Line
	if scope := e.overridingScope(row); scope != 0 {
		lines = append(lines, rich.Warning(scope.Title()+" sets this variable too, and wins."))
	}
	if e.shellDiffers(row) {
		const remark = "Your shell has another value. In Claude Code, settings win over the shell."
		lines = append(lines, rich.Line{rich.Plain(remark)})
	}
	isSecret := secret.MaskValue(row.Name(), row.Value.Text) != row.Value.Text
	if isSecret && e.target.Scope == schema.Project {
		const warning = "This looks like a secret, and the Project file is shared. Local is private."
		lines = append(lines, rich.Warning(warning))
	}
	return lines
}

// refuseSecrets keeps a secret out of the places that are meant to name one.
func refuseSecrets(row form.Row) error {
	if row.Value.Is(jsonedit.String) && len(secret.Find(row.Value.Text)) > 0 {
		return errors.New("this looks like a secret; enter the path or the variable's name, never its value")
	}
	return nil
}

package doctor

// This file checks the values that load, and that a lock, a lack
// of trust or another setting keeps from counting.

import (
	"fmt"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
)

// A resolvedLayer is the file's value for a setting, and what becomes of it among all files.
type resolvedLayer struct {
	config.Layer
	resolution config.Resolution
}

// resolveLayers returns the file's values that are not in force, or only within a limit.
func (e *exam) resolveLayers() []resolvedLayer {
	if e.file.State != config.Loaded {
		return nil
	}
	return e.resolveBelow(e.Catalogue.Root(e.file.Scope), e.file.Value, nil)
}

func (e *exam) resolveBelow(
	parent *schema.Field, object *jsonedit.Value, outer []string,
) []resolvedLayer {
	var layers []resolvedLayer
	for _, m := range object.Fields() {
		switch field := parent.Child(m.Name); {
		case field == nil || isEmpty(m.Value):
		case field.Section:
			layers = append(layers, e.resolveBelow(field, m.Value, childPath(outer, m.Name))...)
		default:
			resolution := e.Resolve(e.Catalogue.Known(childPath(outer, m.Name)...))
			layer, _ := resolution.Layer(e.file.Target)
			if layer.Value != nil && (layer.Standing != config.InForce || layer.Limit.Kind != 0) {
				layers = append(layers, resolvedLayer{layer, resolution})
			}
		}
	}
	return layers
}

// ruledOut starts the finding for a value that does not count.
func (e *exam) ruledOut(l resolvedLayer) Finding {
	f := Finding{
		Effect: EntryIgnored, Path: l.resolution.Path, offset: nameStart(l.Saved),
		Message: l.resolution.Key() + " does not count: " + l.Reason.String(),
		Loses:   doesNothing, Protection: e.protects(l.resolution.Path, l.Value),
	}
	if l.Reason.Kind == config.Beaten {
		f.Message = l.resolution.Key() + " is overridden " + l.Reason.String()
	}
	entries := l.Value.List()
	if len(entries) > 0 {
		f.offset = entries[0].Start
	}
	if len(entries) > 1 {
		f.Loses = fmt.Sprintf("its %d entries do nothing", len(entries))
	}
	return f
}

// limited starts the finding for a value that does less than it seems to.
func (l resolvedLayer) limited() Finding {
	return Finding{
		Path: l.resolution.Path, offset: nameStart(l.Saved),
		Message: l.resolution.Key() + " " + l.Limit.String(),
	}
}

// checkLocks reports the values that a policy or another setting forbids.
func (e *exam) checkLocks() {
	for _, l := range e.resolved() {
		if fix, isMeant := e.lockAdvice(l); fix != "" {
			f := e.ruledOut(l)
			f.Fix = fix
			f.note = isMeant
			e.add(f)
		}
		e.checkLimit(l)
	}
	e.checkForbiddenMarketplaces()
	e.checkForbiddenPluginParts()
	e.checkForbiddenModel()
}

// checkLimit reports a lock or a list that is in force, and does less than it seems to.
func (e *exam) checkLimit(l resolvedLayer) {
	f := l.limited()
	switch l.Limit.Kind {
	case config.SkipsPaths:
		f.Effect = EntryIgnored
		f.Loses = "those entries do nothing"
		f.Fix = "delete them; only the User file or managed settings can open them"
		e.add(f)
	case config.MissesDefault:
		f.Fix = "set " + l.Limit.Name + " to true, if only these models are to be used"
		e.note(f)
	}
}

// lockAdvice returns the fix for a value that is forbidden, or "", and whether that may be meant.
func (e *exam) lockAdvice(l resolvedLayer) (fix string, isMeant bool) {
	switch why := l.Reason; {
	case why.Kind == config.Locked, why.Kind == config.HooksDisabled && why.Scope == schema.Managed:
		return "ask your administrator to add it to the managed settings, or delete it", false
	case why.Kind == config.Mandated:
		// The repository's value may serve others, who have no such setting.
		return "delete it; only the User file or managed settings can loosen it", why.Scope&schema.Managed == 0
	case why.Kind == config.HooksDisabled:
		return "unset disableAllHooks there when you want it back", true
	case why.Kind == config.HooksStopped:
		return "unset " + why.Name + " there", false
	case why.Kind == config.Beaten && l.resolution.Holds == schema.PermissionMode:
		return "choose another mode", false
	case why.Kind == config.ModelRuledOut:
		// The user's choice works in other projects.
		onlyHere := e.file.Scope == schema.User && why.Scope&^schema.Repository == 0
		return "choose a model that " + why.Name + " leaves open", onlyHere
	}
	return "", false
}

// checkOverrides reports a choice of model or effort that a variable beats.
func (e *exam) checkOverrides() {
	for _, l := range e.resolved() {
		isChoice := l.resolution.Holds == schema.ModelChoice || l.resolution.Holds == schema.EffortLevel
		if !isChoice || l.Reason.By.Kind != config.FromVariable {
			continue
		}
		f := e.ruledOut(l)
		f.Fix = "unset the variable, or delete the setting"
		// The shell or another file may mean to override it. A file that says both contradicts
		// itself, unless the variable only spells it out, as claude-opus-5 does for opus.
		beside := e.file.Value.Get("env", l.Reason.By.Name)
		f.note = beside == nil || strings.Contains(beside.Text, l.Value.Text)
		e.add(f)
	}
}

// checkInactive notes the values that win, and do nothing until something else changes.
func (e *exam) checkInactive() {
	for _, l := range e.resolved() {
		fix := ""
		switch why := l.Reason; {
		case l.resolution.Path[0] == "sandbox": // these have a check of their own
		case why.Kind == config.Obsolete:
			fix = "delete it"
		case why.Kind == config.NeedsSetting && !e.Alone:
			fix = "set " + why.Name + ", or delete this"
		case why.Kind == config.LeavesProject && !e.Alone, why.Kind == config.NotAbsolute:
			fix = "write such a path, or delete it"
		case why.Kind == config.StoppedBy:
			fix = "unset " + why.Name + ", or delete this"
		}
		if fix != "" {
			f := e.ruledOut(l)
			f.Fix = fix
			newer, _, _ := strings.Cut(l.Reason.Name, ".")
			if field := e.Catalogue.Root(e.file.Scope).Child(newer); field != nil && l.Value.False() &&
				field.OlderSwitch == l.resolution.Key() {
				f.Message += ", so each part that " + newer + " does not set is back on"
			}
			e.note(f)
		}
		if l.Limit.Kind == config.MissesModel && !e.Alone {
			e.noteMissedModel(l)
		}
		if fix := limitAdvice(l.Limit); fix != "" {
			f := l.limited()
			f.Fix = fix
			e.note(f)
		}
	}
}

func limitAdvice(limit config.Reason) string {
	switch limit.Kind {
	case config.ModelRemapped, config.ModelRetired:
		return "write an alias such as opus, or a newer model's ID"
	case config.LiteralTilde:
		return "write a folder inside the project, or delete it"
	}
	return ""
}

// noteMissedModel notes an effort that the model in use takes no notice of, if it has none of its own.
func (e *exam) noteMissedModel(l resolvedLayer) {
	own := e.Effort(l.Limit.Name)
	if e.Resolve(own).Value != nil {
		return
	}
	f := l.limited()
	f.suggest("run", "ccdial set "+shell.Quote(own.Key())+" "+l.Value.Text)
	e.note(f)
}

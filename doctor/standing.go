package doctor

// This file checks the values that load, and that a lock, a lack
// of trust or another setting keeps from counting.

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A resolvedLayer is the file's value for a setting, and what becomes of it among all files.
type resolvedLayer struct {
	config.Layer
	resolution config.Resolution
}

// resolveLayers returns the file's values that are not in force.
func (e *exam) resolveLayers() []resolvedLayer {
	if e.file.State != config.Loaded {
		return nil
	}
	return e.resolveBelow(e.Catalogue.Root(e.file.Scope), e.file.Value, nil)
}

func (e *exam) resolveBelow(parent *schema.Field, object *jsonedit.Value, outer []string) []resolvedLayer {
	var layers []resolvedLayer
	for _, m := range object.Fields() {
		switch field := parent.Child(m.Name); {
		case field == nil || isEmpty(m.Value):
		case field.Section:
			layers = append(layers, e.resolveBelow(field, m.Value, childPath(outer, m.Name))...)
		case canBeRuledOut(field):
			resolution := e.Resolve(e.Catalogue.Known(childPath(outer, m.Name)...))
			layer, _ := resolution.Layer(e.file.Target)
			if layer.Value != nil && resolution.Scopes&e.file.Scope != 0 {
				layers = append(layers, resolvedLayer{layer, resolution})
			}
		}
	}
	return layers
}

// canBeRuledOut spares most settings the cost of being resolved.
func canBeRuledOut(field *schema.Field) bool {
	return field.LockedBy != "" || field.NeedsTrust || field.RunsAsHook ||
		slices.Contains([]string{"model", "effortLevel", "defaultMode"}, field.Name)
}

// ruledOut starts the finding for a value that does not count.
func (e *exam) ruledOut(l resolvedLayer) Finding {
	f := Finding{
		Effect: EntryIgnored, Path: l.resolution.Path, offset: nameStart(l.Saved),
		Message: l.resolution.Key() + " does not count: " + l.Reason.String(),
		Loses:   doesNothing, Protection: e.protects(l.resolution.Path, l.Value),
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

func (e *exam) checkLocks() {
	for _, l := range e.resolved() {
		r := l.resolution
		beaten := l.Reason.Kind == config.Beaten
		f := e.ruledOut(l)
		switch {
		case l.Standing == config.Ignored && (e.Lock(r.Setting) != "" && e.file.Scope != schema.Managed || r.RunsAsHook):
			f.Fix = "ask your administrator to add it to the managed settings, or delete it"
			if f.note = e.Lock(r.Setting) == "" && l.Reason.Scope != schema.Managed; f.note {
				f.Fix = "unset disableAllHooks there when you want it back"
			}
		case beaten && r.Holds == schema.PermissionMode:
			f.Fix = "choose another mode"
			f.Message, f.Loses = l.Value.Text+" is ruled out "+l.Reason.String(), "sessions start in the default mode"
		default:
			continue
		}
		e.add(f)
	}
}

func (e *exam) checkOverrides() {
	for _, l := range e.resolved() {
		r := l.resolution
		if l.Reason.By.Kind != config.FromVariable {
			continue
		}
		f := e.ruledOut(l)
		f.Message = r.Key() + " is overridden " + l.Reason.String()
		f.Fix = "unset the variable, or delete the setting"
		// The shell or another file may mean to override it. One file that says both contradicts itself.
		beside := e.file.Value.Get("env", r.From.Name)
		f.note = beside == nil || strings.Contains(beside.Text, l.Value.Text)
		e.add(f)
	}
}

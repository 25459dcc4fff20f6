package doctor

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// checkStanding reports values that load, and that a lock, a lack of trust or another setting keeps from counting.
func (e *exam) checkStanding() {
	if e.file.State == config.Loaded {
		e.standingBelow(schema.Root(e.file.Scope), e.file.Value, nil)
	}
}

func (e *exam) standingBelow(parent *schema.Field, object *jsonedit.Value, outer []string) {
	for _, m := range object.Fields() {
		field := parent.Child(m.Name)
		if field == nil || isEmpty(m.Value) {
			continue
		}
		path := append(outer[:len(outer):len(outer)], m.Name)
		if field.Section {
			e.standingBelow(field, m.Value, path)
		} else if canBeRuledOut(field) {
			e.standing(e.Resolve(schema.Known(path...)))
		}
	}
}

// canBeRuledOut spares most settings the cost of being resolved.
func canBeRuledOut(field *schema.Field) bool {
	return field.LockedBy != "" || field.NeedsTrust || field.RunsAsHook ||
		slices.Contains([]string{"model", "effortLevel", "defaultMode"}, field.Name)
}

func (e *exam) standing(r config.Resolution) {
	layer, _ := r.Layer(e.file.Target)
	if layer.Value == nil || r.Scopes&e.file.Scope == 0 {
		return
	}
	f := Finding{
		Effect: EntryIgnored, Path: r.Path, offset: nameStart(layer.Saved), Protection: protects(r.Path, layer.Value),
		Message: r.Key() + " does not count: " + layer.Reason,
		Loses:   "it does nothing",
	}
	if entries := layer.Value.List(); len(entries) > 0 {
		if f.offset = entries[0].Start; len(entries) > 1 {
			f.Loses = fmt.Sprintf("its %d entries do nothing", len(entries))
		}
	}
	beaten := layer.Standing == config.Overridden && layer.Reason == "by "+r.From
	switch {
	case layer.Standing == config.WaitsForTrust && !e.Alone:
		f.Check, f.Fix = "trust", "run claude in "+e.Tilde(e.ProjectKey())+", and accept its question about trust"
		_, f.note = e.Env.Lookup("CI") // a build machine trusts nothing, and that is no fault of the repository
	case layer.Standing == config.Ignored && (e.Lock(r.Setting) != "" && e.file.Scope != schema.Managed || r.RunsAsHook):
		f.Check, f.Fix = "lock", "ask your administrator to add it to the managed settings, or delete it"
		if f.note = e.Lock(r.Setting) == "" && !strings.HasSuffix(layer.Reason, schema.Managed.Title()); f.note {
			f.Fix = "unset disableAllHooks there when you want it back"
		}
	case layer.Standing == config.Ignored && r.Key() == "effortLevel":
		f.Check, f.note = "overridden", true
		f.Message, f.Fix, _ = strings.Cut(f.Message, "; ")
	case beaten && strings.HasPrefix(r.From, "$"):
		// The shell or another file may mean to override it. One file that says both contradicts itself.
		beside := e.file.Value.Get("env", r.From[1:])
		f.Check, f.note = "overridden", beside == nil || strings.Contains(beside.Text, layer.Value.Text)
		f.Message, f.Fix = r.Key()+" is overridden "+layer.Reason, "unset the variable, or delete the setting"
	case beaten && strings.Contains(r.From, "disable") && r.Key() == "permissions.defaultMode":
		f.Check, f.Fix = "lock", "choose another mode"
		f.Message, f.Loses = layer.Value.Text+" is ruled out "+layer.Reason, "sessions start in the default mode"
	default:
		return
	}
	e.add(f)
}

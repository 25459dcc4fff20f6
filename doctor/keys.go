package doctor

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// checkKeys reports the keys that Claude Code does not read where they stand.
func (e *exam) checkKeys() {
	if e.kind == stateFile {
		e.checkSettingsInState()
		return
	}
	for _, fault := range e.loadFaults() {
		if fault.Kind == schema.UnknownKey {
			e.unknownKey(fault)
		}
	}
	e.checkSettingsInEnv()
}

// unknownKey judges a key that the catalogue lacks. It is a finding when it is near a real
// key, belongs elsewhere or poses as a protection. Any other may only be newer than ccdial.
func (e *exam) unknownKey(fault loadFault) {
	path := fault.Path
	outer := path[:len(path)-1]
	name := path[len(path)-1]
	isMeant := isRemark(name) || (len(outer) == 0 && slices.Contains(desktopKeys, name))
	if isMeant && !fault.hidesGuard {
		return
	}
	inHook := len(outer) > 1 && outer[0] == "hooks"
	isEvent := slices.Equal(outer, []string{"hooks"})

	f := Finding{
		Effect: EntryIgnored, Path: path, offset: nameStart(fault.Value),
		Message: fmt.Sprintf("Claude Code has no setting %q", schema.PathKey(path)),
		Loses:   doesNothing, Protection: e.protects(path, fault.Value),
		FromLoader: true,
	}
	switch {
	case isEvent:
		f.Message = fmt.Sprintf("no hook event is called %q", name)
		f.Loses = "its hooks never run"
	case inHook:
		f.Message = fmt.Sprintf("a hook has no field %q here", name)
	}
	if fault.hidesGuard {
		f.Effect = FileNotLoaded
	}

	sibling := meantField(name, schema.Names(fault.Field.Fields))
	home := e.properPlace(outer, name)
	switch {
	case isRemark(name):
		f.Message = fmt.Sprintf("%q holds hooks, which cannot be parked under another key", name)
		f.Fix = `move them to a file of another name, or set "disableAllHooks"`
	case knownMistake(outer, name) != "":
		f.Fix = knownMistake(outer, name)
	case home != nil && (sibling == "" || home[len(home)-1] == name):
		e.misplaced(&f, fault.Value, home)
	case sibling != "":
		f.Message += schema.DidYouMean(sibling)
		e.misspelt(&f, fault.Value, fault.Field.Child(sibling))
	case isEvent:
		f.Fix = eventAdvice(name)
	case fault.hidesGuard:
		f.Message = fmt.Sprintf("%q holds hooks, which cannot stand under another key", name)
		f.Fix = `move them under "hooks", or to a file of another name`
	case inHook && hookFieldAdvice(outer, name) != "":
		f.Fix = hookFieldAdvice(outer, name)
	case len(outer) == 0 && e.isWrapper(name, fault.Value):
		f.Fix = "move the settings inside it to the top level"
	case !inHook && e.posesAsRule(outer, name, fault.Value):
		f.Fix = "write what it means as rules in permissions.allow, permissions.ask or permissions.deny"
	default:
		f.Message = fmt.Sprintf("Claude Code %s does not know %q", e.judge(),
			schema.PathKey(path))
		f.Fix = "delete it, unless a newer release or another tool reads it"
		f.note = true
	}
	if e.Release.IsNewer() && e.file.Unverified != nil && !fault.hidesGuard {
		f.note = true // only the program could tell that it is not a new one
	}
	if isEmpty(fault.Value) || fault.Value.Kind == jsonedit.Null {
		f.note = true // nothing is lost with it
	}
	e.add(f)
}

// misspelt adds the repair that gives the key its real name.
func (e *exam) misspelt(f *Finding, v *jsonedit.Value, field *schema.Field) {
	name := f.Path[len(f.Path)-1]
	path := childPath(f.Path[:len(f.Path)-1], field.Name)
	f.Fix = fmt.Sprintf("rename it to %q", field.Name)
	f.Protection = f.Protection || e.protects(path, v)
	meant := v
	inMilliseconds := lookUp(millisecondNames, name) == field.Name
	if inMilliseconds && v.Kind == jsonedit.Number {
		meant = jsonedit.NewNumber(v.Float() / 1000)
		f.Fix = fmt.Sprintf("write %q: %s, in seconds", field.Name, meant.Text)
	}
	existing := e.index.get(e.root, path...)
	switch fitted := e.fit(field, meant); {
	case opposes(name, field.Name):
		f.Fix = fmt.Sprintf("see whether %q says what you mean", field.Name)
	case fitted == nil:
		f.Fix += ", and give it " + field.Expects()
	case existing == nil:
		f.repair = e.reviving(path, v, fitted)
		f.repair.edits[0].name = field.Name
		if inMilliseconds {
			f.repair.grants = nil // what it times runs already
		}
	case !agree(existing, fitted):
		f.Fix = fmt.Sprintf("delete it, or use its value for %q on line %d", field.Name,
			existing.Line())
	default:
		f.Fix = fmt.Sprintf("join it to %q on line %d", field.Name, existing.Line())
		joined := edit{at: existing, with: []*jsonedit.Value{join(existing, fitted)}}
		f.repair = &repair{edits: []edit{{at: v}, joined}, grants: e.grants(path, fitted)}
	}
}

// misplaced words a key that belongs at another path, and adds the repair that moves it.
func (e *exam) misplaced(f *Finding, v *jsonedit.Value, home []string) {
	name := f.Path[len(f.Path)-1]
	realName := home[len(home)-1]
	place := "at the top level"
	if len(home) > 1 {
		place = fmt.Sprintf("inside %q", strings.Join(home[:len(home)-1], "."))
	}
	switch {
	case strings.Contains(name, "."):
		f.Message = fmt.Sprintf("a dot in a key is not a path: %q belongs %s", realName, place)
	case name != realName:
		f.Message = fmt.Sprintf("Claude Code has no setting %q; what it means is %q, %s",
			schema.PathKey(f.Path), realName, place)
	default:
		f.Message = fmt.Sprintf("%q is read only %s", name, place)
	}
	f.Fix = "move it there"
	f.Protection = f.Protection || e.protects(home, v)

	setting := e.Catalogue.Known(home...)
	switch fitted := e.fit(setting.Field, v); {
	case setting.Scopes&e.file.Scope == 0:
		f.Fix += "; it " + setting.Scopes.OnlyIn()
	case fitted == nil:
		f.Fix += ", and give it " + setting.Expects()
	case !e.index.hasRoom(e.root, home, fitted):
		f.Fix = "delete it, or use its value for " + setting.Key() + ", which is set already"
	default:
		f.repair = &repair{
			move:   &move{at: v, with: fitted, from: f.Path, to: home},
			grants: e.grants(home, fitted),
		}
	}
}

// hookFieldAdvice is for a field of a group or a handler that reads as if it did something.
func hookFieldAdvice(outer []string, name string) string {
	inGroup := len(outer) == groupDepth
	isHandlerField := slices.ContainsFunc(schema.HookHandler.Variants, func(variant schema.Field) bool {
		return variant.Child(name) != nil
	})
	switch {
	case inGroup && isHandlerField:
		return `move it into the handler, in the group's "hooks" list`
	case !inGroup && folded(name) == "matcher":
		return `move it out to the group, beside "hooks"`
	}
	return lookUp(hookFieldMistakes, name)
}

// posesAsRule reports whether an unknown key reads as a limit on Claude, or as leave for it.
func (e *exam) posesAsRule(outer []string, name string, v *jsonedit.Value) bool {
	hasEntries := v.IsContainer() && !isEmpty(v)
	switch lower := strings.ToLower(name); {
	case slices.Equal(outer, []string{"permissions"}): // "permissions": {"Bash": "ask"}
		return hasEntries || soundsProtective(name) || e.Catalogue.Tool(name).Subject != ""
	case soundsProtective(name): // "blockedPaths": […], but "strictMode": true may be anyone's
		inSandbox := len(outer) > 0 && outer[0] == "sandbox"
		return hasEntries || inSandbox || lower == "readonly"
	case soundsPermissive(name):
		return hasEntries || lower == "autoapprove"
	case lower == "tools":
		return hasEntries && len(outer) == 0
	default:
		return hasEntries && (lower == "ignore" || lower == "exclude")
	}
}

// isWrapper reports whether an unknown key holds what was meant for the top level.
func (e *exam) isWrapper(name string, v *jsonedit.Value) bool {
	namesSettings := slices.Contains([]string{"settings", "config", "claude", "claudecode"}, folded(name))
	return e.hasSettings(v) && (namesSettings || e.hasRulesOrHooks(v))
}

package doctor

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
)

// unknownKey judges a key that the catalogue lacks. It is a finding when it is
// near a real key, belongs elsewhere or poses as a protection; any other may
// only be newer than the catalogue. With voids, it holds what looks like a guard hook.
func (e *exam) unknownKey(issue schema.Issue, voids bool) {
	path, parent, v := issue.Path, issue.Field, issue.Value
	outer, name := path[:len(path)-1], path[len(path)-1]
	if !voids && (isRemark(name) || len(outer) == 0 && isUnlisted(name)) {
		return
	}
	f := Finding{
		Check: "key", Effect: EntryIgnored, Path: path, offset: nameStart(v), Loses: "it does nothing",
		Protection: protects(path, v),
	}
	if voids {
		f.Effect = FileNotLoaded
	}
	inHook, isEvent := len(outer) > 1 && outer[0] == "hooks", slices.Equal(outer, []string{"hooks"})
	unknown := fmt.Sprintf("Claude Code has no setting %q", schema.PathKey(path))
	if isEvent {
		unknown, f.Loses = fmt.Sprintf("no hook event is called %q", name), "its hooks never run"
	} else if inHook {
		unknown = fmt.Sprintf("a hook has no field %q here", name)
	}

	sibling := meantField(name, schema.Names(parent.Fields))
	var home []string
	if !inHook {
		home = properPlace(outer, name)
	}
	switch advice := knownMistake(outer, name); {
	case isRemark(name):
		f.Message = fmt.Sprintf("%q holds hooks, which cannot be parked under another key", name)
		f.Fix = `move them to a file of another name, or set "disableAllHooks"`
	case advice != "":
		f.Message, f.Fix = unknown, advice
	case home != nil && (sibling == "" || home[len(home)-1] == name):
		e.misplaced(&f, v, home)
	case sibling != "":
		f.Message = unknown + schema.DidYouMean(sibling)
		e.misspelt(&f, v, parent.Child(sibling))
	case voids && !isEvent:
		f.Message = fmt.Sprintf("%q holds hooks, which cannot stand under another key", name)
		f.Fix = `move them under "hooks", or to a file of another name`
	case isEvent:
		f.Message, f.Fix = unknown, eventAdvice(name)
	case inHook && hookFieldAdvice(outer, name) != "":
		f.Message, f.Fix = unknown, hookFieldAdvice(outer, name)
	case len(outer) == 0 && isWrapper(name, v):
		f.Message, f.Fix = unknown, "move the settings inside it to the top level"
	case !inHook && posesAsRule(outer, name, v):
		f.Message, f.Fix = unknown, "write what it means as rules in permissions.allow, permissions.ask or permissions.deny"
	default:
		f.note = true
		f.Message = fmt.Sprintf("Claude Code %s does not know %q", schema.Release, schema.PathKey(path))
		f.Fix = "delete it, unless a newer release or another tool reads it"
	}
	if isEmpty(v) || v.Kind == jsonedit.Null {
		f.note = true // nothing is lost with it
	}
	e.add(f)
}

// misspelt adds the repair that gives the key its real name.
func (e *exam) misspelt(f *Finding, v *jsonedit.Value, field *schema.Field) {
	outer, name := f.Path[:len(f.Path)-1], f.Path[len(f.Path)-1]
	path := append(slices.Clone(outer), field.Name)
	f.Fix = fmt.Sprintf("rename it to %q", field.Name)
	f.Protection = f.Protection || protects(path, v)
	meant := v
	if isMilliseconds(name, field.Name) && v.Kind == jsonedit.Number {
		meant = jsonedit.NewNumber(v.Float() / 1000)
		f.Fix = fmt.Sprintf("write %q: %s, in seconds", field.Name, meant.Text)
	}
	taken := e.look.get(e.root, path...)
	switch fitted := e.fit(field, meant); {
	case opposes(name, field.Name):
		f.Fix = fmt.Sprintf("see whether %q says what you mean", field.Name)
	case fitted == nil:
		f.Fix += ", and give it " + field.Expects()
	case taken == nil:
		f.repair = e.reviving(path, v, fitted)
		f.repair.edits[0].name = field.Name
		if isMilliseconds(name, field.Name) {
			f.repair.grants = nil // what it times runs already
		}
	case join(taken, fitted) == nil:
		f.Fix = fmt.Sprintf("delete it, or use its value for %q on line %d", field.Name, taken.Line())
	default:
		f.Fix = fmt.Sprintf("join it to %q on line %d", field.Name, taken.Line())
		joined := edit{at: taken, with: []*jsonedit.Value{join(taken, fitted)}}
		f.repair = &repair{edits: []edit{{at: v}, joined}, grants: grants(path, fitted)}
	}
}

// misplaced words a key that belongs at another path, and adds the repair that moves it.
func (e *exam) misplaced(f *Finding, v *jsonedit.Value, home []string) {
	name, last := f.Path[len(f.Path)-1], home[len(home)-1]
	place := "at the top level"
	if len(home) > 1 {
		place = fmt.Sprintf("inside %q", strings.Join(home[:len(home)-1], "."))
	}
	switch f.Fix = "move it there"; {
	case strings.Contains(name, "."):
		f.Message = fmt.Sprintf("a dot in a key is not a path: %q belongs %s", last, place)
	case name != last:
		f.Message = fmt.Sprintf("Claude Code has no setting %q; what it means is %q, %s", schema.PathKey(f.Path), last, place)
	default:
		f.Message = fmt.Sprintf("%q is read only %s", name, place)
	}
	f.Protection = f.Protection || protects(home, v)
	setting := schema.Known(home...)
	fitted := e.fit(setting.Field, v)
	switch {
	case setting.Scopes&e.file.Scope == 0:
		f.Fix += "; it " + setting.Scopes.OnlyIn()
	case fitted == nil:
		f.Fix += ", and give it " + setting.Expects()
	case !e.look.hasRoom(e.root, home, fitted):
		f.Fix = "delete it, or use its value for " + setting.Key() + ", which is set already"
	default:
		f.repair = &repair{move: &move{at: v, with: fitted, from: f.Path, to: home}, grants: grants(home, fitted)}
	}
}

// properPlace returns the path that a key found under outer belongs at, or nil.
func properPlace(outer []string, name string) []string {
	if slices.ContainsFunc(outer, schema.IsIndex) {
		return nil
	}
	known := func(path ...string) bool {
		s, ok := schema.At(path...)
		return ok && !s.Own() && !schema.Within(path, append(slices.Clone(outer), name))
	}
	dotted := strings.Split(name, ".")
	switch synonym := strings.Split(otherName(name), "."); {
	case len(dotted) > 1 && known(slices.Concat(outer, dotted)...):
		return slices.Concat(outer, dotted)
	case len(dotted) > 1 && known(dotted...):
		return dotted
	case len(outer) == 0 && known(synonym...):
		return synonym
	case schema.IsHookEvent(name):
		return []string{"hooks", name}
	case len(outer) == 0 && strings.Contains(name, "_") && name == strings.ToUpper(name) && schema.VariableName(name) == nil:
		return []string{"env", name}
	case len(outer) == 0 && meantVariable(name) != "":
		return []string{"env", meantVariable(name)}
	case len(outer) == 1 && known(name) && (len(name) > 8 || slices.Contains([]string{"permissions", "sandbox", "hooks"}, outer[0])):
		return []string{name}
	}
	for _, setting := range schema.Everything() {
		path := setting.Path
		if len(path) < 2 || path[len(path)-1] != name {
			continue
		}
		// Short, plain words such as "mode" are at home in too many places.
		related := path[0] == "sandbox" || path[0] == "worktree" || len(outer) > 0 && path[0] == outer[0]
		telling := name != strings.ToLower(name) || name == "network" || name == "filesystem"
		ofPermissions := path[0] == "permissions" && (len(outer) == 0 || len(name) > len("allow"))
		if (ofPermissions || related && telling) && known(path...) {
			return path
		}
	}
	return nil
}

// posesAsRule reports whether an unknown key reads as a limit on Claude, or as leave for it.
func posesAsRule(outer []string, name string, v *jsonedit.Value) bool {
	filled := v.IsContainer() && !isEmpty(v)
	if slices.Equal(outer, []string{"permissions"}) {
		return filled || isProtective(name) || permit.MainField(name) != ""
	}
	lower := strings.ToLower(name)
	if isProtective(name) {
		return filled || lower == "readonly" || len(outer) > 0 && outer[0] == "sandbox"
	}
	for _, leave := range []string{"allow", "autoapprove", "trusted"} {
		for _, what := range []string{"approve", "tools", "commands", "paths", "files", "patterns", "directories"} {
			if strings.HasPrefix(lower, leave) && strings.HasSuffix(lower, what) {
				return filled || lower == "autoapprove"
			}
		}
	}
	return filled && (lower == "ignore" || lower == "exclude" || lower == "tools" && len(outer) == 0)
}

// isWrapper reports whether an unknown key holds what was meant for the top level.
func isWrapper(name string, v *jsonedit.Value) bool {
	return hasSettings(v) && (hasOwnKeys(v) || slices.Contains([]string{"settings", "config", "claude", "claudecode"}, plain(name)))
}

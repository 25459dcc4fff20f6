package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit/audit"
)

// Caveats says which of the settings that were saved to a target are not in force or cannot work,
// and why.
func Caveats(
	before doctor.Subject, after *config.Config, t config.Target, saved []schema.Setting,
) []string {
	var caveats []string
	var explained []schema.Setting
	for _, setting := range saved {
		if caveat := after.Caveat(setting, t); caveat != "" {
			caveats = append(caveats, setting.Key()+": "+caveat+wayToWin(after, setting, t))
			explained = append(explained, setting)
		}
	}
	if !slices.ContainsFunc(saved, worthExamining) {
		return caveats
	}
	caveats = append(caveats, redirectedKeys(before.Config, after, saved)...)
	caveats = append(caveats, stalledSandbox(before, after)...)
	forecast := doctor.Preview(before, after)
	for _, f := range forecast.New() {
		// A finding on a whole setting repeats its caveat. One on an entry of it does not.
		isRepeat := !f.Blocks && f.Effect != doctor.ExposedSecret && f.File == t.Path &&
			slices.ContainsFunc(explained, func(s schema.Setting) bool { return schema.Within(s.Path, f.Path) })
		// That the change stops another setting is only a note, and yet part of what it does.
		isNews := !f.IsNote() || f.Check == "inactive"
		if isNews && !f.FromLoader && !isRepeat {
			caveats = append(caveats, findingCaveat(after.Places, f))
		}
	}
	return caveats
}

// redirectedKeys names the keys that stay as they were, while a save sends them to another gateway.
func redirectedKeys(before, after *config.Config, saved []schema.Setting) (caveats []string) {
	provider := after.Provider()
	if provider.Name != schema.Gateway || provider == before.Provider() {
		return nil
	}
	for _, key := range after.Credentials() {
		if !slices.ContainsFunc(saved, func(s schema.Setting) bool { return slices.Equal(s.Path, key.Path()) }) {
			caveats = append(caveats, "your "+key.Name+" is now sent to "+provider.Host)
		}
	}
	return caveats
}

// stalledSandbox tries the sandbox that a save has turned on.
func stalledSandbox(before doctor.Subject, after *config.Config) []string {
	isOn := func(c *config.Config) bool { return c.InForce("sandbox", "enabled").True() }
	if before.Alone || isOn(before.Config) || !isOn(after) {
		return nil
	}
	if err := audit.TrySandbox(after); err != nil {
		return []string{"the sandbox cannot start here, so every command would fail; ccdial doctor says why"}
	}
	return nil
}

// wayToWin names the scope in which a value that a project's file overrides would count, or is "".
func wayToWin(c *config.Config, s schema.Setting, t config.Target) string {
	r := c.Resolve(s)
	layer, _ := r.Layer(t)
	isByProject := r.From.Kind == 0 && r.Sources()&schema.Repository != 0
	if layer.Standing != config.Overridden || !isByProject || t.Scope == schema.Local {
		return ""
	}
	if why := c.WhyInactive(s, layer.Value); why.Kind != 0 {
		return "; it would not count in any scope, as " + why.String()
	}
	return "; to make it count here, set it with --scope local"
}

func findingCaveat(places config.Places, f doctor.Finding) string {
	return fmt.Sprintf("%s:%d: %s", places.Short(f.File), f.Line, f.Message)
}

// SourceProblems says what of a source does not work once it is in the target, be it new there or
// not. A value that another scope overrides is no problem, as that is what scopes are for, unless
// policy is what overrides it.
func SourceProblems(
	before doctor.Subject, after *config.Config, t config.Target, source sets.Source,
) []string {
	problems := []string{}
	var ignored []schema.Setting
	given := source.Given(after.Catalogue)
	for _, plugin := range source.Settings.Get(items.EnabledPluginsKey).Fields() {
		given = append(given, after.Catalogue.Known(items.EnabledPluginsKey, plugin.Name))
	}
	for _, setting := range given {
		resolution := after.Resolve(setting)
		layer, _ := resolution.Layer(t)
		if layer.Standing == config.Ignored || losesToPolicy(layer, resolution) {
			problems = append(problems, setting.Key()+": "+after.Caveat(setting, t))
			ignored = append(ignored, setting)
		}
	}
	files := after.Distinct()
	i := slices.IndexFunc(files, func(f *config.File) bool { return f.Path == t.Path })
	if i < 0 {
		return problems
	}
	for _, f := range doctor.Preview(before, after).At(t.Path, nil) {
		covers := func(s schema.Setting) bool { return schema.Within(f.Path, s.Path) }
		isRepeat := slices.ContainsFunc(ignored, covers)
		isFault := !f.IsNote() && f.Effect != doctor.ExposedSecret
		if isFault && !isRepeat && isFrom(source.Settings, files[i].Saved(), f.Path) {
			problems = append(problems, findingCaveat(after.Places, f))
		}
	}
	problems = append(problems, without(itemProblems(before, after, t, source), problems)...)
	return slices.Concat(problems, skillsTurnedOff(after, source), serverProblems(before, after, source))
}

// skillsTurnedOff names the skills of a source that a setting from elsewhere turns off.
func skillsTurnedOff(after *config.Config, source sets.Source) (problems []string) {
	for _, override := range after.InForce(items.OverridesKey).Fields() {
		isIt := func(file sets.File) bool {
			return file.Path == "skills/"+override.Name+"/SKILL.md" || file.Path == "commands/"+override.Name+".md"
		}
		isOwnChoice := source.Settings.Get(items.OverridesKey, override.Name) != nil
		if override.Value.Str() == "off" && !isOwnChoice && slices.ContainsFunc(source.Files, isIt) {
			problems = append(problems, "skill "+override.Name+": "+items.OverridesKey+" turns it off")
		}
	}
	return problems
}

func losesToPolicy(layer config.Layer, r config.Resolution) bool {
	isOverridden := layer.Standing == config.Overridden && r.Sources() == schema.Managed
	return isOverridden && !jsonedit.Equal(layer.Value, r.Value)
}

// PlanProblems is [SourceProblems] for a plan that has not been saved.
func PlanProblems(before *config.Config, plan store.Result, t config.Target, source sets.Source) []string {
	subject := doctor.Subject{Config: before, Planned: plan.Overlay()}
	return SourceProblems(subject, plan.After(before), t, source)
}

// itemProblems gives the faults of a source's files and plugins, once they are in the target.
func itemProblems(
	before doctor.Subject, after *config.Config, t config.Target, source sets.Source,
) []string {
	brought := make(map[string]bool)
	for _, file := range source.Files {
		brought[filepath.Join(filepath.Dir(t.Path), file.Path)] = true
	}
	plugins := source.Settings.Get(items.EnabledPluginsKey)
	if before.Alone {
		plugins = nil // the file may be for another machine
	}
	if len(brought) == 0 && plugins.Len() == 0 {
		return nil
	}
	var problems []string
	examined := doctor.Examine(doctor.Subject{Config: after, Planned: before.Planned})
	// What policy takes from a plugin is only a note, and yet a part that does not work.
	byPolicy := slices.DeleteFunc(examined.Notes, func(f doctor.Finding) bool { return f.Check != "lock" })
	for _, f := range slices.Concat(examined.Findings, byPolicy) {
		if brought[f.File] && f.Effect != doctor.ExposedSecret {
			problems = append(problems, findingCaveat(after.Places, f))
		}
		for _, place := range f.Unfolded() {
			isOfPlugin := len(place.Path) == 2 && place.Path[0] == items.EnabledPluginsKey
			if isOfPlugin && plugins.Get(place.Path[1]).True() {
				problems = append(problems, findingCaveat(after.Places, place))
			}
		}
	}
	return problems
}

// serverProblems names the servers of a source that the settings forbid.
func serverProblems(before doctor.Subject, after *config.Config, source sets.Source) []string {
	if before.Alone {
		return nil
	}
	var problems []string
	for _, server := range source.Servers.Fields() {
		if !server.Value.Is(jsonedit.Object) {
			continue // null takes a server away
		}
		if why := items.WhyForbidden(after, server.Name, server.Value); why != items.NoReason {
			problems = append(problems, "server "+server.Name+": "+why.String())
		}
	}
	return problems
}

// isFrom reports whether the source has the value at a path of a file. An entry of a list may stand
// at another place there.
func isFrom(source, file *jsonedit.Value, path []string) bool {
	first := slices.IndexFunc(path, schema.IsIndex)
	if first < 0 {
		return len(path) > 0 && source.Get(path...) != nil
	}
	end := len(path)
	for !schema.IsIndex(path[end-1]) {
		end--
	}
	return holds(source.Get(path[:first]...), file.Get(path[:end]...))
}

func holds(whole, part *jsonedit.Value) bool {
	return jsonedit.Equal(whole, part) ||
		slices.ContainsFunc(whole.List(), func(item *jsonedit.Value) bool { return holds(item, part) }) ||
		slices.ContainsFunc(whole.Fields(), func(m jsonedit.Member) bool { return holds(m.Value, part) })
}

// worthExamining spares the doctor, who reads every rule of every file, a plain top-level value
// such as a language or a model: once that loads, it works.
func worthExamining(s schema.Setting) bool {
	inert := s.Stake == 0 && s.Lax == nil && (s.Holds == 0 || s.Holds == schema.ModelChoice)
	return s.Structured() || len(s.Path) > 1 || !inert
}

// HeldElsewhere says which of the items that leave one file's list are in other files too.
func HeldElsewhere(
	c *config.Config, list schema.Setting, from *config.File, leaving []*jsonedit.Value,
) []string {
	var caveats []string
	for _, layer := range c.Resolve(list).Layers {
		if layer.File.Path == from.Path {
			continue
		}
		for _, item := range leaving {
			same := func(other *jsonedit.Value) bool { return jsonedit.Equal(other, item) }
			if slices.ContainsFunc(layer.Saved.List(), same) {
				text := cmp.Or(item.Str(), item.String())
				caveat := fmt.Sprintf("%s: %s still has %s", list.Key(), c.Short(layer.File.Path), text)
				if scope := layer.File.Scope; scope&schema.Writable != 0 {
					caveat += "; to remove it there, use --scope " + scope.String()
				}
				caveats = append(caveats, caveat)
			}
		}
	}
	return caveats
}

// LostProtections names the deny rules and other protections that go when a whole list or section of
// a file is replaced, since the command that does so names none of them.
func LostProtections(c *config.Config, s schema.Setting, file *config.File, value *jsonedit.Value) []string {
	old := file.Saved(s.Path...)
	var lost []string
	for _, q := range c.Catalogue.Consequences(s.Path, old, value) {
		if q.Stake == schema.Protects && old.IsContainer() {
			lost = append(lost, config.RiskOf(q).What)
		}
	}
	if lost == nil {
		return nil
	}
	return []string{"this takes away " + human.Count(len(lost), "protection") + ": " + fewNames(lost)}
}

// NotHeld says which of the items that are to leave a file's list are not in it.
func NotHeld(c *config.Config, list schema.Setting, from *config.File, leaving []*jsonedit.Value) string {
	var missing []string
	near := ""
	for _, item := range leaving {
		same := func(other *jsonedit.Value) bool { return jsonedit.Equal(other, item) }
		if !slices.ContainsFunc(from.Saved(list.Path...).List(), same) {
			missing = append(missing, cmp.Or(item.Str(), item.String()))
			near = cmp.Or(near, schema.Nearest(item.Str(), from.Saved(list.Path...).Strings()))
		}
	}
	if missing == nil {
		return ""
	}
	sentence := fmt.Sprintf("%s in %s does not have %s.", list.Key(), c.Short(from.Path), fewNames(missing))
	if near != "" && secret.Mask(near) == near { // masked, the two could look the same
		sentence += " It has " + near + "."
	}
	return sentence
}

// SetupCaveats says what has to be done before saved preferences have any effect, each thing once.
func SetupCaveats(installer setup.Setup, saved []schema.Setting) []string {
	var caveats []string
	seen := make(map[string]bool)
	add := func(setting schema.Setting, caveat string) {
		if !seen[caveat] {
			seen[caveat] = true
			caveats = append(caveats, setting.Key()+": "+caveat)
		}
	}
	for _, setting := range saved {
		if part, wanted := installer.Wanted(setting); wanted {
			add(setting, "it has no effect until you run: "+part.Command())
		}
		for _, obstacle := range installer.Blocked(setting) {
			add(setting, obstacle)
		}
	}
	return caveats
}

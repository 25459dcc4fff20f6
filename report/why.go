package report

import (
	"cmp"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

// A Why explains a setting: each file's value, and which one counts.
type Why struct {
	Value
	PluginHooks []Hook `json:"pluginHooks,omitempty"`
	ForModel    *Value `json:"forModel,omitempty"` // the effort saved for the model in force
	Sets        []Set  `json:"sets,omitempty"`     // that brought a part of it
	Caveat      string `json:"caveat,omitempty"`   // why the managed settings are not known

	settings *config.Config
}

// NewWhy explains a setting.
func NewWhy(settings *config.Config, s schema.Setting, secrets Secrets) Why {
	why := Why{
		Value:       NewValue(settings.Resolve(s), secrets),
		PluginHooks: pluginHooks(settings, s),
		settings:    settings,
	}
	if !s.Own() {
		why.Sets = setsBehind(settings, why.resolution)
		why.Caveat = settings.PolicyCaveat()
	}
	if s.Holds == schema.EffortLevel && len(s.Path) == 1 {
		model := cmp.Or(settings.Model(), settings.Catalogue.DefaultModel().Alias)
		if own := settings.Resolve(settings.Effort(model)); own.Key() != s.Key() && len(own.Layers) > 0 {
			why.ForModel = new(NewValue(own, secrets))
		}
	}
	return why
}

// Cautions says if a policy that ccdial cannot see may decide otherwise. The lines say all else.
func (w Why) Cautions() []string {
	if w.Caveat == "" {
		return nil
	}
	return []string{w.Caveat}
}

func (w Why) Lines() []rich.Line {
	lines := w.valueLines()
	if w.resolution.ChoosesSessionModel() && w.settings.Model() == "" {
		model := w.settings.SessionModel()
		isByPolicy := model != w.settings.Catalogue.DefaultModel().Alias
		if model != "" && (w.resolution.Inactive.Kind != 0 || isByPolicy) {
			lines = append(lines, rich.Textf("As it is, a session gets %s.", model))
		}
	}
	for _, set := range w.Sets {
		lines = append(lines, set.originLine())
	}
	if w.ForModel != nil {
		lines = append(lines, nil, rich.Textf("The model in force has a level of its own:"))
		lines = append(lines, w.explain(w.ForModel.resolution)...)
	}
	return lines
}

// valueLines explains a section by the settings that files have in it, since each has rules of its own.
func (w Why) valueLines() []rich.Line {
	if !w.resolution.Section {
		return append(w.explain(w.resolution), pluginHookLines(w.PluginHooks)...)
	}
	var lines []rich.Line
	for _, s := range w.settings.Catalogue.Settings() {
		if !schema.Within(s.Path, w.resolution.Path) {
			continue
		}
		if part := w.settings.Resolve(s); len(part.Layers) > 0 {
			lines = append(lines, nil)
			lines = append(lines, w.explain(part)...)
		}
	}
	if lines == nil {
		return w.explain(w.resolution)
	}
	return lines[1:]
}

func (w Why) explain(r config.Resolution) []rich.Line {
	source := r.Source()
	if r.Inactive.Kind != 0 {
		source += ", inactive"
	}
	headline := rich.Line{rich.Strong(r.Key()), rich.Plain(" is not set")}
	if v := r.OrDefault(); v != nil {
		value := rich.Accent(w.shown(r, v))
		headline = rich.Line{headline[0], rich.Plain(" = "), value, rich.Muted("  (" + source + ")")}
	}
	lines := []rich.Line{headline}
	if r.Help != "" {
		lines = append(lines, rich.Line{rich.Muted(r.Help + " " + r.Applies() + ".")})
	}
	says := Says(w.settings, r)
	if len(says) > 0 {
		lines = append(lines, nil)
	} else if r.Scopes&schema.Writable != schema.Writable && !r.Own() {
		lines = append(lines, rich.Textf("It %s.", r.Scopes.OnlyIn()))
	}
	for _, say := range says {
		shown := rich.Plain(w.shown(r, say.Value))
		place := rich.Muted(say.Place)
		lines = append(lines, rich.Row(say.Mark(), rich.Plain(say.Source), shown, place, say.Verdict))
		if say.layer != nil {
			lines = append(lines, w.entryRows(say.layer.Entries(r.Setting))...)
		}
	}
	if w.settings.ShellDiffers(r) {
		const remark = "Your shell has a value of its own. In Claude Code, settings win over the shell."
		lines = append(lines, rich.Textf(remark))
	}
	return lines
}

// shown counts the entries of a list or structure, which get rows of their own.
func (w Why) shown(r config.Resolution, v *jsonedit.Value) string {
	if v.IsContainer() {
		return config.Count(r.Setting, v)
	}
	return bare(w.secrets.Setting(r, v))
}

func (w Why) entryRows(entries []config.Entry) []rich.Line {
	var rows []rich.Line
	for _, entry := range entries {
		shown := bare(entry.Masked)
		if w.secrets == Revealed {
			shown = bare(entry.Value)
		}
		if entry.Name != "" {
			shown = entry.Name + ": " + shown
		}
		line := rich.Muted(fmt.Sprintf("line %d", entry.Value.Line()))
		var blank rich.Span
		rows = append(rows, rich.Row(blank, blank, rich.Plain("  "+shown), line, rich.Warn(entry.Fault)))
	}
	return rows
}

// A Say is what one source has for a setting: a file, a variable or another setting.
type Say struct {
	Source  string          // "Project", "$ANTHROPIC_MODEL"
	Value   *jsonedit.Value // unmasked
	Place   string          // ".claude/settings.json:3", "set in the shell", or ""
	InForce bool
	Verdict rich.Span // "overridden by Project", in the style that goes with it

	layer *config.Layer
}

// Says lists all that has a say on a setting, the highest first.
func Says(settings *config.Config, r config.Resolution) []Say {
	var says []Say
	if r.From.Kind != 0 {
		say := Say{Source: r.From.String(), Value: r.Value, Place: r.From.Place}
		say.judge(config.Layer{Standing: config.InForce})
		if r.Inactive.Kind != 0 {
			say.judge(config.Layer{Standing: config.Inactive, Reason: r.Inactive})
		}
		if r.From.Kind == config.FromVariable {
			variable, _ := settings.Variable(r.From.Name)
			say.Place = "set in " + variable.Source
		}
		says = append(says, say)
	}
	for _, l := range slices.Backward(r.Layers) {
		say := Say{
			Source: l.File.Scope.Title(),
			Value:  l.Saved,
			Place:  fmt.Sprintf("%s:%d", settings.Short(l.File.Path), l.Saved.Line()),
			layer:  &l,
		}
		say.judge(l)
		says = append(says, say)
	}
	return says
}

func (s *Say) judge(l config.Layer) {
	s.InForce = l.Standing == config.InForce
	switch l.Standing {
	case config.InForce:
		s.Verdict = rich.Good(l.Verdict())
	case config.Overridden:
		s.Verdict = rich.Muted(l.Verdict())
	default:
		s.Verdict = rich.Warn(l.Verdict())
	}
}

// Mark is a dot for a say that is in force, and a space for another.
func (s Say) Mark() rich.Span {
	if s.InForce {
		return rich.Good("●")
	}
	return rich.Plain(" ")
}

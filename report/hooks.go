package report

import (
	"cmp"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/shell"
	"ccdial/permit/hooks"
)

// A Hook is one handler, with where it is written and whether it runs.
type Hook struct {
	ID      string           `json:"id"`
	Event   string           `json:"event"`
	Matcher string           `json:"matcher,omitempty"`
	If      string           `json:"if,omitempty"`
	Type    string           `json:"type"`
	Command string           `json:"command"` // or the address, prompt or tool
	Async   bool             `json:"async,omitempty"`
	Scope   schema.Scope     `json:"scope"`
	Plugin  string           `json:"plugin,omitempty"`
	File    string           `json:"file"`
	Line    int              `json:"line,omitempty"`
	Runs    bool             `json:"runs"`
	Cause   hooks.ReasonKind `json:"cause,omitempty"`
	Reason  string           `json:"reason,omitempty"`

	Untrusted bool   `json:"untrusted,omitempty"`
	Defused   string `json:"defused,omitempty"`

	// Problems and Notes are the doctor's, on a hook that Claude Code loads.
	Problems []string `json:"problems,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	Source *hooks.Hook `json:"-"`
	place  string
	trust  config.Trust
}

// newHook words a hook, and the reason why it does not run, if there is one.
func newHook(c *config.Config, h *hooks.Hook, idle hooks.Reason) Hook {
	result := Hook{
		ID:        h.ID(),
		Event:     h.Event.Name,
		Matcher:   h.Matcher,
		If:        h.Condition(),
		Type:      h.Type(),
		Command:   h.What(),
		Async:     h.InBackground(),
		Scope:     h.Scope,
		File:      h.File,
		Runs:      idle.Kind == "",
		Cause:     idle.Kind,
		Reason:    idle.Words(c.Places),
		Untrusted: h.FromRepository() && c.Trust() != config.Trusted,
		Source:    h,
		place:     h.Place(c.Places),
	}
	if result.Untrusted {
		result.trust = c.Trust()
	}
	if !h.IsOff() {
		result.Line = h.Handler.Line()
	}
	if h.Plugin != nil {
		result.Plugin = h.Plugin.ID
	}
	return result
}

// Owner names the plugin, or else the scope.
func (h Hook) Owner() string { return cmp.Or(h.Plugin, h.Scope.Title()) }

// IsAmiss reports whether a hook that Claude Code loads cannot do its job.
func (h Hook) IsAmiss() bool { return h.Defused != "" || h.Problems != nil }

// Mark shows in one column whether the hook runs.
func (h Hook) Mark() rich.Span {
	switch {
	case h.IsAmiss():
		return rich.Bad("!")
	case h.Runs:
		return rich.Good("●")
	case h.Cause == hooks.SwitchedOff:
		return rich.Muted("○")
	}
	return rich.Warn("✗")
}

// When says what selects the hook.
func (h Hook) When() string { return cmp.Or(h.If, h.Matcher, "*") }

// remarks are what a reader has to know beyond the hook's row.
func (h Hook) remarks() (lines []rich.Line) {
	add := func(remark rich.Span) { lines = append(lines, rich.Line{remark}) }
	switch {
	case h.Defused != "":
		add(rich.Bad("Defused: " + h.Defused))
	case h.Cause == hooks.SwitchedOff:
		add(rich.Muted("Off; to switch it on: ccdial hooks on " + h.ID))
	case !h.Runs:
		add(rich.Warn("Does not run: " + h.Reason))
	}
	for _, problem := range h.Problems {
		add(rich.Bad("Problem: " + problem))
	}
	for _, note := range h.Notes {
		add(rich.Muted("Note: " + note))
	}
	return lines
}

// addFindings words what the doctor finds in a hook that runs.
func (h *Hook) addFindings(examiner doctor.HookExaminer) {
	if !h.Runs {
		return
	}
	for _, f := range examiner.Examine(h.Source) {
		if fix := ". Fix: " + f.Fix; f.IsNote() {
			h.Notes = append(h.Notes, f.Message+fix)
		} else {
			h.Problems = append(h.Problems, f.Message+"; "+f.Loses+fix)
		}
	}
}

// Details describes the hook in full.
func (h Hook) Details() []rich.Line {
	facts := []rich.Fact{
		rich.NewFact("Runs", rich.Plain(h.Command)),
		rich.NewFact("Event", rich.Plain(h.Event), rich.Muted(" · "+h.Source.Event.Help)),
	}
	add := func(applies bool, label, value string) {
		if applies {
			facts = append(facts, rich.NewFact(label, rich.Plain(value)))
		}
	}
	add(h.Matcher != "", "Matcher", h.Matcher)
	add(h.If != "", "Only if", h.If)
	add(h.Async, "Timing", "in the background, so it decides nothing")
	add(h.Source.Handler.Get("timeout") != nil, "Timeout", h.Source.Timeout().String())
	add(true, "From", h.Owner()+" · "+h.place)
	add(h.Untrusted && h.Runs, "Trust", h.trustWords())
	return append(rich.Facts(facts...), h.remarks()...)
}

func (h Hook) trustWords() string {
	if h.trust == config.TrustedAbove {
		return "you have trusted another folder on this path, so a session runs this one's hooks unasked"
	}
	return "this folder is not trusted; a terminal session asks first, and claude -p does not"
}

// Hooks lists the hooks of every scope and plugin, by event.
type Hooks struct {
	Hooks []Hook `json:"hooks"`

	cautions []string
}

// NewHooks lists them, those that are switched off included.
func NewHooks(c *config.Config) (Hooks, error) {
	all, err := hooks.WithSwitchedOff(c)
	defused := map[string]string{}
	for _, d := range hooks.Defused(c, hooks.List(c)) {
		entry := whereWritten(c.Places, d.File, d.At.Line())
		defused[d.Guard.Place(c.Places)+d.Guard.ID()] = entry + ": " + d.String()
	}
	result := Hooks{Hooks: []Hook{}}
	examiner := doctor.NewHookExaminer(c)
	for _, h := range all {
		row := newHook(c, h, h.Idle)
		row.addFindings(examiner)
		row.Defused = defused[row.place+row.ID]
		result.Hooks = append(result.Hooks, row)
	}
	// The order does not depend on whether a hook is on, so that a row stays where it is.
	rank := func(h Hook) int {
		return slices.IndexFunc(c.Catalogue.Events, func(e schema.Event) bool { return e.Name == h.Event })
	}
	slices.SortStableFunc(result.Hooks, func(a, b Hook) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Event, b.Event), cmp.Compare(a.Plugin, b.Plugin),
			cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Matcher, b.Matcher), cmp.Compare(a.Command, b.Command))
	})
	result.cautions = hookCautions(c)
	return result, err
}

// hookCautions names the files whose hooks cannot even be listed.
func hookCautions(c *config.Config) []string {
	var cautions []string
	for _, file := range c.Distinct() {
		if file.Err != nil {
			cautions = append(cautions, "no hook of this file runs: "+c.Shorten(file.Err))
		}
	}
	return cautions
}

// Cautions names the files that cannot be read.
func (r Hooks) Cautions() []string { return r.cautions }

// CountHooks says in a few words how many hooks run: "3 in force, 1 from plugins". If some
// cannot do their job, it says that: "3 loaded, 1 with a problem".
func CountHooks(c *config.Config) string {
	list, _ := NewHooks(c) // the error is about those that are switched off
	var running, ofPlugins, amiss int
	for _, h := range list.Hooks {
		if !h.Runs {
			continue
		}
		running++
		if h.Plugin != "" {
			ofPlugins++
		}
		if h.IsAmiss() {
			amiss++
		}
	}
	switch {
	case running == 0:
		return "None in force"
	case amiss > 0:
		return human.Number(running) + " loaded, " + human.Number(amiss) + " with a problem"
	case ofPlugins == 0:
		return human.Number(running) + " in force"
	}
	return human.Number(running) + " in force, " + human.Number(ofPlugins) + " from plugins"
}

// Lines gives each hook two lines, under its event.
func (r Hooks) Lines() []rich.Line {
	if len(r.Hooks) == 0 {
		return []rich.Line{rich.Advice("There are no hooks. To see some ready-made ones", "ccdial hooks add")}
	}
	const indent = 4
	var lines []rich.Line
	for i, h := range r.Hooks {
		if i == 0 || h.Event != r.Hooks[i-1].Event {
			lines = append(lines, rich.Line{rich.Strong(h.Event)})
		}
		lines = append(lines, h.heading(), rich.Line{rich.Label("", indent), rich.Plain(h.Command)})
		for _, remark := range h.remarks() {
			lines = append(lines, append(rich.Line{rich.Label("", indent)}, remark...))
		}
	}
	if i := slices.IndexFunc(r.Hooks, func(h Hook) bool { return h.Untrusted && h.Runs }); i >= 0 {
		lines = append(lines, rich.Warning(rich.Capitalize(r.Hooks[i].trustWords())+"."))
	}
	return lines
}

func (h Hook) heading() rich.Line {
	origin := "  " + h.Owner() + " · " + h.place
	if h.Async {
		origin += " · in the background"
	}
	id := rich.Plain(" " + h.ID + "  ")
	return rich.Line{rich.Plain("  "), h.Mark(), id, rich.Accent(h.When()), rich.Muted(origin)}
}

// Recipes lists the recipes for new hooks.
type Recipes struct {
	Recipes []hooks.Recipe `json:"recipes"`
}

// Lines gives each recipe with a command that uses it.
func (r Recipes) Lines() []rich.Line {
	var lines []rich.Line
	for _, recipe := range r.Recipes {
		example := "  ccdial hooks add " + recipe.Name + " " + shell.Quote(recipe.Example)
		lines = append(lines, rich.Line{rich.Plain(recipe.Summary)}, rich.Unwrapped(rich.Accent(example)))
	}
	return lines
}

// SwitchCautions says where a hook does not do as it has just been switched to.
func SwitchCautions(after *config.Config, switched *hooks.Hook) []string {
	var cautions []string
	wasOff := switched.IsOff()
	if !wasOff && switched.Scope == schema.Project {
		cautions = append(cautions, "that file is shared: if you commit it, the hook is off for everyone")
	}
	for _, h := range hooks.List(after) {
		switch {
		case !wasOff && h.Runs() && h.IsCopyOf(switched):
			cautions = append(cautions, "a copy of it at "+h.Place(after.Places)+" still runs")
		case wasOff && !h.Runs() && h.ID() == switched.ID():
			cautions = append(cautions, "it is back, but does not run: "+h.Idle.Words(after.Places))
		case wasOff && h.ID() == switched.ID():
			for _, f := range doctor.NewHookExaminer(after).Examine(h) {
				if !f.IsNote() {
					cautions = append(cautions, "it is back, but "+f.Message)
				}
			}
		}
	}
	return cautions
}

// pluginHooks returns the hooks of plugins, which no settings file shows, for the key that holds hooks.
func pluginHooks(c *config.Config, s schema.Setting) []Hook {
	if s.Holds != schema.HookDefinitions {
		return nil
	}
	var found []Hook
	for _, h := range hooks.List(c) {
		if h.Plugin != nil {
			found = append(found, newHook(c, h, h.Idle))
		}
	}
	return found
}

func pluginHookLines(found []Hook) []rich.Line {
	if len(found) == 0 {
		return nil
	}
	lines := []rich.Line{nil, {rich.Strong("From plugins")}}
	for _, h := range found {
		what := rich.Plain(h.Event + ": " + h.Command)
		row := rich.Row(h.Mark(), rich.Plain(h.Plugin), what, rich.Muted(h.place), rich.Warn(h.Reason))
		lines = append(lines, row)
	}
	return lines
}

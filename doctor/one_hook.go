package doctor

import (
	"slices"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/permit/hooks"
)

// A HookExaminer looks at one hook at a time, for a list of hooks.
type HookExaminer struct{ survey *survey }

// NewHookExaminer returns one for the hooks of some settings.
func NewHookExaminer(c *config.Config) HookExaminer {
	return HookExaminer{newSurvey(Subject{Config: c, settingsOnly: true})}
}

// Examine returns the findings and notes on a hook that Claude Code loads, but for the silenced.
// They do not have their places.
func (x HookExaminer) Examine(h *hooks.Hook) []Finding {
	group := jsonedit.NewObject().
		With(jsonedit.NewString(h.Matcher), "matcher").
		With(jsonedit.NewArray(h.Handler), "hooks")
	e := x.survey.examOfHooks(h.File, jsonedit.NewObject().With(jsonedit.NewArray(group), h.Event.Name))
	if h.Plugin != nil {
		e.pluginRoot = h.Plugin.Root
	}
	for _, check := range checks() {
		if check.ofHook {
			e.running = check.id
			check.each(e)
		}
	}
	file := x.survey.examsByPath[h.File]
	return slices.DeleteFunc(e.found, func(f Finding) bool {
		return file != nil && slices.Contains(file.silencedChecks(), f.Check) && file.maySilence(f)
	})
}

package doctor

import (
	"path/filepath"

	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

// checkRelativeScripts reports the hooks that find their script only until
// Claude changes folder, since a hook runs wherever the last cd has led.
func (e *exam) checkRelativeScripts() {
	if _, staysPut := e.Variable("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"); staysPut {
		return
	}
	hasFinding := e.offsetsWithFindings()
	for _, handler := range e.hookHandlers() {
		if handler.command() == "" || handler.event.AtStart || hasFinding[handler.Get("command").Start] {
			continue
		}
		for _, s := range e.scriptsOf(handler.Get("command"), handler.Value) {
			// One that fails even here has a note of its own.
			if s.followsFolder() && e.judgeScript(s) == nil {
				if f := e.relativeScript(handler, s); !f.note || !e.Alone {
					e.add(f)
				}
				break
			}
		}
	}
}

// followsFolder reports whether the script is looked for in whatever folder the hook runs in.
func (s script) followsFolder() bool {
	return !filepath.IsAbs(s.path) && !s.isOnPath() && !s.afterCd && s.hint == ""
}

func (e *exam) relativeScript(handler hookPart, s script) Finding {
	f := handler.finding("command")
	f.Message = human.Brief(s.written) + " is not found once Claude has changed folder with cd"
	handler.weighFailure(&f, &failure{missing: true, exitsTwo: s.exitsTwoIfMissing})
	f.Loses = "from then on " + f.Loses
	// It works most of the time, which is enough unless it guards or blocks.
	f.note = !handler.event.Guard && !f.Blocks
	if handler.Get("args").Is(jsonedit.Array) {
		f.Fix = "write ${" + projectVariable + "}/" + filepath.ToSlash(filepath.Clean(s.path))
		return f
	}
	word := inProjectWord(s.path)
	f.Fix = "write " + word
	f.repair = e.replacingScript(f.Path, handler.Get("command"), s, word)
	return f
}

package doctor

import (
	"path/filepath"

	"ccdial/config/rule"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/permit/hooks"
	"ccdial/permit/lint"
)

// checkRelativeScripts reports the hooks that work only until
// Claude changes folder, since a hook runs wherever the last cd has led.
func (e *exam) checkRelativeScripts() {
	if _, staysPut := e.Variable("CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"); staysPut {
		return
	}
	hasFinding := e.offsetsWithFindings()
	for _, handler := range e.hookHandlers() {
		if handler.Get("if").Str() != "" && !hasFinding[handler.Get("if").Start] {
			e.checkRelativeCondition(handler)
		}
		if handler.command() == "" || handler.event.AtStart || hasFinding[handler.Get("command").Start] {
			continue
		}
		if line := hooks.ReadLine(handler.command()); line.Verifies && !line.InProject {
			e.add(e.relativeCheck(handler, line))
			continue
		}
		for _, s := range e.scriptsOf(handler.Get("command"), handler.Value) {
			if !s.followsFolder() {
				continue
			}
			// One that fails even here has a note of its own.
			if failed := e.judgeScript(s); failed == nil || failed.notOnPath {
				if f := e.relativeScript(handler, s); !f.note || !e.Alone {
					e.add(f)
				}
				break
			}
		}
	}
}

// checkRelativeCondition is for an "if" such as Edit(migrations/**), which moves with the folder.
func (e *exam) checkRelativeCondition(handler hookPart) {
	condition := handler.Get("if")
	r, err := rule.Parse(condition.Text, rule.Deny)
	if err != nil || !e.Catalogue.Tool(r.Tool).TakesPath() {
		return
	}
	anchored := hooks.AnchoredPattern(r.Specifier)
	if anchored == r.Specifier || (e.Alone && !handler.event.Guard) {
		return
	}
	f := handler.finding("if")
	f.Loses = "from then on " + f.Loses
	problem := `a relative path in "if" misses its files once Claude has changed folder with cd`
	e.addFlaw(f, &lint.Flaw{
		Problem: problem,
		Repair:  []string{rule.For(r.Tool, anchored)},
		Doubt:   !handler.event.Guard,
	}, condition)
}

// relativeCheck is for a line of the verify recipe that lacks the change to the project's folder.
func (e *exam) relativeCheck(handler hookPart, line hooks.Line) Finding {
	f := handler.finding("command")
	f.Message = human.Brief(line.Command) + " runs in whatever folder Claude has changed to"
	f.Loses = "after a cd the check may fail for no reason, or check too little"
	f.Fix = "have it change to the project's folder first, as `hooks add verify` does"
	mended := jsonedit.NewString(hooks.VerifyingLine(line.Command))
	f.repair = e.reviving(f.Path, handler.Get("command"), mended)
	return f
}

// followsFolder reports whether the script is looked for in whatever folder the hook runs in.
func (s script) followsFolder() bool {
	return !filepath.IsAbs(s.path) && !s.isOnPath() && !s.afterCd && s.hint == ""
}

func (e *exam) relativeScript(handler hookPart, s script) Finding {
	f := handler.finding("command")
	f.Message = human.Brief(s.written) + " is not found once Claude has changed folder with cd"
	handler.weighFailure(&f, &failure{missing: true, exitsTwo: s.decidesStatus && s.exitsTwoIfMissing})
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

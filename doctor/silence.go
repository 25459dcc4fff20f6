package doctor

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

// SilenceKey is the top-level key under which a file lists the IDs of the checks
// to leave out for it. Claude Code passes over keys that it does not know.
const SilenceKey = "x-ccdial-silence"

// silencedChecks returns the IDs that the file silences, if it has a say.
func (e *exam) silencedChecks() []string {
	ids := e.root.Get(SilenceKey).Strings()
	if len(ids) == 0 || e.isFromStranger() {
		return nil
	}
	return ids
}

// maySilence keeps a report from being clean while a file that Claude Code reads does not load.
func (e *exam) maySilence(f Finding) bool {
	return f.Effect != FileNotLoaded || e.kind == strayFile
}

// isFromStranger reports whether the file comes with a folder that the user has not trusted.
func (e *exam) isFromStranger() bool {
	if e.Alone || e.file.Scope&(schema.User|schema.Managed|schema.Preferences) != 0 {
		return false
	}
	return e.kind != stateFile && e.Trust() != config.Trusted && !e.trustsNothing()
}

// checkSilences reports a list of silenced checks that does not do what it says.
func (e *exam) checkSilences() {
	list := e.root.Get(SilenceKey)
	if list == nil {
		return
	}
	f := Finding{Path: []string{SilenceKey}, offset: nameStart(list)}
	switch {
	case !list.Is(jsonedit.Array):
		f.Message = SilenceKey + " has to be a list of checks"
		f.Fix = `write it as ["script"]`
		e.note(f)
	case list.Len() > 0 && e.isFromStranger():
		f.Message = "this file silences " + human.Brief(inWords(list.Strings())) +
			", which does not count in a folder that is not trusted"
		f.Fix = "nothing; what it would silence is reported"
		e.note(f)
	}
	var ids []string
	for _, check := range checks() {
		ids = append(ids, check.id)
	}
	for _, entry := range list.List() {
		if slices.Contains(ids, entry.Str()) {
			continue
		}
		f.offset = entry.Start
		f.Message = fmt.Sprintf("the doctor has no check %s", human.Brief(entry.Inline()))
		f.Message += schema.DidYouMean(schema.Nearest(entry.Str(), ids))
		f.Fix = "write the ID that stands in brackets after a finding"
		e.note(f)
	}
}

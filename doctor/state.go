package doctor

import (
	"slices"

	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// maxStateSize is far above any real .claude.json, which grows to tens of megabytes.
const maxStateSize = 256 << 20

// includeStateFile adds .claude.json, which is Claude Code's state and not a place for settings.
func (s *survey) includeStateFile() {
	root, err := s.Global()
	file := otherFile(s.GlobalFile, nil)
	if root != nil {
		file.Doc = root.Doc
	}
	if err != nil {
		file.Err = err
		if data, err := safefile.Read(s.GlobalFile, maxStateSize); err == nil {
			file.Doc = jsonedit.Decode(s.GlobalFile, data)
		}
	}
	s.include(stateFile, file, root)
}

// checkSettingsInState reports the settings that people put in .claude.json in vain.
// Others, such as theme and env, are read from there too.
func (e *exam) checkSettingsInState() {
	unread := []string{"permissions", "hooks", "statusLine", "sandbox"}
	for _, m := range e.root.Fields() {
		if !slices.Contains(unread, m.Name) || !givesAnything(m.Value) {
			continue
		}
		e.add(Finding{
			Effect: EntryIgnored, offset: m.Start, Protection: e.protects([]string{m.Name}, m.Value),
			Message: jsonedit.Quote(m.Name) +
				" is not read from this file, which holds Claude Code's own state",
			Loses: doesNothing,
			Fix:   "move it to " + e.Tilde(e.UserFile().Path),
		})
	}
}

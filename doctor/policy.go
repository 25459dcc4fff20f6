package doctor

import "ccdial/config"

// checkPolicySources notes a managed file that another source outranks, and a setting
// that hides the policy in force. Neither is a fault.
func (s *survey) checkPolicySources() {
	for _, e := range s.exams {
		if e.file.State == config.Outranked {
			e.note(Finding{
				offset: e.root.Start, Message: s.Outranking(e.file),
				Fix: `for both to count, set managedSourcesBehavior to "merge" in that policy`,
			})
		}
	}
	hidden, ok := s.HiddenPolicy()
	if !ok || s.Alone {
		return
	}
	at := hidden.Value.Position().File
	e := s.examsByPath[at]
	if e == nil {
		e = s.include(strayFile, otherFile(at, hidden.Doc), hidden.Doc.Root)
	}
	e.note(Finding{
		offset: nameStart(hidden.Value), Message: hidden.Cause(),
		Loses: "what ccdial says is in force may not be",
		Fix:   "see /status in Claude Code for the policy that it uses",
	})
}

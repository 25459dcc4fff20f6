package doctor

import "ccdial/config/schema"

// checkPreferences looks at ccdial's own file, where a wrong value costs only itself.
func (e *exam) checkPreferences() {
	for _, issue := range e.file.Issues {
		if isInGateRule(issue.Path) {
			continue // checkGateRules knows what that costs
		}
		e.add(Finding{
			Effect: EntryIgnored, Path: issue.Path, offset: nameStart(issue.Value),
			Message: issue.Error(), Loses: "ccdial leaves it out", Fix: correctIt,
			// A newer ccdial may have written it.
			note: issue.Kind == schema.UnknownKey || issue.Effect == schema.Loads,
		})
	}
}

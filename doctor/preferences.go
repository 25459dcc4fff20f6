package doctor

import (
	"ccdial/config/schema"
)

// checkPreferences looks at ccdial's own file, where a wrong value costs only itself.
func checkPreferences(p Patient) *exam {
	e := &exam{Patient: p, file: p.Preferences()}
	e.root = e.file.Saved()
	e.checkReadable()
	for _, issue := range e.file.Issues {
		f := Finding{
			Check: "preference", Effect: EntryIgnored, Path: issue.Path, offset: nameStart(issue.Value),
			Message: issue.Error(),
		}
		f.Loses, f.Fix = "ccdial leaves it out", correctIt
		// A newer ccdial may have written it.
		f.note = issue.Kind == schema.UnknownKey || issue.Effect == schema.Loads
		e.add(f)
	}
	return e
}

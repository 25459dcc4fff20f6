package doctor

import (
	"fmt"

	"ccdial/config/schema"
	"ccdial/permit/hooks"
)

// checkDefusedHooks reports each entry that takes a guard's power away, at that entry.
func (s *survey) checkDefusedHooks() {
	byEntry := map[string][]hooks.Defusal{}
	for _, d := range hooks.Defused(s.Config, hooks.ListWith(s.Config, s.plugins())) {
		byEntry[d.File] = append(byEntry[d.File], d)
	}
	for _, e := range s.exams {
		reported := map[int]bool{}
		for _, d := range byEntry[e.file.Path] {
			if !reported[d.At.Start] {
				reported[d.At.Start] = true
				e.add(s.defusedFinding(d))
			}
		}
	}
}

func (s *survey) defusedFinding(d hooks.Defusal) Finding {
	f := Finding{
		Effect:     NeverMatches,
		Path:       []string{"hooks", d.Guard.Event.Name},
		offset:     d.At.Start,
		Message:    d.String(),
		Loses:      fmt.Sprintf("the guard at %s does not hold here", d.Guard.Place(s.viewer())),
		Protection: true,
		Fix:        "delete this copy, as the other runs anyway",
	}
	isOthers := d.Scope&schema.Repository != 0 && !d.Guard.FromRepository()
	isOwnChoice := !s.Shared(s.examsByPath[d.File].file)
	switch d.How {
	case hooks.AllDisabled:
		f.Path = []string{"disableAllHooks"}
		f.Fix = "delete it"
		if d.Scope == schema.Project {
			f.Fix += ", or set it to false in the Local file"
		}
		f.note = isOwnChoice
	case hooks.URLForbidden:
		f.Path = []string{"allowedHttpHookUrls"}
		f.Fix = "add the guard's address to it"
	case hooks.Prefixed:
		f.Path = []string{"env", schema.ShellPrefix}
		f.Fix = `delete it, or give the guard "args", which starts it without a shell`
		f.note = isOwnChoice
	case hooks.ShorterTimeout:
		f.note = !isOthers // the guard may well be quick enough
	}
	return f
}

package doctor

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
)

// checkTrust reports the values that do not count while the folder is not trusted. It never
// advises trust, which is the one thing between a stranger's repository and the user's machine.
func (e *exam) checkTrust() {
	if e.Alone {
		return
	}
	for _, l := range e.resolved() {
		if l.Standing != config.WaitsForTrust {
			continue
		}
		f := e.ruledOut(l)
		f.Loses = "it counts only once you trust this folder"
		f.Fix = "leave it so, or copy the entries that you want into your own settings"
		if risks := e.repositoryRisks(); risks != "" {
			f.Fix += "; be aware that this repository sets " + risks
		}
		f.note = e.trustsNothing()
		e.add(f)
	}
}

// trustsNothing reports whether no folder can be trusted on this machine, as on a
// build machine or before Claude Code's first run. That is no fault of a repository.
func (s *survey) trustsNothing() bool {
	_, inCI := s.Env.Lookup("CI")
	return inCI || !exists(s.GlobalFile)
}

// repositoryRisks names the settings by which the repository runs or sends something, or is "".
func (s *survey) repositoryRisks() string {
	const maxNamed = 5
	var keys []string
	for _, file := range s.Distinct() {
		if file.Scope&schema.Repository == 0 || !s.Shared(file) {
			continue
		}
		for _, q := range s.Catalogue.Consequences(nil, nil, file.Value) {
			if q.Stake&(schema.Runs|schema.Sends) != 0 {
				keys = append(keys, human.Brief(schema.PathKey(q.Path)))
			}
		}
	}
	keys = distinct(keys)
	if len(keys) > maxNamed {
		keys = append(slices.Clip(keys[:maxNamed]), fmt.Sprintf("%d more", len(keys)-maxNamed))
	}
	if keys == nil {
		return ""
	}
	return inWords(keys) + ", which can run commands or send your data elsewhere"
}

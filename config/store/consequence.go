package store

import (
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// Consequences lists, each once, all that a person has to agree to before a result is saved.
//
// It goes by what loads, so a change that voids a file loses all of that file's protections. It
// compares each file, which for an undo may be another project's, and then the merged settings,
// since a value that goes may uncover another.
func (s Store) Consequences(r Result) []schema.Consequence {
	var all []schema.Consequence
	seen := make(map[string]bool)
	changesPolicy := slices.ContainsFunc(r.Changes, func(c Change) bool { return c.target().Scope == schema.Managed })
	compare := func(from, to, beneath *jsonedit.Value) {
		for _, q := range s.Config.Catalogue.Consequences(nil, from, to) {
			if q.Stake == schema.Deletes && q.Value == nil && beneath.Get(q.Path...) != nil {
				continue // no default takes over, and the merged settings tell what does
			}
			if q.Stake == schema.Deletes && isFixedByPolicy(s.Config, q.Path) && !changesPolicy {
				continue
			}
			identity := config.DescribeConsequence(q) + "\x00" + q.Value.String()
			if !seen[identity] {
				seen[identity] = true
				all = append(all, q)
			}
		}
	}

	// The files were read afresh for the result, and s.Config may be older.
	var reversal Result
	result := r.After(s.Config)
	for _, change := range r.Changes {
		if change.isAboutServers() {
			all = append(all, change.serverConsequences()...)
			continue
		}
		if change.Plain != nil {
			// Whoever makes such an edit has to ask, but an undo shows nothing beforehand.
			isDeparture := change.isMove() && change.After == nil
			stake := schema.Runs
			if change.After == nil {
				stake = schema.Deletes
			}
			if r.isUndo && !isDeparture {
				all = append(all, schema.Consequence{Stake: stake, File: s.Config.Short(change.Path)})
			}
			continue
		}
		before := s.Config.ParseFile(change.target(), change.Before)
		after := s.Config.ParseFile(change.target(), change.After)
		var beneath *jsonedit.Value
		isProjects := change.target().Scope&(schema.Project|schema.Local) != 0
		if isProjects && slices.Contains(s.Config.Targets(), change.target()) {
			beneath = result.User().Value
		}
		compare(before.Value, after.Value, beneath)
		change.After = change.Before
		reversal.Changes = append(reversal.Changes, change)
	}
	compare(reversal.After(s.Config).Merged(), result.Merged(), nil)
	return all
}

func isFixedByPolicy(c *config.Config, path []string) bool {
	setting, known := c.Catalogue.At(path...)
	return known && c.Resolve(setting).Sources() == schema.Managed
}

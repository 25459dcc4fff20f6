package store

import (
	"errors"

	"ccdial/config"
	"ccdial/config/safefile"
	"ccdial/config/schema"
)

// Adopt takes over what another program did to files at ccdial's request. Each
// of was names a file, and holds what it had before that. For a file that now
// differs, repair is given the change as it was found, and returns what the file
// should hold. The history gets one entry, from the old contents to those.
func (s Store) Adopt(title string, was []Change, repair func(found Change) ([]byte, error)) (Result, error) {
	var targets []config.Target
	for _, change := range was {
		targets = append(targets, config.Target{Scope: change.Scope, Path: change.Path})
	}
	unlock, err := s.lock(targets)
	if err != nil {
		return Result{}, err
	}
	defer unlock()

	var result Result
	for _, change := range was {
		failure := safefile.ErrMoved
		for attempt := 0; errors.Is(failure, safefile.ErrMoved) && attempt < attempts; attempt++ {
			change.After, failure = s.repair(change, repair)
		}
		// One that could not be repaired is recorded as found, so that undo can still restore it.
		if err = errors.Join(err, failure); !sameContents(change.Before, change.After) {
			result.Changes = append(result.Changes, change)
		}
	}
	if len(result.Changes) == 0 {
		return result, err
	}
	var unrecorded error
	result.ID, unrecorded = s.record(Entry{Title: title, Time: s.Now(), Changes: result.Changes})
	for _, change := range result.Changes {
		if change.Scope == schema.Local {
			err = errors.Join(err, s.keepOutOfGit(change.Path, &result))
		}
	}
	return result, errors.Join(err, unrecorded)
}

// repair returns what the file holds afterwards.
func (s Store) repair(c Change, repair func(Change) ([]byte, error)) ([]byte, error) {
	found, err := safefile.Read(c.Path, config.MaxFileSize)
	if c.After = found; err != nil || sameContents(c.Before, found) {
		return c.Before, nil // it was left alone, or there is nothing to work from
	}
	repaired, err := repair(c)
	if err == nil && !sameContents(found, repaired) {
		err = s.replace(c, found, repaired)
	}
	if err != nil {
		return found, err
	}
	return repaired, nil
}

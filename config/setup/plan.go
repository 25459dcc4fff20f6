package setup

import (
	"slices"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// A Plan is an installation or a removal that has been worked out, and can be shown before it is made.
type Plan struct {
	store.Result          // with no changes if all is as asked already
	Title        string   // for the history
	Warnings     []string // what would keep an installed part from working

	setup     Setup
	edits     []store.Edit
	record    record
	oldRecord []byte
}

func (s Setup) newPlan(verb string, parts []*Part) (p *Plan, err error) {
	p = &Plan{setup: s, Title: verb}
	for _, part := range parts {
		p.Title += " " + part.Name
	}
	if f := s.userFile(); f.Err != nil {
		return nil, &store.BrokenFileError{Cause: f.Err}
	}
	p.record, p.oldRecord, err = s.readRecord()
	return p, err
}

// Install plans to put parts in, or to bring them up to date.
func (s Setup) Install(parts ...*Part) (*Plan, error) {
	p, err := s.newPlan("setup", parts)
	if err != nil {
		return nil, err
	}
	user := s.userFile()
	if !s.anyPresent(user.Saved()) {
		p.record.Original, p.record.Untouched = contents(user), digest(contents(user))
	}
	for _, part := range parts {
		if part.slot != nil {
			p.takeSlot(part)
		}
		p.transform(func(root *jsonedit.Value) (*jsonedit.Value, error) { return s.addHooks(root, part) })
	}
	if err := p.workOut(); err != nil {
		return nil, err
	}
	after := p.After(s.Store.Config)
	for _, part := range parts {
		p.Warnings = append(p.Warnings, obstacles(after, part)...)
	}
	return p, nil
}

func (p *Plan) takeSlot(part *Part) {
	s, slot := p.setup, part.slot
	user := s.userFile()
	old := user.Saved(slot.key())
	if !slot.holds(s, old) || !s.present(user.Saved(), part) {
		p.record.remember(slot.key(), old)
		if old != nil && !slot.holds(s, old) {
			p.Notes = append(p.Notes, "Your old "+slot.key()+" comes back with: ccdial setup "+part.Name+" --remove")
		}
		if slot.carry != nil {
			p.edits = append(p.edits, slot.carry(s, old)...)
		}
	}
	p.replace(slot.key(), slot.fill(s, old))
}

func (s Setup) addHooks(root *jsonedit.Value, part *Part) (_ *jsonedit.Value, err error) {
	for _, h := range s.hooksOf(part) {
		if root, err = s.addHook(root, h); err != nil {
			return nil, err
		}
	}
	return root, nil
}

// Remove plans to take parts out. It leaves alone whatever the user has changed since.
func (s Setup) Remove(parts ...*Part) (*Plan, error) {
	s.Store.Force = true // what comes back was the user's own
	p, err := s.newPlan("setup --remove", parts)
	if err != nil {
		return nil, err
	}
	user := s.userFile()
	staying := slices.DeleteFunc(slices.Clone(Parts), func(part *Part) bool {
		return slices.Contains(parts, part) || !s.present(user.Saved(), part)
	})
	if len(staying) == 0 && s.anyPresent(user.Saved()) && p.record.Untouched == digest(contents(user)) {
		p.edits = []store.Edit{store.Rewrite(user.Target, contents(user), p.record.Original)}
		return p, p.workOut()
	}

	original := config.ParseFile(user.Target, p.record.Original).Saved()
	var hooks []hook
	if !slices.ContainsFunc(staying, s.needsSessionEnd) {
		hooks = append(hooks, sessionEnd)
	}
	for _, part := range parts {
		if slot := part.slot; slot != nil && s.present(user.Saved(), part) && slot.holds(s, user.Saved(slot.key())) {
			p.replace(slot.key(), p.record.replaced(slot.key()))
		}
		hooks = append(hooks, part.hooks...)
	}
	p.transform(func(root *jsonedit.Value) (*jsonedit.Value, error) {
		for _, h := range hooks {
			root = s.removeHook(root, original, h.event)
		}
		return root, nil
	})
	return p, p.workOut()
}

// replace changes a top-level value, unless another program does so first.
func (p *Plan) replace(key string, value *jsonedit.Value) {
	user, path := p.setup.userFile(), []string{key}
	p.edits = append(p.edits, store.Expect(user.Target, path, user.Saved(key)), store.Set(user.Target, path, value))
}

func (p *Plan) transform(change func(root *jsonedit.Value) (*jsonedit.Value, error)) {
	p.edits = append(p.edits, store.Transform(p.setup.userFile().Target, change))
}

func (p *Plan) workOut() error {
	result, err := p.setup.Store.Plan(p.edits...)
	p.Changes = result.Changes
	user := p.setup.userFile()
	for _, change := range p.Changes {
		if change.Scope != user.Scope {
			continue
		}
		// After the last removal the record stays as it is, in case that is undone.
		if p.record.Untouched != digest(change.Before) {
			p.record.Untouched = ""
		} else if p.setup.anyPresent(config.ParseFile(user.Target, change.After).Saved()) {
			p.record.Untouched = digest(change.After)
		}
	}
	return err
}

// Commit makes the changes as one entry of the history. The record goes first, so that nothing
// is replaced that could not be remembered.
func (p *Plan) Commit(writer store.Store) (store.Result, error) {
	writer.Force = p.setup.Store.Force
	if result, err := writer.Plan(p.edits...); err != nil || len(result.Changes) == 0 {
		return result, err
	}
	if err := p.record.write(p.setup.recordPath(), p.oldRecord); err != nil {
		return store.Result{}, err
	}
	result, err := writer.Commit(p.Title, p.edits...)
	result.Notes = append(result.Notes, p.Notes...)
	return result, err
}

// contents is nil for a missing file.
func contents(f *config.File) []byte {
	if f.Doc == nil {
		return nil
	}
	return append([]byte{}, f.Doc.Bytes()...)
}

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
		p.record.Original = contents(user)
		p.record.Untouched = digest(p.record.Original)
	}
	for _, part := range parts {
		if err := lacksArguments(s.Store.Config, part); err != nil && len(s.hooksOf(part)) > 0 {
			return nil, err
		}
		if part.takeover != nil {
			p.takeOver(part)
		}
		p.transform(func(root *jsonedit.Value) (*jsonedit.Value, error) {
			return s.addHooks(root, part)
		})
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

// takeOver replaces the part's setting, and remembers what it held.
func (p *Plan) takeOver(part *Part) {
	s := p.setup
	setting := part.takeover
	root := s.userFile().Saved()
	old := root.Get(setting.key())
	isOurs := setting.holds(s, old)
	if !isOurs || !s.present(root, part) {
		p.record.remember(setting.key(), old)
		if old != nil && !isOurs {
			note := "Your old " + setting.key() + " comes back with: " + part.Command() + " --remove"
			p.Notes = append(p.Notes, note)
		}
		if setting.carry != nil {
			p.edits = append(p.edits, setting.carry(s, old)...)
		}
	}
	p.replace(setting.key(), setting.fill(s, old))
}

// giveBack puts back what the part's setting held, unless the user has changed it since.
func (p *Plan) giveBack(part *Part) {
	root := p.setup.userFile().Saved()
	key := part.takeover.key()
	if p.setup.present(root, part) && part.takeover.holds(p.setup, root.Get(key)) {
		p.replace(key, p.record.replaced(key))
	}
}

func (s Setup) addHooks(root *jsonedit.Value, part *Part) (*jsonedit.Value, error) {
	for _, h := range s.hooksOf(part) {
		var err error
		root, err = s.addHook(root, h)
		if err != nil {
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
	removesAll := len(staying) == 0 && s.anyPresent(user.Saved())
	if removesAll && p.record.Untouched == digest(contents(user)) {
		p.edits = []store.Edit{store.Rewrite(user.Target, contents(user), p.record.Original)}
		return p, p.workOut()
	}

	original := s.Store.Config.ParseFile(user.Target, p.record.Original).Saved()
	var hooks []hook
	if !slices.ContainsFunc(staying, s.needsSessionEnd) {
		hooks = append(hooks, sessionEnd)
	}
	for _, part := range parts {
		if part.takeover != nil {
			p.giveBack(part)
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
	user := p.setup.userFile()
	path := []string{key}
	p.edits = append(p.edits,
		store.Expect(user.Target, path, user.Saved(key)),
		store.Set(user.Target, path, value))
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
		after := p.setup.Store.Config.ParseFile(user.Target, change.After)
		if p.record.Untouched != digest(change.Before) {
			p.record.Untouched = ""
		} else if p.setup.anyPresent(after.Saved()) {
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

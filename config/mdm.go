package config

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ccdial/config/schema"
)

// A devicePolicy is managed settings that device management delivers outside
// the managed folder: a macOS profile, or a value in the Windows registry.
type devicePolicy struct {
	path string
	read func() ([]byte, error) // gives JSON, or fs.ErrNotExist

	// lastResort marks a policy that the user can write, and which therefore
	// counts only when no other managed source does.
	lastResort bool
}

// withDevicePolicy adds this machine's device policy to the files. Someone who
// moves the managed folder, or tries a policy, wants none of the machine's managed settings.
func (p Places) withDevicePolicy(files []*File) []*File {
	if p.Env.Get("CCDIAL_MANAGED_DIR") != "" || p.TrialPolicy != "" {
		return files
	}
	return p.applyPolicies(files, systemPolicies(p))
}

// applyPolicies adds the first policy that gives a key, and any before it that
// is broken. That policy takes the place of the managed files, unless it asks
// to be merged with them.
func (p Places) applyPolicies(files []*File, policies []devicePolicy) []*File {
	inForce := func(f *File) bool { return f.Scope == schema.Managed && f.State == Loaded }
	for _, policy := range policies {
		if policy.lastResort && slices.ContainsFunc(files, inForce) {
			break
		}
		f := p.loadPolicy(policy)
		if f.State == NotLoaded {
			files = append(files, f)
		}
		if f.State != Loaded {
			continue
		}
		for i, lower := range files {
			if inForce(lower) && f.Saved("managedSourcesBehavior").Str() != "merge" {
				files[i] = outranked(lower, f)
			}
		}
		return append(files, f)
	}
	return files
}

// outranked returns a managed file as one that is not loaded, since a policy takes its place.
func outranked(f, policy *File) *File {
	err := fmt.Errorf("%s: not used, because %s takes the place of the managed files", f.Path, policy.Path)
	return &File{Target: f.Target, State: NotLoaded, Doc: f.Doc, Err: err, stamp: f.stamp}
}

func (p Places) loadPolicy(d devicePolicy) *File {
	target := Target{schema.Managed, d.path}
	before := stampOf(d.path)
	data, err := d.read()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &File{Target: target, State: NotLoaded, Err: fmt.Errorf("%s: %w", d.path, err), stamp: before}
	}
	f := p.ParseFile(target, data)
	f.stamp = before
	return f
}

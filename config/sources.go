package config

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// A Channel is the way by which managed settings arrive. The first of Server, Device and OnDisk
// that gives a key outranks the others, unless it asks to be merged with them.
type Channel uint8

const (
	OnDisk Channel = iota // the managed folder, and every file of another scope
	Device                // a macOS profile, or HKLM in the Windows registry
	Server                // the organization's, which Claude Code keeps a copy of

	// UserRegistry is HKCU. The user can write it, so it counts only where there is no other.
	UserRegistry
)

// A devicePolicy is a place outside the managed folder where device management may put a policy.
type devicePolicy struct {
	channel Channel
	path    string
	read    func() ([]byte, error) // gives JSON, or fs.ErrNotExist
}

// withDeliveredPolicies adds the device's and the server's policy to the files. Someone who tries
// a policy wants neither, and someone who moves the managed folder wants none of the machine's.
func (p Places) withDeliveredPolicies(files []*File) []*File {
	if p.TrialPolicy != "" {
		return files
	}
	if p.Env.Get("CCDIAL_MANAGED_DIR") == "" {
		files = p.withDevicePolicy(files, systemPolicies(p))
	}
	if server := p.serverPolicy(files); server != nil {
		files = append(slices.DeleteFunc(files, isFromUserRegistry), server)
	}
	return p.rank(files)
}

func isPolicy(f *File) bool           { return f.Scope == schema.Managed && f.State == Loaded }
func isBrokenPolicy(f *File) bool     { return f.Scope == schema.Managed && f.State == NotLoaded }
func isFromUserRegistry(f *File) bool { return f.Channel == UserRegistry }

// withDevicePolicy adds the first policy that gives a key, and any before it that is broken.
func (p Places) withDevicePolicy(files []*File, policies []devicePolicy) []*File {
	isPresent := func(f *File) bool { return isPolicy(f) || isBrokenPolicy(f) }
	for _, policy := range policies {
		if policy.channel == UserRegistry && slices.ContainsFunc(files, isPresent) {
			break
		}
		f := p.loadPolicy(policy)
		if isPresent(f) {
			files = append(files, f)
		}
		if isPolicy(f) {
			break
		}
	}
	return files
}

func (p Places) loadPolicy(d devicePolicy) *File {
	target := Target{schema.Managed, d.path}
	before := stampOf(d.path)
	data, err := d.read()
	f := p.ParseFile(target, data)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f = &File{Target: target, State: NotLoaded, Err: fmt.Errorf("%s: %w", d.path, err)}
	}
	f.Channel = d.channel
	f.stamp = before
	return f
}

// chosenPolicy returns the highest file that gives managed settings, or nil.
func chosenPolicy(files []*File) *File {
	for _, f := range slices.Backward(files) {
		if isPolicy(f) {
			return f
		}
	}
	return nil
}

// rank leaves to the lower channels only the keys that Claude Code reads from every source.
// It changes the files, which nobody else has seen yet.
func (p Places) rank(files []*File) []*File {
	chosen := chosenPolicy(files)
	if chosen == nil || chosen.Channel == OnDisk || chosen.Saved("managedSourcesBehavior").Str() == "merge" {
		return files
	}
	common := slices.DeleteFunc(p.Catalogue.CommonKeys(), func(k schema.CommonKey) bool {
		locks := func(f *File) bool { return isPolicy(f) && f.valueOf(k.While).True() }
		return k.While != "" && !slices.ContainsFunc(files, locks)
	})
	for _, f := range files {
		if isPolicy(f) && f != chosen {
			f.State = Outranked
			f.OutrankedBy = chosen.Path
			f.Value = f.only(common)
		}
	}
	return files
}

func (f *File) valueOf(key string) *jsonedit.Value { return f.Value.Get(strings.Split(key, ".")...) }

func (f *File) only(keys []schema.CommonKey) *jsonedit.Value {
	kept := jsonedit.NewObject()
	for _, k := range keys {
		if value := f.valueOf(k.Key); value != nil {
			kept = kept.With(value, strings.Split(k.Key, ".")...)
		}
	}
	return kept
}

// Outranking says what takes the place of an outranked file, and what still counts of it.
// It is "" for any other file.
func (c *Config) Outranking(f *File) string {
	if f.State != Outranked {
		return ""
	}
	var counting []string
	for _, k := range c.Catalogue.CommonKeys() {
		if f.valueOf(k.Key) != nil {
			counting = append(counting, k.Key)
		}
	}
	said := Reason{Kind: HigherPolicy, Name: c.Short(f.OutrankedBy)}.String()
	if len(counting) > 0 {
		said += ", except for " + strings.Join(counting, ", ")
	}
	return said
}

package config

import (
	"io/fs"
	"strings"
	"testing"

	"ccdial/config/schema"
)

func TestDevicePolicies(t *testing.T) {
	policy := func(path, contents string) devicePolicy {
		return devicePolicy{path: path, lastResort: path == "HKCU", read: func() ([]byte, error) {
			if contents == "" {
				return nil, fs.ErrNotExist
			}
			return []byte(contents), nil
		}}
	}
	const file, opus = `{"model": "haiku", "language": "French"}`, `{"model": "opus"}`
	for _, c := range []struct {
		name, file   string
		policies     []devicePolicy
		states, want string // the files' states; the model and language in force
	}{
		{"none", file, []devicePolicy{policy("user", ""), policy("device", "{}")}, "file:loaded", "haiku French"},
		{"replaces", file, []devicePolicy{policy("user", ""), policy("device", opus)}, "file:not-loaded device:loaded", "opus "},
		{"first wins", "{}", []devicePolicy{policy("user", opus), policy("device", file)}, "file:empty user:loaded", "opus "},
		{"merges", file, []devicePolicy{policy("device", `{"model": "opus", "managedSourcesBehavior": "merge"}`)},
			"file:loaded device:loaded", "opus French"},
		{"broken", file, []devicePolicy{policy("HKLM", "{")}, "file:loaded HKLM:not-loaded", "haiku French"},
		{"last resort unused", file, []devicePolicy{policy("HKCU", opus)}, "file:loaded", "haiku French"},
		{"last resort used", "{}", []devicePolicy{policy("HKCU", opus)}, "file:empty HKCU:loaded", "opus "},
	} {
		places := Places{Catalogue: schema.Newest()}
		files := places.applyPolicies([]*File{places.ParseFile(Target{schema.Managed, "file"}, []byte(c.file))}, c.policies)
		var states []string
		for _, f := range files {
			states = append(states, f.Path+":"+string(f.State))
		}
		merged := newConfig(places, files).Merged()
		got := merged.Get("model").Str() + " " + merged.Get("language").Str()
		if strings.Join(states, " ") != c.states || got != c.want {
			t.Errorf("%s: got %s and %q, want %s and %q", c.name, states, got, c.states, c.want)
		}
	}
}

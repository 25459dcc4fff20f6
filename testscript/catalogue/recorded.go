package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

const recordedFiles = "config/testdata"

// recordings returns the cases in a folder of the repository.
func (c comparison) recordings(folder string) ([]*jsonedit.Value, error) {
	var cases []*jsonedit.Value
	paths, _ := filepath.Glob(filepath.Join(c.repository, folder, "*.jsonl"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var recorded *jsonedit.Value
			if err := json.Unmarshal(line, &recorded); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			cases = append(cases, recorded)
		}
	}
	return cases, nil
}

// recordedFiles replays the recorded settings through one session.
func (c comparison) recordedFiles() ([]section, error) {
	if c.isOlderRelease() {
		return nil, nil // the recordings are of a later one
	}
	cases, err := c.recordings(recordedFiles)
	if err != nil {
		return nil, err
	}
	s, err := c.start()
	if err != nil {
		return nil, err
	}
	defer s.close()

	var changed []string
	replayed := 0
	for _, recorded := range cases {
		files, isPlain := plainFiles(recorded)
		if !isPlain {
			continue
		}
		replayed++
		answer, err := s.settingsFrom(files)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", recorded.Get("name").Str(), err)
		}
		if changes := changesIn(recorded.Get("expect"), answer); changes != nil {
			changed = append(changed, recorded.Get("name").Str()+": "+strings.Join(changes, "; "))
		}
	}
	fmt.Fprintf(os.Stderr, "replayed %d of %d recorded settings\n", replayed, len(cases))
	return []section{{"Recorded settings that changed", changed}}, nil
}

// plainFiles returns the files of a case, unless it needs a start of its own: one with links, a
// repository, variables, another folder, or a refusal to start.
func plainFiles(recorded *jsonedit.Value) (files map[string]string, isPlain bool) {
	if recorded.Without("name").Without("files").Without("expect").Len() > 0 {
		return nil, false
	}
	files = map[string]string{}
	for _, m := range recorded.Get("files").Fields() {
		isSettings := strings.HasSuffix(m.Name, ".json") && m.Name != "home/.claude.json"
		if !isSettings || strings.Contains(m.Value.Text, "CLAUDE_CONFIG_DIR") {
			return nil, false
		}
		files[m.Name] = m.Value.Text
	}
	return files, !recorded.Get("expect", "refused").True()
}

var sourceNames = [][2]string{
	{"user", "userSettings"}, {"project", "projectSettings"}, {"local", "localSettings"},
	{"managed", "policySettings"},
}

// changesIn says how an answer to get_settings differs from a recording.
func changesIn(expect, answer *jsonedit.Value) []string {
	var changes []string
	for _, names := range sourceNames {
		isLoaded := source(answer, names[1]) != nil
		if isLoaded != expect.Get("loaded", names[0]).True() {
			changes = append(changes, fmt.Sprintf("loaded.%s is %v", names[0], isLoaded))
		}
	}
	if changes != nil {
		return changes
	}
	return changedValues(nil, expect.Get("effective"), answer.Get("effective"))
}

func changedValues(path []string, was, is *jsonedit.Value) []string {
	if jsonedit.Equal(was, is) {
		return nil
	}
	if !was.Is(jsonedit.Object) || !is.Is(jsonedit.Object) {
		return []string{fmt.Sprintf("%s is %s, was %s", schema.PathKey(path), orUnset(is), orUnset(was))}
	}
	var changes, seen []string
	for _, m := range slices.Concat(was.Fields(), is.Fields()) {
		if !slices.Contains(seen, m.Name) {
			seen = append(seen, m.Name)
			inner := append(slices.Clip(path), m.Name)
			changes = append(changes, changedValues(inner, was.Get(m.Name), is.Get(m.Name))...)
		}
	}
	return changes
}

func orUnset(v *jsonedit.Value) string {
	if v == nil {
		return "unset"
	}
	return v.String()
}

package items_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ccdial/config/items"
)

// A recordedItem is one that Claude Code listed. An instruction file is named by its path in the case.
type recordedItem struct {
	Kind        items.Kind
	Name        string
	State       items.State
	Description *string
	Tools       string
}

func TestRecordedItems(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the cases have Unix paths")
	}
	for _, r := range recordings(t, "items.jsonl") {
		t.Run(r.Name, func(t *testing.T) { r.compareItems(t) })
	}
}

func (r recording) compareItems(t *testing.T) {
	c := r.load(t)
	root := filepath.Dir(c.Home)
	var options items.Options
	for _, name := range r.Reads {
		options.Reads = append(options.Reads, filepath.Join(root, name))
	}
	listed := []items.State{items.Loaded, items.Triggered, items.NeedsApproval, items.Disabled}
	found := map[string]*items.Item{}
	for _, item := range items.Read(c, options).Items {
		if slices.Contains(listed, item.State) {
			name := strings.TrimPrefix(item.Name, root+"/")
			found[fmt.Sprint(item.Kind.Group(), " ", name, " ", item.State)] = item
		}
	}
	extra := maps.Clone(found)
	for _, want := range r.Expect.Items {
		key := fmt.Sprint(want.Kind, " ", want.Name, " ", want.State)
		delete(extra, key)
		switch item := found[key]; {
		case item == nil:
			t.Errorf("missing: %s", key)
		case want.Description != nil && item.Description != *want.Description:
			t.Errorf("%s: got %q, want %q", key, item.Description, *want.Description)
		case item.Tools != want.Tools:
			t.Errorf("%s: got the tools %q, want %q", key, item.Tools, want.Tools)
		}
	}
	for key := range extra {
		t.Errorf("Claude Code does not have: %s", key)
	}
}

func recordings(t *testing.T, name string) []recording {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var all []recording
	for line := range strings.Lines(string(data)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	return all
}

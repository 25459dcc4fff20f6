package session

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"ccdial/internal/jsonl"
)

func (f File) subagentFolder() string { return filepath.Join(f.folder(), "subagents") }

// Delegated reports whether the file's session has started any subagents.
func (f File) Delegated() bool {
	_, err := os.Stat(f.subagentFolder())
	return err == nil
}

// Subagents describes those that the file's session has started, oldest first.
// Each is named after its task.
func (f File) Subagents() []Summary {
	found := finder{folder: f.Folder, subagents: true}
	found.walk(f.subagentFolder(), f.ID)
	sortByAge(found.files)
	summaries := Summarize(found.files)
	for i := range summaries {
		s := &summaries[i]
		meta, _ := os.ReadFile(strings.TrimSuffix(s.Path, ".jsonl") + ".meta.json")
		kind := cmp.Or(jsonl.Field(meta, "agentType"), "Subagent")
		s.Name = oneLine(kind + ": " + cmp.Or(jsonl.Field(meta, "description"), s.Prompt))
	}
	return summaries
}

package items

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/internal/ascii"
	"ccdial/internal/paths"
)

// How much of MEMORY.md is sent.
const (
	maxMemoryLines      = 200
	maxMemoryCharacters = 25_000
)

// autoMemoryDir returns the folder in which Claude keeps its notes on the project.
func autoMemoryDir(c *config.Config) string {
	// Also while memory is off, so that the notes can be found and turned on again.
	chosen := c.Resolve(c.Catalogue.Known("autoMemoryDirectory")).Value.Str()
	if dir := paths.Expand(c.Home, chosen); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	key := ascii.ToName(c.ProjectKey(), "", '-')
	return filepath.Join(c.ClaudeDir, "projects", key, "memory")
}

func (r *reader) autoMemory() {
	dir := autoMemoryDir(r.config)
	if len(r.list(dir)) == 0 {
		return
	}
	from := source{scope: Auto}
	path := filepath.Join(dir, "MEMORY.md")
	item := r.add(from, Memory, path, path)
	if !r.exists(path) {
		item.Body = r.memoryIndex(dir)
	} else if r.load(item, maxInstructionSize) {
		item.Body, _ = scanBody(item.Body, item.BodyLine)
	}

	whole := strings.TrimSpace(item.Body)
	item.Sent = cutMemory(whole)
	if len(item.Sent) < len(whole) {
		lines := strings.Count(item.Sent, "\n") + 1
		item.flaw(Cause{Reason: MemoryCut, Line: item.BodyLine + lines, Subject: strconv.Itoa(lines)})
	}
	if enabled := r.config.Resolve(r.config.Catalogue.Known("autoMemoryEnabled")); enabled.Value.False() {
		item.stop(Cause{Reason: TurnedOff, Subject: cmp.Or(enabled.From.Name, enabled.Key())})
	}
	if item.Sent == "" {
		item.stop(Cause{Reason: Blank})
	}
}

// memoryIndex returns the list of a folder's notes that is sent in place of a missing MEMORY.md.
func (r *reader) memoryIndex(dir string) string {
	var lines []string
	for _, entry := range r.list(dir) {
		name, ok := strings.CutSuffix(entry.Name(), ".md")
		note := &Item{Path: filepath.Join(dir, entry.Name())}
		if !ok || len(lines) > maxMemoryLines || !r.load(note, maxInstructionSize) {
			continue
		}
		line := "- [" + cmp.Or(note.Header.Get("name").Str(), name) + "](" + entry.Name() + ")"
		if description := note.Header.Get("description").Str(); description != "" {
			line += " — " + description
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// cutMemory keeps the whole lines that are within both limits.
func cutMemory(text string) string {
	end := 0
	lines := 0
	characters := 0
	for line := range strings.Lines(text) {
		lines++
		characters += length(line)
		if lines > maxMemoryLines || characters > maxMemoryCharacters {
			break
		}
		end += len(line)
	}
	if end == 0 {
		return firstCharacters(text, maxMemoryCharacters)
	}
	return strings.TrimSpace(text[:end])
}

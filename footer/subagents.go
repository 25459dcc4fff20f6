package footer

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
)

const maxMetaFile = 1 << 20

// runningSubagents counts the subagents of a transcript's session that have not
// ended. One from before start, when the process began, died with an earlier process.
func runningSubagents(transcript string, start time.Time) (count int) {
	sessionFolder, ok := strings.CutSuffix(transcript, ".jsonl")
	if !ok {
		return 0
	}
	folder := filepath.Join(sessionFolder, "subagents")
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		agent, isMeta := strings.CutSuffix(entry.Name(), ".meta.json")
		if !isMeta {
			continue
		}
		agent = filepath.Join(folder, agent)
		if unfinished(agent+".meta.json", start) && !cutShort(agent+".jsonl") {
			count++
		}
	}
	return count
}

// unfinished reports whether a meta file describes a task begun since start
// that is not marked as over. An observer is ambient, and no task.
func unfinished(path string, start time.Time) bool {
	data, _ := safefile.Read(path, maxMetaFile)
	c := jsonl.Read(data)
	for key := range c.Object() {
		switch string(key) {
		case "finished", "stoppedByUser", "isObserver":
			if c.Bool() {
				return false
			}
		}
	}
	if !c.Complete() {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && !info.ModTime().Before(start)
}

// cutShort reports whether a subagent's transcript ends in an interruption or
// an API error. Esc on a foreground subagent leaves no other trace.
func cutShort(path string) bool {
	file, info, err := safefile.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const ending = 16 << 10 // such a record is small
	var lines jsonl.Reader
	for line := range lines.Backward(file, max(info.Size()-ending, 0), info.Size()) {
		if last, ok := session.Parse(line.Text); ok && len(last.Blocks) > 0 && last.Type != "system" {
			block := last.Blocks[0]
			fromUser := last.Type == "user" && block.Type == "text"
			return last.Failed || (fromUser && strings.HasPrefix(block.Text(), "[Request interrupted"))
		}
	}
	return false
}

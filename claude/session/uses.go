package session

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ccdial/config/rule"
	"ccdial/internal/jsonl"
	"ccdial/internal/parallel"
	"ccdial/internal/safefile"
)

const (
	usesVersion     = 1
	maxUsesFileSize = 64 << 20
)

// Uses says when each skill, agent and MCP server was last used, in any project.
type Uses struct {
	Version int `json:"version"`

	// Since is how far back the transcripts went. It is zero if there have been none.
	Since time.Time `json:"since"`

	Skills  map[string]time.Time `json:"skills"`
	Agents  map[string]time.Time `json:"agents"`
	Servers map[string]time.Time `json:"servers"` // by the name that their tools have

	// Scanned is how much of each transcript has been read.
	Scanned map[string]int64 `json:"scanned"`
}

// ReadUses searches the transcripts. It keeps what it found in stateDir, if it can, and so reads
// only what is new the next time.
func ReadUses(claudeDir, stateDir string) *Uses {
	files, _ := Files(claudeDir)
	path := filepath.Join(stateDir, "uses", safefile.Key(claudeDir)+".json")
	uses := loadUses(path)

	var grown []File
	before := uses.Scanned
	uses.Scanned = make(map[string]int64, len(files))
	for _, f := range files {
		uses.Scanned[f.Path] = before[f.Path]
		if before[f.Path] != f.Size {
			grown = append(grown, f)
		}
	}
	var lock sync.Mutex
	parallel.Spread(len(grown), func() func(int) {
		var reader jsonl.Reader
		return func(i int) { uses.scan(&reader, &lock, grown[i], before[grown[i].Path]) }
	})
	if len(grown) > 0 && stateDir != "" {
		if data, err := json.Marshal(uses); err == nil {
			safefile.WriteState(path, data) // without it, the next search is only slower
		}
	}
	return uses
}

func loadUses(path string) *Uses {
	var kept Uses
	data, _ := safefile.Read(path, maxUsesFileSize)
	err := json.Unmarshal(data, &kept)
	isWhole := kept.Skills != nil && kept.Agents != nil && kept.Servers != nil
	if err == nil && kept.Version == usesVersion && isWhole {
		return &kept
	}
	return &Uses{
		Version: usesVersion,
		Skills:  map[string]time.Time{},
		Agents:  map[string]time.Time{},
		Servers: map[string]time.Time{},
	}
}

func (u *Uses) scan(reader *jsonl.Reader, lock *sync.Mutex, f File, from int64) {
	file, _, err := safefile.Open(f.Path)
	if err != nil {
		return
	}
	defer file.Close()
	if from > f.Size {
		from = 0
	}
	end := from
	needsStart := from == 0
	for line := range reader.Forward(file, from, f.Size) {
		if !line.Open {
			end = line.End
		}
		if !needsStart && !mayHoldUse(line.Text) {
			continue
		}
		if record, ok := Parse(line.Text); ok && !record.Time.IsZero() {
			needsStart = false
			lock.Lock()
			u.add(&record)
			lock.Unlock()
		}
	}
	lock.Lock()
	defer lock.Unlock()
	u.Scanned[f.Path] = end
}

// mayHoldUse spares most lines the parsing.
func mayHoldUse(line []byte) bool {
	if bytes.Contains(line, []byte("<command-name>")) || bytes.Contains(line, []byte("mcp__")) {
		return true
	}
	return bytes.Contains(line, []byte(`Skill"`)) || bytes.Contains(line, []byte("subagent_type"))
}

func (u *Uses) add(record *Record) {
	if u.Since.IsZero() || record.Time.Before(u.Since) {
		u.Since = record.Time
	}
	note := func(last map[string]time.Time, name string) {
		if name != "" && record.Time.After(last[name]) {
			last[strings.Clone(name)] = record.Time
		}
	}
	for _, block := range record.Blocks {
		server, _, isMCP := rule.SplitMCP(block.Tool)
		switch {
		case isMCP:
			note(u.Servers, server)
		case block.Tool == "Skill":
			note(u.Skills, strings.TrimPrefix(jsonl.Field(block.Input, "skill"), "/"))
		case block.Tool == "Agent" || block.Tool == "Task":
			note(u.Agents, jsonl.Field(block.Input, "subagent_type"))
		case block.Type == "text" && record.Type == "user":
			_, typed, _ := strings.Cut(block.Text(), "<command-name>/")
			if name, _, closed := strings.Cut(typed, "</command-name>"); closed {
				note(u.Skills, name)
			}
		}
	}
}

// Server returns when a server was last used. In the names of its tools, each character of its
// own name that is not a letter, a digit or a dash has become _.
func (u *Uses) Server(name string) time.Time {
	return u.Servers[rule.MCPName(name)]
}

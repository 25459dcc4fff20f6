package mcp

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/internal/ascii"
	"ccdial/internal/jsonl"
	"ccdial/internal/safefile"
	"ccdial/internal/text"
)

// Of a program that ends as it starts, Claude Code reports only this. What the program printed
// goes to a log, which is written up to a second later.
const (
	endedEarly  = "Connection closed"
	maxLogDelay = 1500 * time.Millisecond
)

// logsFolder is where Claude Code keeps its logs, in a folder for each start directory.
func logsFolder(p config.Places) string {
	const name = "claude-cli-nodejs"
	switch {
	case runtime.GOOS == "darwin":
		return filepath.Join(p.Home, "Library", "Caches", name)
	case runtime.GOOS == "windows":
		return filepath.Join(p.Env.Get("LOCALAPPDATA"), name, "Cache")
	case p.Env.Get("XDG_CACHE_HOME") != "":
		return filepath.Join(p.Env.Get("XDG_CACHE_HOME"), name)
	}
	return filepath.Join(p.Home, ".cache", name)
}

// addStderr gives each server that ended early its own last words, if they were logged since a time.
func (s *Setup) addStderr(ctx context.Context, servers []Server, since time.Time) {
	const maxStderr, pause = 4 << 10, 25 * time.Millisecond

	ctx, cancel := context.WithTimeout(ctx, maxLogDelay)
	defer cancel()
	for i := range servers {
		server := &servers[i]
		if server.Remote() || !strings.HasSuffix(server.Error, endedEarly) {
			continue
		}
		folder := filepath.Join(s.logs,
			ascii.ToName(s.Folder.Dir, "", '-'), "mcp-logs-"+ascii.ToName(server.Name, "", '-'))
		stderr, isLogged := readFailure(folder, since)
		for !isLogged && ctx.Err() == nil {
			time.Sleep(pause)
			stderr, isLogged = readFailure(folder, since)
		}
		server.Stderr = text.Clip(s.mask(strings.TrimSpace(stderr)), maxStderr)
		if server.Stderr != "" {
			server.Error += ": " + tellingLine(server.Stderr)
		}
	}
}

// readFailure returns what a server printed before its last failure in the newest log of a folder.
func readFailure(folder string, since time.Time) (stderr string, isLogged bool) {
	logs, _ := os.ReadDir(folder) // each is named after the time at which its process started
	if len(logs) == 0 {
		return "", false
	}
	file, info, err := safefile.Open(filepath.Join(folder, logs[len(logs)-1].Name()))
	if err != nil {
		return "", false
	}
	defer file.Close()
	for line := range new(jsonl.Reader).Backward(file, 0, info.Size()) {
		at, _ := time.Parse(time.RFC3339, jsonl.Field(line.Text, "timestamp"))
		said := jsonl.Field(line.Text, "error")
		isFailure := strings.HasPrefix(said, "Connection failed")
		if at.Before(since) || (isLogged && isFailure) {
			break
		}
		if printed, found := strings.CutPrefix(said, "Server stderr: "); found && isLogged {
			return printed, true
		}
		isLogged = isLogged || isFailure
	}
	return "", isLogged
}

// tellingLine picks the last line that names an error, as a stack trace has one, or else the last.
func tellingLine(stderr string) string {
	lines := strings.Split(stderr, "\n")
	for _, line := range slices.Backward(lines) {
		if strings.Contains(line, "Error:") {
			return strings.TrimSpace(line)
		}
	}
	return strings.TrimSpace(lines[len(lines)-1])
}

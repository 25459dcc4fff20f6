// Package footer draws Claude Code's status line: a session and a layout go
// in, and one line of text comes out.
//
// It runs after every message of every open session, so it starts no process,
// reads only what the visible fields need, and never fails: a fact that cannot
// be had is a field that is not shown.
package footer

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"time"

	"ccdial/internal/jsonl"
)

// A Session is everything that a footer can show. Zero values are unknown.
type Session struct {
	Now  time.Time
	Home string // the folder that a path shows as ~

	// From the payload.
	Release    string // of Claude Code
	Name       string
	Model      string
	Effort     string
	Fast       bool
	Dir        string // where the session is now
	ProjectDir string // where it started, which decides its settings
	Transcript string
	Context    Percent // remaining
	FiveHour   Limit
	Weekly     Limit
	Cost       float64 // US dollars
	Added      int64   // lines
	Removed    int64
	Cache      Cache

	// From files; see [Draw].
	Branch    string
	Mode      string // as settings spell it, such as "acceptEdits"
	Ultracode bool
	Subagents int
	Notices   []string
	Profile   string
	Provider  string // "" for Anthropic
	Host      string
}

// A Percent is a whole percentage that may be unknown.
type Percent struct {
	Value int
	Known bool
}

// A Limit is one of a subscription's usage windows.
type Limit struct {
	Used   Percent
	Resets time.Time
}

// A Cache is the state of the prompt cache.
type Cache struct {
	InUse   bool
	Expires time.Time // zero once it is cold
}

// MaxPayload is how much of a payload is worth reading. Real ones have about a kilobyte.
const MaxPayload = 1 << 20

// ParsePayload reads what Claude Code sends a status line command. Of a
// payload that is cut off or malformed it keeps all that precedes the fault.
func ParsePayload(payload []byte) Session {
	// A number at the very end may have lost digits.
	payload = bytes.TrimRight(bytes.TrimPrefix(payload, []byte("\ufeff")), "0123456789.eE+-")

	text := func(path ...string) string { return jsonl.Field(payload, path...) }
	cost := jsonl.Member(payload, "cost")
	s := Session{
		Release:    text("version"),
		Name:       text("session_name"),
		Model:      cmp.Or(text("model", "display_name"), text("model", "id")),
		Effort:     text("effort", "level"),
		Fast:       isTrue(payload, "fast_mode"),
		Dir:        cmp.Or(text("workspace", "current_dir"), text("cwd")),
		Transcript: text("transcript_path"),
		Context:    readPercent(jsonl.Member(payload, "context_window", "remaining_percentage")),
		FiveHour:   readLimit(jsonl.Member(payload, "rate_limits", "five_hour")),
		Weekly:     readLimit(jsonl.Member(payload, "rate_limits", "seven_day")),
		Added:      jsonl.Count(jsonl.Member(cost, "total_lines_added")),
		Removed:    jsonl.Count(jsonl.Member(cost, "total_lines_removed")),
		Cache:      readCache(jsonl.Member(payload, "prompt_cache")),
	}
	s.ProjectDir = cmp.Or(text("workspace", "project_dir"), s.Dir)
	s.Cost, _ = strconv.ParseFloat(string(jsonl.Member(cost, "total_cost_usd")), 64)
	return s
}

func isTrue(object []byte, key string) bool { return string(jsonl.Member(object, key)) == "true" }

func readLimit(limit []byte) Limit {
	return Limit{
		Used:   readPercent(jsonl.Member(limit, "used_percentage")),
		Resets: readEpoch(jsonl.Member(limit, "resets_at")),
	}
}

func readCache(cache []byte) Cache {
	if !isTrue(cache, "warm") {
		return Cache{InUse: isTrue(cache, "caching_observed")}
	}
	expires := readEpoch(jsonl.Member(cache, "expires_at"))
	return Cache{InUse: !expires.IsZero(), Expires: expires}
}

func readPercent(number []byte) Percent {
	value, err := strconv.ParseFloat(string(number), 64)
	if err != nil || math.IsNaN(value) {
		return Percent{}
	}
	return Percent{Value: int(math.Round(min(max(value, 0), 100))), Known: true}
}

func readEpoch(number []byte) time.Time {
	if seconds := jsonl.Count(number); seconds > 0 {
		return time.Unix(seconds, 0)
	}
	return time.Time{}
}

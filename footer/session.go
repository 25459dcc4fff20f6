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

	var s Session
	var cwd string
	c := jsonl.Read(payload)
	for key := range c.Object() {
		switch string(key) {
		case "cwd":
			cwd = c.Text()
		case "transcript_path":
			s.Transcript = c.Text()
		case "session_name":
			s.Name = c.Text()
		case "fast_mode":
			s.Fast = c.Bool()
		case "model":
			model := c.Raw()
			s.Model = cmp.Or(jsonl.Field(model, "display_name"), jsonl.Field(model, "id"))
		case "workspace":
			workspace := c.Raw()
			s.Dir = jsonl.Field(workspace, "current_dir")
			s.ProjectDir = jsonl.Field(workspace, "project_dir")
		case "effort":
			s.Effort = jsonl.Field(c.Raw(), "level")
		case "context_window":
			for key := range c.Object() {
				if string(key) == "remaining_percentage" {
					s.Context = readPercent(&c)
				}
			}
		case "cost":
			s.readCost(&c)
		case "rate_limits":
			s.readLimits(&c)
		case "prompt_cache":
			s.Cache = readCache(&c)
		}
	}
	s.Dir = cmp.Or(s.Dir, cwd)
	s.ProjectDir = cmp.Or(s.ProjectDir, s.Dir)
	return s
}

func (s *Session) readCost(c *jsonl.Cursor) {
	for key := range c.Object() {
		switch string(key) {
		case "total_cost_usd":
			s.Cost, _ = strconv.ParseFloat(string(c.Raw()), 64)
		case "total_lines_added":
			s.Added = c.Count()
		case "total_lines_removed":
			s.Removed = c.Count()
		}
	}
}

func (s *Session) readLimits(c *jsonl.Cursor) {
	for key := range c.Object() {
		switch string(key) {
		case "five_hour":
			s.FiveHour = readLimit(c)
		case "seven_day":
			s.Weekly = readLimit(c)
		}
	}
}

func readLimit(c *jsonl.Cursor) (limit Limit) {
	for key := range c.Object() {
		switch string(key) {
		case "used_percentage":
			limit.Used = readPercent(c)
		case "resets_at":
			limit.Resets = readEpoch(c)
		}
	}
	return limit
}

func readCache(c *jsonl.Cursor) (cache Cache) {
	warm := false
	for key := range c.Object() {
		switch string(key) {
		case "caching_observed":
			cache.InUse = c.Bool()
		case "warm":
			warm = c.Bool()
		case "expires_at":
			cache.Expires = readEpoch(c)
		}
	}
	if !warm {
		return Cache{InUse: cache.InUse}
	}
	return Cache{InUse: !cache.Expires.IsZero(), Expires: cache.Expires}
}

func readPercent(c *jsonl.Cursor) Percent {
	value, err := strconv.ParseFloat(string(c.Raw()), 64)
	if err != nil || math.IsNaN(value) {
		return Percent{}
	}
	return Percent{Value: int(math.Round(min(max(value, 0), 100))), Known: true}
}

func readEpoch(c *jsonl.Cursor) time.Time {
	if seconds := c.Count(); seconds > 0 {
		return time.Unix(seconds, 0)
	}
	return time.Time{}
}

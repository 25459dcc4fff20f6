package usage

import (
	"bytes"

	"ccdial/claude/jsonl"
)

// A lineKind is what one line of a transcript turns out to be.
type lineKind int

const (
	otherLine    lineKind = iota // blank, or a record that bills nothing
	responseLine                 // part of a response from the model
	unknownLine                  // a record of a type that this release does not know
	damagedLine                  // not a whole record
)

// A record holds what counts of an assistant record. Its bytes belong to the line.
type record struct {
	id, requestID, uuid  []byte
	model, speed         []byte
	time                 []byte
	dir, branch          []byte
	origin               []byte // the session that wrote it first; a fork changes only sessionId
	hasUsage             bool
	input, output        int64
	read, written        int64
	written5m, written1h int64
	searches             int64
	progress             []byte // the data of a progress record, as JSON
	wrapped              bool   // whether the record came out of a progress record
}

// readLine fills r if the line is a response. It gives up on other records as
// soon as their type shows, which spares it most of a transcript's bytes.
func (r *record) readLine(line []byte) lineKind {
	line = bytes.TrimSpace(line)
	switch {
	case len(line) == 0:
		return otherLine
	case line[0] != '{' || line[len(line)-1] != '}':
		return damagedLine
	}
	*r = record{}
	kind := r.readRecord(line)
	if kind == responseLine && (!r.hasUsage || string(r.model) == "<synthetic>") {
		return otherLine
	}
	return kind
}

func (r *record) readRecord(object []byte) lineKind {
	var kind []byte
	c := jsonl.Read(object)
	for key := range c.Object() {
		switch string(key) {
		case "type":
			if kind = c.Bytes(); billsNothing(kind) {
				return otherLine
			}
		case "message":
			r.readMessage(&c)
		case "requestId":
			r.requestID = c.Bytes()
		case "uuid":
			r.uuid = c.Bytes()
		case "timestamp":
			r.time = c.Bytes()
		case "cwd":
			r.dir = c.Bytes()
		case "gitBranch":
			r.branch = c.Bytes()
		case "session_id":
			r.origin = c.Bytes()
		case "data":
			r.progress = c.Raw()
		}
	}
	switch {
	case !c.Complete():
		return damagedLine
	case string(kind) == "assistant":
		return responseLine
	case string(kind) == "progress":
		return r.readProgress()
	}
	return unknownLine
}

// readProgress looks for a subagent's record, which some releases wrap in the
// parent's transcript as data.message.
func (r *record) readProgress() lineKind {
	c := jsonl.Read(r.progress)
	for key := range c.Object() {
		if string(key) == "message" && !r.wrapped {
			*r = record{time: r.time, dir: r.dir, branch: r.branch, wrapped: true}
			if r.readRecord(c.Raw()) == responseLine {
				return responseLine
			}
		}
	}
	return otherLine
}

func (r *record) readMessage(c *jsonl.Cursor) {
	for key := range c.Object() {
		switch string(key) {
		case "id":
			r.id = c.Bytes()
		case "model":
			r.model = c.Bytes()
		case "usage":
			r.readUsage(c)
		}
	}
}

func (r *record) readUsage(c *jsonl.Cursor) {
	for key := range c.Object() {
		r.hasUsage = true
		switch string(key) {
		case "input_tokens":
			r.input = c.Count()
		case "output_tokens":
			r.output = c.Count()
		case "cache_read_input_tokens":
			r.read = c.Count()
		case "cache_creation_input_tokens":
			r.written = c.Count()
		case "speed":
			r.speed = c.Bytes()
		case "cache_creation":
			for key := range c.Object() {
				switch string(key) {
				case "ephemeral_5m_input_tokens":
					r.written5m = c.Count()
				case "ephemeral_1h_input_tokens":
					r.written1h = c.Count()
				}
			}
		case "server_tool_use":
			for key := range c.Object() {
				if string(key) == "web_search_requests" {
					r.searches = c.Count()
				}
			}
		}
	}
}

// billsNothing reports whether Claude Code is known to write records of this
// type, and never with a response in them.
func billsNothing(kind []byte) bool {
	switch string(kind) {
	case "user", "attachment", "system", "summary", "tag", "mode", "relocated",
		"agent-color", "agent-name", "agent-setting", "ai-title", "custom-title",
		"api-request", "api-request-blob", "api-request-resumed", "api-request-shape",
		"artifact-autoreact-ledger", "artifact-comment-monitor", "atis-latch", "attribution-snapshot",
		"bridge-session", "content-replacement", "continued-in", "cost-state",
		"data-flow-incomplete", "data-flow-records", "derived-from", "dev-mods", "ended-by-model",
		"file-history-delta", "file-history-snapshot", "fork-context-ref", "frame-link",
		"history-suppression", "isolation-latch", "last-prompt", "memory-mode", "observer-ref",
		"permission-mode", "pr-link", "queue-operation", "repl-mode", "resume-head-vouch",
		"session-owner", "tools-used", "worktree-state":
		return true
	}
	return false
}

package usage

import (
	"bytes"
	"slices"

	"ccdial/internal/jsonl"
)

// A lineKind is what one line of a transcript turns out to be.
type lineKind int

const (
	otherLine    lineKind = iota // blank, or a record that bills nothing
	responseLine                 // part of a response from the model
	billLine                     // a cost-state record
	unknownLine                  // a record of a type that this release does not know
	damagedLine                  // not a whole record
)

// A field is a place in a record.
type field int

// Values, of which those from otherUsage on lie in the usage object.
const (
	otherValue field = iota
	recordType
	messageID
	requestID
	recordID
	timestamp
	directory
	gitBranch
	firstSession // that wrote the record; a fork changes only sessionId
	progressData
	modelID
	otherUsage
	speedName
	regionName
	iterations
	inputTokens
	outputTokens
	readTokens
	writtenTokens
	written5m
	written1h
	webSearches
	valueFields
)

// Objects that hold some of the values.
const (
	topObject = valueFields + iota
	messageObject
	usageObject
	lifetimesObject
	toolsObject
)

// member returns the place of an object's member.
func (object field) member(key []byte) field {
	for _, m := range members[object-topObject] {
		if m.key == string(key) {
			return m.field
		}
	}
	if object >= usageObject {
		return otherUsage
	}
	return otherValue
}

// members lists those of each object, in the order of the constants.
var members = [...][]struct {
	key string
	field
}{
	{
		{"type", recordType}, {"message", messageObject}, {"requestId", requestID}, {"uuid", recordID},
		{"data", progressData}, {"timestamp", timestamp}, {"cwd", directory},
		{"gitBranch", gitBranch}, {"session_id", firstSession},
	},
	{{"id", messageID}, {"model", modelID}, {"usage", usageObject}},
	{
		{"input_tokens", inputTokens}, {"output_tokens", outputTokens}, {"speed", speedName},
		{"inference_geo", regionName}, {"iterations", iterations},
		{"cache_read_input_tokens", readTokens}, {"cache_creation_input_tokens", writtenTokens},
		{"cache_creation", lifetimesObject}, {"server_tool_use", toolsObject},
	},
	{{"ephemeral_5m_input_tokens", written5m}, {"ephemeral_1h_input_tokens", written1h}},
	{{"web_search_requests", webSearches}},
}

// A record holds the values of the line last read, as JSON that shares its memory.
type record struct {
	values  [valueFields][]byte
	cursor  jsonl.Cursor
	stencil jsonl.Stencil // of an earlier response
}

func (r *record) text(f field) []byte { return jsonl.Unquote(r.values[f]) }

func (r *record) count(f field) int64 { return jsonl.Count(r.values[f]) }

// readLine fills r if the line is a response.
func (r *record) readLine(line []byte) lineKind {
	line = bytes.TrimSpace(line)
	switch {
	case len(line) == 0:
		return otherLine
	case line[0] != '{' || line[len(line)-1] != '}':
		return damagedLine
	}
	kind := r.readObject(line)
	if kind == unknownLine && string(r.text(recordType)) == "progress" {
		kind = r.unwrap()
	}
	if kind == responseLine && !r.billed() {
		return otherLine
	}
	return kind
}

// billed is false for a reply without usage, and for an error that Claude Code wrote as a reply.
func (r *record) billed() bool {
	present := func(value []byte) bool { return value != nil }
	return slices.ContainsFunc(r.values[otherUsage:], present) && string(r.text(modelID)) != "<synthetic>"
}

// counts returns the tokens and searches of the record's usage object.
func (r *record) counts() counts {
	written := r.count(writtenTokens)
	if written == 0 {
		written = r.count(written5m) + r.count(written1h)
	}
	forAnHour := min(r.count(written1h), written)
	return counts{
		input:    r.count(inputTokens),
		output:   r.count(outputTokens),
		read:     r.count(readTokens),
		write5m:  written - forAnHour,
		write1h:  forAnHour,
		searches: r.count(webSearches),
	}
}

// An advice is one answer of an advisor model. It is billed on top of the response that asked for it.
type advice struct {
	model string
	counts
}

// advice returns the advisor_message entries of the usage object's iterations.
// The other entries repeat what the usage object itself counts.
func (r *record) advice() (all []advice) {
	if !bytes.Contains(r.values[iterations], []byte("advisor_message")) {
		return nil
	}
	c := jsonl.Read(r.values[iterations])
	for range c.Array() {
		entry := c.Raw()
		if jsonl.Field(entry, "type") == "advisor_message" {
			usage := record{cursor: jsonl.Read(entry)}
			usage.walk(usageObject)
			all = append(all, advice{jsonl.Field(entry, "model"), usage.counts()})
		}
	}
	return all
}

func (r *record) readObject(object []byte) lineKind {
	clear(r.values[:])
	if r.stencil.Fit(object, r.values[:]) && string(r.text(recordType)) == "assistant" {
		return responseLine
	}
	clear(r.values[:])
	r.cursor = jsonl.Read(object)
	r.stencil.Begin()
	switch {
	case !r.walk(topObject):
		return otherLine
	case !r.cursor.Complete():
		return damagedLine
	case string(r.text(recordType)) == "cost-state":
		return billLine
	case string(r.text(recordType)) != "assistant":
		return unknownLine
	}
	r.stencil.Keep(object)
	return responseLine
}

// walk reads the object at the cursor. It gives up as soon as the record shows
// a type that bills nothing, which spares it most of a transcript's bytes.
func (r *record) walk(object field) (finished bool) {
	for key := range r.cursor.Object() {
		f := object.member(key)
		if f > topObject {
			r.walk(f)
			continue
		}
		r.values[f] = r.stencil.Cut(&r.cursor, int(f))
		if f == recordType && billsNothing(r.text(f)) {
			return false
		}
	}
	return true
}

// unwrap looks in a progress record for a subagent's, which some releases put
// in the parent's transcript as data.message.
func (r *record) unwrap() lineKind {
	outer := r.values
	if r.readObject(jsonl.Member(outer[progressData], "message")) != responseLine {
		return otherLine
	}
	for _, f := range [...]field{timestamp, directory, gitBranch} {
		if r.values[f] == nil {
			r.values[f] = outer[f]
		}
	}
	return responseLine
}

// billsNothing reports whether Claude Code is known to write records of this
// type, and never with a response in them.
func billsNothing(kind []byte) bool {
	switch string(kind) {
	case "user", "attachment", "system", "summary", "tag", "mode", "relocated",
		"agent-color", "agent-name", "agent-setting", "ai-title", "custom-title",
		"api-request", "api-request-blob", "api-request-resumed", "api-request-route", "api-request-shape",
		"artifact-autoreact-ledger", "artifact-comment-monitor", "atis-latch", "attribution-snapshot",
		"bridge-session", "content-replacement", "call-started", "continued-in", "declined-call",
		"data-flow-incomplete", "data-flow-records", "derived-from", "dev-mods", "ended-by-model",
		"file-history-delta", "file-history-snapshot", "fork-context-ref", "frame-link",
		"history-suppression", "isolation-latch", "last-prompt", "memory-mode", "observer-ref",
		"permission-mode", "pr-link", "queue-operation", "repl-mode", "resume-head-vouch",
		"session-owner", "tools-used", "worktree-state":
		return true
	}
	return false
}

package session

import (
	"strings"
	"time"

	"ccdial/internal/jsonl"
	"ccdial/internal/secret"
)

// A Record is one line of a transcript. Its blocks share memory with that line.
type Record struct {
	Type    string
	Subtype string
	Time    time.Time // zero if the record has none
	Dir     string
	Branch  string // as written; see BranchName
	Mode    string // the permission mode
	Origin  string // of a user record: "human", "task-notification" or empty
	Meta    bool   // written for the model, and never shown to the user
	Failed  bool   // an API error in the shape of a reply

	Model      string
	StopReason string
	Blocks     []Block

	Title string // of a custom-title, ai-title, summary or last-prompt record

	Duration time.Duration // of a turn_duration record
	Interim  bool          // background agents still ran; the next duration covers this one
	TaskTime time.Duration // how long a subagent took, on its result

	Decider  string // who decided on a tool call: "config", "hook", "user_temporary"…
	ByRule   bool   // a rule gave the decision, even if Decider names the user, who once saved it
	Rejected bool
	Denial   string // "permission-rule" or "user-rejected"
	Headless bool   // written under claude -p
}

// A Block is one part of a message.
type Block struct {
	Type   string // "text", "thinking", "tool_use", "tool_result", "image"…
	CallID string // joins a tool_use to its tool_result
	Tool   string
	Input  []byte // of a tool_use, as JSON
	Failed bool

	content []byte // as JSON, since most readers never look at it
}

// Parse decodes a line, and reports whether it is a whole record.
func Parse(line []byte) (Record, bool) {
	var r Record
	c := jsonl.Read(line)
	for key := range c.Object() {
		switch string(key) {
		case "type":
			r.Type = c.Text()
		case "subtype":
			r.Subtype = c.Text()
		case "timestamp":
			r.Time, _ = time.Parse(time.RFC3339, c.Text())
		case "cwd":
			r.Dir = c.Text()
		case "gitBranch":
			r.Branch = c.Text()
		case "permissionMode":
			r.Mode = c.Text()
		case "origin":
			r.Origin = jsonl.Field(c.Raw(), "kind")
		case "isMeta", "isCompactSummary":
			r.Meta = c.Bool() || r.Meta
		case "isApiErrorMessage":
			r.Failed = c.Bool()
		case "message":
			r.readMessage(&c)
		case "content":
			r.readContent(&c)
		case "customTitle", "aiTitle", "summary", "lastPrompt":
			r.Title = c.Text()
		case "durationMs":
			r.Duration = time.Duration(c.Count()) * time.Millisecond
		case "pendingBackgroundAgentCount":
			r.Interim = c.Count() > 0
		case "toolUseResult":
			for key := range c.Object() { // in one pass, as it may be long
				if string(key) == "totalDurationMs" {
					r.TaskTime = time.Duration(c.Count()) * time.Millisecond
				}
			}
		case "permissionDecision":
			decision := c.Raw()
			r.Decider = jsonl.Field(decision, "source")
			r.ByRule = jsonl.Field(decision, "reasonType") == "rule" && jsonl.Field(decision, "grantScope") == ""
			r.Rejected = jsonl.Field(decision, "decision") == "reject"
		case "entrypoint":
			r.Headless = string(c.Raw()) == `"sdk-cli"`
		case "toolDenialKind":
			r.Denial = c.Text()
		}
	}
	return r, c.Complete() && r.Type != ""
}

func (r *Record) readMessage(c *jsonl.Cursor) {
	for key := range c.Object() {
		switch string(key) {
		case "model":
			r.Model = c.Text()
		case "stop_reason":
			r.StopReason = c.Text()
		case "content":
			r.readContent(c)
		}
	}
}

func (r *Record) readContent(c *jsonl.Cursor) {
	r.Blocks = append(r.Blocks, blocks(c.Raw())...)
}

// blocks decodes content, which is a string or a list of blocks.
func blocks(content []byte) []Block {
	if len(content) > 0 && content[0] == '"' {
		return []Block{{Type: "text", content: content}}
	}
	var list []Block
	c := jsonl.Read(content)
	for range c.Array() {
		var b Block
		for key := range c.Object() {
			switch string(key) {
			case "type":
				b.Type = c.Text()
			case "id", "tool_use_id":
				b.CallID = c.Text()
			case "name":
				b.Tool = c.Text()
			case "input":
				b.Input = c.Raw()
			case "is_error":
				b.Failed = c.Bool()
			case "text", "thinking", "content":
				b.content = c.Raw()
			}
		}
		list = append(list, b)
	}
	return list
}

// Text returns the words of the block, without images and the like, and without color codes.
func (b Block) Text() string {
	var parts []string
	for _, part := range blocks(b.content) {
		if c := jsonl.Read(part.content); part.Type == "text" {
			parts = append(parts, withoutColor(c.Text()))
		}
	}
	return strings.Join(parts, "\n")
}

// withoutColor drops the sequences that set a color, and the one that grep sends with each to
// erase the rest of the line. Any other stays, and is spelled out where it is shown.
func withoutColor(text string) string {
	const introducer = "\x1b["

	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, introducer)
		if !found && plain.Len() == 0 {
			return text
		}
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		text = strings.TrimLeft(after, "0123456789;:")
		if strings.HasPrefix(text, "m") || strings.HasPrefix(text, "K") {
			text = text[1:]
		} else {
			plain.WriteString(introducer)
			text = after
		}
	}
}

// Prompt returns what the user typed, if the record is such a prompt. Claude
// Code also writes tool results, reports and echoes of commands as the user.
func (r *Record) Prompt() (string, bool) {
	if r.Type != "user" || r.Meta || !r.typed() {
		return "", false
	}
	var parts []string
	for _, b := range r.Blocks {
		if b.Type != "text" {
			continue
		}
		if text := b.Text(); !generated(text) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n"), len(parts) > 0
}

func (r *Record) typed() bool { return r.Origin == "" || r.Origin == "human" }

func generated(text string) bool {
	for _, prefix := range [...]string{
		"<command-", "<local-command-", "<bash-", "<ide_", "<system-reminder>", "<task-notification>",
		"[Request interrupted",
	} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// BranchName returns the branch in a gitBranch field, which reads "HEAD" where
// there is none, with secrets masked.
func BranchName(field string) string {
	if field == "HEAD" {
		return ""
	}
	return secret.Mask(field)
}

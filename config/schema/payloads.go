package schema

// A SamplePayload is what the hooks of an event get on their input, besides the fields that
// all events have and those of a tool call.
type SamplePayload struct {
	Event   string
	Fields  string // a JSON object
	Subject string // the field that matchers are tried on
	HasMode bool   // it has permission_mode
}

const stopFields = `"stop_hook_active":false,"last_assistant_message":"Done.",` +
	`"background_tasks":[],"session_crons":[]`

const agentFields = `"agent_id":"a0000000000000000","agent_type":"general-purpose"`

var samplePayloads = []SamplePayload{
	{Event: "PreToolUse", Subject: "tool_name", HasMode: true},
	{Event: "PermissionRequest", Subject: "tool_name", HasMode: true},
	{Event: "PostToolUse", Subject: "tool_name", HasMode: true, Fields: `{"duration_ms":10}`},
	{Event: "PostToolUseFailure", Subject: "tool_name", HasMode: true,
		Fields: `{"error":"Exit code 1","is_interrupt":false,"duration_ms":10}`},
	{Event: "PermissionDenied", Subject: "tool_name", HasMode: true, Fields: `{"reason":"Denied"}`},
	{Event: "UserPromptSubmit", HasMode: true, Fields: `{"prompt":"Hello"}`},
	{Event: "Stop", HasMode: true, Fields: "{" + stopFields + "}"},
	{Event: "StopFailure", Subject: "error",
		Fields: `{"error":"unknown","last_assistant_message":"API Error: 400"}`},
	{Event: "SubagentStart", Subject: "agent_type", Fields: "{" + agentFields + "}"},
	{Event: "SubagentStop", Subject: "agent_type", HasMode: true,
		Fields: "{" + agentFields + "," + stopFields + "}"},
	{Event: "SessionStart", Subject: "source", Fields: `{"source":"startup"}`},
	{Event: "SessionEnd", Subject: "reason", Fields: `{"reason":"prompt_input_exit"}`},
	{Event: "Setup", Subject: "trigger", Fields: `{"trigger":"init"}`},
	{Event: "PreCompact", Subject: "trigger", Fields: `{"trigger":"manual","custom_instructions":null}`},
	{Event: "PostCompact", Subject: "trigger", Fields: `{"trigger":"manual","compact_summary":""}`},
	{Event: "Notification", Subject: "notification_type",
		Fields: `{"message":"Claude needs your permission","notification_type":"permission_prompt"}`},
	{Event: "ConfigChange", Subject: "source", Fields: `{"source":"user_settings"}`},
}

// Sample returns a payload of the event. Its Event is "" if none is known.
func (e Event) Sample() SamplePayload {
	for _, sample := range samplePayloads {
		if sample.Event == e.Name {
			return sample
		}
	}
	return SamplePayload{}
}

// A SampleCall is the rest of a call, given its subject. Both parts are JSON objects, or "".
type SampleCall struct {
	Tool     string
	Required string // the other fields that its input has to have
	Response string
}

var sampleCalls = []SampleCall{
	{Tool: "Bash", Response: `{"stdout":"","stderr":"","interrupted":false,"isImage":false,` +
		`"noOutputExpected":false}`},
	{Tool: "Write", Required: `{"content":""}`,
		Response: `{"type":"create","content":"","structuredPatch":[],"originalFile":null,"userModified":false}`},
	{Tool: "Edit", Required: `{"old_string":"old","new_string":"new"}`},
	{Tool: "WebFetch", Required: `{"prompt":"Summarise the page"}`},
	{Tool: "Agent", Required: `{"description":"A task","prompt":"Do the task"}`},
}

// Sample returns the rest of a call of the tool.
func (t Tool) Sample() SampleCall {
	for _, sample := range sampleCalls {
		if sample.Tool == t.Name {
			return sample
		}
	}
	return SampleCall{}
}

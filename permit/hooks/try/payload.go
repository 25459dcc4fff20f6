package try

import (
	"cmp"
	"errors"
	"path/filepath"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
)

const (
	preToolUse        = "PreToolUse"
	postToolUse       = "PostToolUse"
	permissionRequest = "PermissionRequest"
	promptSubmit      = "UserPromptSubmit"
	sessionStart      = "SessionStart"
	turnEnd           = "Stop"
)

// trialID is the session and the prompt of every trial, so that a log shows it for what it is.
const trialID = "00000000-0000-4000-8000-000000000000"

// sampleWindow is the size of the context in a payload, in tokens.
const sampleWindow = 1_000_000

// ParseRequest reads what a person types for an event: a call, a prompt, or the subject of
// the event's matchers. Without an event, it is a call before it runs.
func ParseRequest(catalogue *schema.Catalogue, event, typed string) (Request, error) {
	request := Request{Event: cmp.Or(event, preToolUse)}
	switch {
	case typed == "":
	case request.Event == promptSubmit:
		request.Fields = jsonedit.NewObject().With(jsonedit.NewString(typed), "prompt")
	case !catalogue.Event(request.Event).AboutCall:
		request.Subject = typed
	default:
		call, err := permit.ParseCall(typed)
		if err != nil {
			return request, err
		}
		request.Tool = call.Tool
		request.Input, err = jsonedit.ParseValue(cmp.Or(call.JSON, "{}"))
		if err != nil || !request.Input.Is(jsonedit.Object) {
			return request, errors.New("write the input of " + call.Tool + ` as JSON: ({"name": "value"})`)
		}
		for _, field := range call.Input {
			if request.Input.Get(field.Name) == nil {
				request.Input = request.Input.With(jsonedit.NewString(field.Value), field.Name)
			}
		}
	}
	return request, nil
}

// Hint says what [ParseRequest] takes for an event.
func Hint(catalogue *schema.Catalogue, name string) string {
	switch event := catalogue.Event(name); {
	case event.AboutCall:
		return "a command, or Tool(…)"
	case name == promptSubmit:
		return "a prompt"
	case event.Subject.Values != nil:
		return event.Subject.Noun + ", such as " + event.Subject.Values[0]
	}
	return ""
}

// ReadRequest reads {"tool": …, "input": {…}}. Any other field goes into the payload as it is.
func ReadRequest(event string, value *jsonedit.Value) (Request, error) {
	request := Request{Event: cmp.Or(event, preToolUse), Tool: value.Get("tool").Str()}
	request.Input = value.Get("input")
	if !value.Is(jsonedit.Object) || (request.Input != nil && !request.Input.Is(jsonedit.Object)) {
		return request, errors.New(`expected {"tool": "…", "input": {…}}, {"prompt": "…"} or {}`)
	}
	request.Fields = value.Without("tool").Without("input")
	return request, nil
}

// overlay returns an object with the fields of another put in.
func overlay(object, fields *jsonedit.Value) *jsonedit.Value {
	for _, field := range fields.Fields() {
		object = object.With(field.Value, field.Name)
	}
	return object
}

// sample parses an object of the catalogue, for which "" is an empty one.
func sample(text string) *jsonedit.Value {
	object, _ := jsonedit.ParseValue(cmp.Or(text, "{}"))
	return object
}

// newPayload returns what the hooks get on their input. A run fills in the transcript's path.
func (p *Plan) newPayload(request Request) *jsonedit.Value {
	payload := jsonedit.NewObject()
	set := func(name, text string) { payload = payload.With(jsonedit.NewString(text), name) }
	known := p.Event.Sample()
	set("session_id", trialID)
	set("transcript_path", "")
	set("cwd", p.config.Dir)
	if !p.Event.AtStart {
		set("prompt_id", trialID)
	}
	if known.HasMode {
		set("permission_mode", string(p.rules.Mode))
	}
	if known.HasMode && p.Event.Name != promptSubmit {
		level := cmp.Or(p.config.Resolve(p.config.Effort(p.config.Model())).OrDefault().Str(), "medium")
		payload = payload.With(jsonedit.NewString(level), "effort", "level")
		set("model", p.modelID())
		payload = payload.With(jsonedit.NewNumber(sampleWindow), "context_window", "context_window_size")
	}
	set("hook_event_name", p.Event.Name)
	if p.Event.AboutCall {
		tool := p.config.Catalogue.Tool(request.Tool)
		set("tool_name", cmp.Or(tool.Name, request.Tool))
		payload = payload.With(completeInput(p.config.Places, tool, request.Input), "tool_input")
		if p.Event.Name == postToolUse {
			payload = payload.With(sampleResponse(tool, payload.Get("tool_input")), "tool_response")
		}
		if p.Event.Name != permissionRequest {
			set("tool_use_id", "toolu_trial")
		}
	}
	payload = overlay(payload, sample(known.Fields))
	if request.Subject != "" && known.Subject != "" {
		set(known.Subject, request.Subject)
	}
	return overlay(payload, request.Fields)
}

// modelID returns the model of a new session, as the API names it.
func (p *Plan) modelID() string {
	chosen := cmp.Or(p.config.Model(), p.config.Catalogue.DefaultModel().Name)
	if known := p.config.Catalogue.Model(chosen); known.Name != "" {
		return "claude-" + known.Name
	}
	return chosen
}

// completeInput adds the fields that a call cannot do without, and makes its path absolute.
func completeInput(places config.Places, tool schema.Tool, given *jsonedit.Value) *jsonedit.Value {
	input := overlay(jsonedit.NewObject(), given)
	for _, field := range sample(tool.Sample().Required).Fields() {
		if input.Get(field.Name) == nil {
			input = input.With(field.Value, field.Name)
		}
	}
	if path := input.Get(tool.Subject).Str(); path != "" && tool.TakesPath() && tool.NeedsSubject {
		path = paths.Expand(places.Home, path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(places.Dir, path)
		}
		input = input.With(jsonedit.NewString(filepath.Clean(path)), tool.Subject)
	}
	return input
}

func sampleResponse(tool schema.Tool, input *jsonedit.Value) *jsonedit.Value {
	response := sample(tool.Sample().Response)
	if path := input.Get("file_path"); path != nil && tool.Kind == schema.EditsFiles {
		return response.With(path, "filePath")
	}
	return response
}

package try

import (
	"fmt"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// specific is the field of a reply that holds what only one event reads.
const specific = "hookSpecificOutput"

// A replyField is one that Claude Code reads in a hook's JSON.
type replyField struct {
	path     string // with dots
	kind     jsonedit.Kind
	choices  []string
	required bool     // wherever the object around it is there
	events   []string // those that read it; nil for all
	anyKind  bool
}

var (
	beforeCall   = []string{preToolUse}
	atPrompt     = []string{permissionRequest}
	afterCall    = []string{postToolUse}
	takesContext = []string{preToolUse, postToolUse, promptSubmit, sessionStart, turnEnd}
)

var replyFields = []replyField{
	{path: "continue", kind: jsonedit.Bool},
	{path: "stopReason", kind: jsonedit.String},
	{path: "suppressOutput", kind: jsonedit.Bool},
	{path: "systemMessage", kind: jsonedit.String},
	{path: "terminalSequence", kind: jsonedit.String},
	{path: "decision", kind: jsonedit.String, choices: []string{"approve", "block"}},
	{path: "reason", kind: jsonedit.String},
	{path: specific, kind: jsonedit.Object},
	{path: specific + ".hookEventName", kind: jsonedit.String, required: true},
	{path: specific + ".additionalContext", kind: jsonedit.String, events: takesContext},
	{path: specific + ".permissionDecision", kind: jsonedit.String, events: beforeCall,
		choices: []string{"allow", "deny", "ask", "defer"}},
	{path: specific + ".permissionDecisionReason", kind: jsonedit.String, events: beforeCall},
	{path: specific + ".updatedInput", kind: jsonedit.Object, events: beforeCall},
	{path: specific + ".updatedToolOutput", anyKind: true, events: afterCall},
	{path: specific + ".updatedMCPToolOutput", anyKind: true, events: afterCall},
	{path: specific + ".decision", kind: jsonedit.Object, events: atPrompt, required: true},
	{path: specific + ".decision.behavior", kind: jsonedit.String, events: atPrompt, required: true,
		choices: []string{"allow", "deny"}},
	{path: specific + ".decision.message", kind: jsonedit.String, events: atPrompt},
	{path: specific + ".decision.interrupt", kind: jsonedit.Bool, events: atPrompt},
	{path: specific + ".decision.updatedInput", kind: jsonedit.Object, events: atPrompt},
}

func (f replyField) isReadBy(event string) bool {
	return f.events == nil || slices.Contains(f.events, event)
}

// shapeFault returns the first thing for which Claude Code discards a whole reply, or "".
func shapeFault(catalogue *schema.Catalogue, reply *jsonedit.Value) string {
	named := reply.Get(specific, "hookEventName")
	for _, field := range replyFields {
		path := strings.Split(field.path, ".")
		value := reply.Get(path...)
		switch {
		case !field.isReadBy(named.Str()), field.anyKind:
		case value == nil:
			if field.required && reply.Get(path[:len(path)-1]...) != nil {
				return field.path + " is missing"
			}
		case value.Kind != field.kind:
			return fmt.Sprintf("%s is %s, and has to be %s", field.path, value.Kind, field.kind)
		case field.choices != nil && !slices.Contains(field.choices, value.Text):
			return fmt.Sprintf("%s is %s, and has to be %s", field.path, value, strings.Join(field.choices, " or "))
		}
	}
	if named != nil && !catalogue.Event(named.Text).Known() {
		return "there is no event " + named.Text
	}
	return ""
}

// unreadFields says of each field that an event takes no notice of that it does not, and
// where the field would be read.
func unreadFields(event string, reply *jsonedit.Value) []string {
	var remarks []string
	look := func(prefix string, object *jsonedit.Value) {
		for _, member := range object.Fields() {
			home := ""
			for _, field := range replyFields {
				isNamesake := strings.HasSuffix("."+field.path, "."+member.Name)
				if isNamesake && field.isReadBy(event) && home != prefix+member.Name {
					home = field.path
				}
			}
			switch home {
			case prefix + member.Name:
			case "":
				remarks = append(remarks, fmt.Sprintf("%s does not read %q", event, prefix+member.Name))
			default:
				remarks = append(remarks, fmt.Sprintf("%q is read only as %s", prefix+member.Name, home))
			}
		}
	}
	look("", reply)
	look(specific+".", reply.Get(specific))
	const maxRemarks = 5
	return remarks[:min(len(remarks), maxRemarks)]
}

package try

import (
	"cmp"
	"fmt"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/text"
)

// An Answer is what Claude Code makes of one hook's run.
type Answer struct {
	Decision Decision
	Meaning  []string // in words, each a clause

	halts        bool             // "continue": false, or a denial that interrupts
	objection    schema.Objection // as written, even where the event makes nothing of it
	updatedInput *jsonedit.Value
	texts        []hookText
}

// A Decision is what one hook asks for. A greater one beats a lesser.
type Decision uint8

const (
	NoDecision Decision = iota
	Allow
	Ask
	Block
)

func (d Decision) String() string { return [...]string{"", "allow", "ask", "block"}[d] }

// A hookText is something that a hook wrote, and that may reach the model.
type hookText struct {
	kind schema.HookText
	text string
}

// blockingExit is the one exit status that blocks.
const blockingExit = 2

// A reader works out the Answer of a run.
type reader struct {
	Answer
	run       *Run
	event     schema.Event
	tool      string
	catalogue *schema.Catalogue
}

func (p *Plan) readAnswer(run *Run) Answer {
	r := reader{run: run, event: run.Event, catalogue: p.config.Catalogue, tool: p.Call.Tool}
	switch {
	case run.End == HeldBack:
		r.say("not run, as it comes from a project that is not trusted")
	case run.End == Preempted:
		r.say("not run, as a managed hook comes first and objects")
	case run.End == NeedsSession:
		r.say("not run, as only a session can run a hook of the type %s", run.Type())
	case run.End == Stopped:
		r.say("%v, with all that it started; Claude Code would wait up to %v", run.Err, run.Timeout())
	case run.InBackground(), asksForBackground(run.Stdout):
		r.say("it runs in the background, so it decides nothing")
		if run.Exit == blockingExit {
			r.say("the model hears of its exit 2 once it has ended")
		}
	case run.End == TimedOut:
		r.say("it passed its timeout of %v, so whatever it printed is discarded", run.Timeout())
		r.fail("")
	case run.End == Failed:
		r.say("it failed: %v", run.Err)
		r.fail(run.Stderr)
	case run.End == Replied:
		r.readResponse()
	default:
		r.readExit()
	}
	if r.Meaning == nil {
		r.say("it has no opinion")
	}
	if r.Decision == Block {
		r.objection |= schema.Refusal
	}
	return r.Answer
}

// asksForBackground reports whether the first line of an output is {"async": true}.
func asksForBackground(output string) bool {
	first, _, _ := strings.Cut(output, "\n")
	reply, _ := jsonedit.ParseValue(first)
	return reply.Get("async").True()
}

func (r *reader) say(format string, args ...any) {
	r.Meaning = append(r.Meaning, fmt.Sprintf(format, args...))
}

// offer notes a text for the model. The event and the outcome say whether it gets there.
func (r *reader) offer(kind schema.HookText, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		r.texts = append(r.texts, hookText{kind, text})
	}
}

// fail is for a run that gave no usable answer.
func (r *reader) fail(text string) {
	switch {
	case r.run.BlocksOnFailure():
		r.say(`"onFailure": "block" turns the failure into a block`)
		r.Decision = Block
		r.offer(schema.BlockReason, text)
	case r.run.IsGuard() && !r.catalogue.Has(schema.FailedHookBlocks):
		r.say(`a failure stops nothing; "onFailure" needs Claude Code %s or later`, schema.FailedHookBlocks)
	case r.run.IsGuard() && !r.event.IgnoresOnFailure:
		r.say(`a failure stops nothing, unless the hook has "onFailure": "block"`)
	}
}

// block is for exit 2 and for "decision": "block".
func (r *reader) block(how, reason string) {
	r.objection |= schema.Refusal
	switch {
	case r.event.Blocks != "":
		r.say("%s blocks %s", how, r.event.Blocks)
	case r.event.Name == permissionRequest:
		r.say("%s does not answer the prompt; only %s.decision does", how, specific)
		return
	case r.event.Tells&schema.BlockReason != 0:
		r.say("%s comes too late to stop the call, and only hands the model its reason", how)
	case r.event.Tells != 0:
		r.say("%s stops nothing on %s", how, r.event.Name)
	default:
		r.say("%s asks Claude Code to block", how)
	}
	r.Decision = Block
	r.offer(schema.BlockReason, reason)
}

func (r *reader) readResponse() {
	const firstSuccess, lastSuccess = 200, 299
	body := trim(r.run.Stdout)
	switch {
	case r.run.Exit < firstSuccess || r.run.Exit > lastSuccess:
		r.say("the status %d is a failure; only JSON with a status of 2xx decides", r.run.Exit)
		r.fail("")
	case body == "":
	case !looksLikeJSON(body):
		r.say("the response is not a JSON object")
		r.fail(body)
	default:
		if quoted, ok := r.readJSON(body); !ok {
			r.fail(quoted)
		}
	}
}

// trim takes blanks off an output as JavaScript does, to which a byte order mark is one.
func trim(output string) string { return strings.TrimSpace(strings.TrimPrefix(output, "\ufeff")) }

func looksLikeJSON(output string) bool {
	return strings.HasPrefix(output, "{") && strings.HasSuffix(output, "}")
}

func (r *reader) readExit() {
	run := r.run
	output := trim(run.Stdout)
	quoted := ""
	hasReply := false
	if looksLikeJSON(output) {
		quoted, hasReply = r.readJSON(output)
	}
	switch {
	case run.Exit == blockingExit:
		r.readBlockingExit(output)
	case hasReply && run.Exit == 0:
	case hasReply && !run.BlocksOnFailure():
		r.say("the JSON counts, although the exit status is %d", run.Exit)
	case hasReply && r.Decision == Block:
	case run.Exit != 0:
		r.say("%s", r.describeFailure())
		r.fail(run.Stderr)
	case looksLikeJSON(output):
		r.fail(quoted)
	case output != "":
		r.readText(output)
	case trim(run.Stderr) != "" && run.IsGuard():
		r.say("exit 0 blocks nothing, whatever it has written to stderr")
	}
}

func (r *reader) describeFailure() string {
	const notExecutable, notFound = 126, 127
	clause := fmt.Sprintf("exit %d is a failure of the hook", r.run.Exit)
	if r.event.Blocks != "" && !r.run.BlocksOnFailure() {
		clause = fmt.Sprintf("exit %d does not block; only exit 2 does", r.run.Exit)
	}
	switch r.run.Exit {
	case notExecutable:
		return "the program is not executable: " + clause
	case notFound:
		return "a program was not found: " + clause
	}
	return clause
}

func (r *reader) readBlockingExit(output string) {
	isMissing := output == "" && text.ContainsAny(strings.ToLower(r.run.Stderr), "no such file", "can't open")
	isForgiven := r.event.ForgivesMissingScript || (r.run.Plugin != nil && r.event.Name == promptSubmit)
	switch {
	case isMissing && isForgiven:
		r.say("exit 2 is taken for a missing script, and blocks nothing")
	case r.Decision == Block: // by its JSON, whose reason stands
	default:
		r.block("exit 2", r.run.Stderr)
		if isMissing && r.event.Blocks != "" {
			r.say("a file seems to be missing, so it would block every time")
		}
	}
}

func (r *reader) readText(output string) {
	if strings.Contains(output, `{"`) || strings.Contains(output, "\n{") {
		r.say("other text stands beside the JSON, so none of it is read as JSON")
	}
	if r.event.Tells&schema.PlainOutput == 0 {
		r.say("plain output decides nothing, and the model does not see it")
		return
	}
	r.say("its output is added to the conversation")
	r.offer(schema.PlainOutput, output)
}

// readJSON reports whether the reply counts. If not, quoted is what Claude Code's error repeats of it.
func (r *reader) readJSON(output string) (quoted string, ok bool) {
	reply, err := jsonedit.ParseValue(output)
	if err != nil {
		r.say("the output is not valid JSON, and is discarded: %v", err)
		return "", false
	}
	if fault := shapeFault(r.catalogue, reply); fault != "" {
		r.say("the whole reply is discarded, as %s", fault)
		return output, false
	}
	if named := reply.Get(specific, "hookEventName"); named != nil && named.Text != r.event.Name {
		r.say("the reply is discarded, as its hookEventName is %s and not %s", named.Text, r.event.Name)
		if reply.Get("decision").Str() != "block" {
			return output, false
		}
		r.block(`its "decision" still counts, and`, reply.Get("reason").Str())
		return "", true
	}
	r.readDecision(reply)
	r.readExtras(reply)
	if r.event.Tells != 0 {
		r.Meaning = append(r.Meaning, unreadFields(r.event.Name, reply)...)
	}
	return "", true
}

func (r *reader) readDecision(reply *jsonedit.Value) {
	own := reply.Get(specific)
	decision := ""
	reason := reply.Get("reason").Str()
	switch r.event.Name {
	case preToolUse:
		decision = own.Get("permissionDecision").Str()
		if decision == "" && reply.Get("decision").Str() == "approve" {
			decision = "allow"
		}
		reason = cmp.Or(own.Get("permissionDecisionReason").Str(), reason)
		r.updatedInput = own.Get("updatedInput")
	case permissionRequest:
		decision = own.Get("decision", "behavior").Str()
		reason = own.Get("decision", "message").Str()
		r.updatedInput = own.Get("decision", "updatedInput")
		r.halts = decision == "deny" && own.Get("decision", "interrupt").True()
	}
	switch {
	case decision == "deny":
		r.say("it denies the call")
		r.Decision = Block
		r.offer(schema.BlockReason, reason)
	case reply.Get("decision").Str() == "block" && (decision == "" || r.event.Blocks != ""):
		r.block(`"decision": "block"`, reply.Get("reason").Str())
	case decision == "allow":
		r.say("it allows the call")
		r.Decision = Allow
	case decision == "ask":
		r.say("it has you asked")
		r.Decision = Ask
	case decision == "defer":
		r.say(`"defer" counts only in a session without a terminal`)
	}
	if r.updatedInput != nil && r.Decision != Block {
		r.say("it changes the input to %s", r.updatedInput.Inline())
	}
}

func (r *reader) readToolOutput(own *jsonedit.Value) {
	_, _, isMCP := rule.SplitMCP(r.tool)
	general := own.Get("updatedToolOutput")
	switch output := cmp.Or(general, own.Get("updatedMCPToolOutput")); {
	case output == nil:
	case isMCP, general.Is(jsonedit.Object):
		r.say("it replaces the tool's output")
		r.offer(schema.AddedContext, cmp.Or(output.Str(), output.Inline()))
	default:
		r.say("the output of %s stays: only an updatedToolOutput shaped like tool_response replaces it", r.tool)
	}
}

func (r *reader) readExtras(reply *jsonedit.Value) {
	own := reply.Get(specific)
	if context := own.Get("additionalContext").Str(); context != "" && r.event.Tells&schema.AddedContext != 0 {
		r.say("it adds context for the model")
		r.offer(schema.AddedContext, context)
		if r.event.Name == turnEnd {
			r.say("that keeps the turn going")
			r.Decision = Block
		}
	}
	if r.event.Name == postToolUse {
		r.readToolOutput(own)
	}
	if reply.Get("systemMessage").Str() != "" {
		r.say("its systemMessage is shown to you, and not to the model")
	}
	if !reply.Get("continue").False() {
		return
	}
	r.objection |= schema.Halt
	switch r.event.Name {
	case permissionRequest, sessionStart:
		r.say(`"continue": false does nothing on %s`, r.event.Name)
		return
	case preToolUse:
		r.say(`"continue": false does not stop this call; it ends the turn afterwards`)
	default:
		r.say(`"continue": false ends the turn`)
	}
	r.halts = true
	r.offer(schema.StopReason, reply.Get("stopReason").Str())
}

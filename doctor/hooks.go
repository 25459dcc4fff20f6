package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit/lint"
)

// checkHooks looks for well-formed hooks that still never run, or not as meant.
func (e *exam) checkHooks() {
	for _, event := range e.root.Get("hooks").Fields() {
		if !schema.IsHookEvent(event.Name) {
			continue
		}
		for i, group := range event.Value.List() {
			path := []string{"hooks", event.Name, strconv.Itoa(i)}
			e.checkMatcher(path, group)
			for j, handler := range group.Get("hooks").List() {
				e.checkHandler(append(path[:3:3], "hooks", strconv.Itoa(j)), group.Get("matcher").Str(), handler)
			}
		}
	}
}

// deadHook starts the finding for the field of the group or handler at path.
func deadHook(check string, path []string, holder *jsonedit.Value, field string) Finding {
	f := Finding{
		Check: check, Effect: NeverMatches, Path: append(slices.Clip(path), field), offset: holder.Get(field).Start,
		Loses: "the hook does not run", Protection: schema.IsGuardEvent(path[1]),
	}
	if f.Protection {
		f.Loses += ", so the calls that it should check go unchecked"
	}
	return f
}

// addFlaw reports the flaw, if there is one, of a group's matcher or a handler's condition.
func (e *exam) addFlaw(flaw *lint.Flaw, path []string, holder *jsonedit.Value, field string) {
	if flaw == nil {
		return
	}
	f := deadHook("hook-matcher", path, holder, field)
	f.Message, f.Fix, f.note = flaw.Problem, flaw.Advice, flaw.Doubt
	if len(flaw.Repair) == 1 {
		f.Fix = "write " + jsonedit.Quote(flaw.Repair[0])
		f.repair = e.reviving(f.Path, holder.Get(field), jsonedit.NewString(flaw.Repair[0]))
	}
	e.add(f)
}

func (e *exam) checkMatcher(path []string, group *jsonedit.Value) {
	event, matcher := path[1], group.Get("matcher").Str()
	switch {
	case lint.MatchesAll(matcher):
	case schema.TakesMatcher(event):
		e.addFlaw(lint.Matcher(event, matcher), path, group, "matcher")
	default:
		f := deadHook("hook-matcher", path, group, "matcher")
		f.Effect, f.Message, f.Loses = EntryIgnored, event+" takes no matcher", "the hooks run every time"
		f.Fix = "delete it, and make the test in the command"
		// These ask for every time, and get it.
		f.note = slices.Contains([]string{"**", "all", "any", "always", strings.ToLower(event)}, strings.ToLower(matcher))
		e.add(f)
	}
}

func (e *exam) checkHandler(path []string, matcher string, handler *jsonedit.Value) {
	event, kind := path[1], handler.Get("type").Str()
	e.addFlaw(lint.Condition(event, matcher, handler.Get("if").Str()), path, handler, "if")
	advise := func(field, message, fix string) {
		f := deadHook("hook", path, handler, field)
		f.Message, f.Fix = message, fix
		e.note(f)
	}

	if !runsType(event, kind) {
		f := deadHook("hook", path, handler, "type")
		f.Message, f.Fix = fmt.Sprintf("%s does not run hooks of the type %s", event, kind), "use a command hook"
		e.add(f)
	}
	if seconds := handler.Get("timeout").Float(); seconds >= 1000 && int(seconds)%500 == 0 {
		advise("timeout", fmt.Sprintf("a timeout is in seconds, so this is %.0f minutes", seconds/60),
			fmt.Sprintf("write %g if you meant milliseconds", seconds/1000))
	}
	if handler.Get("async").True() && schema.IsGuardEvent(event) {
		advise("async", "a hook in the background cannot stop a call", "delete it if the hook is a guard")
	}
	e.checkHeaders(path, handler)
	command := handler.Get("command").Str()
	if kind != "command" || command == "" {
		return
	}
	e.checkCommand(deadHook("script", path, handler, "command"), handler.Get("command"), handler)
	if strings.Contains(command, "/dev/tty") {
		advise("command", "a hook has no terminal, so /dev/tty cannot be opened",
			`print {"terminalSequence": "…"} and Claude Code writes it`)
	}
	if name := e.inventedVariable(command); name != "" {
		f := deadHook("hook", path, handler, "command")
		f.Message, f.Loses = "Claude Code does not set $"+name, "the command gets empty text in its place"
		f.Fix = "read the event from standard input, as in jq -r .tool_input.file_path"
		f.note = mayReadInput(command)
		e.add(f)
	}
}

// runsType reports whether an event runs handlers of a type.
func runsType(event, kind string) bool {
	switch event {
	case "SessionStart", "Setup":
		return kind != "http" && kind != "prompt" && kind != "agent"
	case "SessionEnd":
		return kind != "prompt" && kind != "agent"
	case "PermissionRequest":
		return kind != "agent"
	}
	return true
}

// checkHeaders finds the variables in an http hook's headers that it has no leave to read.
func (e *exam) checkHeaders(path []string, handler *jsonedit.Value) {
	headers := handler.Get("headers")
	for _, m := range headers.Fields() {
		name := namedVariable(m.Value.Str())
		if name != "" && !slices.Contains(handler.Get("allowedEnvVars").Strings(), name) {
			f := deadHook("hook", append(slices.Clip(path), "headers"), headers, m.Name)
			f.Message, f.Loses = "a header gets only the variables in allowedEnvVars", "$"+name+" is sent as empty text"
			f.Fix = fmt.Sprintf(`add %q to the handler's "allowedEnvVars"`, name)
			e.add(f)
		}
	}
}

// inventedVariable returns a variable that command expects of Claude Code in vain, or "".
func (e *exam) inventedVariable(command string) string {
	for _, after := range strings.Split(command, "$")[1:] {
		name, _ := leadingVariable(after)
		if !namesPartOfCall(name) {
			continue
		}
		assigned := strings.Contains(command, name+"=") || strings.Contains(command, name+" =") || strings.Contains(command, " "+name)
		if _, isSet := e.Variable(name); !isSet && !assigned {
			return name
		}
	}
	return ""
}

// namesPartOfCall reports whether guides and models wrongly promise a variable of this name to hooks.
func namesPartOfCall(name string) bool {
	return name == "file" || name == "FILE" || name == "FILE_PATH" || slices.ContainsFunc([]string{
		"CLAUDE_TOOL_", "CLAUDE_FILE", "TOOL_INPUT", "TOOL_NAME", "TOOL_OUTPUT", "TOOL_RES", "TOOL_ARG",
	}, func(start string) bool { return strings.HasPrefix(name, start) })
}

// mayReadInput reports whether a command may get the event from standard input as well.
func mayReadInput(command string) bool {
	return strings.Contains(command, ".tool_") || strings.Contains(command, "$(cat") ||
		slices.ContainsFunc(strings.Fields(command), func(word string) bool { return hasScriptEnding(strings.Trim(word, `"'`)) })
}

// checkHelpers checks the commands that settings other than hooks name.
func (e *exam) checkHelpers() {
	for _, key := range []string{
		"statusLine.command", "subagentStatusLine.command", "fileSuggestion.command",
		"apiKeyHelper", "proxyAuthHelper", "otelHeadersHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh",
	} {
		path := strings.Split(key, ".")
		command := e.root.Get(path...)
		if command.Str() == "" {
			continue
		}
		f := Finding{Check: "script", Effect: NeverMatches, Path: path, offset: command.Start, Loses: path[0] + " fails each time"}
		if path[0] == "statusLine" {
			f.Loses = "the status line stays blank"
		}
		e.checkCommand(f, command, nil)
	}
}

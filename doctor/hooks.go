package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
	"ccdial/permit/lint"
)

// A hookPart is a group or a handler under an event that Claude Code has.
type hookPart struct {
	*jsonedit.Value
	path    []string
	event   schema.Event
	matcher string // of the group
}

func (e *exam) hookGroups() []hookPart {
	var groups []hookPart
	for _, m := range e.root.Get("hooks").Fields() {
		event := e.Catalogue.Event(m.Name)
		if !event.Known() {
			continue
		}
		for i, group := range m.Value.List() {
			path := []string{"hooks", m.Name, strconv.Itoa(i)}
			groups = append(groups, hookPart{group, path, event, group.Get("matcher").Str()})
		}
	}
	return groups
}

func (e *exam) hookHandlers() []hookPart {
	var handlers []hookPart
	for _, group := range e.hookGroups() {
		for i, handler := range group.Get("hooks").List() {
			path := childPath(group.path, "hooks", strconv.Itoa(i))
			handlers = append(handlers, hookPart{handler, path, group.event, group.matcher})
		}
	}
	return handlers
}

// finding starts the finding for a field that keeps the hook from running.
func (h hookPart) finding(field ...string) Finding {
	return Finding{
		Effect: NeverMatches, Path: childPath(h.path, field...), offset: h.Get(field...).Start,
		Loses: h.loses("the hook does not run"), Protection: h.event.Guard,
	}
}

// loses adds what a fault comes to if the hook is a guard.
func (h hookPart) loses(fault string) string {
	if h.event.Guard {
		return fault + ", so the calls that it should check go unchecked"
	}
	return fault
}

// command returns what a command handler runs, and "" for any other.
func (h hookPart) command() string {
	if h.Get("type").Str() != "command" {
		return ""
	}
	return h.Get("command").Str()
}

func (h hookPart) inBackground() bool {
	return h.command() != "" && (h.Get("async").True() || h.Get("asyncRewake").True())
}

// checkHookMatchers looks for matchers and conditions that select nothing, or not as meant.
func (e *exam) checkHookMatchers() {
	for _, group := range e.hookGroups() {
		e.checkMatcher(group)
	}
	for _, handler := range e.hookHandlers() {
		condition := handler.Get("if")
		if flaw := e.linter.Condition(handler.event, handler.matcher, condition.Str()); flaw != nil {
			e.addFlaw(handler.finding("if"), flaw, condition)
		}
	}
}

func (e *exam) checkMatcher(group hookPart) {
	if lint.MatchesAll(group.matcher) {
		return
	}
	f := group.finding("matcher")
	if !group.event.IgnoresMatcher {
		if flaw := e.linter.Matcher(group.event, group.matcher); flaw != nil {
			e.addFlaw(f, flaw, group.Get("matcher"))
		}
		return
	}
	f.Effect = EntryIgnored
	f.Message = group.event.Name + " takes no matcher"
	f.Loses = "the hooks run every time"
	f.Fix = "delete it, and make the test in the command"
	// These ask for every time, and get it.
	meansAlways := []string{"**", "all", "any", "always", strings.ToLower(group.event.Name)}
	f.note = slices.Contains(meansAlways, strings.ToLower(group.matcher))
	e.add(f)
}

// checkHookHandlers looks for well-formed handlers that still do not work as meant.
func (e *exam) checkHookHandlers() {
	for _, handler := range e.hookHandlers() {
		if kind := handler.Get("type").Str(); !handler.event.RunsType(kind) {
			f := handler.finding("type")
			f.Message = fmt.Sprintf("%s does not run hooks of the type %s", handler.event.Name, kind)
			f.Fix = "use a command hook"
			e.add(f)
		}
		e.adviseOnHandler(handler)
		e.checkHeaders(handler)
		e.checkHookVariables(handler)
		e.checkGuardStatus(handler)
	}
}

func (e *exam) adviseOnHandler(handler hookPart) {
	advise := func(field, message, fix string) {
		f := handler.finding(field)
		f.Message = message
		f.Fix = fix
		e.note(f)
	}
	if seconds := handler.Get("timeout").Float(); looksLikeMilliseconds(seconds) {
		advise("timeout",
			fmt.Sprintf("a timeout is in seconds, so this is %.0f minutes", seconds/60),
			fmt.Sprintf("write %g if you meant milliseconds", seconds/1000))
	}
	if handler.Get("async").True() && handler.inBackground() && handler.event.Guard {
		advise("async", "a hook in the background cannot stop a call",
			"delete it if the hook is a guard")
	}
	if handler.Get("onFailure").Str() == "block" && !handler.event.HonoursOnFailure(handler.Value) {
		hooks := handler.event.Name + " hooks"
		if handler.inBackground() {
			hooks = "hooks in the background"
		}
		advise("onFailure", "Claude Code ignores onFailure for "+hooks, "delete it")
	}
	if strings.Contains(handler.command(), "/dev/tty") {
		advise("command", "a hook has no terminal, so /dev/tty cannot be opened",
			`print {"terminalSequence": "…"} and Claude Code writes it`)
	}
}

// looksLikeMilliseconds holds for 1500 and 30000, and not for 600 or 3600.
func looksLikeMilliseconds(timeout float64) bool {
	const second, halfSecond = 1000, 500
	return timeout >= second && int(timeout)%halfSecond == 0
}

// checkHeaders finds the variables in an http hook's headers that it may not read.
func (e *exam) checkHeaders(handler hookPart) {
	for _, header := range handler.Get("headers").Fields() {
		name := namedVariable(header.Value.Str())
		isWithheld := schema.WithheldFromHeaders(name)
		if name == "" || (slices.Contains(handler.Get("allowedEnvVars").Strings(), name) && !isWithheld) {
			continue
		}
		f := handler.finding("headers", header.Name)
		f.Message = "a header gets only the variables in allowedEnvVars"
		f.Loses = "$" + name + " is sent as empty text"
		f.Fix = fmt.Sprintf(`add %q to the handler's "allowedEnvVars"`, name)
		if isWithheld {
			f.Message = "Claude Code never puts " + name + " into a hook's header"
			f.Fix = "give the hook a token of its own, under another name"
		}
		e.add(f)
	}
}

// inventedVariables are those that guides and models wrongly promise to hooks.
// A * stands for any ending.
var inventedVariables = []string{
	"file", "FILE", "FILE_PATH", // prettier --write $FILE
	"CLAUDE_FILE*",                           // prettier --write $CLAUDE_FILE_PATHS
	"CLAUDE_TOOL_*",                          // echo $CLAUDE_TOOL_INPUT_FILE_PATH
	"TOOL_INPUT*", "TOOL_NAME*", "TOOL_ARG*", // echo $TOOL_ARGS
	"TOOL_OUTPUT*", "TOOL_RES*", // echo $TOOL_RESULT
}

func isInvented(variable string) bool {
	return slices.ContainsFunc(inventedVariables, func(pattern string) bool {
		start, anyEnding := strings.CutSuffix(pattern, "*")
		return variable == pattern || (anyEnding && strings.HasPrefix(variable, start))
	})
}

// checkHookVariables reports the first variable that a command expects of Claude Code in vain.
func (e *exam) checkHookVariables(handler hookPart) {
	command := handler.command()
	for _, afterDollar := range strings.Split(command, "$")[1:] {
		name, _ := leadingVariable(afterDollar)
		if !isInvented(name) || mayAssign(command, name) {
			continue
		}
		if _, isSet := e.Variable(name); isSet {
			continue
		}
		f := handler.finding("command")
		f.Message = "Claude Code does not set $" + name
		f.Loses = "the command gets empty text in its place"
		f.Fix = "read the event from standard input, as in jq -r .tool_input.file_path"
		f.note = mayReadInput(command)
		e.add(f)
		return
	}
}

// mayAssign finds FILE=x, PowerShell's $file = x, and "read FILE" or "for FILE in".
func mayAssign(command, variable string) bool {
	return strings.Contains(command, variable+"=") ||
		strings.Contains(command, variable+" =") ||
		strings.Contains(command, " "+variable)
}

// mayReadInput reports whether a command may get the event from standard input as well.
func mayReadInput(command string) bool {
	runsScript := slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return shell.HasScriptEnding(strings.Trim(word, `"'`))
	})
	return runsScript || strings.Contains(command, ".tool_") || strings.Contains(command, "$(cat")
}

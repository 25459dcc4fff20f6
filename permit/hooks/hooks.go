// Package hooks knows the hooks that Claude Code would run: which there are, which of them an
// event selects, and which have been defused. It runs none; package try does.
//
// What ccdial itself does when it is called as a hook is in package dispatch.
package hooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
	"ccdial/permit/lint"
)

// A Hook is one handler, under one event and matcher.
type Hook struct {
	Event   schema.Event
	Matcher string
	Handler *jsonedit.Value // it knows its line
	File    string
	Scope   schema.Scope // of the file; for a plugin, of the settings that enable it
	Plugin  *Plugin      // nil for a hook of the settings
	Agent   string       // the session's agent, for a hook in its header
	IsFirst bool         // it is managed, and runs before the others
	Idle    Reason       // why it never runs; the zero Reason if it does

	group *jsonedit.Value // the entry with its matcher
	kept  *record         // of a hook that is switched off

	ignoresOnFailure bool // the release does not know that field
}

// List returns the hooks of every settings file and enabled plugin, those that never run
// included. They are in the order in which Claude Code gathers them.
func List(c *config.Config) []*Hook { return ListWith(c, items.ReadPlugins(c)) }

// ListWith is [List] for a caller that has read the plugins.
func ListWith(c *config.Config, plugins *items.Plugins) []*Hook {
	var all []*Hook
	for _, layer := range c.Resolve(c.Catalogue.Known("hooks")).Layers {
		from := Hook{File: layer.File.Path, Scope: layer.File.Scope}
		if layer.Standing != config.InForce {
			from.Idle = notInForce(layer.Reason)
		}
		all = append(all, read(c.Catalogue, from, layer.Saved, layer.Value)...)
	}
	if c.Catalogue.Has(schema.ManagedHooksRunFirst) {
		markFirst(all)
	}
	all = append(all, ofPlugins(c, plugins)...)
	all = append(all, ofSessionAgent(c, plugins)...)
	markForbiddenURLs(c, all)
	markReplaced(c.Catalogue, all)
	return all
}

// read returns the hooks of a map of events as it is saved. loaded is what Claude Code keeps
// of it. Each hook starts as a copy of from.
func read(catalogue *schema.Catalogue, from Hook, saved, loaded *jsonedit.Value) []*Hook {
	isLoaded := map[int]bool{} // by their place in the file
	for _, h := range flatten(catalogue, from, loaded) {
		isLoaded[h.Handler.Start] = true
	}
	all := flatten(catalogue, from, saved)
	for _, h := range all {
		if h.Runs() {
			h.Idle.Kind = h.fault(isLoaded[h.Handler.Start])
		}
	}
	return all
}

func flatten(catalogue *schema.Catalogue, from Hook, events *jsonedit.Value) []*Hook {
	var all []*Hook
	for _, member := range events.Fields() {
		event := catalogue.Event(member.Name)
		event.Name = member.Name
		for _, group := range member.Value.List() {
			for _, handler := range group.Get("hooks").List() {
				h := from
				h.Event = event
				h.group = group
				h.Matcher = group.Get("matcher").Str()
				h.setHandler(catalogue, handler)
				all = append(all, &h)
			}
		}
	}
	return all
}

func (h *Hook) setHandler(catalogue *schema.Catalogue, handler *jsonedit.Value) {
	h.Handler = handler
	h.ignoresOnFailure = !catalogue.Has(schema.FailedHookBlocks)
}

// fault finds what keeps a hook from running in a file that is in force.
func (h *Hook) fault(isLoaded bool) ReasonKind {
	switch {
	case !isLoaded:
		return Malformed
	case !h.Event.RunsType(h.Type()):
		return TypeSkipped
	case h.Condition() != "" && !h.Event.AboutCall:
		return NoCallToTest
	case h.Plugin == nil && h.Type() == "command" && strings.Contains(h.What(), RootPlaceholder):
		return NoPluginRoot
	}
	return ""
}

// RootPlaceholder stands for a plugin's folder in the commands of its hooks.
const RootPlaceholder = "${CLAUDE_PLUGIN_ROOT}"

// markFirst finds the managed hooks, and their exact copies, which merging takes for the same.
func markFirst(all []*Hook) {
	var managed []*Hook
	for _, h := range slices.Backward(all) {
		isCopied := func(other *Hook) bool {
			return other.Event.Name == h.Event.Name && jsonedit.Equal(other.group, h.group)
		}
		h.IsFirst = h.Scope == schema.Managed || slices.ContainsFunc(managed, isCopied)
		if h.Scope == schema.Managed && h.Runs() && len(managed) < maxCopies {
			managed = append(managed, h)
		}
	}
}

// markReplaced finds the hooks for which a later copy runs every time.
func markReplaced(catalogue *schema.Catalogue, all []*Hook) {
	earlier := map[string][]*Hook{}
	for _, later := range all {
		if !later.Runs() {
			continue
		}
		remaining := []*Hook{later}
		for _, h := range earlier[later.identity()] {
			if later.covers(catalogue, h) {
				h.Idle = Reason{Kind: Replaced, By: later}
			} else if len(remaining) < maxCopies {
				remaining = append(remaining, h)
			}
		}
		earlier[later.identity()] = remaining
	}
}

// maxCopies bounds the comparisons in a file that repeats one handler under ever new matchers.
const maxCopies = 50

// covers reports whether h is certainly selected whenever other is.
func (h *Hook) covers(catalogue *schema.Catalogue, other *Hook) bool {
	return lint.Covers(catalogue, h.Event, h.Matcher, other.Matcher)
}

// identity is equal for the hooks of which Claude Code runs only the last.
func (h *Hook) identity() string {
	parts := []string{h.Event.Name, h.Type(), h.Condition(), h.Agent, strconv.FormatBool(h.IsFirst)}
	parts = append(parts, cmp.Or(h.Handler.Get("shell").Str(), "bash"))
	for _, field := range [...]string{"command", "args", "url", "prompt", "server", "tool", "input"} {
		if value := h.Handler.Get(field); value != nil {
			parts = append(parts, field, value.Key())
		}
	}
	if h.Plugin != nil {
		parts = append(parts, h.Plugin.Root)
	}
	return strings.Join(parts, "\x00")
}

// IsCopyOf reports whether Claude Code takes two hooks of one event for the same.
func (h *Hook) IsCopyOf(other *Hook) bool { return h.identity() == other.identity() }

// ID is a short name for the hook. It stays the same when the hook moves within its file.
func (h *Hook) ID() string {
	owner := h.Scope.String()
	if h.Plugin != nil {
		owner = h.Plugin.ID
	}
	sum := sha256.Sum256([]byte(owner + "\x00" + h.Event.Name + "\x00" + h.Matcher + "\x00" + h.Handler.Key()))
	return hex.EncodeToString(sum[:3])
}

// Runs reports whether Claude Code runs the hook when an event selects it.
func (h *Hook) Runs() bool { return h.Idle.Kind == "" }

// Type returns the kind of handler: "command", "http", "prompt", "agent" or "mcp_tool".
func (h *Hook) Type() string { return h.Handler.Get("type").Str() }

// Condition returns the rule in the handler's "if", or "".
func (h *Hook) Condition() string { return h.Handler.Get("if").Str() }

// InBackground reports whether the session goes on without the hook's answer.
func (h *Hook) InBackground() bool { return schema.RunsInBackground(h.Handler) }

// TakesShellPrefix reports whether the hook is a line for a POSIX shell, which Claude Code hands
// to the program in [schema.ShellPrefix]. A hook with args starts directly.
func (h *Hook) TakesShellPrefix() bool {
	isPowerShell := h.Handler.Get("shell").Str() == "powershell"
	return h.Type() == "command" && h.Handler.Get("args") == nil && !isPowerShell
}

// BlocksOnFailure reports whether a failure of the hook counts as a block.
func (h *Hook) BlocksOnFailure() bool {
	isSet := h.Handler.Get("onFailure").Str() == "block"
	return isSet && !h.ignoresOnFailure && h.Event.HonoursOnFailure(h.Handler)
}

// Timeout returns how long Claude Code waits for the hook.
func (h *Hook) Timeout() time.Duration { return schema.HookTimeout(h.Handler) }

// What returns the whole command line, address, prompt or tool of the hook.
func (h *Hook) What() string {
	text := func(field string) string { return h.Handler.Get(field).Str() }
	switch h.Type() {
	case "http":
		return "POST " + text("url")
	case "prompt", "agent":
		return h.Type() + ": " + text("prompt")
	case "mcp_tool":
		return "mcp__" + text("server") + "__" + text("tool")
	}
	words := []string{cmp.Or(text("command"), h.Handler.Inline())}
	for _, argument := range h.Handler.Get("args").Strings() {
		words = append(words, shell.Quote(argument))
	}
	return strings.Join(words, " ")
}

// FromRepository reports whether a project brings the hook, or enables its plugin.
func (h *Hook) FromRepository() bool { return h.Scope&schema.Repository != 0 }

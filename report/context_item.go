package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
)

// ContextDetails is one item with the text of its file.
type ContextDetails struct {
	ContextItem
	Text string `json:"text,omitempty"`

	context Context
}

// Details returns all that there is to know of an item.
func (r Context) Details(item ContextItem) ContextDetails {
	details := ContextDetails{ContextItem: item, context: r}
	if !item.Item.IsGarbled {
		details.Text = item.Item.Text
	}
	// A private key runs over many lines, so it is found only in the whole text.
	if !r.secrets {
		details.Text = secret.Mask(details.Text)
	}
	return details
}

func (d ContextDetails) Lines() []rich.Line {
	lines := d.context.Facts(d.ContextItem)
	if d.Text == "" {
		return lines
	}
	lines = append(lines, nil)
	for line := range strings.Lines(d.Text) {
		lines = append(lines, rich.Unwrapped(rich.Plain(strings.TrimRight(line, "\r\n"))))
	}
	return lines
}

// Facts describes an item, without the text of its file.
func (r Context) Facts(item ContextItem) []rich.Line {
	place := r.settings.Short(item.Path)
	if item.Line > 0 {
		place += fmt.Sprintf(":%d", item.Line)
	}
	cost := ""
	if item.Tokens > 0 && (item.Item.Loads() || item.State == items.OnDemand) {
		cost = "about " + human.Count(item.Tokens, "token")
	}
	var command []string
	for _, word := range item.Command {
		command = append(command, shell.Quote(word))
	}
	plain := func(label, value string) rich.Fact { return rich.NewFact(label, rich.Plain(value)) }
	name := item.Item.ShortName(r.settings.Places)
	lines := []rich.Line{{rich.Strong(name), rich.Muted("  " + string(item.Kind))}}
	lines = append(lines, rich.Facts(
		rich.NewFact("State", r.stateSpan(item)),
		plain("From", strings.TrimSpace(r.origin(item)+" "+item.Plugin)),
		plain("File", place),
		plain("Cost", cost),
		plain("Use", r.lastUse(item)),
		plain("Described", strings.Join(strings.Fields(item.Item.Description), " ")),
		plain("Model", item.Model),
		plain("Tools", item.Tools),
		plain("Command", strings.Join(command, " ")),
		plain("URL", item.URL),
	)...)
	for _, flaw := range item.Flaws {
		lines = append(lines, rich.Warning(fmt.Sprintf("Line %d: %s", flaw.Line, flaw.Message)))
	}
	return lines
}

func (r Context) stateSpan(item ContextItem) rich.Span {
	switch item.State {
	case items.Loaded:
		if item.Kind == items.OutputStyle && !item.Item.Active {
			return rich.Plain("Can be chosen")
		}
		return rich.Good("Loaded")
	case items.Triggered:
		return rich.Good("Loaded after the read")
	case items.OnDemand:
		return rich.Plain("Loads " + item.Reason)
	}
	words := "Not loaded: " + item.Reason
	path, line := item.Item.Place(item.Item.Cause)
	if setting := item.Item.Cause.Setting.Position(); setting.File != "" {
		path = setting.File
		line = setting.Line
	}
	if line > 1 || path != item.Path {
		words += fmt.Sprintf(" (%s:%d)", r.settings.Short(path), line)
	}
	if item.NeedsAttention() {
		return rich.Bad(words)
	}
	return rich.Plain(words)
}

// SwitchCaveat says why an item is not as the user has just asked, given the context after the
// change, or is "".
func (r Context) SwitchCaveat(before ContextItem, on bool) string {
	i := slices.IndexFunc(r.Items, func(item ContextItem) bool {
		return item.Kind == before.Kind && item.Name == before.Name && item.Path == before.Path
	})
	if i < 0 {
		return ""
	}
	item := r.Items[i]
	name := item.Item.ShortName(r.settings.Places)
	isOn := item.Item.Loads() || item.State == items.OnDemand
	if item.Kind == items.OutputStyle {
		isOn = item.Item.Active
	}
	switch reason := item.Item.Cause.Reason; {
	case isOn == on && reason == items.Excluded:
		return r.exclusionCaveat(item)
	case !isOn && !on && item.Kind == items.Agent && r.settings.InForce("agent").Str() == item.Name:
		return "sessions still run as " + name + "; ccdial why agent shows the setting that says so"
	case !isOn && !on:
		return cmp.Or(r.successorCaveat(item), r.namesakeCaveat(item))
	case isOn == on:
		return ""
	case item.Reason == "":
		return "that does not reach " + name + " here, as another file's setting comes first"
	case !on:
		return name + " still loads " + item.Reason
	case reason == items.Unapproved:
		return name + " is still off: " + item.Reason + "; to do so: ccdial mcp approve " + shell.Quote(name)
	case reason == items.SwitchedOff:
		return name + " is still off: " + item.Reason + "; this starts it: ccdial mcp enable " + shell.Quote(name)
	}
	return name + " is still off: " + item.Reason
}

// successorCaveat names the server that starts once another of its name is off, or is "".
func (r Context) successorCaveat(off ContextItem) string {
	for _, other := range r.Items {
		if other.Kind == items.MCPServer && off.Kind == other.Kind && other.Name == off.Name && other.Item.Loads() {
			return "the " + other.Name + " of " + r.settings.Short(other.Path) + " starts in its place; " +
				"run this again to stop that too"
		}
	}
	return ""
}

// namesakeCaveat names another skill or agent that has gone off with one of its name, or is "".
func (r Context) namesakeCaveat(off ContextItem) string {
	if !off.Kind.IsSkill() && off.Kind != items.Agent {
		return ""
	}
	for _, other := range r.Items {
		if other.Kind.Group() == off.Kind.Group() && other.Name == off.Name && other.Path != off.Path {
			return "Claude Code's switch goes by name, so it covers " + r.settings.Short(other.Path) +
				" too; to use just one, rename or remove the other"
		}
	}
	return ""
}

// exclusionCaveat says where the text of an excluded file, or other text in its place, is still sent.
func (r Context) exclusionCaveat(item ContextItem) string {
	var caveats []string
	checkout := filepath.Base(cmp.Or(r.settings.Git.Checkout, r.settings.Dir))
	if strings.HasPrefix(item.Item.Cause.Subject, "**/"+checkout+"/") {
		caveats = append(caveats, "that does not reach a clone or worktree whose folder is not called "+checkout)
	}
	if standIn := r.Inventory.StandIn(item.Item); standIn != nil {
		name := standIn.ShortName(r.settings.Places)
		command := "ccdial context off " + shell.Quote(name)
		caveats = append(caveats, name+" loads in its place; to stop that too: "+command)
	}
	return strings.Join(caveats, ". ")
}

package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

const (
	enabledKey      = items.EnabledPluginsKey
	marketplacesKey = items.DeclaredMarketplacesKey
)

// A Manager works on the plugins of one project. Its methods block.
type Manager struct {
	Client *claude.Client
	Places config.Places
}

// A Verb is a kind of change, spelt as claude's plugin command spells it.
type Verb string

const (
	Install           Verb = "install"
	Uninstall         Verb = "uninstall"
	Update            Verb = "update"
	Enable            Verb = "enable"
	Disable           Verb = "disable"
	AddMarketplace    Verb = "marketplace add"
	UpdateMarketplace Verb = "marketplace update"
	RemoveMarketplace Verb = "marketplace remove"
)

// A Change is one thing to do to a plugin or a marketplace.
type Change struct {
	Verb   Verb
	Name   string       // a plugin's id, or a marketplace's name or source
	Scope  schema.Scope // 0 to update a marketplace, or to remove one everywhere
	Accept string       // the digest of a [ConsentError] that the user has agreed to
}

func (c Change) String() string { return string(c.Verb) + " " + c.Name }

// Toggles reports whether the change is one that ccdial writes by itself.
func (c Change) Toggles() bool { return c.Verb == Enable || c.Verb == Disable }

// An Outcome is what a change did.
type Outcome struct {
	Message string
	Warning string // why the change makes no difference here, if it does not
	store.Result
}

// Headline returns the line of the message that states the result.
func (o Outcome) Headline() string {
	lines := strings.Split(o.Message, "\n")
	for _, line := range lines {
		if strings.HasPrefix(line, "Successfully") {
			return line
		}
	}
	return lines[0]
}

// A ConsentError means that a marketplace wants a command run, which has not been.
type ConsentError struct {
	Command string `json:"command"` // not masked: the user has to judge all of it
	Digest  string `json:"sha256"`
}

func (e *ConsentError) Error() string { return "the marketplace wants to run: " + e.Command }

// Apply makes a change, and records what it does to settings in the history.
func (m *Manager) Apply(ctx context.Context, s store.Store, change Change) (outcome Outcome, err error) {
	if err := CheckFetched(change.Name); err != nil && !change.Toggles() {
		return Outcome{}, err
	}
	s.Config = config.Load(m.Places)
	if change.Toggles() {
		outcome.Result, err = s.Commit("plugins "+change.String(), toggle(s.Config, change))
		state := "enabled"
		if change.Verb == Disable {
			state = "disabled"
		}
		outcome.Message = fmt.Sprintf("%s is %s in %s", change.Name, state, change.Scope.Title())
	} else {
		outcome, err = m.delegate(ctx, s, change)
	}
	if err == nil && (change.Toggles() || change.Verb == Install) {
		outcome.Warning = overridden(config.Load(m.Places), change)
	}
	return outcome, err
}

// Plan returns what a change that [Change.Toggles] would write.
func Plan(s store.Store, change Change) (store.Result, error) {
	return s.Plan(toggle(s.Config, change))
}

func toggle(c *config.Config, change Change) store.Edit {
	path := []string{enabledKey, change.Name}
	return store.Set(c.File(change.Scope, path...).Target, path, jsonedit.NewBool(change.Verb == Enable))
}

// overridden names the higher scope that undoes a change, if there is one.
func overridden(c *config.Config, change Change) string {
	for _, file := range slices.Backward(c.Files) {
		value := file.Value.Get(enabledKey, change.Name)
		switch {
		case file.Scope == change.Scope && file.Problem() != nil:
			return "Saved, but Claude Code does not load the file: " + c.Shorten(file.Problem())
		case file.Scope < change.Scope, value != nil && value.True() == (change.Verb != Disable):
			return ""
		case value != nil:
			state := "off"
			if value.True() {
				state = "on"
			}
			const words = "Saved in %s, but %s keeps %s %s"
			return fmt.Sprintf(words, change.Scope.Title(), file.Scope.Title(), change.Name, state)
		}
	}
	return ""
}

// delegate runs claude's own command, and puts right the files that it rewrote
// however it ended.
func (m *Manager) delegate(ctx context.Context, s store.Store, change Change) (outcome Outcome, err error) {
	var targets []config.Target
	for _, file := range s.Config.Distinct() {
		if file.Scope&schema.Writable == 0 {
			continue
		}
		// Claude Code is not sent where a save of ccdial's own would be refused.
		if change.writes(file) {
			probe := store.Set(file.Target, []string{enabledKey, "probe@ccdial"}, jsonedit.NewBool(false))
			if _, err := s.Plan(probe); err != nil {
				return Outcome{}, err
			}
		}
		targets = append(targets, file.Target)
	}
	snapshot, err := s.Snapshot("plugins "+change.String(), targets...)
	if err != nil {
		return Outcome{}, err
	}
	outcome.Message, err = m.run(ctx, change)
	var unsaved error
	outcome.Result, unsaved = snapshot.Restore()
	return outcome, errors.Join(err, unsaved)
}

// writes reports whether the command is expected to rewrite a file.
func (c Change) writes(file *config.File) bool {
	switch c.Verb {
	case Update, UpdateMarketplace:
		return false
	case RemoveMarketplace:
		fromIt := func(plugin jsonedit.Member) bool { return items.MarketplaceOf(plugin.Name) == c.Name }
		return file.Value.Get(marketplacesKey, c.Name) != nil || slices.ContainsFunc(
			file.Value.Get(enabledKey).Fields(), fromIt,
		)
	}
	return file.Scope == c.Scope
}

func (m *Manager) run(ctx context.Context, change Change) (message string, err error) {
	if change.Verb == AddMarketplace {
		change.Name = paths.Expand(m.Places.Home, change.Name)
	}
	var result struct {
		Outcome string        `json:"outcome"`
		Message string        `json:"message"`
		Consent *ConsentError `json:"shownCommand"`
	}
	err = m.Client.Run(ctx, claude.Download, change.arguments("--json"), &result)
	switch {
	case errors.Is(err, claude.ErrTooOld): // 2.1.198 has no --json, and so has done nothing
		output, err := m.Client.Command(ctx, claude.Download, "", change.arguments()...)
		_, message, _ = strings.Cut(output, "✔")
		return strings.TrimSpace(cmp.Or(message, output)), err
	case err != nil:
		return "", err
	case result.Outcome == "ok":
		return result.Message, nil
	case result.Consent != nil && result.Consent.Digest != change.Accept:
		return "", result.Consent
	}
	return "", claude.Refusal(result.Message)
}

func (c Change) arguments(flags ...string) []string {
	args := append(strings.Fields("plugin "+string(c.Verb)), flags...)
	if c.Scope != 0 {
		args = append(args, "--scope", c.Scope.String())
	}
	if c.Accept != "" {
		args = append(args, "--accept-command", c.Accept)
	}
	return append(args, "--", c.Name)
}

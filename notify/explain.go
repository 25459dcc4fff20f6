package notify

import (
	"slices"

	"ccdial/config"
	"ccdial/internal/secret"
)

// A Fact is one line of the explanation of a route.
type Fact struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Explain says how alerts reach the user from a site, and what is in their
// way, given what keeps the hooks from running.
func (n *Notifier) Explain(site Site, settings *config.Config, obstacles []string) []Fact {
	terminal := "not recognised"
	if site.Terminal.Name != "" {
		terminal = site.Terminal.Name + " (from " + site.Terminal.Clue + ")"
	}
	if site.Remote {
		terminal += ", over SSH"
	}
	if site.Multiplexer != "" {
		terminal += ", through " + site.Multiplexer
	}

	route := site.Route(n.Settings.Method, n.Settings.Channels[InputNeeded].Sound)
	protocol := route.String()
	if route.Detour != "" {
		protocol += " (" + route.Detour + ")"
	}

	var focus string
	switch {
	case site.Focus != FocusUnknown:
		focus = string(site.Focus) + " (" + site.FocusSource + ")"
	case route.KittyDecides:
		focus = "left to kitty, which shows an alert only while unfocused"
	case n.Settings.SilentWhenUnknown:
		focus = "unknown, so alerts stay silent; start Claude Code with ccdial run to follow it"
	default:
		focus = "unknown, so alerts wait for Claude Code's idle notification; start it with ccdial run to get them at once"
	}

	facts := []Fact{
		{"Method", string(n.Settings.Method)},
		{"Terminal", terminal},
		{"Protocol", protocol},
		{"Focus", focus},
	}
	if n.Settings.QuietHours.Contains(n.Now()) {
		facts = append(facts, Fact{"Quiet", "it is within " + n.Settings.QuietHours.String() + ", so only critical alerts go out"})
	}
	if problem := settings.Preferences().Problem(); problem != nil {
		obstacles = append(obstacles, "the default preferences apply: "+secret.Mask(settings.Shorten(problem)))
	}
	for _, advice := range slices.Concat(obstacles, site.Advice) {
		facts = append(facts, Fact{"In the way", advice})
	}
	return facts
}

// ClaudeMuted reports whether Claude Code's own alerts are turned off.
func ClaudeMuted(settings *config.Config) bool {
	return settings.InForce("preferredNotifChannel").Str() == "notifications_disabled"
}

package notify

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"strings"
	"time"
)

// A Method is the user's choice of how to be alerted.
type Method string

const (
	Auto           Method = "auto"
	ITerm2         Method = "iterm2"
	ITerm2WithBell Method = "iterm2_with_bell"
	Kitty          Method = "kitty"
	Ghostty        Method = "ghostty"
	TerminalBell   Method = "terminal_bell"
	Desktop        Method = "desktop"
	Disabled       Method = "disabled"
)

// A Protocol is an escape sequence that makes a terminal show an alert.
type Protocol string

const (
	OSC9   Protocol = "OSC 9"
	OSC99  Protocol = "OSC 99"
	OSC777 Protocol = "OSC 777"
)

const bell = "\a"

// A Route is the way that one alert takes. It has one protocol at most, since
// a terminal that knows several would show each.
type Route struct {
	Protocol Protocol
	Desktop  bool
	Bell     bool

	// KittyDecides leaves the test of focus to the terminal.
	KittyDecides bool

	// Detour says why this is not the route that the method names.
	Detour string
}

// Route chooses the way for an alert. Without sound, the bell rings only where
// nothing else is sure to arrive.
func (s Site) Route(method Method, sound bool) Route {
	var route Route
	switch method {
	case Disabled:
		return route
	case Auto:
		route.Protocol = s.Terminal.Protocol
		if route.Protocol == "" || s.Obstacle != "" {
			route.Desktop = true
			route.Bell = sound
		}
	case ITerm2, ITerm2WithBell:
		route = s.named("iTerm2", OSC9)
		route.Bell = method == ITerm2WithBell && sound
	case Kitty:
		route = s.named("kitty", OSC99)
	case Ghostty:
		route = s.named("Ghostty", OSC777)
	case Desktop:
		route.Desktop = true
	}

	if route.Protocol != "" && s.Obstacle != "" {
		route.Protocol = ""
		route.Bell = true
		route.Detour = s.Obstacle
	}
	if route.Desktop && s.Remote {
		route.Desktop = false
		route.Detour = strings.TrimPrefix(route.Detour+"; over SSH the desktop is the server's", "; ")
	}
	if !route.Desktop && (route.Protocol == "" || s.Uncertain) {
		route.Bell = true
	}
	inKitty := route.Protocol == OSC99 && s.Terminal.Name == "kitty"
	route.KittyDecides = inKitty && s.Focus == FocusUnknown && !route.Bell
	return route
}

// named routes the method of one terminal, unless the user's is another.
func (s Site) named(terminal string, protocol Protocol) Route {
	if s.Terminal.Name != "" && s.Terminal.Name != terminal {
		return Route{Desktop: true, Detour: "the terminal is " + s.Terminal.Name + ", not " + terminal}
	}
	return Route{Protocol: protocol}
}

// String names the route's parts, as in "desktop and bell".
func (r Route) String() string {
	var parts []string
	if r.Protocol != "" {
		parts = append(parts, string(r.Protocol))
	}
	if r.Desktop {
		parts = append(parts, "desktop")
	}
	if r.Bell {
		parts = append(parts, "bell")
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, " and ")
}

// Permissions names what the user has to allow before the route shows anything. Neither the
// system, named as in runtime.GOOS, nor the terminal asks for it or reports that it is missing.
func (r Route) Permissions(system string, terminal Terminal) []string {
	var needed []string
	if r.Desktop && system == "darwin" {
		needed = append(needed, "macOS shows it only if Script Editor may send notifications: "+
			"System Settings → Notifications → Script Editor")
	}
	if r.Protocol == OSC9 && cmp.Or(terminal.Name, "iTerm2") == "iTerm2" {
		needed = append(needed, "iTerm2 shows it only with Settings → Profiles → Terminal → "+
			"Filter Alerts → Send escape sequence-generated alerts")
	}
	return needed
}

// sequence returns the bytes for the terminal: one or two OSCs, each ended by
// BEL, and then the bell.
func (r Route) sequence(alert Alert, channel Channel, now time.Time) string {
	var sequence string
	switch r.Protocol {
	case OSC9:
		sequence = osc("9;" + alert.Title + ": " + alert.Body)
	case OSC777:
		// The form has no escapes, and WezTerm ends even the body at a semicolon.
		const lookalike = "\u037e" // the Greek question mark
		title := strings.ReplaceAll(alert.Title, ";", ",")
		sequence = osc("777;notify;" + title + ";" + strings.ReplaceAll(alert.Body, ";", lookalike))
	case OSC99:
		// An id that is used again would replace the earlier alert.
		start := "99;i=ccdial-" + strconv.FormatInt(now.UnixMicro(), 36)
		options := ":u=" + strconv.Itoa(channel.Urgency.rank())
		if !channel.Sound {
			options += ":s=" + encode("silent")
		}
		if r.KittyDecides {
			options += ":o=unfocused"
		}
		sequence = osc(start+":d=0:e=1"+options+";"+encode(alert.Title)) +
			osc(start+":p=body:e=1;"+encode(alert.Body))
	}
	if r.Bell {
		sequence += bell
	}
	return sequence
}

func osc(content string) string { return "\x1b]" + content + bell }

func encode(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

// wrap prepares a sequence for a process that writes to the terminal itself.
// A hook must not: Claude Code does the wrapping, and drops what is wrapped.
func (s Site) wrap(sequence string) string {
	var wrapped strings.Builder
	for part := range strings.SplitAfterSeq(sequence, bell) {
		switch {
		case len(part) > len(bell) && s.Multiplexer == "tmux":
			part = "\x1bPtmux;\x1b" + part + "\x1b\\"
		case len(part) > len(bell) && s.Multiplexer == "screen":
			part = "\x1bP" + part + "\x1b\\"
		}
		wrapped.WriteString(part)
	}
	return wrapped.String()
}

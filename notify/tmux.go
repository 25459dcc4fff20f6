package notify

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A tmuxPane is what tmux says about a pane and the clients of its session.
type tmuxPane struct {
	visible     bool // its window is in front, and no other pane is zoomed
	active      bool // keys go to it
	focusEvents bool
	passthrough string // "off", "on" or "all"
	remote      bool   // the session was last attached over SSH
	clients     []tmuxClient
}

type tmuxClient struct {
	focused  bool
	activity int
	terminal Terminal
}

// Fields are split at "|", since tmux rewrites a tab outside UTF-8 locales.
const (
	paneFormat = "#{window_active}|#{pane_active}|#{window_zoomed_flag}|" +
		"#{focus-events}|#{allow-passthrough}|#{SSH_CONNECTION}"
	clientFormat = "#{client_flags}|#{client_activity}|#{client_termname}|#{client_termtype}"
)

// askTmux takes the values of TMUX and TMUX_PANE.
func askTmux(server, pane string) (tmuxPane, bool) {
	if !strings.HasPrefix(pane, "%") {
		return tmuxPane{}, false
	}
	socket, _, _ := strings.Cut(server, ",")
	answer, err := output(time.Second, nil, "tmux", "-S", socket,
		"display-message", "-p", "-t", pane, paneFormat, ";", "list-clients", "-t", pane, "-F", clientFormat)
	if err != nil {
		return tmuxPane{}, false
	}
	return parseTmux(answer)
}

func parseTmux(answer string) (tmuxPane, bool) {
	first, rest, _ := strings.Cut(answer, "\n")
	fields := strings.SplitN(first, "|", 6)
	if len(fields) < 6 || fields[0] == "" {
		return tmuxPane{}, false
	}
	pane := tmuxPane{
		visible:     fields[0] == "1" && (fields[1] == "1" || fields[2] != "1"),
		active:      fields[0] == "1" && fields[1] == "1",
		focusEvents: fields[3] == "1",
		passthrough: fields[4],
		remote:      fields[5] != "",
	}
	switch pane.passthrough {
	case "0": // 3.3 has a flag here
		pane.passthrough = "off"
	case "1", "": // and before it there was no option
		pane.passthrough = "on"
	}
	for line := range strings.Lines(rest) {
		if fields := strings.SplitN(line, "|", 4); len(fields) == 4 {
			activity, _ := strconv.Atoi(fields[1])
			pane.clients = append(pane.clients, tmuxClient{
				focused:  slices.Contains(strings.Split(fields[0], ","), "focused"),
				activity: activity,
				terminal: cmp.Or(recognise(fields[3], "tmux's client"), recognise(fields[2], "tmux's client")),
			})
		}
	}
	return pane, true
}

// describe adds what tmux knows to a site. The environment inside tmux dates
// from the server's start, so the client that was used last knows better.
func (p tmuxPane) describe(site *Site) {
	site.Remote = site.Remote || p.remote
	if len(p.clients) > 0 {
		latest := slices.MaxFunc(p.clients, func(a, b tmuxClient) int { return a.activity - b.activity })
		site.Terminal = cmp.Or(latest.terminal, site.Terminal)
	}

	// Without focus-events the flag stays set, so only its absence is proof.
	switch {
	case len(p.clients) == 0:
		site.TakeFocus(Unfocused, "tmux: no client is attached")
	case !p.active:
		site.TakeFocus(Unfocused, "tmux: another window or pane is in front")
	case !slices.ContainsFunc(p.clients, func(c tmuxClient) bool { return c.focused }):
		site.TakeFocus(Unfocused, "tmux")
	case p.focusEvents:
		site.TakeFocus(Focused, "tmux")
	}
	if !p.focusEvents {
		site.Advice = append(site.Advice,
			"tmux cannot tell when you leave its terminal: set -g focus-events on, then attach again")
	}

	switch {
	case len(p.clients) == 0:
		site.Obstacle = "no tmux client is attached"
	case p.passthrough == "off":
		site.Obstacle = "tmux's allow-passthrough is off"
	case p.passthrough == "on" && !p.visible:
		site.Obstacle = "the pane is hidden and tmux's allow-passthrough is not all"
	}
	switch p.passthrough {
	case "off":
		site.Advice = append(site.Advice,
			"tmux swallows the terminal's alerts: set -g allow-passthrough all (on, before tmux 3.4)")
	case "on":
		site.Advice = append(site.Advice,
			"tmux swallows alerts from hidden panes: set -g allow-passthrough all (tmux 3.4 or later)")
	}
}

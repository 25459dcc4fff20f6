package notify

import (
	"cmp"
	"strings"

	"ccdial/internal/semver"
)

// A Focus says whether the user is looking at a terminal.
type Focus string

const (
	FocusUnknown Focus = "unknown"
	Focused      Focus = "focused"
	Unfocused    Focus = "unfocused"
)

// A Terminal is the program that the user looks at. The zero value is one that
// nothing has named.
type Terminal struct {
	Name     string
	Clue     string   // what named it, such as "TERM"
	Protocol Protocol // the one it shows best, if any
}

// A Site is everything that stands between a session and the user.
type Site struct {
	Terminal Terminal
	Remote   bool // the user is at the far end of SSH

	Multiplexer string // "tmux", "screen" or "Zellij"
	Obstacle    string // why it would swallow a sequence now
	Uncertain   bool   // it may swallow one, and cannot be asked
	Advice      []string

	Focus       Focus
	FocusSource string
}

// Survey finds out where this process's alerts would go. Inside tmux that
// takes one child process.
func (n *Notifier) Survey() Site {
	site := Site{
		Terminal: terminalOf(n.Getenv),
		Remote:   cmp.Or(n.Getenv("SSH_CONNECTION"), n.Getenv("SSH_CLIENT"), n.Getenv("SSH_TTY")) != "",
		Focus:    FocusUnknown,
	}
	if site.Terminal.Name == "VS Code" && !vsCodeShowsAlerts(n.Getenv("TERM_PROGRAM_VERSION")) {
		site.Terminal.Protocol = ""
	}
	switch {
	case n.Getenv("TMUX") != "":
		site.Multiplexer = "tmux"
		if pane, ok := askTmux(n.Getenv("TMUX"), n.Getenv("TMUX_PANE")); ok {
			pane.describe(&site)
		} else {
			site.Uncertain = true
			site.Advice = append(site.Advice, "tmux did not answer, so the bell rings too")
		}
	case n.Getenv("STY") != "":
		site.Multiplexer = "screen"
		site.Uncertain = true
	case n.Getenv("ZELLIJ") != "":
		site.Multiplexer = "Zellij"
		site.Uncertain = true
	}
	site.TakeFocus(readFocus(n.StateDir, n.Getenv(RunVariable)), "ccdial run")
	return site
}

// TakeFocus takes the terminal's own report of its focus over any other source.
func (s *Site) TakeFocus(focus Focus, source string) {
	if focus != FocusUnknown {
		s.Focus = focus
		s.FocusSource = source
	}
}

// terminalOf tries first the variables that each new terminal overwrites, and
// then those that it may have inherited from the one that started it.
func terminalOf(getenv func(string) string) Terminal {
	for _, variable := range [...]string{"TERM", "TERM_PROGRAM", "LC_TERMINAL"} {
		if terminal := recognise(getenv(variable), variable); terminal.Name != "" {
			return terminal
		}
	}
	for _, known := range terminals {
		if known.variable != "" && getenv(known.variable) != "" {
			return Terminal{known.name, known.variable, known.protocol}
		}
	}
	return Terminal{}
}

// vsCodeShowsAlerts reports whether a version knows OSC 99, which came with 1.110. Editors that
// derive from VS Code keep its name and count their own versions, as in Cursor's 2.4.
func vsCodeShowsAlerts(version string) bool {
	return version == "" || (strings.HasPrefix(version, "1.") && semver.Compare(version, "1.110.0") >= 0)
}

// recognise finds a terminal in a name such as "xterm-kitty" or "iTerm2 3.5".
func recognise(name, clue string) Terminal {
	name = strings.ToLower(name)
	for _, known := range terminals {
		if strings.Contains(name, known.word) {
			return Terminal{known.name, clue, known.protocol}
		}
	}
	return Terminal{}
}

var terminals = [...]struct {
	name, word, variable string
	protocol             Protocol
}{
	{"iTerm2", "iterm", "ITERM_SESSION_ID", OSC9},
	{"kitty", "kitty", "KITTY_WINDOW_ID", OSC99},
	{"Ghostty", "ghostty", "GHOSTTY_RESOURCES_DIR", OSC777},
	{"WezTerm", "wezterm", "WEZTERM_PANE", OSC777},
	{"foot", "foot", "", OSC777},
	{"Alacritty", "alacritty", "ALACRITTY_WINDOW_ID", ""},
	{"Terminal.app", "apple_terminal", "", ""},
	{"VS Code", "vscode", "", OSC99},
	{"Warp", "warpterminal", "", OSC777},
	{"Konsole", "konsole", "KONSOLE_VERSION", ""},
	{"Windows Terminal", "ms-terminal", "WT_SESSION", ""},
	{"a VTE terminal", "vte", "VTE_VERSION", ""},
}

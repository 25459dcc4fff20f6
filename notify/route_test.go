package notify

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func environment(assignments string) func(string) string {
	return func(name string) string {
		for assignment := range strings.FieldsSeq(assignments) {
			if value, ok := strings.CutPrefix(assignment, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestRoute(t *testing.T) {
	for _, test := range []struct {
		env    string
		method Method
		want   string
		quiet  string // without sound
	}{
		{"TERM_PROGRAM=iTerm.app", Auto, "OSC 9", "OSC 9"},
		{"LC_TERMINAL=iTerm2 SSH_TTY=1", Auto, "OSC 9", "OSC 9"},
		{"TERM=xterm-kitty SSH_CONNECTION=1", Auto, "OSC 99", "OSC 99"},
		{"TERM=xterm-ghostty LC_TERMINAL=iTerm2", Auto, "OSC 777", "OSC 777"},
		{"TERM_PROGRAM=vscode TERM_PROGRAM_VERSION=1.120.0-insider", Auto, "OSC 99", "OSC 99"},
		{"TERM_PROGRAM=vscode TERM_PROGRAM_VERSION=1.99.3 KITTY_WINDOW_ID=1", Auto, "desktop and bell", "desktop"},
		{"TERM_PROGRAM=vscode TERM_PROGRAM_VERSION=2.4.7", Auto, "desktop and bell", "desktop"},
		{"TERM_PROGRAM=WarpTerminal", Auto, "OSC 777", "OSC 777"},
		{"TERM=xterm", Auto, "desktop and bell", "desktop"},
		{"SSH_CLIENT=1", Auto, "bell", "bell"},
		{"SSH_CLIENT=1", Ghostty, "OSC 777", "OSC 777"},
		{"SSH_CLIENT=1", Desktop, "bell", "bell"},
		{"TERM=alacritty", Kitty, "desktop", "desktop"},
		{"TERM=alacritty SSH_TTY=1", Kitty, "bell", "bell"},
		{"", ITerm2WithBell, "OSC 9 and bell", "OSC 9"},
		{"TERM=xterm-kitty", TerminalBell, "bell", "bell"},
		{"STY=1", ITerm2, "OSC 9 and bell", "OSC 9 and bell"},
		{"TERM=xterm-kitty", Disabled, "none", "none"},
	} {
		site := (&Notifier{Getenv: environment(test.env)}).Survey()
		if got, quiet := site.Route(test.method, true).String(), site.Route(test.method, false).String(); got != test.want || quiet != test.quiet {
			t.Errorf("%s with %q: got %s, and %s without sound", test.method, test.env, got, quiet)
		}
	}
}

func TestTmux(t *testing.T) {
	const focused, away = "attached,focused,UTF-8|9|xterm-256color|iTerm2 3.5.0\n", "attached,UTF-8|5|xterm-kitty|\n"
	for _, test := range []struct {
		name, answer string
		focus        Focus
		route        string
	}{
		{"defaults of 3.3", "1|1|0|0|0|\n" + focused, FocusUnknown, "desktop and bell"},
		{"defaults, attached over SSH", "1|1|0|0|off|::1 1 ::1 22\n" + focused, FocusUnknown, "bell"},
		{"before the option", "1|1|0|1||\n" + focused, Focused, "OSC 9"},
		{"away", "1|1|0|1|on|\n" + away, Unfocused, "OSC 99"},
		{"the client used last", "1|1|0|1|on|\n" + away + focused, Focused, "OSC 9"},
		{"another pane", "1|0|0|0|1|\n" + focused, Unfocused, "OSC 9"},
		{"another pane, zoomed", "1|0|1|0|1|x\n" + focused, Unfocused, "bell"},
		{"another window", "0|1|0|1|on|x\n" + focused, Unfocused, "bell"},
		{"another window, all passes", "0|1|0|1|all|x\n" + focused, Unfocused, "OSC 9"},
		{"detached", "1|1|0|0|all|x\n", Unfocused, "bell"},
	} {
		pane, ok := parseTmux(test.answer)
		site := Site{Focus: FocusUnknown}
		pane.describe(&site)
		if route := site.Route(Auto, true).String(); !ok || site.Focus != test.focus || route != test.route {
			t.Errorf("%s: got %v, %s, %s", test.name, ok, site.Focus, route)
		}
	}
}

func TestPermissions(t *testing.T) {
	for _, test := range []struct{ system, env, want string }{
		{"darwin", "TERM_PROGRAM=Apple_Terminal", "Script Editor"},
		{"linux", "LC_TERMINAL=iTerm2 SSH_TTY=1", "Send escape sequence-generated alerts"},
		{"darwin", "TERM=xterm-kitty", ""},
		{"linux", "TERM=xterm", ""},
	} {
		site := (&Notifier{Getenv: environment(test.env)}).Survey()
		got := strings.Join(site.Route(Auto, true).Permissions(test.system, site.Terminal), "")
		if !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s with %q: got %q", test.system, test.env, got)
		}
	}
}

func TestOnlyTheOSCIsWrappedForTmux(t *testing.T) {
	got := Site{Multiplexer: "tmux"}.wrap("\x1b]9;hi\a\a")
	if want := "\x1bPtmux;\x1b\x1b]9;hi\a\x1b\\\a"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestDesktopTextIsNeverCode(t *testing.T) {
	alert := newAlert(Requested, "/src/-x", `-e "$(id)" <b>&\101`)
	for system, want := range map[string]string{
		"linux":   `-e "$(id)" &lt;b&gt;&amp;\\101`,
		"darwin":  alert.Body,
		"windows": "CCDIAL_BODY=" + alert.Body,
	} {
		variables, command := desktopCommand(system, alert, Channel{Urgency: Low})
		holders := slices.DeleteFunc(append(variables, command...), func(s string) bool { return !strings.Contains(s, "$(id)") })
		if !slices.Equal(holders, []string{want}) {
			t.Errorf("%s: the text is in %q", system, holders)
		}
	}
}

// Claude Code drops in silence a sequence that is anything but this.
func FuzzAnyTextGivesOneAcceptableSequence(f *testing.F) {
	f.Add("/src/9;4", "a\x1b]52;c;x\a\u009c\nb")
	f.Add("\xff;", strings.Repeat("\x01界", 4000))
	f.Add("/src", strings.Repeat(";", 300))
	acceptable := map[Protocol]*regexp.Regexp{
		OSC9:   regexp.MustCompile(`^\x1b\]9;Claude\P{Cc}*\a$`),
		OSC777: regexp.MustCompile(`^\x1b\]777;notify;Claude[^;\p{Cc}]*;[^;\p{Cc}]*\a$`),
		OSC99:  regexp.MustCompile(`^(\x1b\]99;[\w:=-]+;[\w+/=]*\a){2}$`),
	}
	f.Fuzz(func(t *testing.T, dir, wanted string) {
		for protocol, shape := range acceptable {
			sequence := Route{Protocol: protocol}.sequence(newAlert(Requested, dir, wanted), Channel{Urgency: Low}, time.Unix(1, 0))
			if !shape.MatchString(sequence) || len(sequence) > 700 {
				t.Errorf("%s: %q", protocol, sequence)
			}
		}
	})
}

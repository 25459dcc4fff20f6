package permit

import (
	"strings"
	"testing"

	"ccdial/config/rule"
	"ccdial/internal/paths"
)

// Claude Code 2.1.358 gave these answers with such links on disk.
func TestLinksInRules(t *testing.T) {
	session := Session{
		Platform: paths.MacOS, Start: "/project", Home: "/home", Directories: []string{"/var/work"},
		Resolve: func(name string) string {
			for link, target := range map[string]string{
				"/var": "/private/var", "/home/link": "/real/home", "/home/open": "/real/open", "/project/link": "/real/project",
			} {
				if rest, ok := paths.Below(link, name); ok {
					return target + rest
				}
			}
			return name
		},
	}
	for _, written := range []string{
		"allow Read(//var/a/**)", "allow Read(//private/var/b/**)", "allow Read(~/open/**)",
		"deny Read(//var/keys/**)", "deny Read(~/link/**/*.pem)", "deny Read(~/li*/x)", "deny Read(./link/**)",
	} {
		name, text, _ := strings.Cut(written, " ")
		list, _ := rule.ListNamed(name)
		parsed, _ := rule.Parse(text, list)
		session.Rules = append(session.Rules, Entry{Rule: parsed})
	}
	checker := New(session)
	for want, names := range map[rule.List]string{
		rule.Allow: "/var/a/x /private/var/a/x /private/var/b/x /var/work/x /private/var/work/x",
		rule.Ask:   "/var/b/x /home/open/x /real/open/x /real/home/x /real/project/x",
		rule.Deny:  "/private/var/keys/x /real/home/a/x.pem",
	} {
		for name := range strings.FieldsSeq(names) {
			call, _ := ParseCall("Read(" + name + ")")
			if got := checker.Check(call); got.Decision != want {
				t.Errorf("%s: got %s (%s), want %s", name, got.Decision, got.Reason, want)
			}
		}
	}
}

func TestCommandsOnWindows(t *testing.T) {
	parsed, _ := rule.Parse(`Read(C:\keys\**)`, rule.Deny)
	checker := New(Session{
		Platform: paths.Windows, Start: `C:\work\shop`, Home: `C:\Users\me`, Mode: Bypass, Rules: []Entry{{Rule: parsed}},
	})
	for line, want := range map[string]rule.List{
		"cat /c/keys/a": rule.Deny, "cat C:/keys/a": rule.Deny, `cat '..\..\keys\a'`: rule.Deny, "cat /d/keys/a": rule.Allow,
		"rm -rf /c/Windows": rule.Ask, "rm -rf D:/": rule.Ask, "rm -rf /c/Windows/Temp": rule.Allow,
	} {
		call, _ := ParseCall(line)
		if got := checker.Check(call); got.Decision != want {
			t.Errorf("%s: got %s (%s), want %s", line, got.Decision, got.Reason, want)
		}
	}
}

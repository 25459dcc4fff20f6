package extensions

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccdial/claude"
	"ccdial/claude/fake"
	"ccdial/config"
	"ccdial/tui/tuitest"
	"ccdial/tui/workspace"
)

func openPlugins(t *testing.T, variables ...string) (s *tuitest.Screen, log func() string) {
	places := fake.Project(t, map[string]string{
		"tools/.claude-plugin/marketplace.json": `{"name":"tools","plugins":[{"name":"built","description":"\u001b[2Jwiped","source":{"command":"make plugin"}}]}`,
		"project/notes/README":                  "",
	})
	if err := fake.WriteMarketplace(filepath.Join(places.Home, "demo")); err != nil {
		t.Fatal(err)
	}
	environ, log := fake.Environ(t, append(variables, "HOME="+places.Home)...)
	client := claude.New(environ, places.Dir, func(dir string) claude.Folder { return claude.Folder{Dir: dir, Trusted: true} })
	t.Cleanup(client.Close)
	return tuitest.Show(t, 80, 24, NewPluginsTab(workspace.New(config.Load(places), time.Now), client)), log
}

func enter(s *tuitest.Screen, key, text string) {
	s.Press(key)
	s.Paste(text)
	s.Press("enter")
}

func addMarketplace(s *tuitest.Screen, key, source string) {
	s.Press(key)
	s.Paste(source)
	s.Press("ctrl+s")
}

func TestLifeOfAPlugin(t *testing.T) {
	s, log := openPlugins(t)
	s.Want("Press a to add one")
	addMarketplace(s, "a", "~/nope")
	s.Want("Path does not exist", "~/nope")
	addMarketplace(s, "ctrl+u", "~/demo")
	s.Press("right")
	s.Golden("plugins-available")
	s.Press("i", "down", "down", "enter")
	s.Golden("plugins-install")
	s.Press("y", "i", "enter", "y", "left", "down", "space")
	s.Golden("plugins-installed")
	s.Press("enter")
	s.Golden("plugins-actions")
	s.Press("esc", "s", "down", "enter")
	s.Want("It is off in User, but Project turns it on")
	s.Press("enter")
	s.Want("Turn off in Project")
	s.Press("space")
	s.Want("greeter@demo is disabled in Project")
	s.Resize(40, 14)
	s.Golden("plugins-narrow")
	s.Resize(120, 14)
	s.Press("home", "delete", "y", "right", "right")
	s.Golden("plugins-marketplaces")
	if strings.Contains(log(), "stream-json") {
		t.Error("a session was started for lists that need none")
	}
}

func TestMarketplaceCommandIsShownFirst(t *testing.T) {
	s, log := openPlugins(t)
	addMarketplace(s, "a", "~/tools")
	s.Press("right", "i", "enter")
	s.Want("known until they are fetched")
	s.Press("y")
	s.Golden("plugins-consent")
	if strings.Contains(log(), "--accept-command") {
		t.Fatal("the command was accepted unasked")
	}
	s.Press("y")
	s.Want("Successfully installed plugin: built@tools")
}

func TestLocalFolder(t *testing.T) {
	s, log := openPlugins(t)
	s.Press("left")
	enter(s, "l", "missing")
	s.Want("no such file")
	enter(s, "ctrl+u", "notes")
	s.Want("no plugin loaded from ~/project/notes")
	enter(s, "ctrl+u", "../demo/plugins/asker")
	s.Golden("plugins-held")
	s.Press("n")
	s.Want("declined", "../demo/plugins/asker")
	s.Press("enter", "y")
	s.Want("Source:  Session · asker@inline 1.0.0", "Folder:  ~/demo/plugins/asker", "claude --plugin-dir", "Enter load again")

	reloads := strings.Count(log(), "reload_plugins")
	s.Press("left")
	addMarketplace(s, "a", "~/demo")
	if got := strings.Count(log(), "reload_plugins"); got != reloads+1 {
		t.Errorf("%d reloads followed a change", got-reloads)
	}
	s.Press("right", "delete")
	s.WantNot("asker@inline")
}

func TestReloadErrorsAreCounted(t *testing.T) {
	s, _ := openPlugins(t, fake.Script(t, `{"request":{"subtype":"reload_plugins"},"response":{"subtype":"success","response":{"error_count":2}}}`))
	s.Press("left")
	s.Want("The last reload had 2 errors")
}

func TestFault(t *testing.T) {
	s, _ := openPlugins(t, "FAKE_CLAUDE=old")
	s.Want("Press a to add one")
	s.Press("left")
	s.Golden("plugins-too-old")
}

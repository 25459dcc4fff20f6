package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/config"
	"ccdial/report"
)

func TestAMarketplaceUpdateListsOnlyWhatIsNew(t *testing.T) {
	home := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(home, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(".claude/settings.json", `{"enabledPlugins": {"a@m": true}}`)
	write(".claude/plugins/known_marketplaces.json", fmt.Sprintf(
		`{"m": {"installLocation": %q, "source": {"source": "github", "repo": "a/m"}}}`, filepath.Join(home, "m")))
	write(".claude/plugins/installed_plugins.json", fmt.Sprintf(
		`{"version": 2, "plugins": {"a@m": [{"scope": "user", "installPath": %q}]}}`, filepath.Join(home, "a")))
	write("a/README.md", "")
	places, err := config.Locate(config.Env{
		"HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + home, "LOCALAPPDATA=" + home,
		"CCDIAL_MANAGED_DIR=" + filepath.Join(home, "policy"),
	}, home)
	if err != nil {
		t.Fatal(err)
	}
	listing := func(command string) *config.Config {
		write("m/.claude-plugin/marketplace.json", `{"name": "m", "owner": {"name": "o"}, "plugins": [
			{"name": "a", "source": "./a",
			 "mcpServers": {"one": {"command": "kept"}, "two": {"command": "`+command+`"}}}]}`)
		return config.Load(places)
	}

	update := report.NewMarketplaceUpdate(listing("first"))
	if lines := update.After(listing("first")); lines != nil {
		t.Errorf("nothing has changed, but got %v", lines)
	}
	got := fmt.Sprint(update.After(listing("second")))
	if !strings.Contains(got, "a@m runs") || !strings.Contains(got, "second") || strings.Contains(got, "kept") {
		t.Errorf("got %s", got)
	}
}

package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/internal/safefile"
	"ccdial/internal/shell"
)

// Attach loads a local plugin folder into the child as a trial. It installs
// nothing. Hold is as for [claude.Client.ReloadPlugins].
func (m *Manager) Attach(ctx context.Context, folder string, hold bool) (claude.Reload, error) {
	typed := strings.Trim(strings.TrimSpace(folder), `"'`) // a dropped folder comes quoted
	folder = safefile.RealPath(m.Places.Abs(m.expandHome(typed)))
	if info, err := os.Stat(folder); err != nil {
		return claude.Reload{}, fmt.Errorf("%s: %w", m.Places.Tilde(folder), errors.Unwrap(err))
	} else if !info.IsDir() {
		return claude.Reload{}, fmt.Errorf("%s is not a folder", m.Places.Tilde(folder))
	}
	reload, err := m.Client.ReloadPlugins(ctx, hold, folder)
	fromFolder := func(p claude.LoadedPlugin) bool {
		_, inside := config.Inside(folder, p.Path) // it may be a folder of plugins
		return inside && p.Attached()
	}
	if err == nil && !reload.Held && !slices.ContainsFunc(reload.Plugins, fromFolder) {
		m.Client.Detach(folder) // or it would count as an error in every later reload
		err = fmt.Errorf("no plugin loaded from %s; `claude plugin validate` says why", m.Places.Tilde(folder))
	}
	return reload, err
}

// TrialCommand starts a session of the user's own with a local plugin folder.
func TrialCommand(folder string) string { return "claude --plugin-dir " + shell.Quote(folder) }

// expandHome does for a path typed on screen what a shell would have.
func (m *Manager) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		return filepath.Join(m.Places.Home, rest)
	}
	return path
}

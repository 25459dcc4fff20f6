package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
)

// Attach loads a local plugin folder into the child as a trial. It installs
// nothing. Hold is as for [claude.Client.ReloadPlugins].
func (m *Manager) Attach(ctx context.Context, folder string, hold bool) (claude.Reload, error) {
	folder, err := folderAt(m.Places, folder)
	if err != nil {
		return claude.Reload{}, err
	}
	fromFolder := func(p claude.LoadedPlugin) bool {
		return p.Attached() && paths.IsInside(folder, p.Path) // it may be a folder of plugins
	}
	reload, err := m.Client.ReloadPlugins(ctx, hold, folder)
	if err != nil || reload.Held || slices.ContainsFunc(reload.Plugins, fromFolder) {
		return reload, err
	}
	m.Client.Attach(folder) // 2.1.198 takes a folder only as it starts
	reload, err = m.Client.ReloadPlugins(ctx, false)
	if !slices.ContainsFunc(reload.Plugins, fromFolder) {
		m.Client.Detach(folder) // or it would count as an error in every later reload
		const words = "no plugin loaded from %s; `claude plugin validate` says why"
		err = cmp.Or(err, fmt.Errorf(words, m.Places.Tilde(folder)))
	}
	return reload, err
}

// folderAt returns the real path of a folder that a user has typed.
func folderAt(places config.Places, typed string) (string, error) {
	typed = strings.Trim(strings.TrimSpace(typed), `"'`) // a dropped folder comes quoted
	folder := paths.Real(places.Abs(typed))
	info, err := os.Stat(folder)
	if err != nil {
		return "", fmt.Errorf("%s: %w", places.Tilde(folder), errors.Unwrap(err))
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", places.Tilde(folder))
	}
	return folder, nil
}

// TrialCommand starts a session of the user's own with a local plugin folder.
func TrialCommand(folder string) string { return "claude --plugin-dir " + shell.Quote(folder) }

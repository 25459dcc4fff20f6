package review

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// gitProgramKeys matches the settings by which git status, diff, log and show start a program.
const gitProgramKeys = `^(core\.(fsmonitor|hookspath)|diff\.external|diff\..*\.(command|textconv)|` +
	`filter\..*\.(clean|process)|gpg\.(.*\.)?program)$`

// gitPrograms lists what the checkout's own .git runs for the git commands that Claude Code
// allows unasked. A clone brings none of it, but an archive can.
func (r *reviewer) gitPrograms(ctx context.Context) {
	checkout := r.config.Git.Checkout
	if checkout != r.Root {
		return
	}
	route := schema.Route{When: "when Claude runs git status or git diff", Onset: schema.InNormalUse}
	route.Headless = true
	listing, err := repository{ctx, r.config}.run("",
		"config", "--includes", "--show-scope", "--show-origin", "-z", "--get-regexp", gitProgramKeys)
	if err != nil && !saidNo(err) && !errors.Is(err, exec.ErrNotFound) {
		r.unread(filepath.Join(r.config.Git.CommonDir, "config"), err.Error())
	}

	hooksDir := filepath.Join(r.config.Git.CommonDir, "hooks")
	for entry := range slices.Chunk(strings.Split(listing, "\x00"), 3) { // scope, origin, setting
		if len(entry) < 3 || (entry[0] != "local" && entry[0] != "worktree") {
			continue
		}
		key, value, _ := strings.Cut(entry[2], "\n")
		isSwitch := slices.Contains([]string{"", "true", "false"}, value)
		isLargeFileStorage := value == "git-lfs filter-process" || value == "git-lfs clean -- %f"
		switch {
		case key == "core.hookspath":
			hooksDir = paths.Abs(r.config.Home, checkout, value)
		case !isSwitch && !isLargeFileStorage:
			from := origin{file: paths.Abs("", checkout, strings.TrimPrefix(entry[1], "file:")), dir: checkout}
			r.add(from, nil, Risk{Kind: Runs, Subject: "git's " + key, Value: value, Route: route})
		}
	}
	// The other hooks belong to commands that Claude Code asks about.
	if hook := filepath.Join(hooksDir, "post-index-change"); safefile.Exists(hook) {
		from := origin{file: hook, dir: checkout}
		r.add(from, nil, Risk{Kind: Runs, Subject: "git hook", Value: r.config.Short(hook), Route: route})
	}
}

package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/doctor/review"
	"ccdial/report"
)

type reviewOptions struct {
	since  *string
	gitHub bool
}

func reviewCommands() []command {
	opts := &reviewOptions{}
	return []command{{
		name:       "review",
		operands:   "[DIR]",
		summary:    "List what a repository would run, send and grant",
		run:        with(opts, runReview),
		standalone: true,
		details: `Run it before you trust someone else's repository or plugin. It reads every folder, runs nothing,
and lists the greatest risks first. The exit status is 1 if it lists a risk or an unread file.
To work there with only your own set-up, start claude --setting-sources user.

  ccdial review ~/src/stranger
  ccdial review --since origin/main --github`,
		flags: []flag{
			optionalFlag(&opts.since, "since", "REF", "list only what has been added since the branch left REF"),
			boolFlag(&opts.gitHub, "github", "also print GitHub annotations (the default in GitHub Actions)"),
			revealFlag, jsonFlag,
		},
	}}
}

func runReview(a *app, opts *reviewOptions) error {
	if opts.since != nil && *opts.since == "" {
		return usagef("--since needs a branch, a tag or a commit")
	}
	if len(a.args) > 0 && (strings.Contains(a.args[0], "://") || strings.HasPrefix(a.args[0], "git@")) {
		return usagef("review reads a folder, not an address; clone the repository first")
	}
	if len(a.args) > 0 && filepath.IsAbs(a.args[0]) {
		a.shared.dir = a.args[0]
	} else if len(a.args) > 0 {
		a.shared.dir = filepath.Join(a.shared.dir, a.args[0])
	}
	if info, err := os.Stat(a.shared.dir); err == nil && !info.IsDir() {
		return usagef("review reads a folder, not a file; give it %s", filepath.Dir(a.shared.dir))
	}
	if err := a.locate(); err != nil {
		return err
	}
	settings := a.configAsking(config.AskNothing)
	view := report.ReviewView{
		GitHub: opts.gitHub || a.Env.Get("GITHUB_ACTIONS") == "true",
		Reveal: a.shared.reveal,
	}
	if opts.since != nil {
		view.Since = *opts.since
	}
	found, err := review.Run(context.Background(), settings, view.Since)
	if err != nil {
		return err
	}
	a.out.reveal = true // a review does its own masking
	return cmp.Or(a.show(report.NewReview(settings.Places, found, view)), failedIf(!found.IsClean()))
}

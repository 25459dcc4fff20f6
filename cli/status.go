package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/doctor"
	"ccdial/report"
)

type statusOptions struct {
	all      bool
	live     bool
	projects bool
}

func statusCommands() []command {
	opts := &statusOptions{}
	return []command{{
		name: "status", summary: "Sum up this folder, your sessions and what to do next",
		run: with(opts, showStatus),
		flags: []flag{
			boolFlag(&opts.all, "all", "list all past sessions, not only the latest 5"),
			boolFlag(&opts.projects, "projects", "also read the health, prompts and cost of recent projects"),
			boolFlag(&opts.live, "live", "also ask claude for its version, account, model and effort"),
			jsonFlag,
		},
	}, {
		name: "status find", operands: "WORD...",
		summary: "Find sessions by their text, title, folder or branch",
		run:     findSessions, flags: []flag{jsonFlag},
	}, {
		name: "status rename", operands: "ID TITLE",
		summary: "Give a session a title; the start of its ID is enough",
		run:     renameSession,
	}}
}

func showStatus(a *app, opts *statusOptions) error {
	settings := a.config()
	limit := 5
	if opts.all {
		limit = math.MaxInt
	}
	status := report.Status{
		Overview: report.NewOverview(settings, doctor.Examine(doctor.Subject{Config: settings})),
		Sessions: report.NewSessions(listSessions(a, settings.ClaudeDir, limit), a.Now(), a.out.width()),
	}
	installer := installerFor(a, settings)
	installer.Store.NoteOutside()
	status.Attention = report.NewAttention(status.Overview, installer, a.Now())
	if opts.projects {
		activity, err := report.ReadActivity(context.Background(), settings, a.Now())
		if err != nil {
			return err
		}
		status.Attention = status.Attention.With(activity)
	}
	if !opts.live {
		return a.show(status)
	}
	return withClaude(a, func(ctx context.Context, client *claude.Client) error {
		info, err := client.Info(ctx)
		if err != nil {
			return err
		}
		status.Claude = report.NewForecast(info, settings)
		return a.show(status)
	})
}

func findSessions(a *app) error {
	settings := a.config()
	typed := strings.Join(a.args, " ")
	query := session.NewQuery(typed)
	hits, failures := session.Search(context.Background(), settings.ClaudeDir, query)
	for _, failure := range failures {
		a.warn("%v", failure)
	}
	listed, _ := session.List(settings.ClaudeDir, math.MaxInt, nil) // it fails where the search has
	listed = slices.DeleteFunc(listed, func(l session.Listing) bool { return !l.Matches(query, hits[l.ID]) })
	if len(listed) == 0 && !a.shared.json {
		return fmt.Errorf("no session matches %q", typed)
	}
	return a.show(report.NewSessions(listed, a.Now(), a.out.width()).Found(hits))
}

func listSessions(a *app, claudeDir string, limit int) []session.Listing {
	listed, failures := session.List(claudeDir, limit, nil)
	for _, failure := range failures {
		a.warn("%v", failure)
	}
	return listed
}

func renameSession(a *app) error {
	settings := a.config()
	file, err := session.Identify(settings.ClaudeDir, a.args[0])
	if err != nil {
		return err
	}
	if err := session.Rename(file, a.args[1]); err != nil {
		return err
	}
	a.out.printf("Renamed the session in %s", settings.Tilde(file.Path))
	if session.ProcessOf(session.Running(settings.ClaudeDir), file.ID) != nil {
		a.warn("it is running, and shows its old name until it is resumed")
	}
	return nil
}

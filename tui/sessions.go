package tui

import (
	"path/filepath"
	"sync/atomic"
	"time"

	"ccdial/claude/summary"
	"ccdial/config"
	"ccdial/report"
	"ccdial/tui/addons"
	"ccdial/tui/permissions"
	"ccdial/tui/sessions"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
)

func (a *app) newStatusTab() *sessions.StatusTab {
	return sessions.NewStatusTab(sessions.StatusEnv{
		TranscriptEnv: a.transcripts,
		Live:          a.client,
		Summaries:     a.summaries(),
		Program:       a.program,
		Installer:     a.installer,
		Examination:   a.watch.Examination,
		Page:          a.stepPage,
		History:       func(id int) widget.View { return settings.NewHistoryAt(a.ws, id) },
		OnChange:      a.ws.OnChange,
	})
}

// stepPage returns the page on which one of the Status tab's next steps is taken.
func (a *app) stepPage(kind report.StepKind) widget.View {
	switch kind {
	case report.ProblemsStep:
		return a.problemsPage()
	case report.ReviewStep:
		return permissions.NewReview(a.ws)
	case report.AuditStep:
		return permissions.NewAudit(a.ws)
	case report.PromptsStep:
		return permissions.NewPrompts(a.ws)
	}
	return addons.NewSetup(a.ws, a.program)
}

func (a *app) usageTab() widget.View {
	return sessions.NewUsageTab(sessions.UsageEnv{TranscriptEnv: a.transcripts, Live: a.client})
}

// summaries returns the service that describes sessions, as the preferences set it up.
func (a *app) summaries() *summary.Service {
	var current atomic.Pointer[config.Config] // the service reads it off the loop
	current.Store(a.ws.Config)
	a.onStart(func(host widget.Host) {
		a.ws.OnChange(host, func() { current.Store(a.ws.Config) })
	})

	options := func() summary.Options {
		file := current.Load().Preferences()
		minutes := file.Preference("summaries", "refreshMinutes").Float()
		return summary.Options{
			Enabled:       file.Preference("summaries", "enabled").True(),
			Refresh:       time.Duration(minutes * float64(time.Minute)),
			MaxConcurrent: int(file.Preference("summaries", "maxConcurrent").Float()),
			Model:         file.Preference("summaries", "model").Str(),
		}
	}
	folder := filepath.Join(a.ws.Config.StateDir, "summaries")
	return summary.New(a.client, folder, options, a.ws.Now)
}

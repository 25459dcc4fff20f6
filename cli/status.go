package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/doctor"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/sessions"
	"ccdial/tui/widget"
)

func statusCommands() []command {
	return []command{
		{name: "status", summary: "Show what applies in this folder, and your sessions", run: showStatus,
			flags: []flag{
				{name: "all", help: "list more than the latest 5 past sessions"},
				{name: "live", help: "also ask claude for its version, account, model and effort"}, jsonFlag,
			}},
		{name: "status find", operands: "WORD...", summary: "Find sessions by title, first prompt, folder, branch or id",
			run: findSessions, flags: []flag{jsonFlag}},
		{name: "status rename", operands: "ID TITLE", summary: "Give a session a title; the start of its id is enough",
			run: renameSession},
	}
}

func countProblems(c *config.Config) int {
	return len(doctor.Examine(doctor.Patient{Config: c}).Findings)
}

func showStatus(c *call) error {
	if !c.has("live") {
		return c.printStatus(nil)
	}
	return asking(func(c *call, ctx context.Context, client *claude.Client) error {
		info, err := client.Info(ctx)
		if err != nil {
			return err
		}
		return c.printStatus(&info)
	})(c)
}

// printStatus adds what Claude Code has said, unless info is nil.
func (c *call) printStatus(info *claude.Info) error {
	limit := 5
	if c.has("all") {
		limit = math.MaxInt
	}
	listed, err := c.sessions(limit)
	if err != nil {
		return err
	}
	overview := sessions.Survey(c.loaded, countProblems(c.loaded))
	lines := overview.Lines()
	var forecast *sessions.Forecast
	if info != nil {
		forecast = sessions.NewForecast(*info, c.loaded)
		lines = append(lines, forecast.Lines()...)
	}
	if c.has("json") {
		return c.printJSON(struct {
			sessions.Overview
			Claude   *sessions.Forecast `json:"claude,omitempty"`
			Sessions []sessionJSON      `json:"sessions"`
		}{overview, forecast, sessionsJSON(listed)})
	}
	c.printLines(lines...)
	c.printLines(nil, rich.Line{rich.Strong("Sessions")})
	if len(listed) == 0 {
		c.print(rich.Muted("None yet"))
	}
	c.printSessions(listed)
	return nil
}

func findSessions(c *call) error {
	listed, err := c.sessions(math.MaxInt)
	if err != nil {
		return err
	}
	var search widget.Search
	search.SetText(strings.Join(c.args, " "))
	listed = slices.DeleteFunc(listed, func(l session.Listing) bool { return !search.Matches(l.Keywords()...) })
	if c.has("json") {
		return c.printJSON(map[string][]sessionJSON{"sessions": sessionsJSON(listed)})
	}
	if len(listed) == 0 {
		return fmt.Errorf("no session matches %q", search.Text())
	}
	c.printSessions(listed)
	return nil
}

func renameSession(c *call) error {
	places, err := c.places()
	if err != nil {
		return err
	}
	id := c.args[0]
	files, _ := session.Past(places.ClaudeDir)
	files = slices.DeleteFunc(files, func(f session.File) bool { return id == "" || !strings.HasPrefix(f.ID, id) })
	if len(files) == 0 {
		return fmt.Errorf("no session's id starts with %q; ccdial status --all lists them", id)
	}
	if slices.ContainsFunc(files, func(f session.File) bool { return f.ID != files[0].ID }) {
		return fmt.Errorf("the ids of %d sessions start with %q; give more of it", len(files), id)
	}
	if err := session.Rename(files[0], c.args[1]); err != nil {
		return err
	}
	c.printf("Renamed the session in %s", places.Tilde(files[0].Path))
	if session.ProcessOf(session.Running(places.ClaudeDir), files[0].ID) != nil {
		c.warn("it is running, and shows its old name until it is resumed")
	}
	return nil
}

func (c *call) sessions(limit int) ([]session.Listing, error) {
	loaded, err := c.config()
	if err != nil {
		return nil, err
	}
	listed, failures := session.List(loaded.ClaudeDir, limit, nil)
	for _, failure := range failures {
		c.warn("%v", failure)
	}
	return listed, nil
}

func (c *call) printSessions(listed []session.Listing) {
	const indent = 13

	for _, l := range listed {
		state, title := rich.Muted(human.Ago(l.Active, c.Now())), l.Label()
		if l.Process != nil {
			state = sessions.Mark(l.Process.State)
			if l.Process.WaitingFor != "" {
				title = "(" + l.Process.WaitingFor + ") " + title
			}
		}
		state.Text = text.Pad(state.Text, indent)
		c.print(state, rich.Plain(text.Cut(title, cmp.Or(c.width(), 120)-indent)))
		if l.Path != "" {
			c.print(rich.Muted(strings.Repeat(" ", indent) + l.ResumeCommand()))
		}
	}
}

type sessionJSON struct {
	ID         string    `json:"id"`
	Title      string    `json:"title"`
	State      string    `json:"state"`
	WaitingFor string    `json:"waitingFor,omitempty"`
	PID        int       `json:"pid,omitempty"`
	Directory  string    `json:"directory"`
	Branch     string    `json:"branch,omitempty"`
	Model      string    `json:"model,omitempty"`
	Active     time.Time `json:"lastActive,omitzero"`
	Transcript string    `json:"transcript,omitempty"`
	Resume     string    `json:"resume"`
}

func sessionsJSON(listed []session.Listing) []sessionJSON {
	list := make([]sessionJSON, len(listed))
	for i, l := range listed {
		list[i] = sessionJSON{
			ID: l.ID, Title: l.Title(), State: l.State(), Directory: l.Dir, Branch: l.Branch, Model: l.Model,
			Active: l.Active, Transcript: l.Path, Resume: l.ResumeCommand(),
		}
		if l.Process != nil {
			list[i].WaitingFor, list[i].PID = l.Process.WaitingFor, l.Process.PID
		}
	}
	return list
}

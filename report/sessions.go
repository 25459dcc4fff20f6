package report

import (
	"cmp"
	"time"

	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
)

// Sessions lists the user's sessions, the running ones first.
type Sessions struct {
	Sessions []Session `json:"sessions"`

	listed []session.Listing
	now    time.Time
	width  int
}

// A Session is one of them.
type Session struct {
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

// NewSessions describes sessions, for a terminal of some width or 0.
func NewSessions(listed []session.Listing, now time.Time, width int) Sessions {
	result := Sessions{Sessions: []Session{}, listed: listed, now: now, width: width}
	for _, l := range listed {
		s := Session{
			ID:         l.ID,
			Title:      l.Title(),
			State:      l.State(),
			Directory:  l.Dir,
			Branch:     l.Branch,
			Model:      l.Model,
			Active:     l.Active,
			Transcript: l.Path,
			Resume:     l.ResumeCommand(),
		}
		if l.Process != nil {
			s.WaitingFor = l.Process.WaitingFor
			s.PID = l.Process.PID
		}
		result.Sessions = append(result.Sessions, s)
	}
	return result
}

// Lines gives each session a row, and another for the command that resumes it.
func (s Sessions) Lines() []rich.Line {
	const stateWidth = 13

	if len(s.listed) == 0 {
		return []rich.Line{{rich.Muted("None yet")}}
	}
	var rows []rich.Line
	for _, l := range s.listed {
		title := l.Label()
		if l.Process != nil && l.Process.WaitingFor != "" {
			title = "(" + l.Process.WaitingFor + ") " + title
		}
		rows = append(
			rows,
			rich.Row(SessionState(&l, s.now), rich.Plain(title).Max(cmp.Or(s.width, 120)-stateWidth)),
		)
		if l.Path != "" {
			rows = append(rows, rich.Row(rich.Plain(""), rich.Muted(l.ResumeCommand())))
		}
	}
	return rows
}

// SessionState says what a running session is doing, or how long ago another was active.
func SessionState(l *session.Listing, now time.Time) rich.Span {
	if l.Process == nil {
		return rich.Muted(human.Ago(l.Active, now))
	}
	return ProcessState(l.Process.State)
}

// ProcessState returns a state with its sign and color.
func ProcessState(state session.State) rich.Span {
	switch state {
	case session.Waiting:
		return rich.Warn("! waiting")
	case session.Busy:
		return rich.Accent("● busy")
	}
	return rich.Good("○ " + string(state))
}

// Clock returns the clock that the timeFormat and timeZone settings ask for. Now is in the system's zone.
func Clock(c *config.Config, now time.Time) human.Clock {
	return human.NewClock(
		c.InForce("timeFormat").Str(), c.InForce("timeZone").Str(), now.Location(), c.Env.Get,
	)
}

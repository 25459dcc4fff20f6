package sessions

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"ccdial/claude"
	"ccdial/claude/session"
	"ccdial/internal/proc"
	"ccdial/internal/rich"
	"ccdial/tui/widget"
)

// goToPane shows the tmux pane in which a session runs.
func (s *sessions) goToPane(l *session.Listing) {
	pane := l.Process.Tmux
	cmd, attaches, err := claude.PaneCommand(s.env.Config().Places, pane)
	switch {
	case err != nil:
		s.host.Fail(err)
	case attaches:
		s.host.Run(cmd, nil)
	default:
		widget.Go(s.host, func(ctx context.Context) (proc.Result, error) {
			return proc.Run(ctx, cmd, proc.Options{})
		}, func(said proc.Result, err error) {
			if err != nil {
				cause := cmp.Or(strings.TrimSpace(said.Stderr), err.Error())
				s.host.Fail(fmt.Errorf("tmux did not go to %s: %s", pane, cause))
			}
		})
	}
}

// resume lends the terminal to Claude Code. It asks first, since that runs the folder's hooks and servers.
func (s *sessions) resume(l *session.Listing) {
	whole, err := claude.ResumeCommand(s.env.Config().Places, l.ID, l.Dir, false)
	if err != nil {
		s.host.Fail(err)
		return
	}
	ownOnly := func() {
		cmd, err := claude.ResumeCommand(s.env.Config().Places, l.ID, l.Dir, true)
		if err != nil {
			s.host.Fail(err)
			return
		}
		s.host.Run(cmd, s.relist)
	}
	s.host.Push(&widget.Confirm{
		Heading: "Resume this session?",
		Body: []rich.Line{
			{rich.Strong(l.Label())},
			{rich.Accent(l.ResumeCommand())},
			nil,
			{rich.Muted("Claude Code takes this terminal. ccdial comes back when you leave it.")},
			{rich.Muted("The folder's hooks and servers start too. s resumes with --setting-sources user.")},
		},
		Yes:   "Resume",
		Safe:  true,
		OnYes: func() { s.host.Run(whole, s.relist) },
		Other: widget.Action{Key: "s", Label: "only my set-up", Do: ownOnly},
	})
}

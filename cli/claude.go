package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/claude/summary"
	"ccdial/config"
)

// asking turns a function that needs Claude Code into a command. An interrupt
// cancels the context, so that the child is ended and files are put right first.
func asking(run func(*call, context.Context, *claude.Client) error) func(*call) error {
	return func(c *call) error {
		settings, err := c.config()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		client := mcp.NewClient(settings.Places)
		defer client.Close()
		if err = run(c, ctx, client); err != nil && ctx.Err() != nil {
			return errors.New("interrupted")
		}
		c.out.Flush() // the user need not wait for the child to leave
		return err
	}
}

// summaries returns the service that describes sessions, as the preferences set it up.
func (c *call) summaries(client *claude.Client, places config.Places, preferences func() *config.File) *summary.Service {
	return summary.New(client, filepath.Join(places.StateDir, "summaries"), func() summary.Options {
		file := preferences()
		return summary.Options{
			Enabled:       file.Preference("summaries", "enabled").True(),
			Refresh:       time.Duration(file.Preference("summaries", "refreshMinutes").Float() * float64(time.Minute)),
			MaxConcurrent: int(file.Preference("summaries", "maxConcurrent").Float()),
			Model:         file.Preference("summaries", "model").Str(),
		}
	}, c.Now)
}

// agree is [call.ask] for a command that has taken over the interrupt. A "no" is the error [failed].
func (c *call) agree(ctx context.Context, question string) error {
	answered := make(chan error, 1)
	go func() {
		yes, err := c.ask(question)
		if err == nil && !yes {
			err = failed
		}
		answered <- err
	}()
	select {
	case err := <-answered:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"ccdial/claude"
	"ccdial/claude/mcp"
)

// asking turns a function that needs Claude Code into a command. An interrupt
// cancels the context, so that the child is ended and files are put right first.
func asking(run func(*call, context.Context, *claude.Client) error) func(*call) error {
	return func(c *call) error {
		loaded, err := c.config()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		client := mcp.NewClient(loaded.Places, c.Now)
		defer client.Close()
		if err = run(c, ctx, client); err != nil && ctx.Err() != nil {
			return errors.New("interrupted")
		}
		c.out.Flush() // the user need not wait for the child to leave
		return err
	}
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

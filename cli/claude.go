package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config"
)

// withClaude runs work that needs Claude Code. An interrupt cancels the context, so
// that the child is ended and files are put right first.
func withClaude(a *app, work func(context.Context, *claude.Client) error) error {
	settings := a.configAsking(config.AskNothing)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	client := mcp.NewClient(settings.Places, a.Now)
	defer client.Close()

	err := work(ctx, client)
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	a.out.Flush() // the user need not wait for the child to end
	return err
}

// needsClaude makes a command of a function that runs [withClaude].
func needsClaude(run func(context.Context, *app, *claude.Client) error) func(*app) error {
	return func(a *app) error {
		return withClaude(a, func(ctx context.Context, client *claude.Client) error {
			return run(ctx, a, client)
		})
	}
}

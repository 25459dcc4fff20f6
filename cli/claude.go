package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/claude/summary"
	"ccdial/config"
	"ccdial/tui/settings"
	"ccdial/tui/widget"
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

// addClaude gives the desk its client, which starts nothing until a tab asks.
func (d *desk) addClaude() {
	d.client = mcp.NewClient(d.ws.Config.Places, d.Now)
	d.exits = append(d.exits, func(bool) { d.client.Close() })
	d.options.Ask = func(ctx context.Context) (settings.Offers, error) {
		info, err := d.client.Info(ctx)
		return offersOf(info), err
	}
}

func offersOf(info claude.Info) settings.Offers {
	offers := settings.Offers{Applied: info.Model}
	for _, model := range info.Models {
		offer := settings.Offer{Value: model.Value, Description: model.Description, ID: model.Resolved, Efforts: model.Efforts}
		offers.Models = append(offers.Models, offer)
	}
	for _, agent := range info.Agents {
		offers.Agents = append(offers.Agents, settings.Offer{Value: agent.Name, Description: agent.Description})
	}
	for _, style := range info.OutputStyles {
		offers.OutputStyles = append(offers.OutputStyles, settings.Offer{Value: style})
	}
	return offers
}

// summaries returns the service that describes sessions, as the preferences set it up.
func (d *desk) summaries() *summary.Service {
	var current atomic.Pointer[config.Config] // the service reads it off the loop
	current.Store(d.ws.Config)
	d.starts = append(d.starts, func(host widget.Host) { d.ws.OnChange(host, func() { current.Store(d.ws.Config) }) })

	return summary.New(d.client, filepath.Join(d.ws.Config.StateDir, "summaries"), func() summary.Options {
		file := current.Load().Preferences()
		return summary.Options{
			Enabled:       file.Preference("summaries", "enabled").True(),
			Refresh:       time.Duration(file.Preference("summaries", "refreshMinutes").Float() * float64(time.Minute)),
			MaxConcurrent: int(file.Preference("summaries", "maxConcurrent").Float()),
			Model:         file.Preference("summaries", "model").Str(),
		}
	}, d.Now)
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

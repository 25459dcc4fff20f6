package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/report"
)

func serverChangeCommands() []command {
	draft := &mcp.Draft{}
	return []command{
		{
			name:     "mcp add",
			operands: "NAME TARGET...",
			summary:  "Add an MCP server: a command, an address or JSON",
			run:      with(draft, addServer),
			flags: saveFlags(
				scopeFlag,
				listFlag(&draft.Env, "env", "NAME=VALUE", "a variable for the command; repeat it"),
				listFlag(&draft.Headers, "header", "'NAME: VALUE'", "a header for the address; repeat it"),
				stringFlag(&draft.Transport, "transport", "TYPE", "stdio, http, sse or ws",
					"stdio", "http", "sse", "ws"),
				yesFlag.withHelp("write a secret into a shared .mcp.json without asking"),
			),
			details: `Put -- before a command that has flags. A TARGET of - reads JSON from standard input,
which keeps a secret out of the shell's history. So does '${NAME}' in place of its value.

  ccdial mcp add docs https://example.com/mcp
  ccdial mcp add db --scope local --env 'TOKEN=${DB_TOKEN}' -- npx -y db-server`,
		},
		{
			name:     "mcp remove",
			operands: "NAME",
			summary:  "Remove an MCP server",
			run:      removeServer,
			complete: serverNames,
			flags:    saveFlags(scopeFlag.withHelp("user, project or local; by default, where it is"), yesFlag),
		},
	}
}

func addServer(a *app, draft *mcp.Draft) error {
	settings := a.config()
	name := a.args[0]
	draft.Words = a.args[1:]
	if draft.Words[0] == "-" {
		input, err := io.ReadAll(io.LimitReader(a.Stdin, config.MaxFileSize))
		if err != nil {
			return err
		}
		draft.Words[0] = strings.TrimPrefix(string(input), "\ufeff")
		if !mcp.IsJSON(draft.Words[0]) {
			return usagef("standard input has to hold the server as a JSON object")
		}
	}
	declaration, err := draft.Declaration()
	if err != nil {
		return usagef("%v", err)
	}
	scope := cmp.Or(a.shared.scope, schema.User)
	change, err := mcp.Add(settings, scope, name, declaration)
	if err != nil {
		return err
	}
	return withClaude(a, func(ctx context.Context, client *claude.Client) error {
		result, err := changeServer(ctx, a, client, change)
		if err != nil {
			return err
		}
		change.Warning = mcp.WhyIdle(config.Load(settings.Places), scope, name)
		return a.show(newServerSave(a, change, result))
	})
}

func removeServer(a *app) error {
	return withClaude(a, func(ctx context.Context, client *claude.Client) error {
		change, err := mcp.Remove(a.loaded, a.shared.scope, a.args[0])
		if err != nil {
			return err
		}
		result, err := changeServer(ctx, a, client, change)
		if err != nil {
			return err
		}
		return a.show(newServerSave(a, change, result))
	})
}

// switchServer turns a server on or off, and prints that with the state that it ends in.
func (opts *mcpOptions) switchServer(
	ctx context.Context, a *app, client *claude.Client, on bool,
) error {
	name := a.args[0]
	change, err := planSwitch(ctx, a.loaded, client, name, on)
	if err != nil {
		return err
	}
	result, err := changeServer(ctx, a, client, change)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := client.RestartIfStale(ctx); err != nil {
		return err
	}
	setup := mcp.Survey(config.Load(a.loaded.Places))
	server, err := mcp.AwaitOne(ctx, client, setup, opts.wait, name)
	if offered, _ := setup.Offered(name); !on && offered.Status == mcp.Rejected {
		server = offered // and not the user's own of that name
	}
	if err != nil {
		return err
	}
	return a.show(report.SwitchedServer{Server: server, Save: newServerSave(a, change, result)})
}

func planSwitch(
	ctx context.Context, c *config.Config, client *claude.Client, name string, on bool,
) (mcp.Change, error) {
	setup := mcp.Survey(c)
	// Without trust, a server of the user's own cannot be turned off, so the name means the project's.
	if offered, err := setup.Offered(name); err == nil && !on && !setup.Folder.Trusted {
		return setup.Switch(c, offered, on)
	}
	// There is no need to wait for a server that is about to be stopped.
	server, err := mcp.AwaitOne(ctx, client, setup, 0, name)
	if err != nil {
		return mcp.Change{}, err
	}
	return setup.Switch(c, server, on)
}

func changeServer(
	ctx context.Context, a *app, client *claude.Client, change mcp.Change,
) (store.Result, error) {
	writer := a.store()
	if a.shared.dryRun {
		return change.Plan(writer)
	}
	writer.Delegate = mcp.Delegate(ctx, client, a.loaded.Places, a.Now)
	return commit(a, writer, change.Commit)
}

func newServerSave(a *app, change mcp.Change, result store.Result) report.Save {
	s := saving{title: change.Title}
	if change.Warning != "" {
		s.warnings = []string{change.Warning}
	}
	if len(result.Changes) > 0 && !a.shared.dryRun {
		s.values = change.Summary
	}
	return newSave(a, s, result, a.shared.dryRun)
}

package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/config/store"
	"ccdial/permit/policy"
	"ccdial/report"
)

type mcpOptions struct {
	wait    time.Duration
	offline bool
}

// A serverAction is what an mcp command has the child do with its one server.
type serverAction func(context.Context, *app, *claude.Client) error

func mcpCommands() []command {
	opts := &mcpOptions{wait: 10 * time.Second}
	wait := parsedFlag(&opts.wait, "wait", "TIME",
		"how long to wait for servers that are connecting (10s)", parseWait)
	offline := boolFlag(&opts.offline, "offline", "read the files alone, and start nothing")
	list := command{
		name:    "mcp",
		lists:   true,
		summary: "List the MCP servers, and whether they connect",
		flags:   []flag{offline, wait, jsonFlag},
		run:     opts.orOffline(opts.listServers, listServersOnDisk),
		details: `The servers are started in a Claude Code session of ccdial's own. A server of .mcp.json
starts only once you approve it. In a folder that is not trusted, only your own servers start, and
they run in an empty folder.`,
	}

	forServer := func(verb, summary string, run serverAction, flags ...flag) command {
		return command{
			name:     "mcp " + verb,
			operands: "NAME",
			summary:  summary,
			flags:    append(flags, wait, jsonFlag),
			complete: serverNames,
			run:      needsClaude(run),
		}
	}
	isKnown := (*mcp.Server).CheckKnown
	isRemote := (*mcp.Server).CheckRemote
	send := func(request mcp.Request) serverAction {
		return func(ctx context.Context, a *app, client *claude.Client) error {
			return request(ctx, client, a.args[0])
		}
	}
	turn := func(on bool) serverAction {
		return func(ctx context.Context, a *app, client *claude.Client) error {
			return opts.switchServer(ctx, a, client, on)
		}
	}
	show := forServer("show", "Show one server and its tools", nil, offline)
	show.run = opts.orOffline(opts.showServer, showServerOnDisk)
	commands := append([]command{list, show}, serverChangeCommands()...)
	return append(commands,
		forServer("reconnect", "Connect to a server again, in ccdial's own session",
			opts.acting(isKnown, send(mcp.Connect))),
		forServer("enable", "Turn a server on in this project", turn(true), yesFlag),
		forServer("disable", "Turn a server off in this project", turn(false), yesFlag),
		forServer("login", "Sign in to a server; works over SSH", opts.acting(isRemote, signIn)),
		forServer("logout", "Sign out of a server", opts.acting(isRemote, send(mcp.Forget)), yesFlag),
		command{
			name:     "mcp approve",
			operands: "NAME",
			summary:  "Let a server of .mcp.json start",
			run:      approveServer,
			flags:    saveFlags(yesFlag),
			complete: serverNames,
		},
	)
}

func parseWait(text string) (time.Duration, error) {
	wait, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("takes a time such as 30s, not %q", text)
	}
	return wait, nil
}

func serverNames(a *app) []string {
	settings := a.configAsking(config.AskNothing)
	if len(a.args) > 0 {
		return nil
	}
	return slices.Compact(mcp.Names(mcp.Survey(settings).OnDisk()))
}

func (opts *mcpOptions) listServers(ctx context.Context, a *app, client *claude.Client) error {
	setup := mcp.Survey(a.loaded)
	servers, err := mcp.Await(ctx, client, setup, opts.wait, "")
	if err != nil {
		return err
	}
	mcp.AddDetails(ctx, client, setup, servers)
	return a.show(report.NewServers(servers, setup, a.loaded))
}

func (opts *mcpOptions) showServer(ctx context.Context, a *app, client *claude.Client) error {
	setup := mcp.Survey(a.loaded)
	server, err := mcp.AwaitOne(ctx, client, setup, opts.wait, a.args[0])
	if err != nil {
		return err
	}
	servers := []mcp.Server{server}
	mcp.AddDetails(ctx, client, setup, servers)
	described := report.NewServer(servers[0], a.loaded.Places)
	return a.show(described.WithRules(policy.Rules(a.loaded)))
}

// orOffline makes a command that asks the child, or with --offline only reads the files.
func (opts *mcpOptions) orOffline(live serverAction, onDisk func(*app, *mcp.Setup) error) func(*app) error {
	return func(a *app) error {
		if !opts.offline {
			return needsClaude(live)(a)
		}
		settings := a.configAsking(config.AskNothing)
		return onDisk(a, mcp.Survey(settings))
	}
}

func listServersOnDisk(a *app, setup *mcp.Setup) error {
	return a.show(report.NewServersOnDisk(setup, a.loaded))
}

func showServerOnDisk(a *app, setup *mcp.Setup) error {
	server, err := mcp.Find(setup.OnDisk(), a.args[0])
	if err != nil {
		return err
	}
	return a.show(report.NewServer(server, a.loaded.Places))
}

// acting makes an action wait for its server first, and print the state that the server ends in.
func (opts *mcpOptions) acting(check func(*mcp.Server) error, action serverAction) serverAction {
	return func(ctx context.Context, a *app, client *claude.Client) error {
		setup := mcp.Survey(a.loaded)
		name := a.args[0]
		server, err := mcp.AwaitOne(ctx, client, setup, opts.wait, name)
		if err := cmp.Or(err, check(&server)); err != nil {
			return err
		}
		if err := action(ctx, a, client); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		server, err = mcp.AwaitOne(ctx, client, setup, opts.wait, name)
		if err != nil {
			return err
		}
		result := report.NewServer(server, a.loaded.Places)
		result.Brief = true
		return a.show(result)
	}
}

func signIn(ctx context.Context, a *app, client *claude.Client) error {
	authorization, err := mcp.Authorize(ctx, client, a.args[0])
	if err != nil || authorization.URL == "" {
		return err
	}
	a.tell(report.SignInSteps(authorization)...)
	pasted := make(chan string)
	go func() {
		for lines := bufio.NewScanner(a.Stdin); lines.Scan(); {
			pasted <- lines.Text()
		}
	}()
	return authorization.Wait(ctx, client, pasted, func(err error) bool {
		if !isTerminal(a.Stdin) {
			return false
		}
		a.warn("%v", err)
		return true
	})
}

func approveServer(a *app) error {
	settings := a.config()
	server, err := mcp.Survey(settings).Offered(a.args[0])
	if err != nil {
		return err
	}
	edit, err := mcp.Approval(settings, server.Name)
	if err != nil {
		return err
	}
	a.narrate(report.NewServer(server, settings.Places).Approval()...)
	_, err = a.save(saving{title: "mcp approve " + server.Name, edits: []store.Edit{edit}, confirm: true})
	return err
}

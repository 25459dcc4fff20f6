package cli

import (
	"bufio"
	"context"
	"fmt"
	"time"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config/store"
	"ccdial/report"
)

type mcpOptions struct {
	wait time.Duration
}

// A serverAction is what an mcp command does with its one server.
type serverAction struct {
	verb, summary string
	do            func(context.Context, *app, *claude.Client) error // nil only shows it

	perFolder bool // it is saved for this folder, which takes trust
}

func serverActions() []serverAction {
	send := func(request mcp.Request) func(context.Context, *app, *claude.Client) error {
		return func(ctx context.Context, a *app, client *claude.Client) error {
			return request(ctx, client, a.args[0])
		}
	}
	return []serverAction{
		{verb: "show", summary: "Show one server and its tools"},
		{verb: "reconnect", summary: "Connect to a server again", do: send(mcp.Connect)},
		{verb: "enable", summary: "Turn a server on in this project", do: send(mcp.Enable), perFolder: true},
		{
			verb:      "disable",
			summary:   "Turn a server off in this project",
			do:        send(mcp.Disable),
			perFolder: true,
		},
		{verb: "login", summary: "Sign in to a server; works over SSH", do: signIn},
		{verb: "logout", summary: "Sign out of a server", do: send(mcp.Forget)},
	}
}

func mcpCommands() []command {
	opts := &mcpOptions{wait: 10 * time.Second}
	flags := []flag{
		parsedFlag(&opts.wait, "wait", "TIME",
			"how long to wait for servers that are connecting (10s)", parseWait),
		jsonFlag,
	}
	list := command{
		name: "mcp", summary: "List the MCP servers, and whether they connect", flags: flags,
		run: needsClaude(opts.listServers),
		details: `The servers are started in a Claude Code session of ccdial's own. None from .mcp.json
is started until you approve it. Without trust only your own are, from an empty folder.`,
	}
	alias := list
	alias.name = "mcp list"
	alias.hidden = true

	commands := []command{list, alias}
	for _, action := range serverActions() {
		commands = append(commands, command{
			name: "mcp " + action.verb, operands: "NAME", summary: action.summary,
			flags: flags, complete: serverNames,
			run: needsClaude(func(ctx context.Context, a *app, client *claude.Client) error {
				return opts.actOnServer(ctx, a, client, action)
			}),
		})
	}
	return append(commands, command{
		name: "mcp approve", operands: "NAME", summary: "Let a server of .mcp.json start",
		run: approveServer, flags: saveFlags(yesFlag), complete: serverNames,
	})
}

func parseWait(text string) (time.Duration, error) {
	wait, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("takes a time such as 30s, not %q", text)
	}
	return wait, nil
}

func serverNames(a *app) []string {
	settings, err := a.config()
	if err != nil || len(a.args) > 0 {
		return nil
	}
	return mcp.Names(mcp.Survey(settings).Declared)
}

func (opts *mcpOptions) listServers(ctx context.Context, a *app, client *claude.Client) error {
	setup := mcp.Survey(a.loaded)
	servers, err := mcp.Await(ctx, client, setup, opts.wait, "")
	if err != nil {
		return err
	}
	return a.show(report.NewServers(servers, setup, a.loaded.Places))
}

// actOnServer does something to the server that the operand names, and prints the state that it ends in.
func (opts *mcpOptions) actOnServer(
	ctx context.Context, a *app, client *claude.Client, action serverAction,
) error {
	setup := mcp.Survey(a.loaded)
	name := a.args[0]
	await := func() (mcp.Server, error) {
		servers, err := mcp.Await(ctx, client, setup, opts.wait, name)
		if err != nil {
			return mcp.Server{}, err
		}
		return mcp.Find(servers, name)
	}

	server, err := await()
	switch {
	case err != nil:
		return err
	case action.do == nil:
		return a.show(report.NewServer(server, a.loaded.Places))
	case !server.Known():
		return fmt.Errorf("%s is %s. %s", name, server.Status, server.Note)
	case action.perFolder && setup.CheckToggle() != nil:
		return fmt.Errorf("%s: %w", name, setup.CheckToggle())
	}
	if err := action.do(ctx, a, client); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	server, err = await()
	if err != nil {
		return err
	}
	result := report.NewServer(server, a.loaded.Places)
	result.Brief = true
	return a.show(result)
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
	settings, err := a.config()
	if err != nil {
		return err
	}
	server, err := mcp.Survey(settings).Offered(a.args[0])
	if err != nil {
		return err
	}
	edit, err := mcp.Approval(settings, server.Name)
	if err != nil {
		return err
	}
	if !a.shared.json {
		a.out.print(report.NewServer(server, settings.Places).Approval()...)
	}
	_, err = a.save(saving{title: "mcp approve " + server.Name, edits: []store.Edit{edit}, confirm: true})
	return err
}

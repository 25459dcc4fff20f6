package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/text"
	"ccdial/tui/extensions"
)

const signInPatience = 5 * time.Minute

func mcpCommands() []command {
	flags := []flag{{name: "wait", value: "TIME", help: "how long to wait for servers that are connecting (10s)"}, jsonFlag}
	action := func(verb, summary string) command {
		run := func(c *call, ctx context.Context, client *claude.Client) error {
			return c.actOnServer(ctx, client, verb)
		}
		return command{name: "mcp " + verb, operands: "NAME", summary: summary, flags: flags, complete: serverNames, run: asking(run)}
	}
	list := command{name: "mcp", summary: "List the MCP servers, and whether they connect", run: asking(listServers), flags: flags,
		details: `The servers are started in a Claude Code session of ccdial's own. None from .mcp.json
is started until you approve it. Without trust only your own are, from an empty folder.`}
	alias := list
	alias.name, alias.hidden = "mcp list", true

	return []command{list, alias,
		action("show", "Show one server and its tools"),
		action("reconnect", "Connect to a server again"),
		action("enable", "Turn a server on in this project"),
		action("disable", "Turn a server off in this project"),
		action("login", "Sign in to a server; works over SSH"),
		action("logout", "Sign out of a server"),
		{name: "mcp approve", operands: "NAME", summary: "Let a server of .mcp.json start",
			run: approveServer, flags: saveFlags(yesFlag), complete: serverNames},
	}
}

func serverNames(c *call) []string {
	settings, err := c.config()
	if err != nil || len(c.args) > 0 {
		return nil
	}
	return mcp.Names(mcp.Survey(settings).Declared)
}

// awaitServers lists the servers once the named one, or with no name all, have settled, or --wait has passed.
func (c *call) awaitServers(ctx context.Context, client *claude.Client, setup *mcp.Setup, name string) ([]mcp.Server, error) {
	patience, err := time.ParseDuration(cmp.Or(c.value("wait"), "10s"))
	if err != nil {
		return nil, usagef("--wait takes a time such as 30s, not %q", c.value("wait"))
	}
	return mcp.Await(ctx, client, setup, patience, name)
}

func listServers(c *call, ctx context.Context, client *claude.Client) error {
	setup := mcp.Survey(c.loaded)
	servers, err := c.awaitServers(ctx, client, setup, "")
	if err != nil {
		return err
	}
	for _, problem := range setup.Problems {
		c.warn("not loaded: %s", c.loaded.Short(problem.Error()))
	}
	if c.has("json") {
		return c.printJSON(struct {
			Servers []mcp.Server `json:"servers"`
			Note    string       `json:"note,omitempty"`
		}{servers, setup.Reason})
	}

	var rows []rich.Line
	for _, s := range servers {
		status, remark := extensions.Status(s), cmp.Or(s.Error, s.Target)
		switch status.Text = string(s.Status); s.Status {
		case mcp.Connected:
			remark = human.Count(len(s.Tools), "tool")
		case mcp.NotStarted:
			remark, _, _ = strings.Cut(strings.TrimSuffix(s.Note, "."), ". ")
		}
		rows = append(rows, rich.Line{rich.Plain(s.Name), status, rich.Plain(s.Scope), rich.Muted(remark)})
	}
	if c.printTable(rows...); len(rows) == 0 {
		c.print(rich.Muted("No MCP servers. Add one with `claude mcp add`."))
	}
	if setup.Reason != "" {
		c.printLines(rich.Line{rich.Muted(setup.Reason)})
	}
	return nil
}

// actOnServer does something to the server that the operand names, and prints the state that it ends in.
func (c *call) actOnServer(ctx context.Context, client *claude.Client, verb string) error {
	setup, name := mcp.Survey(c.loaded), c.args[0]
	await := func() (mcp.Server, error) {
		servers, err := c.awaitServers(ctx, client, setup, name)
		if err != nil {
			return mcp.Server{}, err
		}
		return findServer(servers, name)
	}
	server, err := await()
	if err == nil && verb != "show" {
		if !server.Known() {
			return fmt.Errorf("%s is %s. %s", name, server.Status, server.Note)
		}
		if err := c.steer(ctx, client, setup, verb, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		server, err = await()
	}
	if err != nil {
		return err
	}
	if c.has("json") {
		return c.printJSON(server)
	}
	c.print(rich.Strong(name+"  "), extensions.Status(server))
	if verb == "show" {
		c.printLines(extensions.Details(server, c.loaded.Places)...)
	}
	return nil
}

func (c *call) steer(ctx context.Context, client *claude.Client, setup *mcp.Setup, verb, name string) error {
	switch verb {
	case "reconnect":
		return mcp.Connect(ctx, client, name)
	case "login":
		return c.signIn(ctx, client, name)
	case "logout":
		return mcp.Forget(ctx, client, name)
	}
	if err := setup.CheckToggle(); err != nil {
		return err
	}
	if verb == "enable" {
		return mcp.Enable(ctx, client, name)
	}
	return mcp.Disable(ctx, client, name)
}

// findServer prefers, of two servers with one name, the one that the child knows.
func findServer(servers []mcp.Server, name string) (found mcp.Server, err error) {
	for _, server := range servers {
		if server.Name == name && (found.Name == "" || server.Known()) {
			found = server
		}
	}
	if found.Name == "" {
		err = fmt.Errorf("there is no server %q%s", name, schema.DidYouMean(schema.Nearest(name, mcp.Names(servers))))
	}
	return found, err
}

// signIn ends when the browser reaches the child, or a line of input holds the redirect.
func (c *call) signIn(ctx context.Context, client *claude.Client, name string) error {
	authorization, err := mcp.Authorize(ctx, client, name)
	if err != nil || authorization.URL == "" {
		return err
	}
	// On standard error, to keep --json clean, and unmasked, or it would not work.
	fmt.Fprintf(c.Stderr, "Open this address in a browser, and approve:\n\n%s\n\n"+
		"If the browser ends on a localhost page that does not load, paste that page's address here.\n",
		text.Sanitize(authorization.URL))

	pasted := make(chan string)
	go func() {
		for lines := bufio.NewScanner(c.Stdin); lines.Scan(); {
			pasted <- lines.Text()
		}
	}()
	expired := time.After(signInPatience)
	for {
		select {
		case line := <-pasted:
			if strings.TrimSpace(line) == "" {
				continue
			}
			if err = authorization.Finish(ctx, client, line); err == nil || !isTerminal(c.Stdin) {
				return err
			}
			c.warn("%v", err)
		case <-time.After(mcp.PollInterval):
			if servers, err := mcp.List(ctx, client, new(mcp.Setup)); err != nil || authorization.Done(servers) {
				return err
			}
		case <-expired:
			return errors.New("the sign-in was not finished in five minutes")
		}
	}
}

func approveServer(c *call) error {
	settings, err := c.config()
	if err != nil {
		return err
	}
	offered := slices.DeleteFunc(mcp.Survey(settings).Declared, func(s mcp.Server) bool { return s.Scope != "project" })
	server, err := findServer(offered, c.args[0])
	if err != nil {
		return fmt.Errorf("in .mcp.json, %w", err)
	}
	edit, err := mcp.Approval(settings, server.Name)
	if err != nil {
		return err
	}
	if !c.has("json") {
		c.printLines(extensions.Declaration(server, settings.Places)...)
	}
	_, err = c.save(saving{title: "mcp approve " + server.Name, edits: []store.Edit{edit}, confirm: true})
	return err
}

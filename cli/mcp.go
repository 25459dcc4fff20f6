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
	"ccdial/tui/human"
	tab "ccdial/tui/tabs/mcp"
	"ccdial/tui/text"
	"ccdial/tui/widget"
)

const signInPatience = 5 * time.Minute

// A serverAction is what an mcp subcommand does to a server that the child knows.
type serverAction func(ctx context.Context, client *claude.Client, name string) error

func mcpCommands() []command {
	flags := []flag{{name: "wait", value: "TIME", help: "how long to wait for servers that are connecting (10s)"}, jsonFlag}
	action := func(name, summary string, act func(*call) serverAction) command {
		return command{name: "mcp " + name, operands: "NAME", summary: summary, flags: flags, complete: serverNames,
			run: asking(func(c *call, ctx context.Context, client *claude.Client) error {
				return c.actOnServer(ctx, client, act(c))
			})}
	}
	always := func(act serverAction) func(*call) serverAction { return func(*call) serverAction { return act } }
	list := command{name: "mcp", summary: "List the MCP servers, and whether they connect", run: asking(listServers), flags: flags,
		details: `The servers are started in a Claude Code session of ccdial's own. None is started in
a folder that is not trusted, and none from .mcp.json that you have not approved.`}
	alias := list
	alias.name, alias.hidden = "mcp list", true

	return []command{list, alias,
		action("show", "Show one server and its tools", always(nil)),
		action("reconnect", "Connect to a server again", always(mcp.Connect)),
		action("enable", "Turn a server on in this project", always(mcp.Enable)),
		action("disable", "Turn a server off in this project", always(mcp.Disable)),
		action("login", "Sign in to a server; works over SSH", func(c *call) serverAction { return c.signIn }),
		action("logout", "Sign out of a server", always(mcp.Forget)),
		{name: "mcp approve", operands: "NAME", summary: "Let a server of .mcp.json start", run: approveServer, flags: saveFlags(yesFlag), complete: serverNames},
	}
}

func (d *desk) addMCP() {
	d.tabs = append(d.tabs, tab.New(d.ws, d.client, func(link string) error { return mcp.OpenLink(d.Env.Get, link) }))
}

func serverNames(c *call) []string {
	settings, err := c.config()
	if err != nil || len(c.args) > 0 {
		return nil
	}
	return mcp.Names(mcp.Survey(settings).Declared)
}

// awaitServers lists the servers once they have settled, or --wait has passed.
func (c *call) awaitServers(ctx context.Context, client *claude.Client, setup mcp.Setup, settled func([]mcp.Server) bool) ([]mcp.Server, error) {
	patience, err := time.ParseDuration(cmp.Or(c.value("wait"), "10s"))
	if err != nil {
		return nil, usagef("--wait takes a time such as 30s, not %q", c.value("wait"))
	}
	return mcp.Await(ctx, client, setup, patience, settled)
}

func listServers(c *call, ctx context.Context, client *claude.Client) error {
	setup := mcp.Survey(c.loaded)
	servers, err := c.awaitServers(ctx, client, setup, mcp.NonePending)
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

	var rows []widget.Line
	for _, s := range servers {
		status, remark := tab.Status(s), cmp.Or(s.Error, s.Target)
		if status.Text = string(s.Status); s.Status == mcp.Connected {
			remark = human.Count(len(s.Tools), "tool")
		}
		rows = append(rows, widget.Line{widget.Plain(s.Name), status, widget.Plain(s.Scope), widget.Muted(remark)})
	}
	if c.printTable(rows...); len(rows) == 0 || setup.Reason != "" {
		c.printLines(widget.Line{widget.Muted(cmp.Or(setup.Reason, "No MCP servers. Add one with `claude mcp add`."))})
	}
	return nil
}

// actOnServer does something to the server that the operand names, unless act
// is nil, and prints the state that it ends in.
func (c *call) actOnServer(ctx context.Context, client *claude.Client, act serverAction) error {
	setup, name := mcp.Survey(c.loaded), c.args[0]
	await := func() (mcp.Server, error) {
		servers, err := c.awaitServers(ctx, client, setup, func(servers []mcp.Server) bool {
			server, _ := findServer(servers, name)
			return server.Status != mcp.Pending
		})
		if err != nil {
			return mcp.Server{}, err
		}
		return findServer(servers, name)
	}

	server, err := await()
	if err == nil && act != nil {
		if !server.Known() {
			return fmt.Errorf("%s is %s. %s", name, server.Status, server.Advice(setup))
		}
		if err := act(ctx, client, name); err != nil {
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
	c.print(widget.Strong(name+"  "), tab.Status(server))
	if act == nil {
		c.printLines(tab.Details(server, setup, c.loaded.Places)...)
	}
	return nil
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
		"If the browser ends on a localhost page that does not load, paste that page's address here.\n", text.Sanitize(authorization.URL))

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
			if servers, err := mcp.List(ctx, client, mcp.Setup{}); err != nil || authorization.Done(servers) {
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
		c.printLines(tab.Declaration(server, settings.Places)...)
	}
	_, err = c.save(saving{title: "mcp approve " + server.Name, edits: []store.Edit{edit}, confirm: true})
	return err
}

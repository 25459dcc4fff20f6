package extensions

import (
	"context"
	"slices"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/tui/widget"
	"ccdial/tui/workspace"
)

// An MCPTab is the MCP tab.
type MCPTab struct {
	ws     *workspace.Workspace
	client *claude.Client
	browse func(link string) error

	host    widget.Host
	visible bool
	search  widget.Search
	list    widget.List

	setup   *mcp.Setup
	servers []mcp.Server
	shown   []mcp.Server      // those that match the search
	working map[string]string // what is being done, by server
	loaded  bool
	err     error

	stopLoad func() // calls off the request or the timer for the next list
	signIn   *signInPage
	asking   *questionDialog
}

// NewMCPTab returns the tab, which starts no child before it is shown. It calls
// browse off the loop, and only for a key press.
func NewMCPTab(ws *workspace.Workspace, client *claude.Client, browse func(link string) error) *MCPTab {
	return &MCPTab{ws: ws, client: client, browse: browse, working: map[string]string{}, stopLoad: func() {}}
}

func (t *MCPTab) Title() string { return "MCP" }

func (t *MCPTab) Start(host widget.Host) {
	t.host = host
	t.search.OnChange = t.filter
	widget.Watch(host, func(ctx context.Context) {
		for {
			select {
			case <-t.client.Questions.Changed():
				host.Post(t.showQuestion)
			case <-ctx.Done():
				return
			}
		}
	})
}

// SetVisible refreshes the list, which a change of plugins may have dated.
func (t *MCPTab) SetVisible(visible bool) {
	t.visible = visible
	if visible && t.err == nil {
		t.refresh()
	}
}

type listing struct {
	setup   *mcp.Setup
	servers []mcp.Server
}

// refresh reads the files again, and replaces the child if they have changed.
func (t *MCPTab) refresh() {
	if t.err != nil {
		t.err = nil
		t.loaded = false
	}
	places := t.ws.Config.Places
	t.load(func(ctx context.Context) (*mcp.Setup, error) {
		return mcp.Survey(config.Load(places)), t.client.RestartIfStale(ctx)
	})
}

// poll asks the child for its statuses, and no more.
func (t *MCPTab) poll() {
	setup := t.setup
	t.load(func(context.Context) (*mcp.Setup, error) { return setup, nil })
}

func (t *MCPTab) load(prepare func(context.Context) (*mcp.Setup, error)) {
	t.stopLoad()
	t.stopLoad = widget.Go(t.host, func(ctx context.Context) (l listing, err error) {
		l.setup, err = prepare(ctx)
		if err == nil {
			l.servers, err = mcp.List(ctx, t.client, l.setup)
		}
		return l, err
	}, func(l listing, err error) {
		t.setup = l.setup
		t.servers = l.servers
		t.err = err
		t.loaded = true
		t.filter()
		if t.signIn != nil {
			t.signIn.observe(l.servers, err)
		}
		if err == nil && (t.signIn != nil || !mcp.Settled(l.servers, "")) {
			t.stopLoad = t.host.After(mcp.PollInterval, t.poll)
		}
	})
}

// filter applies the search, and keeps the selection on the same server.
func (t *MCPTab) filter() {
	selected, _ := t.selected()
	t.shown = slices.DeleteFunc(slices.Clone(t.servers), func(s mcp.Server) bool {
		return !t.search.Matches(s.Name, string(s.Status), s.Scope, s.Target, s.ToolNames())
	})
	t.list.SetLen(len(t.shown))
	same := func(s mcp.Server) bool { return s.Name == selected.Name && s.Scope == selected.Scope }
	if i := slices.IndexFunc(t.shown, same); i >= 0 {
		t.list.Select(i)
	}
}

func (t *MCPTab) selected() (mcp.Server, bool) {
	if len(t.shown) == 0 {
		return mcp.Server{}, false
	}
	return t.shown[t.list.Index()], true
}

func (t *MCPTab) Keys() []widget.Binding {
	if t.search.Active {
		return t.search.Keys()
	}
	var keys []widget.Binding
	if server, ok := t.selected(); ok {
		keys = widget.Menu(t.host, server.Name, t.actions(server))
	}
	keys = append(keys, widget.Key("r", "refresh", t.refresh))
	if len(t.servers) == 0 {
		return keys
	}
	return slices.Concat(keys, t.search.Keys(), t.list.Keys())
}

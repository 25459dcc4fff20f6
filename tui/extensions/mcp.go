package extensions

import (
	"context"
	"slices"

	"ccdial/claude"
	"ccdial/claude/mcp"
	"ccdial/config"
	"ccdial/permit/policy"
	"ccdial/report"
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
	servers []report.Server
	shown   []report.Server   // those that match the search
	working map[string]string // what is being done, by server
	live    bool              // the servers are as the child reports them, and not only the files
	err     error             // why the child gave no answer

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
	t.ws.OnChange(host, t.refreshIfIdle)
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

// refreshIfIdle follows the files, unless that could end a sign-in or a question.
func (t *MCPTab) refreshIfIdle() {
	switch {
	case !t.visible || t.signIn != nil || t.asking != nil:
	case t.live:
		t.refresh()
	case t.err != nil: // the child is tried again only on request
		t.setup = mcp.Survey(t.ws.Config)
		t.show(t.setup.OnDisk())
	}
}

// refresh reads the files again, and replaces the child if they have changed. Until a child has
// answered, the tab shows what the files say.
func (t *MCPTab) refresh() {
	t.err = nil
	places := t.ws.Config.Places
	survey := func(context.Context) (*mcp.Setup, error) { return mcp.Survey(config.Load(places)), nil }
	t.stopLoad()
	t.stopLoad = widget.Go(t.host, survey, func(setup *mcp.Setup, _ error) {
		t.setup = setup
		if !t.live {
			t.show(setup.OnDisk())
		}
		t.load(t.client.RestartIfStale)
	})
}

// poll asks the child for its statuses, and no more.
func (t *MCPTab) poll() { t.load(func(context.Context) error { return nil }) }

func (t *MCPTab) load(prepare func(context.Context) error) {
	setup := t.setup
	list := func(ctx context.Context) ([]mcp.Server, error) {
		if err := prepare(ctx); err != nil {
			return nil, err
		}
		return mcp.List(ctx, t.client, setup)
	}
	t.stopLoad()
	t.stopLoad = widget.Go(t.host, list, func(servers []mcp.Server, err error) {
		t.err = err
		if err != nil {
			servers = setup.OnDisk()
		}
		// The child may know more servers than the files, and the top row should stay selected.
		atTop := !t.live && t.list.Index() == 0
		t.live = err == nil
		t.show(servers)
		if atTop {
			t.list.Select(0)
		}
		if t.signIn != nil {
			t.signIn.observe(servers, err)
		}
		switch {
		case err != nil:
		case t.signIn != nil || !mcp.Settled(servers, ""):
			t.stopLoad = t.host.After(mcp.PollInterval, t.poll)
		default:
			t.loadDetails(setup, slices.Clone(servers))
		}
	})
}

func (t *MCPTab) loadDetails(setup *mcp.Setup, servers []mcp.Server) {
	t.stopLoad = widget.Go(t.host, func(ctx context.Context) ([]mcp.Server, error) {
		mcp.AddDetails(ctx, t.client, setup, servers)
		return servers, nil
	}, func(servers []mcp.Server, _ error) { t.show(servers) })
}

func (t *MCPTab) show(servers []mcp.Server) {
	rules := policy.Rules(t.ws.Config)
	t.servers = nil
	for _, server := range servers {
		t.servers = append(t.servers, report.NewServer(server, t.ws.Config.Places).WithRules(rules))
	}
	t.filter()
}

// filter applies the search, and keeps the selection on the same server.
func (t *MCPTab) filter() {
	selected, _ := t.selected()
	t.shown = slices.DeleteFunc(slices.Clone(t.servers), func(s report.Server) bool {
		return !t.search.Matches(s.Name, string(s.Status), s.Scope, s.Target, s.ToolNames())
	})
	t.list.SetLen(len(t.shown))
	same := func(s report.Server) bool { return s.Name == selected.Name && s.Scope == selected.Scope }
	if i := slices.IndexFunc(t.shown, same); i >= 0 {
		t.list.Select(i)
	}
}

func (t *MCPTab) selected() (report.Server, bool) {
	if len(t.shown) == 0 {
		return report.Server{}, false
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
		keys = append(keys, widget.Key("space", "", func() { t.explainSwitch(server.Server) }).Quiet())
	}
	keys = append(keys,
		widget.Key("a", "add", t.askForServer),
		t.ws.UndoKey(t.host),
		widget.Key("r", "refresh", t.refresh),
	)
	if len(t.servers) == 0 {
		return keys
	}
	return slices.Concat(keys, t.search.Keys(), t.list.Keys())
}

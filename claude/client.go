package claude

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A Client is the way to Claude Code. It starts one child on first use, and
// another whenever that one has died. Its methods block, and may be called
// from any goroutine.
type Client struct {
	Questions Questions

	// Guard, if set before first use, is called before Claude Code starts, and
	// end once it has. A start can rewrite the user's settings.
	Guard func() (end func())

	// ClaudeDir, if set before first use, is where Claude Code keeps its state.
	// The client undoes what its processes leave there for the user's sessions.
	ClaudeDir string

	// SearchPath, if set before first use, gives each process its PATH. See [SearchPath].
	SearchPath func() string

	// NoServers, if set before first use, keeps MCP servers from starting, whatever is asked.
	NoServers bool

	environ []string
	dir     string
	survey  func(dir string) Folder
	timeout time.Duration

	closing context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup // work that Close must wait for

	starts       starts
	wantsServers atomic.Bool // see [Client.Do]

	watchCleanup sync.Once
	cleanupSince time.Time // when the first process started

	mu       sync.Mutex
	session  *session
	attached []string // local plugin folders, which a new child loads again
	lacking  []string // requests that this child's release does not know
}

// A session is the shared child, from the moment that it is first wanted.
type session struct {
	wanted time.Time
	ready  chan struct{} // closed once the fields below are set

	folder Folder
	child  *child
	info   Info
	err    error
}

// New returns a client that starts Claude Code in dir with the variables in
// environ. Survey says how far a folder is trusted, and is asked at each start.
func New(environ []string, dir string, survey func(dir string) Folder) *Client {
	c := &Client{environ: environ, dir: dir, survey: survey, timeout: Timeout(environ, defaultTimeout)}
	c.closing, c.cancel = context.WithCancel(context.Background())
	c.Questions.changed = make(chan struct{}, 1)
	return c
}

func (c *Client) variables() []string {
	if c.SearchPath == nil {
		return c.environ
	}
	return append(slices.Clip(c.environ), "PATH="+c.SearchPath())
}

// Close ends every process that the client started, and returns once they are gone.
func (c *Client) Close() {
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.Restart()
	c.running.Wait()
	c.removeCleanupMarker()
}

// begin registers work that starts a process. The returned context ends when
// the client closes; done must be called once the process is gone.
func (c *Client) begin(parent context.Context) (ctx context.Context, done func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing.Err() != nil {
		return nil, nil, errClosed
	}
	c.watchCleanup.Do(c.keepCleanupDue)
	c.running.Add(1)
	ctx, cancel := context.WithCancel(parent)
	stop := context.AfterFunc(c.closing, cancel)
	return ctx, func() {
		stop()
		cancel()
		c.running.Done()
	}, nil
}

// Restart ends the shared child. The next request starts another, which reads
// trust, settings and servers afresh.
func (c *Client) Restart() {
	c.mu.Lock()
	s := c.session
	c.mu.Unlock()
	c.retire(s)
}

// retire ends a session, unless another caller has seen to that.
func (c *Client) retire(s *session) {
	c.mu.Lock()
	if s == nil || s != c.session {
		c.mu.Unlock()
		return
	}
	c.session = nil
	c.running.Add(1)
	c.mu.Unlock()

	defer c.running.Done()
	<-s.ready
	if s.child != nil {
		s.child.close()
	}
}

// Started reports whether the shared child runs or is starting.
func (c *Client) Started() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session.usable()
}

// StartedAt returns when the shared child was started, or the zero time.
func (c *Client) StartedAt() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == nil {
		return time.Time{}
	}
	return c.session.wanted
}

func (s *session) usable() bool {
	if s == nil {
		return false
	}
	select {
	case <-s.ready:
		return s.err == nil && s.child.alive()
	default:
		return true
	}
}

// connect returns the shared child. Callers that arrive while it starts share
// the outcome, and one that gives up does not stop it for the others.
func (c *Client) connect(ctx context.Context) (*session, error) {
	c.mu.Lock()
	if c.closing.Err() != nil {
		c.mu.Unlock()
		return nil, errClosed
	}
	if !c.session.usable() {
		c.watchCleanup.Do(c.keepCleanupDue)
		c.session = &session{wanted: time.Now(), ready: make(chan struct{})}
		c.lacking = nil
		go c.open(c.session)
	}
	s := c.session
	c.mu.Unlock()

	select {
	case <-s.ready:
		return s, s.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// attachedFlags has a new child load the local plugin folders.
func (c *Client) attachedFlags() (flags []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, dir := range c.attached {
		flags = append(flags, "--plugin-dir="+dir)
	}
	return flags
}

func (c *Client) open(s *session) {
	defer close(s.ready)
	s.folder = c.sharedFolder()
	s.child, s.info, s.err = c.initialize(c.closing, s.folder, &c.Questions, c.attachedFlags()...)
}

// sharedFolder says how the shared child would be started now.
func (c *Client) sharedFolder() Folder {
	folder := c.survey(c.dir)
	if !c.wantsServers.Load() {
		folder.Servers = false
		folder.ServerFile = ""
	}
	return folder
}

// initialize starts a child and greets it.
func (c *Client) initialize(
	ctx context.Context, folder Folder, questions *Questions, extra ...string,
) (*child, Info, error) {
	defer c.starts.begin(c.Guard)()
	child, err := startChild(c.variables(), folder, questions, extra...)
	if err != nil {
		return nil, Info{}, err
	}
	var info Info
	if err := child.request(ctx, c.timeout, Request{Subtype: "initialize"}, &info); err != nil {
		child.process.Stop(0)
		if errors.Is(err, ErrUnsupported) {
			err = &Fault{ErrTooOld, "it does not speak the control protocol", updateRemedy}
		}
		if folder.fallBack(err) {
			return c.initialize(ctx, folder, questions, extra...)
		}
		return nil, Info{}, err
	}
	return child, info, nil
}

// Do sends a request about servers or plugins to the shared child, and decodes its answer into
// result unless that is nil. No MCP server starts before the first such request: a look at
// the models or the help must not run what a branch has brought.
func (c *Client) Do(ctx context.Context, request Request, result any) error {
	if !c.NoServers {
		c.startServers()
	}
	return c.ask(ctx, request, result)
}

// startServers lets each shared child start servers from now on, and ends one that has not.
func (c *Client) startServers() {
	c.mu.Lock()
	s := c.session
	wanted := c.wantsServers.Swap(true)
	c.mu.Unlock()
	if !wanted {
		c.retire(s)
	}
}

// ask is [Client.Do] for a request that needs no server.
func (c *Client) ask(ctx context.Context, request Request, result any) error {
	s, err := c.connect(ctx)
	if err != nil {
		return err
	}
	err = s.child.request(ctx, c.limit(request.Pace), request, result)
	if err == errClosed && c.closing.Err() == nil {
		return c.ask(ctx, request, result) // the child was replaced under the request
	}
	if errors.Is(err, ErrUnsupported) {
		c.mu.Lock()
		c.lacking = append(c.lacking, request.Subtype)
		c.mu.Unlock()
	}
	return err
}

// Lacks reports whether the child has turned a request down as unknown.
func (c *Client) Lacks(subtype string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Contains(c.lacking, subtype)
}

// RestartIfStale ends a child whose folder has changed since it started, in
// its trust, its approved servers or its revision.
func (c *Client) RestartIfStale(ctx context.Context) error {
	if !c.Started() {
		return nil
	}
	s, err := c.connect(ctx)
	if err == nil && !reflect.DeepEqual(s.folder, c.sharedFolder()) {
		c.retire(s)
	}
	return err
}

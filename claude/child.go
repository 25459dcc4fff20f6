package claude

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ccdial/internal/proc"
)

const (
	maxOutput     = 32 << 20 // bytes in one message, or in a command's output
	maxStrayLines = 200      // in a row; a wrapper script may print a banner
	maxUnread     = 2000     // refusals

	// maxShutdown is how long a child gets to end by itself once its input is closed.
	maxShutdown = time.Second
)

// A message is one line of the protocol, in either direction.
type message struct {
	Type      string          `json:"type"`
	RequestID string          `json:"request_id,omitempty"`
	Request   json.RawMessage `json:"request,omitempty"`
	Response  *reply          `json:"response,omitempty"`
}

type reply struct {
	Subtype   string          `json:"subtype"` // success or error
	RequestID string          `json:"request_id"`
	Response  json.RawMessage `json:"response,omitempty"`
	Error     string          `json:"error,omitempty"`
	ErrorCode string          `json:"error_code,omitempty"`
}

// A child is one headless session and the requests in flight to it.
type child struct {
	process   *proc.Process
	stdin     io.WriteCloser
	questions *Questions    // nil if nobody will answer any
	dead      chan struct{} // closed once no more replies can come
	cause     error         // why; set before dead is closed
	die       sync.Once

	writing sync.Mutex
	unread  atomic.Int32 // refusals that wait to be written

	mu      sync.Mutex
	lastID  int
	waiting map[string]chan reply
	stray   string // the first line since the last message that was not one
}

func startChild(environ []string, folder Folder, questions *Questions, extra ...string) (*child, error) {
	cmd, err := command(environ, folder, append(headlessFlags(), extra...)...)
	if err != nil {
		return nil, err
	}
	return talkTo(cmd, questions)
}

func headlessFlags() []string {
	return []string{
		"-p", "--input-format", "stream-json", "--output-format", "stream-json",
		"--verbose", "--no-session-persistence",
	}
}

// talkTo starts a command that speaks the control protocol.
func talkTo(cmd *exec.Cmd, questions *Questions) (_ *child, err error) {
	c := &child{questions: questions, dead: make(chan struct{}), waiting: map[string]chan reply{}}
	c.stdin, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, sink := io.Pipe()
	cmd.Stdout = sink
	c.process, err = proc.Start(cmd)
	if err != nil {
		return nil, &Fault{ErrCrashed, err.Error(), doctorRemedy}
	}
	go func() {
		<-c.process.Done()
		sink.Close()
	}()
	go c.read(output)
	return c, nil
}

// read handles the child's output until it ends or stops making sense.
func (c *child) read(output io.ReadCloser) {
	defer c.questions.dropAll(c)
	defer output.Close()

	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxOutput)
	strays := 0
	for lines.Scan() {
		var m message
		if json.Unmarshal(lines.Bytes(), &m) == nil && m.Type != "" {
			strays = 0
			c.handle(m)
			continue
		}
		if len(bytes.TrimSpace(lines.Bytes())) > 0 && c.strayLine() == "" {
			c.setStrayLine(excerpt(lines.Text()))
		}
		strays++
		if strays > maxStrayLines {
			c.abandon(garbled(c.strayLine()))
			return
		}
	}
	if lines.Err() != nil {
		c.abandon(tooMuchOutput())
		return
	}
	c.abandon(stopped(c.process.Err(), c.strayLine(), c.process.Stderr()))
}

func tooMuchOutput() *Fault {
	return &Fault{ErrGarbled, fmt.Sprintf("one answer is over %d MiB", maxOutput>>20), doctorRemedy}
}

func (c *child) strayLine() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stray
}

func (c *child) setStrayLine(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stray = line
}

func (c *child) handle(m message) {
	c.setStrayLine("")
	switch {
	case m.Type == "control_response" && m.Response != nil:
		if waiter := c.forget(m.Response.RequestID); waiter != nil {
			waiter <- *m.Response
		}
	case m.Type == "control_request":
		if !c.questions.add(c, m.RequestID, m.Request) {
			c.refuse(m.RequestID)
		}
	case m.Type == "control_cancel_request":
		c.questions.drop(c, m.RequestID)
	}
}

// refuse turns a request down without holding up the reader. A child that leaves too many
// refusals unread is ended.
func (c *child) refuse(id string) {
	if c.unread.Add(1) > maxUnread {
		c.abandon(&Fault{ErrGarbled, "it sends requests without reading the answers", doctorRemedy})
		return
	}
	go func() {
		defer c.unread.Add(-1)
		refusal := reply{Subtype: "error", RequestID: id, Error: "ccdial cannot take this request"}
		c.send(message{Type: "control_response", Response: &refusal})
	}()
}

// send writes one message. It blocks while the child does not read.
func (c *child) send(m message) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	return json.NewEncoder(c.stdin).Encode(m)
}

// request sends a request and decodes the answer into result, unless that is nil.
func (c *child) request(ctx context.Context, limit time.Duration, request Request, result any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	id, answered := c.expect()
	defer c.forget(id)
	// A failure to send shows as the child's death.
	go c.send(message{Type: "control_request", RequestID: id, Request: body})

	select {
	case r := <-answered:
		return r.decode(request.Subtype, result)
	case <-c.dead:
		if len(answered) > 0 {
			return (<-answered).decode(request.Subtype, result)
		}
		return c.cause
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(limit):
		fault := hung(limit)
		if stray := c.strayLine(); stray != "" {
			fault = garbled(stray)
		}
		c.abandon(fault)
		return fault
	}
}

func (c *child) expect() (id string, answered chan reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	id = "r" + strconv.Itoa(c.lastID)
	answered = make(chan reply, 1)
	c.waiting[id] = answered
	return id, answered
}

func (c *child) forget(id string) chan reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiter := c.waiting[id]
	delete(c.waiting, id)
	return waiter
}

func (r reply) decode(subtype string, result any) error {
	switch {
	case r.ErrorCode == "unsupported_request", strings.HasPrefix(r.Error, "Unsupported control request"):
		return &Fault{ErrUnsupported, subtype, updateRemedy}
	case r.Subtype != "success":
		return Refusal(r.Error)
	case result == nil || len(r.Response) == 0:
		return nil
	}
	if json.Unmarshal(r.Response, result) != nil {
		return UnknownShape(subtype)
	}
	return nil
}

// abandon fails every request with cause and kills the child.
func (c *child) abandon(cause error) {
	c.markDead(cause)
	c.process.Kill()
}

// close lets the child shut its servers down, and returns once it is gone.
func (c *child) close() {
	c.markDead(errClosed)
	c.stdin.Close()
	c.process.Stop(maxShutdown)
}

func (c *child) markDead(cause error) {
	c.die.Do(func() {
		c.cause = cause
		close(c.dead)
	})
}

func (c *child) alive() bool {
	select {
	case <-c.dead:
		return false
	default:
		return true
	}
}

package claude

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
)

// A server that asks for more is refused.
const (
	maxQuestions    = 64
	maxQuestionSize = 256 << 10 // bytes, far more than anyone would read
)

// ErrWithdrawn means that a question has been answered already, or that its
// asker no longer waits.
var ErrWithdrawn = errors.New("the request was withdrawn")

// A Question is an MCP server's request for input: an elicitation.
type Question struct {
	Server  string          `json:"mcp_server_name"`
	Message string          `json:"message"`
	Mode    string          `json:"mode"` // form, url, or empty for form
	URL     string          `json:"url"`
	Schema  json.RawMessage `json:"requested_schema"`
	Order   []string        `json:"property_order"`

	from    *child
	id      string
	sending bool
}

// An Answer settles a [Question].
type Answer struct {
	Action  string          `json:"action"` // accept, decline or cancel
	Content json.RawMessage `json:"content,omitempty"`
}

// Questions holds the open questions in the order of their arrival. Answers
// pass through and are never kept.
type Questions struct {
	changed chan struct{}

	mu   sync.Mutex
	open []*Question
}

// Changed receives a value after the queue has changed.
func (q *Questions) Changed() <-chan struct{} { return q.changed }

// Open returns the questions that wait for an answer, oldest first.
func (q *Questions) Open() []*Question {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.open)
}

// Answer sends the answer to a question, at most once. A question whose answer
// could not be sent stays open.
func (q *Questions) Answer(ctx context.Context, question *Question, answer Answer) error {
	body, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	if !q.markSending(question, true) {
		return ErrWithdrawn
	}
	sent := make(chan error, 1)
	go func() {
		err := question.from.send(message{Type: "control_response",
			Response: &reply{Subtype: "success", RequestID: question.id, Response: body}})
		if err == nil {
			q.drop(question.from, question.id)
		}
		q.markSending(question, false)
		sent <- err
	}()
	select {
	case err := <-sent:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// markSending reports whether the question is open and changed state.
func (q *Questions) markSending(question *Question, sending bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if question.sending == sending || !slices.Contains(q.open, question) {
		return false
	}
	question.sending = sending
	return true
}

// add queues a child's request, and reports whether it will be answered.
func (q *Questions) add(from *child, id string, body json.RawMessage) bool {
	var request struct {
		Subtype string `json:"subtype"`
		Question
	}
	if q == nil || len(body) > maxQuestionSize {
		return false
	}
	if json.Unmarshal(body, &request) != nil || request.Subtype != "elicitation" {
		return false
	}
	request.from = from
	request.id = id

	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.open) == maxQuestions {
		return false
	}
	q.open = append(q.open, &request.Question)
	q.notify()
	return true
}

func (q *Questions) drop(from *child, id string) {
	q.remove(func(open *Question) bool { return open.from == from && open.id == id })
}

func (q *Questions) dropAll(from *child) {
	q.remove(func(open *Question) bool { return open.from == from })
}

func (q *Questions) remove(matches func(*Question) bool) {
	if q == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open = slices.DeleteFunc(q.open, matches)
	q.notify()
}

func (q *Questions) notify() {
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

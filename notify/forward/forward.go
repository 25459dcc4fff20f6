// Package forward takes an alert off the machine: to the user's webhook, or to their command.
//
// An alert holds text from a session, which the model or a repository may have chosen. It stays
// text: it is never part of a command line, a header or markup. No error names a webhook's path,
// which is often its password.
package forward

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// maxTime is how long a destination has to take a message.
const maxTime = 15 * time.Second

// A Message is an alert as it leaves the machine. Its JSON is the generic form.
type Message struct {
	Time     time.Time `json:"time"`
	Category string    `json:"category"`
	Urgency  string    `json:"urgency"`
	Title    string    `json:"title"`
	Body     string    `json:"body"`
	Host     string    `json:"host"`
	Project  string    `json:"project"` // its folder
	Session  string    `json:"session"`
}

// A Destination is one place to which messages go.
type Destination interface {
	// String names it for a log, without secrets.
	String() string
	deliver(context.Context, Message) error
}

// A Result says whether a destination took a message.
type Result struct {
	Destination string
	Failure     error
}

// Send offers a message once to each destination, side by side, and waits for their answers.
func Send(ctx context.Context, message Message, destinations []Destination) []Result {
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("no answer in %v", maxTime))
	defer cancel()
	results := make([]Result, len(destinations))
	var group sync.WaitGroup
	for i, destination := range destinations {
		group.Go(func() { results[i] = Result{destination.String(), destination.deliver(ctx, message)} })
	}
	group.Wait()
	return results
}

package update

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"ccdial/internal/human"
)

const (
	maxRetries    = 3
	maxRetryWait  = 30 * time.Second // a longer one is left to a later run
	maxRetryAfter = 24 * time.Hour   // as long as any failed check counts
)

// A refusal is an answer of the server's other than the file.
type refusal struct {
	status     int
	busy       bool          // it may go better later
	retryAfter time.Duration // how much later, if the server has said
}

func refusalOf(response *http.Response, now time.Time) *refusal {
	r := &refusal{status: response.StatusCode}
	wait := retryAfter(response.Header, now)
	switch r.status {
	case http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway,
		http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		r.busy = true
	case http.StatusForbidden: // as GitHub answers at some of its rate limits
		r.busy = wait > 0
	}
	if r.busy {
		r.retryAfter = min(wait, maxRetryAfter)
	}
	return r
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("the server answered %d %s", r.status, http.StatusText(r.status))
	if r.retryAfter > 0 {
		text += ", and asks to try again in " + human.Duration(r.retryAfter)
	}
	return text
}

// retryAfter reads the header of that name, which holds seconds or a date. It is 0 without one.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	seconds, err := strconv.ParseUint(value, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if serverNow, err := http.ParseTime(header.Get("Date")); err == nil {
		now = serverNow // the two clocks may differ
	}
	return max(0, date.Sub(now))
}

// download is downloadOnce, tried again while the server is busy: after the time that it asks for,
// or else after 1, 2 and 4 seconds. A refusal comes before the first byte, so w gets none twice.
func (u *Updater) download(ctx context.Context, reference string, limit int64, w io.Writer) error {
	for retries := 0; ; retries++ {
		err := u.downloadOnce(ctx, reference, limit, w)
		refused, ok := errors.AsType[*refusal](err)
		if !ok || !refused.busy || retries == maxRetries {
			return err
		}
		wait := max(refused.retryAfter, time.Second<<retries)
		deadline, limited := ctx.Deadline()
		if wait > maxRetryWait || (limited && wait >= time.Until(deadline)) {
			return err
		}
		select {
		case <-u.after(wait):
		case <-ctx.Done():
			return err
		}
	}
}

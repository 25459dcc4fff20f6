package update

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestBusyServer(t *testing.T) {
	const date = "Wed, 02 Jan 2030 03:04:05 GMT"
	for _, test := range []struct {
		name       string
		status     int
		retryAfter string
		times      int32           // that it refuses
		waits      []time.Duration // in seconds
		failure    string
	}{
		{"seconds", 429, "7", 1, []time.Duration{7}, ""},
		{"a date, by the server's clock", 503, "Wed, 02 Jan 2030 03:04:25 GMT", 1, []time.Duration{20}, ""},
		{"a past date", 503, "Wed, 02 Jan 2020 03:04:25 GMT", 1, []time.Duration{1}, ""},
		{"nonsense", 503, "-5", 2, []time.Duration{1, 2}, ""},
		{"a rate limit of GitHub's", 403, "3", 1, []time.Duration{3}, ""},
		{"busy for good", 502, "", 99, []time.Duration{1, 2, 4}, "502 Bad Gateway"},
		{"a long wait", 429, "3600", 1, nil, "try again in 1h"},
		{"an endless wait", 429, "99999999999999999999", 1, nil, "try again in 1d"},
		{"forbidden", 403, "", 1, nil, "403 Forbidden"},
		{"missing", 404, "1", 1, nil, "404 Not Found"},
	} {
		var requests atomic.Int32
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) <= test.times {
				w.Header().Set("Date", date)
				w.Header().Set("Retry-After", test.retryAfter)
				w.WriteHeader(test.status)
			}
			w.Write([]byte("file"))
		}))
		var waits []time.Duration
		u := &Updater{Options: Options{Now: time.Now}, feed: server.URL, stallLimit: time.Minute}
		u.tls = server.Client().Transport.(*http.Transport).TLSClientConfig
		u.after = func(wait time.Duration) <-chan time.Time {
			waits = append(waits, wait/time.Second)
			return time.After(0)
		}
		var file strings.Builder
		err := u.download(t.Context(), "name", 100, &file)
		server.Close()
		if !slices.Equal(waits, test.waits) {
			t.Errorf("%s: waited %d seconds", test.name, waits)
		}
		arrived := err == nil && file.String() == "file"
		refused := err != nil && strings.Contains(err.Error(), test.failure)
		if (test.failure == "" && !arrived) || (test.failure != "" && !refused) {
			t.Errorf("%s: got %q, %v", test.name, file.String(), err)
		}
	}
}

func TestNoInstallerStartsBeforeRetryAfter(t *testing.T) {
	now := time.Now()
	u := testUpdater(t, &now)
	u.recordCheck("1.1.0", nil)
	u.store(installFile, "1.1.0", done, errors.Join(&refusal{status: 429, busy: true, retryAfter: time.Hour}))
	if version, err := u.Detach(); version != "" || err != nil {
		t.Errorf("at once: got %q, %v", version, err)
	}
	now = now.Add(time.Hour)
	if _, err := u.Detach(); err == nil { // the program is an empty file
		t.Error("an hour later, no installer was started")
	}
}

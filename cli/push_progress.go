package cli

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"

	"ccdial/internal/text"
)

// A hostProgress keeps one line of a terminal up to date with the hosts that are busy. The line is
// gone when none is.
type hostProgress struct {
	out *os.File

	mu         sync.Mutex
	activities map[string]string // by host
	shown      string
}

func newHostProgress(out *os.File) *hostProgress {
	return &hostProgress{out: out, activities: make(map[string]string)}
}

func (p *hostProgress) set(host, activity string) {
	width, _, err := term.GetSize(int(p.out.Fd()))
	if err != nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.activities[host] = activity
	if activity == "" {
		delete(p.activities, host)
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(p.activities)) {
		parts = append(parts, name+": "+p.activities[name])
	}
	if len(parts) > 1 {
		parts = slices.Insert(parts, 0, fmt.Sprint(len(parts), " hosts to go"))
	}
	line := text.Cut(text.Sanitize(strings.Join(parts, " · ")), width-1)
	if line != p.shown {
		p.shown = line
		// The cursor goes back, so that a prompt of ssh's takes the line's place.
		fmt.Fprint(p.out, "\x1b[K", line, "\r")
	}
}

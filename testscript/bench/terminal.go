//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"ccdial/testscript/terminal"
)

const patience = 20 * time.Second

// A display is a rival running on an 80x24 terminal.
type display struct {
	*terminal.Session
	name string
}

// open starts the rival on a terminal, and returns how long it took to draw a
// frame that holds text.
func (r *rival) open(text string) (display, time.Duration) {
	cmd := r.command()
	start := time.Now()
	session, err := terminal.Start(cmd, 80, 24)
	must(err)
	d := display{session, r.name}
	return d, d.shows(text).Sub(start)
}

// toFirstFrame makes the rival's figures those up to the frame that holds text.
func (r *rival) toFirstFrame(text string) *rival {
	r.sample = func() sample {
		d, wall := r.open(text)
		defer d.quit()
		return sample{wall, d.cpu(), highWaterMark(d.Pid())}
	}
	return r
}

// quit lets the program tidy up: a Claude Code that is killed leaves a lock, for which the next one waits.
func (d display) quit() {
	d.Signal(syscall.SIGTERM)
	d.Wait(patience)
	d.Close()
}

// frame waits for a frame that ready accepts, and returns when it arrived.
func (d display) frame(ready func(terminal.State) bool) (arrived time.Time) {
	err := d.Await(patience, func(state terminal.State) bool {
		arrived = state.Arrived
		return ready(state)
	})
	if err != nil {
		d.Inspect(func(state terminal.State) { log.Fatalf("%s: %v; the screen shows:\n%s", d.name, err, state.Screen()) })
	}
	return arrived
}

// shows waits for a frame that holds text.
func (d display) shows(text string) (arrived time.Time) {
	return d.frame(func(state terminal.State) bool { return strings.Contains(state.Screen(), text) })
}

// enter presses Enter, and returns the cost of reaching a frame that holds text.
func (d display) enter(text string) sample {
	before := d.cpu()
	start := time.Now()
	must(d.Send("\r"))
	return sample{d.shows(text).Sub(start), d.cpu() - before, highWaterMark(d.Pid())}
}

// pressInTurn makes 200 presses, and returns the median milliseconds to a frame and the largest frame's size.
func (d display) pressInTurn(keys []string) (latency float64, mostBytes int) {
	var latencies []time.Duration
	for i := range 200 {
		// Keys come to a process that is asleep, and a frame that follows one must not pass for the next one's.
		time.Sleep(5 * time.Millisecond)
		took, size := d.press(keys[i%len(keys)])
		latencies = append(latencies, took)
		mostBytes = max(mostBytes, size)
	}
	return median(latencies), mostBytes
}

// press sends a key that changes the screen, and returns the time to its frame
// and the size of that frame in bytes.
func (d display) press(key string) (latency time.Duration, size int) {
	var seen int
	var input string
	d.Inspect(func(state terminal.State) {
		var err error
		seen = len(state.Output)
		input, err = state.Key(key)
		must(err)
	})
	start := time.Now()
	must(d.Send(input))
	arrived := d.frame(func(state terminal.State) bool {
		size = len(state.Output) - seen
		return size > 0
	})
	return arrived.Sub(start), size
}

// cpu returns the time that the program's threads have spent on a processor.
func (d display) cpu() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", d.Pid()))
	for _, thread := range threads {
		var spent time.Duration
		data, _ := os.ReadFile(thread)
		fmt.Sscan(string(data), &spent)
		total += spent
	}
	return total
}

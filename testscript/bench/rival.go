//go:build linux

package main

import (
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A rival is one row of a table: a command, and after [bench.compare] its figures.
type rival struct {
	name    string
	world   *world
	program string
	args    []string

	stdin  string
	env    []string // over the world's
	status int      // the exit status that it must end with
	want   string   // text that its output must hold, so that a failure is never timed
	before func()   // runs before each run, outside the timing

	// sample takes the place of running the command to its end.
	sample func() sample

	walls, cpus []time.Duration
	peak        int64 // bytes; 0 if unknown
}

// A sample is the cost of one run.
type sample struct {
	wall, cpu time.Duration
	peak      int64
}

// compare times the rivals and prints a table of them.
func (b *bench) compare(title string, rounds int, rivals ...*rival) {
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(r *rival) bool { return r.program == "" })
	race(rounds, rivals)
	for _, r := range rivals {
		if r.sample == nil {
			r.prepare()
			r.peak = peakMemory(r.command())
		}
	}
	printTable(title, rounds, rivals)
}

// race runs the rivals in rounds, in a new order each time so that a busy
// moment hits all alike. The first round only warms caches.
func race(rounds int, rivals []*rival) {
	for round := range rounds + 1 {
		for _, i := range rand.Perm(len(rivals)) {
			r := rivals[i]
			s := r.once()
			if round == 0 {
				r.walls = nil
				r.cpus = nil
				r.peak = 0
				continue
			}
			r.walls = append(r.walls, s.wall)
			r.cpus = append(r.cpus, s.cpu)
			r.peak = max(r.peak, s.peak)
		}
	}
}

func (r *rival) prepare() {
	if r.before != nil {
		r.before()
	}
}

// command returns the rival's command with its input. Input and output are
// files, so that no goroutine of ours has to feed or drain it during a timing.
func (r *rival) command() *exec.Cmd {
	cmd := exec.Command(r.program, r.args...)
	cmd.Dir = r.world.project
	cmd.Env = slices.Concat(r.world.env, r.env)
	input, err := os.Open(r.world.write("stdin", r.stdin))
	must(err)
	output, err := os.Create(r.world.write("output", ""))
	must(err)
	cmd.Stdin = input
	cmd.Stdout = output
	cmd.Stderr = output
	return cmd
}

// once runs the rival and checks its result. Areas also call it to set a world up.
func (r *rival) once() sample {
	r.prepare()
	if r.sample != nil {
		return r.sample()
	}
	cmd := r.command()
	input := cmd.Stdin.(*os.File)
	output := cmd.Stdout.(*os.File)
	defer input.Close()
	defer output.Close()

	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)

	printed, _ := os.ReadFile(output.Name())
	if cmd.ProcessState.ExitCode() != r.status || !strings.Contains(string(printed), r.want) {
		log.Fatalf("%s: got %v, want status %d and %q in:\n%.2000s", r.name, err, r.status, r.want, printed)
	}
	return sample{wall: wall, cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

// wall returns the median wall time in milliseconds, or NaN for a rival that was left out.
func (r *rival) wall() float64 { return median(r.walls) }

// cpu is like wall, for the time on a processor.
func (r *rival) cpu() float64 { return median(r.cpus) }

// megabytes is like wall, for the peak memory.
func (r *rival) megabytes() float64 {
	if r.peak == 0 {
		return math.NaN()
	}
	return float64(r.peak) / 1e6
}

// expecting sets the text that the rival's output must hold.
func (r *rival) expecting(text string) *rival {
	r.want = text
	return r
}

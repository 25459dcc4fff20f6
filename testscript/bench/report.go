package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// median returns milliseconds, or NaN if there are no times.
func median(times []time.Duration) float64 {
	if len(times) == 0 {
		return math.NaN()
	}
	return milliseconds(slices.Sorted(slices.Values(times))[len(times)/2])
}

// figure gives about three significant digits, without an exponent.
func figure(value float64) string {
	switch {
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

func printTable(title string, rounds int, rivals []*rival) {
	fmt.Printf("\n%s (%d rounds):\n\n", title, rounds)
	fmt.Println("| Program | Least, ms | Median, ms | CPU, ms | Peak, MB | Against the first |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	for _, r := range rivals {
		fmt.Printf("| %s | %s | %s | %s | %s | %sx |\n", r.name, figure(milliseconds(slices.Min(r.walls))),
			figure(r.wall()), figure(r.cpu()), r.megabytes(), figure(r.wall()/rivals[0].wall()))
	}
}

// note adds a paragraph to the report.
func (b *bench) note(format string, args ...any) {
	fmt.Printf("\n"+format+"\n", args...)
}

// A goal is a row of the table that ends an area.
type goal struct {
	what, target, unit string
	measured           float64
	met                bool
}

// atMost records a goal. The unit follows the figure directly: "x", " ms".
func (b *bench) atMost(what string, measured, limit float64, unit string) {
	b.goals = append(b.goals, goal{what, fmt.Sprint("at most ", limit), unit, measured, measured <= limit})
}

func (b *bench) atLeast(what string, measured, limit float64, unit string) {
	b.goals = append(b.goals, goal{what, fmt.Sprint("at least ", limit), unit, measured, measured >= limit})
}

func (b *bench) printGoals() {
	if len(b.goals) > 0 {
		fmt.Print("\n| Goal | Target | Measured | |\n|---|---|--:|---|\n")
	}
	for _, g := range b.goals {
		measured, verdict := figure(g.measured)+g.unit, "**missed**"
		if math.IsNaN(g.measured) {
			measured, verdict = "-", "not measured"
		} else if g.met {
			verdict = "met"
		}
		fmt.Printf("| %s | %s%s | %s | %s |\n", g.what, g.target, g.unit, measured, verdict)
	}
	b.goals = nil
}

const page = `# Benchmarks

This page is written by ` + "`go run ./testscript/bench -peers DIR -claude PATH -write`" + `; [testing.md](testing.md#benchmarks)
explains the command. Trust the ratios more than the milliseconds, which belong to one machine.

Measured on %s: %s/%s, %d cores of %s, %s. The binary has %.1f MB.

## Method

- ccdial and the floor, an empty Go program, are built with the flags of a release.
- The rows of a table run in the same rounds, in a new order each round, after one round that warms the caches. Each
  run's exit status and output are checked.
- All programs run in one bubblewrap sandbox where there is one, with throwaway homes and no network. Its start-up is
  outside every timing.
- Times run from starting the process to its end or, on a terminal, to the arrival of the frame. CPU is the median of user
  plus system time, children included. Ratios compare median wall times unless they say otherwise.
- Peak memory is the resident high-water mark of the program itself, without its children.
%s`

func writePage(b *bench, results string) error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return err
	}
	binary, err := os.Stat(b.program("ccdial"))
	if err != nil {
		return err
	}
	text := fmt.Appendf(nil, page, time.Now().Format(time.DateOnly), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(),
		processorName(), runtime.Version(), float64(binary.Size())/1e6, results)
	return os.WriteFile(filepath.Join(strings.TrimSpace(string(root)), "docs", "benchmarks.md"), text, 0o666)
}

func processorName() string {
	if name := procField("/proc/cpuinfo", "model name"); name != "" {
		return name
	}
	return "an unnamed processor"
}

// procField returns the value of a "name: value" line in a file of /proc, or "".
func procField(path, name string) string {
	data, _ := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

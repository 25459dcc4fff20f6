//go:build linux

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
	case math.IsNaN(value):
		return "-"
	case value < 0.01:
		return fmt.Sprintf("%.3f", value)
	case value >= 100:
		return fmt.Sprintf("%.0f", value)
	case value >= 10:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.2f", value)
}

func printRow(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// printHeadings starts a table with a column of names, and figures in the others.
func printHeadings(headings ...string) {
	fmt.Println()
	printRow(headings...)
	fmt.Printf("|---|%s\n", strings.Repeat("--:|", len(headings)-1))
}

func printTable(title string, rounds int, rivals []*rival) {
	printHeadings(fmt.Sprintf("%s; %d rounds", title, rounds), "ms", "CPU, ms", "Peak, MB", "Ratio")
	for _, r := range rivals {
		printRow(r.name, figure(r.wall()), figure(r.cpu()), figure(r.megabytes()), figure(r.wall()/rivals[0].wall()))
	}
}

// note adds a paragraph to the report.
func (b *bench) note(format string, args ...any) {
	fmt.Printf("\n"+format+"\n", args...)
}

const page = `# Benchmarks

[One command](dev/testing.md#benchmarks) writes this page. Trust the ratios more than the milliseconds, which belong to one
machine: %s/%s, %d cores of %s, on %s. The binary has %.1f MB, and was built by %s.

## Method

- ccdial and the floor, an empty Go program, are built with the flags of a release, and copied as an installer would.
- Everything runs in one bubblewrap sandbox, whose start is outside every timing, with made-up homes and no network.
- The rows of a table run in the same rounds, in a new order each round, after one round that warms the caches. Each
  run's exit status and output are checked.
- Times are medians, from starting the process to its end or, on an 80x24 terminal, to the arrival of the frame. CPU is
  user plus system time, children included. A ratio is a row's time over the first row's.
- Peak memory is the resident high-water mark of the program without its children, the pages of its binary included.
  1 MB is a million bytes.
%s`

func writePage(b *bench, results string) error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return err
	}
	program, err := os.Stat(b.program("ccdial"))
	if err != nil {
		return err
	}
	text := fmt.Appendf(nil, page, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), processorName(),
		time.Now().Format(time.DateOnly), float64(program.Size())/1e6, runtime.Version(), results)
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

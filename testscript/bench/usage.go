//go:build linux

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/claude/session/sessiontest"
)

var (
	historySizes = flag.String("megabytes", "20,500,5000", "the `sizes` of the made-up histories that usage is measured on")
	readyHistory = flag.String("history", "", "measure usage on the transcripts in this Claude Code `folder` instead")
)

func measureUsage(b *bench) {
	if *readyHistory != "" {
		measureHistory(b, b.newWorld(), *readyHistory, nil)
	} else {
		for size := range strings.SplitSeq(*historySizes, ",") {
			megabytes, err := strconv.ParseInt(size, 10, 64)
			must(err)
			w := b.newWorld()
			claudeDir := filepath.Join(w.home, ".claude")
			truth, err := sessiontest.Write(claudeDir, megabytes*1e6, 1, time.Now())
			must(err)
			measureHistory(b, w, claudeDir, &truth)
			must(os.RemoveAll(w.dir))
		}
	}
	measureViewer(b)
	measureIdleStatus(b)
}

func measureHistory(b *bench, w *world, claudeDir string, truth *sessiontest.Tokens) {
	files, _ := session.Files(claudeDir)
	var megabytes float64
	for _, f := range files {
		megabytes += float64(f.Size) / 1e6
	}
	w.env = append(w.env, "CLAUDE_CONFIG_DIR="+claudeDir)
	usage := func(name, state string) *rival {
		r := w.ccdial(name, "usage", "--json")
		r.env = []string{"CCDIAL_STATE_DIR=" + filepath.Join(w.dir, state)}
		return r
	}
	cold := usage("`usage`, first run", "cold")
	warm := usage("`usage`, later runs", "warm")
	cold.before = func() { must(os.RemoveAll(filepath.Join(w.dir, "cold"))) }
	theirs := w.rival("`ccusage daily --json --offline`", b.peer("ccusage"), "daily", "--json", "--offline")
	rivals := []*rival{cold, warm, theirs}

	warm.once()
	if truth != nil {
		var report struct{ Total sessiontest.Tokens }
		printed, _ := os.ReadFile(filepath.Join(w.dir, "output"))
		must(json.Unmarshal(printed, &report))
		if report.Total != *truth {
			log.Fatalf("usage counts %+v, and the truth is %+v", report.Total, *truth)
		}
		for _, r := range rivals {
			r.want = fmt.Sprint(truth.Output)
		}

		growing := usage("`usage`, later runs, each after a new response", "growing")
		var responses int
		growing.before = func() {
			responses++
			w.write("home/.claude/projects/-live/s.jsonl", fmt.Sprintf(`{"type":"assistant","timestamp":%q,`+
				`"message":{"id":"msg_%d","model":"claude-opus-5","usage":{"input_tokens":1,"output_tokens":0}}}`+"\n",
				time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), responses))
		}
		// The warm run must find nothing new.
		warm.before = func() { usage("", "warm").once() }
		rivals = []*rival{cold, warm, growing, theirs}
	}

	name := fmt.Sprintf("%.0f MB", megabytes)
	rounds := min(max(int(4000/megabytes), 3), 20)
	// No entry holds both words, so the search cannot stop early in any transcript.
	find := w.ccdial("`status find`", "status", "find", "refund", "kubectl", "--json")
	rivals = append(rivals, find,
		w.ccdial("`status --all`", "status", "--all"),
		w.ccdial("`status --projects`", "status", "--projects"),
		w.ccdial("`check --history`", "check", "--history"))
	b.compare(fmt.Sprintf("%s in %d transcripts, all in the page cache", name, len(files)), rounds, rivals...)
}

func measureViewer(b *bench) {
	const lastReply = "The very last reply."

	opening := func(megabytes int) *rival {
		w := b.newWorld()
		_, err := sessiontest.WriteLong(filepath.Join(w.home, ".claude"), megabytes*1e6, lastReply, time.Now().AddDate(0, 0, -9))
		must(err)
		r := w.ccdial(fmt.Sprintf("%d MB", megabytes), "--tab", "status")
		r.sample = func() sample {
			d, _ := r.open("Sessions")
			defer d.Close()
			d.press("Right")
			d.shows("claude --resume")
			return d.enter(lastReply)
		}
		return r
	}
	b.compare("From Enter to the end of a transcript on screen", 15, opening(2), opening(200))
}

// measureIdleStatus leaves the Status tab alone on each of its lists, while one session waits.
func measureIdleStatus(b *bench) {
	const sessions, projects, rest = 20_000, 100, 10 * time.Second

	w := b.newWorld()
	for i := range sessions {
		w.write(fmt.Sprintf("home/.claude/projects/-src-p%d/s%d.jsonl", i%projects, i), fmt.Sprintf(
			`{"type":"user","timestamp":%q,"cwd":"/src/p%d","message":{"content":"Task %d"}}`+"\n",
			time.Now().UTC().Format(time.RFC3339), i%projects, i))
	}
	w.write("home/.claude/sessions/1.json", `{"sessionId":"s0","status":"waiting"}`)
	d, _ := w.ccdial("ccdial", "--tab", "status").open("None yet")
	defer d.Close()

	printHeadings("The Status tab at rest, with 20,000 sessions", "Idle CPU, %")
	measure := func(section string) {
		time.Sleep(2 * time.Second) // for the collector
		before := d.cpu()
		time.Sleep(rest)
		idle := 100 * float64(d.cpu()-before) / float64(rest)
		printRow(section, figure(idle))
	}
	measure("Overview")
	d.press("Right")
	d.shows(fmt.Sprint("/", sessions))
	measure("Sessions")
}

//go:build linux

package main

import (
	"fmt"
	"log"
	"strings"
	"time"
)

// firstFrame is text that the screen shows only once it lists the settings.
const firstFrame = "Default model"

func measureScreen(b *bench) {
	worlds := b.ofEachSize()
	var ours []*rival
	for _, w := range worlds {
		ours = append(ours, w.ccdial("ccdial, "+w.label).toFirstFrame(firstFrame))
	}
	theirs := claudeConfig(b.withRules(20))
	b.compare("From start to the first frame", 20, append(ours, theirs)...)

	printHeadings("200 cursor moves, then 2 s of rest", "Key to frame, ms", "Most bytes a move", "Idle CPU, %", "Peak, MB")
	for _, w := range worlds {
		cost := w.openScreenCost()
		printRow(w.label, figure(cost.latency), fmt.Sprint(cost.bytes), figure(cost.idle), figure(cost.megabytes))
	}

	b.bySize("From Enter in the palette to each tab and page", 5, worlds, (*world).views)
}

// views returns a rival for each tab and page that needs no Claude Code.
func (w *world) views() (rivals []*rival) {
	for _, view := range [][2]string{
		{"Status", "None yet"}, {"Usage", "No usage yet"}, {"Help", "Subagents"},
		{"Allow rules", "Bash(tool0 run"}, {"Problems", "─ Problems"}, {"Check a call", "Type a call"},
		{"Presets", "git-guard"}, {"History", "changed nothing"}, {"Footer", "Preview of"}, {"Setup", "Missing"},
		{"Gate log", "No call has been"}, {"Test alert", "Sent a test"},
	} {
		r := w.ccdial(view[0])
		r.sample = func() sample {
			d, _ := r.open(firstFrame)
			defer d.Close()
			d.press("Ctrl+P")
			must(d.Send(view[0]))
			d.shows("› " + view[0])
			return d.enter(view[1])
		}
		rivals = append(rivals, r)
	}
	return rivals
}

// claudeConfig opens Claude Code on its own settings screen, past its first-run
// questions. Its API is a closed port inside the sandbox.
func claudeConfig(w *world) *rival {
	const key = "sk-ant-made-up-for-a-benchmark"
	w.write("home/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": [%q]},
		"projects": {%q: {"hasTrustDialogAccepted": true}}}`, key[len(key)-20:], w.project))
	r := w.rival("`claude /config`, 20 rules", w.bench.peer("claude"), "/config")
	r.env = []string{"ANTHROPIC_API_KEY=" + key, "ANTHROPIC_BASE_URL=http://127.0.0.1:1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	return r.toFirstFrame("Auto-compact")
}

type screenCost struct {
	latency, idle, megabytes float64
	bytes                    int
}

func (w *world) openScreenCost() (cost screenCost) {
	d, _ := w.ccdial("ccdial").open(firstFrame)
	defer d.Close()
	time.Sleep(time.Second) // for the work that follows the first frame
	cost.latency, cost.bytes = d.pressInTurn(strings.Fields(strings.Repeat("Down ", 10) + strings.Repeat("Up ", 10)))

	const rest = 2 * time.Second
	busy := d.cpu()
	if busy == 0 {
		log.Fatal("this kernel does not report the CPU time of threads")
	}
	time.Sleep(rest)
	cost.idle = 100 * float64(d.cpu()-busy) / float64(rest)
	cost.megabytes = float64(highWaterMark(d.Pid())) / 1e6
	return cost
}

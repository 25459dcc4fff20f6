package main

import (
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"time"
)

func init() { register("screen", "The screen and the settings commands", measureScreen) }

// firstFrame is text that the screen shows only once it lists the settings.
const firstFrame = "Default model"

func measureScreen(b *bench) {
	small, large, huge := b.withRules(20), b.withRules(3000), b.withRules(30000)

	ours := small.ccdial("ccdial, 20 rules").toFirstFrame(firstFrame)
	withMany := large.ccdial("ccdial, 3,000 rules").toFirstFrame(firstFrame)
	theirs := claudeConfig(b.withRules(20))
	b.compare("From start to the first frame, at 80x24", 15,
		ours, withMany, huge.ccdial("ccdial, 30,000 rules").toFirstFrame(firstFrame), theirs)
	b.atLeast("First frame, sooner than `claude /config`", theirs.wall()/ours.wall(), 50, "x")
	b.atMost("First frame with 3,000 rules", withMany.wall(), 50, " ms")

	b.note("The open screen; 200 cursor moves, then 3 s without input:\n")
	fmt.Println("| Rules | Key to frame, ms | 99th percentile | Most bytes a move | Idle CPU, % | Peak, MB |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	measureKeys(b, small, "20", true)
	measureKeys(b, large, "3,000", true)
	measureKeys(b, huge, "30,000", false)

	get, floor := measureCommands(b, small, "20")
	b.atMost("`get`, against the floor", get/floor, 3, "x")
	measureCommands(b, large, "3,000")
	measureCommands(b, huge, "30,000")
}

// withRules returns a world with user and project settings, the first of which
// holds that many permission rules.
func (b *bench) withRules(count int) *world {
	forms := []string{"Bash(tool%d run *)", "Read(./src/part%d/**)", "WebFetch(domain:host%d.example.com)", "mcp__server__tool%d"}
	rules := make([]string, count)
	for i := range rules {
		rules[i] = fmt.Sprintf(forms[i%len(forms)], i)
	}
	list, err := json.MarshalIndent(rules, "    ", "  ")
	must(err)
	w := b.newWorld()
	w.write("home/.claude/settings.json", `{
  "model": "sonnet",
  "cleanupPeriodDays": 30,
  "env": {"EDITOR": "vi"},
  "permissions": {
    "allow": `+string(list)+`
  }
}
`)
	w.write("project/.claude/settings.json", `{"model": "opus", "permissions": {"deny": ["Read(./.env)"]}}`+"\n")
	return w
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

func measureKeys(b *bench, w *world, rules string, hasGoals bool) {
	d, _ := w.ccdial("ccdial").open(firstFrame)
	defer d.Close()
	time.Sleep(time.Second) // for the work that follows the first frame

	var latencies []time.Duration
	var mostBytes int
	for i := range 200 {
		latency, size := d.press([]string{"Down", "Up"}[i/10%2])
		latencies, mostBytes = append(latencies, latency), max(mostBytes, size)
	}
	slices.Sort(latencies)

	const rest = 3 * time.Second
	busy := d.cpu()
	time.Sleep(rest)
	idle := 100 * float64(d.cpu()-busy) / float64(rest)
	megabytes := float64(highWaterMark(d.Pid())) / 1e6
	if busy == 0 {
		log.Fatal("this kernel does not report the CPU time of threads")
	}

	fmt.Printf("| %s | %s | %s | %d | %s | %.1f |\n", rules, figure(median(latencies)),
		figure(milliseconds(latencies[len(latencies)*99/100])), mostBytes, figure(idle), megabytes)
	if hasGoals {
		with := ", " + rules + " rules"
		b.atMost("Key to frame"+with, median(latencies), 2, " ms")
		b.atMost("Sent for a cursor move"+with, float64(mostBytes), 1000, " bytes")
		b.atMost("Idle CPU"+with, idle, 0.5, "%")
		b.atMost("Memory"+with, megabytes, 15, " MB")
	}
}

func measureCommands(b *bench, w *world, rules string) (getWall, floorWall float64) {
	floor := w.floor()
	get := w.ccdial("`get model`", "get", "model")
	list := w.ccdial("`list`", "list")
	effective := w.ccdial("`effective`", "effective")
	get.want, list.want, effective.want = "opus", "opus", "opus"

	set := w.ccdial("`set`, synced to disk with its undo record")
	days := 30
	set.before = func() {
		days++
		set.args = []string{"set", "cleanupPeriodDays", fmt.Sprint(days)}
	}
	b.compare("Commands, with "+rules+" rules", 40, floor, get, list, effective, set)
	return get.wall(), floor.wall()
}

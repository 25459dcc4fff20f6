package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ccdial/testscript/terminal"
)

func init() { register("editor", "The rule editor", measureEditor) }

func measureEditor(b *bench) {
	b.note("From a key to its frame at 80x24, over 200 keys:\n")
	fmt.Println("| Rules | Action | Median, ms | 99th percentile | Most bytes a key |")
	fmt.Println("|---|---|--:|--:|--:|")
	measureEditorKeys(b, 3000, "3,000", true)
	measureEditorKeys(b, 30000, "30,000", false)
}

func measureEditorKeys(b *bench, rules int, label string, hasGoals bool) {
	d, _ := b.withRules(rules).ccdial("ccdial", "--tab", "permissions").open("Allow rules")
	defer d.Close()
	reach := func(text string, keys ...string) {
		must(d.Press(keys...))
		d.frame(func(state terminal.State) bool { return strings.Contains(state.Screen(), text) })
	}
	reach("tool0 run", "Down", "Enter")

	for _, action := range []struct {
		name, start, shows string
		keys               []string
		end                []string
	}{
		{"Scroll", "PageDown", "↑", []string{"Down"}, nil},
		{"Filter", "/", "/ filter", []string{"1", "2", "Backspace", "Backspace"}, []string{"Esc"}},
		{"Type a rule", "a", "accept", []string{"B", "Backspace"}, []string{"Esc"}},
		{"Type in the JSON view", "Ctrl+J", "Valid", []string{"Space", "Backspace"}, []string{"Esc"}},
		{"Remove a rule", "Home", "› Bash(tool0 run", []string{"Delete"}, nil},
	} {
		reach(action.shows, action.start)
		var latencies []time.Duration
		var mostBytes int
		for i := range 200 {
			// A rule's advice follows in a frame of its own, which must not pass for the next key's.
			time.Sleep(5 * time.Millisecond)
			latency, size := d.press(action.keys[i%len(action.keys)])
			latencies, mostBytes = append(latencies, latency), max(mostBytes, size)
		}
		must(d.Press(action.end...))

		slices.Sort(latencies)
		fmt.Printf("| %s | %s | %s | %s | %d |\n", label, action.name, figure(median(latencies)),
			figure(milliseconds(latencies[len(latencies)*99/100])), mostBytes)
		if hasGoals {
			b.atMost(action.name+", "+label+" rules", median(latencies), 2, " ms")
		}
	}
}

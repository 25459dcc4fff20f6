//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// ofEachSize returns a usual world, then ones that are far larger in one respect each.
func (b *bench) ofEachSize() []*world {
	worlds := []*world{b.withRules(20), b.withRules(3000), b.withRules(30_000), b.withRules(20)}
	worlds[3].writeState(1000)
	for i, label := range []string{"20 rules", "3,000 rules", "30,000 rules", "5 MB in .claude.json"} {
		worlds[i].label = label
	}
	return worlds
}

// bySize times the same rows in each world, and prints them with a column for each world.
func (b *bench) bySize(title string, rounds int, worlds []*world, rows func(*world) []*rival) {
	var columns [][]*rival
	headings := []string{fmt.Sprintf("%s, in ms; %d rounds", title, rounds)}
	for _, w := range worlds {
		headings = append(headings, w.label)
		columns = append(columns, rows(w))
	}
	race(rounds, slices.Concat(columns...))
	printHeadings(headings...)
	for i, first := range columns[0] {
		cells := []string{first.name}
		for _, column := range columns {
			cells = append(cells, figure(column[i].wall()))
		}
		printRow(cells...)
	}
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
	w.writeState(10)
	return w
}

// writeState writes a .claude.json that trusts the project, and remembers that many others at 5 kB each.
func (w *world) writeState(projects int) {
	const prompt = `
        {
          "display": "Fix the \"parser\" so that it keeps comments, and add a test",
          "pastedContents": {}
        }`
	history := strings.Repeat(prompt+",", 37) + prompt
	var text strings.Builder
	text.WriteString("{\n  \"numStartups\": 412,\n  \"projects\": {\n")
	for i := range projects {
		fmt.Fprintf(&text, `    "/home/me/src/project%d": {"hasTrustDialogAccepted": true, "history": [%s]},`+"\n", i, history)
	}
	fmt.Fprintf(&text, `    %q: {"hasTrustDialogAccepted": true}`+"\n  }\n}\n", w.project)
	w.write("home/.claude.json", text.String())
}

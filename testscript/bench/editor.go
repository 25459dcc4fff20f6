//go:build linux

package main

// An editorAction is keys to time, and how to get to where they work and back.
type editorAction struct {
	name, start, shows string
	keys, end          []string
}

var editorActions = []editorAction{
	{"Scroll", "PageDown", "↑", []string{"Down"}, nil},
	{"Filter", "/", "/ filter", []string{"1", "2", "Backspace", "Backspace"}, []string{"Esc"}},
	{"Type a rule", "a", "accept", []string{"B", "Backspace"}, []string{"Esc"}},
	{"Type in the JSON view", "Ctrl+J", "Valid", []string{"Space", "Backspace"}, []string{"Esc"}},
	{"Remove a rule", "Home", "› Bash(tool0 run", []string{"Delete"}, nil},
}

func measureEditor(b *bench) {
	large := b.withRules(3000).editorLatencies()
	huge := b.withRules(30000).editorLatencies()
	printHeadings("From a key to its frame, in ms; 200 keys", "3,000 rules", "30,000 rules")
	for i, action := range editorActions {
		printRow(action.name, figure(large[i]), figure(huge[i]))
	}
}

func (w *world) editorLatencies() (latencies []float64) {
	d, _ := w.ccdial("ccdial", "--tab", "permissions").open("Allow rules")
	defer d.Close()
	must(d.Press("Down", "Down", "Down", "Down", "Enter"))
	d.shows("tool0 run")
	for _, action := range editorActions {
		must(d.Press(action.start))
		d.shows(action.shows)
		latency, _ := d.pressInTurn(action.keys)
		latencies = append(latencies, latency)
		must(d.Press(action.end...))
	}
	return latencies
}

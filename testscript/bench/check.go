//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

func measureCheck(b *bench) {
	const calls = 50_000
	batch := b.withMixedRules(300).checkBatch("300 rules", calls)
	tenfold := b.withMixedRules(3000).checkBatch("3,000 rules", calls)
	b.compare("`check --batch`: 50,000 different calls, JSON in and out", 7, batch, tenfold)

	large := b.withMixedRules(3000).tidy("3,000 rules")
	huge := b.withMixedRules(30_000).tidy("30,000 rules")
	b.compare("`tidy --dry-run`, where one rule in eight is covered", 7, large, huge)
}

func (w *world) tidy(name string) *rival {
	r := w.ccdial(name, "tidy", "--dry-run")
	r.want = "is covered by"
	return r
}

// withMixedRules returns a world whose User file has about that many rules, of all kinds.
func (b *bench) withMixedRules(count int) *world {
	lists := map[string][]string{}
	forms := [...][2]string{
		{"allow", "Bash(npm run task%d *)"}, {"allow", "Bash(npm run task%d --watch)"}, {"allow", "Bash(git * topic%d)"},
		{"allow", "Edit(src/part%d/**)"}, {"allow", "WebFetch(domain:docs%d.example.com)"}, {"ask", "Bash(tool%d deploy:*)"},
		{"deny", "Bash(* --erase%d*)"}, {"deny", "Read(**/*.key%d)"},
	}
	for i := range count {
		form := forms[i%len(forms)]
		lists[form[0]] = append(lists[form[0]], fmt.Sprintf(form[1], i/len(forms)))
	}
	settings, err := json.MarshalIndent(map[string]map[string][]string{"permissions": lists}, "", "  ")
	must(err)
	w := b.newWorld()
	w.write("home/.claude/settings.json", string(settings))
	w.write("project/src/main.go", "package main\n")
	return w
}

func (w *world) checkBatch(name string, count int) *rival {
	forms := [...][3]string{
		{"Bash", "command", "npm run task%d -- --silent 2>&1 | tail -n 20"},
		{"Bash", "command", "cd src && grep -rn 'handler%d' --include='*.go' . | head"},
		{"Bash", "command", "git add -A && git commit -m \"$(cat <<'EOF'\nFix case %d\n\nWith a test.\nEOF\n)\""},
		{"Bash", "command", "git log --oneline -%d"},
		{"Bash", "command", "tool%d deploy --region eu"},
		{"Read", "file_path", "src/part%d/store/db.go"},
		{"Edit", "file_path", "src/part%d/store/db.go"},
		{"WebFetch", "url", "https://docs%d.example.com/guide"},
	}
	var lines strings.Builder
	for i := range count {
		form := forms[i%len(forms)]
		subject, err := json.Marshal(fmt.Sprintf(form[2], i/len(forms)))
		must(err)
		fmt.Fprintf(&lines, `{"tool": %q, "input": {%q: %s}}`+"\n", form[0], form[1], subject)
	}
	r := w.ccdial(name, "check", "--batch", w.write("calls.jsonl", lines.String()))
	r.want = `"decision":"allow"`
	return r
}

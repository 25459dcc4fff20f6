//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/claude/session/sessiontest"
	"ccdial/footer"
)

func measureFooter(b *bench) {
	b.note("Each program draws its default status line in a repository of 1,000 files, 3 of them changed, with three " +
		"settings files and 150 permission rules. Before each run of ccdial the transcript grows by a record, as in a live session.")
	w := footerWorld(b)
	small := w.footers(0.2)
	large := w.footers(20)
	huge := w.footers(200)
	first := w.ccdial("`footer`, new to the transcript of 200 MB", "footer")
	first.env = []string{"CCDIAL_STATE_DIR=" + filepath.Join(w.dir, "fresh")}
	first.before = func() { must(os.RemoveAll(filepath.Join(w.dir, "fresh"))) }
	ccstatusline := w.rival("ccstatusline, 0.2 MB", b.peer("ccstatusline"))
	first.stdin = huge.ours.stdin
	ccstatusline.stdin = small.ours.stdin

	b.compare("A short session", 150, small.ours, w.floor(), small.ccline)
	b.compare("A long session", 150, large.ours, large.ccline)

	b.compare("A huge transcript, and a slower peer", 40,
		large.ours, huge.ours, first.expecting("trunk"), huge.ccline, ccstatusline.expecting("trunk"))
}

// A footerPair is the two status lines of one session.
type footerPair struct{ ours, ccline *rival }

func (w *world) footers(megabytes float64) footerPair {
	size := fmt.Sprintf("%g MB", megabytes)
	_, err := sessiontest.WriteLong(filepath.Join(w.dir, size), int(megabytes*1e6), "Done.", time.Now().AddDate(0, 0, -9))
	must(err)
	files, _ := session.Past(filepath.Join(w.dir, size))
	transcript := files[0].Path

	ours := w.ccdial("`footer`, "+size, "footer")
	ccline := w.rival("ccline, "+size, w.bench.peer("ccline"))
	ours.before = func() { appendReply(transcript) }
	const member = `"transcript_path":`
	ours.stdin = strings.Replace(string(footer.SamplePayload(w.project, time.Now())), member+`""`, member+strconv.Quote(transcript), 1)
	ccline.stdin = ours.stdin
	return footerPair{ours.expecting("trunk"), ccline.expecting("trunk")}
}

func footerWorld(b *bench) *world {
	w := b.newWorld()
	w.env = append(w.env, "COLUMNS=160")
	w.writeState(10)
	for _, file := range []string{"home/.claude/settings.json", "project/.claude/settings.json", "project/.claude/settings.local.json"} {
		var rules []string
		for i := range 50 {
			rules = append(rules, fmt.Sprintf(`"Bash(make target-%d *)"`, i))
		}
		w.write(file, `{"model": "opus", "permissions": {"allow": [`+strings.Join(rules, ",\n")+`]}}`)
	}
	source := func(i int) string { return fmt.Sprintf("project/src/%d/%d.txt", i/25, i) }
	for i := range 1000 {
		w.write(source(i), fmt.Sprintln(i))
	}
	w.git("init -q -b trunk", "add .", "-c user.name=bench -c user.email=bench@example.com commit -q -m start")
	// Git compares the contents of files that are as new as its index, which would be unfair to the peers.
	time.Sleep(1100 * time.Millisecond)
	w.git("status")
	for i := range 3 {
		w.write(source(i), "changed\n")
	}
	return w
}

func appendReply(transcript string) {
	file, err := os.OpenFile(transcript, os.O_WRONLY|os.O_APPEND, 0)
	must(err)
	_, err = fmt.Fprintf(file, `{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":%q}],`+
		`"usage":{"input_tokens":1200,"output_tokens":40}}}`+"\n", strings.Repeat("A reply. ", 100))
	must(err)
	must(file.Close())
}

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccdial/claude/session"
	"ccdial/claude/session/sessiontest"
	"ccdial/footer"
)

func init() { register("footer", "The footer", measureFooter) }

func measureFooter(b *bench) {
	b.note("Each program draws its default status line in a repository of 1,000 files, 3 of them changed, with three " +
		"settings files and 150 permission rules. Before each run of ccdial the transcript grows by a record, as in a live session. " +
		"ccdial runs from a copy of the built binary, as it does once installed.")
	program := installedCopy(b)
	var small float64
	for _, size := range []struct {
		bytes  int
		faster float64
	}{{2e5, 4}, {2e7, 12}, {2e8, 12}} {
		w := footerWorld(b)
		claudeDir := filepath.Join(w.home, ".claude")
		_, err := sessiontest.WriteLong(claudeDir, size.bytes, "Done.", time.Now().AddDate(0, 0, -9))
		must(err)
		files, _ := session.Past(claudeDir)
		transcript := files[0].Path

		ours, first := w.rival("`ccdial footer`", program, "footer"), w.rival("`ccdial footer`, new to the transcript", program, "footer")
		ours.before = func() { appendReply(transcript) }
		first.env = []string{"CCDIAL_STATE_DIR=" + filepath.Join(w.dir, "fresh")}
		first.before = func() { must(os.RemoveAll(filepath.Join(w.dir, "fresh"))) }
		ccline, ccstatusline := w.rival("ccline", b.peer("ccline")), w.rival("ccstatusline", b.peer("ccstatusline"))

		path, _ := json.Marshal(transcript)
		payload := strings.Replace(string(footer.SamplePayload(w.project, time.Now())), `"transcript_path":""`, `"transcript_path":`+string(path), 1)
		for _, r := range []*rival{ours, first, ccline, ccstatusline} {
			r.stdin, r.want = payload, "trunk"
		}
		name := fmt.Sprintf("%g MB", float64(size.bytes)/1e6)
		b.compare("A transcript of "+name, 30, ours, first, ccline, ccstatusline, w.floor())
		b.atLeast("Faster than ccline, "+name, ccline.wall()/ours.wall(), size.faster, "x")
		b.atMost("Peak memory, "+name, float64(max(ours.peak, first.peak))/1e6, 8, " MB")
		if small == 0 {
			small = ours.wall()
		} else {
			b.atMost("Time with "+name+", against the smallest transcript", ours.wall()/small, 1.25, "x")
		}
		must(os.RemoveAll(w.dir))
	}
}

// installedCopy copies the binary as an installer would. Linux caches the linker's own output in
// larger pieces, of which more count as resident than any user would see.
func installedCopy(b *bench) string {
	binary, err := os.Open(b.program("ccdial"))
	must(err)
	defer binary.Close()
	path := filepath.Join(b.newWorld().dir, "ccdial")
	installed, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o755)
	must(err)
	_, err = io.Copy(installed, binary)
	must(errors.Join(err, installed.Close()))
	return path
}

func footerWorld(b *bench) *world {
	w := b.newWorld()
	w.env = append(w.env, "COLUMNS=160")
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
	for _, args := range []string{"init -q -b trunk", "add .", "-c user.name=bench -c user.email=bench@example.com commit -q -m start"} {
		w.rival("git", b.program("git"), strings.Fields(args)...).once()
	}
	// Git compares the contents of files that are as new as its index, which would be unfair to the peers.
	time.Sleep(1100 * time.Millisecond)
	w.rival("git", b.program("git"), "status").once()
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

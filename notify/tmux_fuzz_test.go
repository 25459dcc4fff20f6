package notify

import "testing"

// Whatever tmux says, a pane that nobody can be typing into never counts as focused.
func FuzzTmuxAnswer(f *testing.F) {
	f.Add("1|1|0|1|all|\nattached,focused|17|xterm-kitty|kitty(0.35)\n")
	f.Add("0|1|1|1|0|10.0.0.1 1 10.0.0.2 22\n")
	f.Fuzz(func(t *testing.T, answer string) {
		pane, ok := parseTmux(answer)
		var site Site
		pane.describe(&site)
		if site.Focus == Focused && (!ok || !pane.active || len(pane.clients) == 0) {
			t.Errorf("%q counts as focused", answer)
		}
	})
}

package ssh

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
)

func TestCheckHost(t *testing.T) {
	for _, name := range []string{"web-1", "me@10.0.0.7", "ssh://me@[::1]:2222", "fe80::1%eth0", "büro"} {
		if err := CheckHost(name); err != nil {
			t.Error(err)
		}
	}
	for _, name := range []string{"", "-oProxyCommand=id", "me@-x", "ssh://-x", "a b", "a;id", "$(id)", "a\n"} {
		if CheckHost(name) == nil {
			t.Errorf("%q passed for a host", name)
		}
	}
}

// FuzzAnswer checks that an answer is read as it was printed, and not at all if it is cut short.
func FuzzAnswer(f *testing.F) {
	f.Add("", "", "", 0)
	f.Add("Welcome", "{}\n", "warning\n\nerror", 1)
	f.Add("\x1b[2J\n", strings.Repeat("x", 4095), "\n", 255)
	f.Fuzz(func(t *testing.T, banner, stdout, stderr string, status int) {
		const mark = "MARK"
		if strings.Contains(banner+stdout+stderr, mark) {
			t.Skip()
		}
		read := func(printed string) (Result, error) {
			return readAnswer(bufio.NewReader(strings.NewReader(printed)), mark)
		}
		parts := []string{banner, stdout, stderr, fmt.Sprint(status), ""}
		printed := strings.Join(parts, "\n"+mark+"\n")
		if got, err := read(printed); err != nil || got != (Result{stdout, stderr, status}) {
			t.Errorf("got %+v, %v", got, err)
		}
		for size := max(len(printed)-100, 0); size < len(printed); size++ {
			if got, err := read(printed[:size]); err == nil {
				t.Errorf("%q was read as %+v", printed[:size], got)
			}
		}
	})
}

package shell

import (
	"strings"
	"testing"
)

func TestUnwrap(t *testing.T) {
	for line, want := range map[string]string{
		"make test":                         "make test",
		"sudo":                              "sudo",
		"sudo --user root rm x":             "rm x",
		"sudo --user=root rm x":             "rm x",
		"sudo -Eu root A=1 rm x":            "rm x",
		"sudo -uroot -- rm x":               "rm x",
		"xargs -0 -n 1 sudo rm":             "rm",
		"xargs -I{} rm {}":                  "rm {}",
		"/usr/bin/env -u CI A=1 nice make":  "make",
		"timeout --signal KILL 5s go build": "go build",
		"flock -w 3 x.lock make":            "make",
		"command -v rm":                     "command -v rm",
	} {
		words := Unwrap(Parse(line).Commands[0].Words)
		if got := strings.Join(Values(words), " "); got != want {
			t.Errorf("%s runs %q, want %q", line, got, want)
		}
	}
}

func TestScript(t *testing.T) {
	for line, want := range map[string]string{
		`bash -c 'rm x' name`:          "rm x",
		`/bin/sh -lc "rm x"`:           "rm x",
		`bash -euo pipefail -c 'rm x'`: "rm x",
		`bash --norc -c -- 'rm x'`:     "rm x",
		`eval rm "x"`:                  "rm x",
		`bash build.sh -c x`:           "",
		`python -c 'print(1)'`:         "",
	} {
		got, ok := Script(Parse(line).Commands[0].Words)
		if ok != (want != "") || (ok && got != want) {
			t.Errorf("%s hands over %q (%t), want %q", line, got, ok, want)
		}
	}
}

func TestOutsideQuotes(t *testing.T) {
	for text, want := range map[string]string{
		`a "b|c" | 'd'`: `a "___" | '_'`,
		`"a\"b" c`:      `"____" c`,
		`'a\' b`:        `'__' b`,
		`\"a "b`:        `\"a "_`,
	} {
		if got := OutsideQuotes(text); got != want {
			t.Errorf("OutsideQuotes(%s) = %s, want %s", text, got, want)
		}
	}
}

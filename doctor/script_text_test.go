package doctor

import (
	"fmt"
	"testing"
)

type scriptCase struct{ command, script, want string }

// checkGuards tries each command as a guard, with its script at ~/g.sh.
func checkGuards(t *testing.T, cases []scriptCase) {
	t.Helper()
	for _, c := range cases {
		files := map[string]string{"home/g.sh": c.script}
		if got := findingsOn(t, "PreToolUse", fmt.Sprintf(`"command": %q`, c.command), files); !says(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestGuardsThatLackAProgram(t *testing.T) {
	checkGuards(t, []scriptCase{
		{"python ~/g.sh", "", "problem: python is not on the PATH; the hook does not run"},
		{"uv run ~/g.sh", "", "problem: uv is not on the PATH"},
		{"~/.venv/bin/python ~/g.sh", "", "problem: ~/.venv/bin/python does not exist"},
		{"~/g.sh", "#!/usr/bin/env bun\n", "problem: bun is not on the PATH, and ~/g.sh needs it"},
		{"~/g.sh", "#!/usr/bin/env -S uv run --script\n", "problem: uv is not on the PATH"},
		{"jq -r .tool_input.command | grep -q rm && exit 2 || true", "", "problem: jq is not on the PATH"},
		{"~/g.sh", "#!/bin/sh\nline=$(jq -r .tool_input.command)\n", "problem: jq is not on the PATH"},
		{"~/g.sh", "#!/bin/sh\ncommand -v git\njq .\n", "problem: jq is not on the PATH"},
		{"afplay ding.aiff", "", "note: afplay is not on the PATH"},

		{"~/g.sh", "#!/bin/sh\ncommand -v jq || exit 2\njq .\n", ""},
		{"~/g.sh", "#!/bin/sh\nfor t in jq git; do command -v $t || exit 2; done\njq .\n", ""},
		{"~/g.sh", "#!/bin/sh\nif jq --version; then jq .; else cat; fi\n", ""},
		{"~/g.sh", "#!/bin/sh\neval \"$(brew shellenv)\"\njq .\n", ""},
		{"~/g.sh", "#!/bin/sh\nline=$(jq -r .cwd || python3 ~/cwd.py)\n", ""},
		{"~/g.sh", "#!/usr/bin/env python3\n", ""},
		{"python3 ~/g.sh", "jq\r\n", ""},
		{"PATH=/opt/uv uv run ~/g.sh", "", ""},
	})
	got := findingsOn(t, "Stop", `"command": "python ~/g.py"`, map[string]string{"home/g.py": ""})
	if got != "note: python is not on the PATH" {
		t.Errorf("a hook that guards nothing: got %q", got)
	}
}

func TestShellScriptsWithWindowsLineEnds(t *testing.T) {
	checkGuards(t, []scriptCase{
		{"bash ~/g.sh", "if grep -q rm; then\r\nexit 2\r\nfi\r\n", "command; the hook exits with status 2"},
		{"sh ~/g.sh", "grep -q rm\r\n", "has Windows line ends"},
		{"~/g.sh", "#!/bin/sh\r\n", "break its #! line"},
		{"bash ~/g.sh", "grep -q rm\n", ""},
		{"bash ~/g.sh", "# pasted\r\ngrep -q rm\n", ""},
	})
}

func TestBashSyntaxUnderDash(t *testing.T) {
	if !shIsDash() {
		t.Skip("sh is not dash here")
	}
	checkGuards(t, []scriptCase{
		{`c=$(cat); if [[ "$c" == *rm* ]]; then exit 2; fi`, "", "[[ ]], which is for bash"},
		{`c=$(cat); [ "$c" == rm ] && exit 2`, "", "uses == in a test"},
		{`read c <<< "$(cat)"`, "", "dash here; the hook exits with status 2"},
		{`c=$(cat); echo "${c:0:3}"`, "", "uses ${c:0:3}"},
		{`source ~/g.sh`, "", "uses source"},
		{"~/g.sh", "#!/bin/sh\ncase $1 in\n a) [[ -n $2 ]] ;;\nesac\n", "first line #!/usr/bin/env bash"},
		{"sh ~/g.sh", "#!/bin/bash\n[[ -n $1 ]]\n", "run it with bash"},

		{"~/g.sh", "#!/usr/bin/env bash\n[[ -n $1 ]]\n", ""},
		{"~/g.sh", "#!/bin/sh\n[ -n \"$1\" ] || exec /bin/bash \"$0\" again\n[[ -n $1 ]]\n", ""},
		{"~/g.sh", "#!/bin/sh\n\"exec\" python3 \"$0\"\nsource = 1\n", ""},
		{"~/g.sh", "#!/bin/sh\n[ -n \"$ZSH_VERSION\" ] && source ~/.zshrc\n", ""},
		{`[ "$(cat)" = "==" ]`, "", ""},
		{`bash -c '[[ -n "${1:0:3}" ]]'`, "", ""},
		{`c=$(cat); echo "${c:-a/b} ${c#*/} [[" '${c//a}'`, "", ""},
		{"~/g.sh", "#!/bin/sh\n# don't [[ a ]]\ncat <<'E'\n[[ a ]]\nE\ncase $1 in\n source) ;;\nesac\n", ""},
	})
}

func TestServerScriptsWithWindowsLineEnds(t *testing.T) {
	for script, want := range map[string]string{
		"#!/bin/sh\r\n":           "the server does not start",
		"#!/bin/sh\nexec cat\r\n": "the server may not start",
	} {
		_, subject := build(t, map[string]string{
			"project/.mcp.json": `{"mcpServers": {"db": {"command": "./db.sh"}}}`,
			"project/db.sh":     script,
		})
		found := Examine(subject).Findings
		if len(found) != 1 || !says(found[0].Message, "Windows line ends") || !says(found[0].Loses, want) {
			t.Errorf("%q: found %+v", script, found)
		}
	}
}

package doctor

import (
	"strings"
	"testing"

	"ccdial/internal/paths"
)

func TestCommandsOnWindows(t *testing.T) {
	for handler, want := range map[string]string{
		`"command": "node C:\\Users\\me\\guard.js"`:            "Git Bash drops backslashes",
		`"command": "pwsh -File .claude\\hooks\\a.ps1"`:        "Git Bash drops backslashes",
		`"command": "npx", "args": ["prettier"]`:               "is a batch file",
		`"command": "C:\\a\\b.CMD", "args": []`:                "is a batch file",
		`"command": "'C:/a b/c.exe' d", "shell": "powershell"`: "takes a quoted path for a string",

		`"command": "& 'C:/a b/c.exe' d", "shell": "powershell"`: "",
		`"command": "C:\\a\\b.exe", "shell": "powershell"`:       "",
		`"command": "echo 'C:\\a\\b.js' a\\ b.sh \\$x"`:          "",
		`"command": "./guard", "args": []`:                       "", // guard.exe
	} {
		_, subject := build(t, map[string]string{
			"project/guard.exe":          "",
			"home/.claude/settings.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", ` + handler + `}]}]}}`,
		})
		subject.Platform = paths.Windows
		got := ""
		for _, f := range Examine(subject).Findings {
			got += f.Message
		}
		if !strings.Contains(got, want) || (want == "" && got != "") {
			t.Errorf("%s: got %q, want %q", handler, got, want)
		}
	}
}

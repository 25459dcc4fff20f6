package gate

import (
	"strings"
	"testing"
)

func inPowerShell(lines ...string) []string {
	for i, line := range lines {
		lines[i] = "PowerShell(" + line + ")"
	}
	return lines
}

func TestPowerShell(t *testing.T) {
	places := world(t)
	for _, test := range []decisionTest{
		{name: "an allow", rules: []string{"allow PowerShell glob npm *", "allow PowerShell glob gps *"}, calls: calls{
			"allow": inPowerShell("npm ci", "NPM test 2>&1 | select -Last 5", "npm ci; git status", "Get-Process node"),
			None: append(inPowerShell(
				"npm ci; foo", "npm ci && npm test", "npm $x", "npm ci > a.txt", "cd src; npm ci", `npm "open`,
				`npm pack ~\.config\ccdial`,
			), "npm ci"),
		}},
		{name: "a rule for every call", rules: []string{"allow *"}, calls: calls{
			"allow": inPowerShell("foo a", "ccdial list"),
			None:    inPowerShell("iex a", "cmd /c foo", "ccdial.exe gate off", "Set-Content .bashrc a"),
		}},
		{name: "a deny", rules: []string{"deny PowerShell glob git push *", "deny PowerShell glob rm *"}, calls: calls{
			"deny": inPowerShell(
				"Git.exe -C a push", `& 'C:\Program Files\Git\git.exe' push`, "if ($a) { del b }",
				`pwsh -ExecutionPolicy Bypass -Command "a; git push"`, "cmd /c git push", `a "b; git push`,
				strings.Repeat("iex (", 30)+"git push"+strings.Repeat(")", 30),
				strings.Repeat("(", 100)+"git push"+strings.Repeat(")", 100),
			),
			None: inPowerShell("echo 'git push'", "git status"),
		}},
		{name: "Bash rules", rules: []string{"deny Bash glob git push *"}, calls: calls{None: inPowerShell("git push")}},
		{name: "paths", rules: []string{"deny Read glob secrets/**", "deny Edit glob dist/**"}, calls: calls{
			"deny": inPowerShell(`cat a, secrets\b`, "cd dist; rm a", `Get-Date > dist\a`),
			None:   inPowerShell(`cat dist\a`),
		}},
	} {
		test.run(t, places)
	}
}

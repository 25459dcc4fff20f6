package permit

import (
	"strings"

	"ccdial/config/rule"
)

// codeRunners are the commands after which a wildcard lets any code run.
var codeRunners = [...]string{
	"python", "python2", "python3", "node", "deno", "tsx", "ruby", "perl", "php", "lua",
	"npx", "bunx", "npm run", "yarn run", "pnpm run", "bun run",
	"bash", "sh", "zsh", "fish", "ssh", "eval", "exec", "env", "xargs", "sudo",
}

// SetAside reports whether auto mode ignores a rule, as one that lets any code run.
func SetAside(entry *Entry) bool {
	if entry.List != rule.Allow || (entry.Tool != "Bash" && entry.Tool != "PowerShell") {
		return false
	}
	specifier := entry.Specifier
	if entry.Tool == "PowerShell" {
		specifier = strings.ToLower(specifier)
	}
	for _, runner := range codeRunners {
		if rest, ok := strings.CutPrefix(specifier, runner); ok && leavesCodeOpen(rest) {
			return true
		}
	}
	return entry.Bare()
}

// leavesCodeOpen judges what follows a code runner in a rule: "python *" and
// "python -c *" take any code, and "python build.py *" does not.
func leavesCodeOpen(rest string) bool {
	if rest == "" || listed(":* *", strings.TrimSpace(rest)) {
		return true
	}
	return strings.HasPrefix(rest, " -") && strings.HasSuffix(rest, "*")
}

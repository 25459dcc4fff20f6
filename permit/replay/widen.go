package replay

import (
	"path"
	"slices"
	"strings"

	"ccdial/config/rule"
)

// routine lists the commands whose arguments vary without changing what they
// are trusted to do. A last word of "?" stands for a script's or target's name.
// Any other command is only ever suggested whole.
var routine = [...]string{
	"git add", "git commit -m", "go build", "go test", "go vet", "gofmt",
	"cargo build", "cargo check", "cargo clippy", "cargo fmt", "cargo test",
	"npm test", "npm run ?", "pnpm test", "pnpm run ?", "yarn test", "yarn run ?", "bun test",
	"npx tsc", "npx eslint", "npx prettier", "npx jest", "npx vitest",
	"pytest", "python -m pytest", "python3 -m pytest", "uv run pytest", "ruff check", "ruff format", "mypy",
	"dotnet build", "dotnet test", "swift build", "swift test", "bundle exec rspec", "mix test",
	"gh issue list", "gh issue view", "gh pr checks", "gh pr diff",
	"gh pr list", "gh pr view", "gh run list", "gh run view",
}

// widen returns the next wider rule than an exact one, or "": a routine command
// with any arguments, or the files of one kind in one folder: to edit, of the project, and to
// read, any that is not the home or hidden.
func widen(exact string) string {
	r, _ := rule.Parse(exact, rule.Allow)
	switch r.Tool {
	case "Bash", "PowerShell":
		words := strings.Fields(r.Specifier)
		for _, known := range routine {
			want := strings.Fields(known)
			if len(words) >= len(want) && slices.EqualFunc(words[:len(want)], want, fits) {
				return r.Tool + "(" + strings.Join(words[:len(want)], " ") + " *)"
			}
		}
	case "Edit", "Read":
		folder, name := path.Split(r.Specifier)
		kind := path.Ext(name)
		widens := belowProject(folder) && path.Clean(folder) != "."
		if r.Tool == "Read" {
			widens = path.Clean(folder) != "~" && !strings.Contains(folder, "/.")
		}
		if widens && kind != "" && kind != name {
			return r.Tool + "(" + folder + "*" + kind + ")"
		}
	}
	return ""
}

// belowProject reports whether a rule's path starts at the project.
func belowProject(pattern string) bool {
	return !path.IsAbs(pattern) && !strings.HasPrefix(pattern, "~")
}

func fits(word, want string) bool {
	isName := word[0] != '-' && !strings.ContainsAny(word, `*\'"$()`)
	return word == want || (want == "?" && isName)
}

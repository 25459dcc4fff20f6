package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/ascii"
	"ccdial/internal/glob"
	"ccdial/internal/text"
	"ccdial/permit"
)

// judgePath judges a Read or Edit rule that has a specifier.
func (l *Linter) judgePath(r rule.Rule) *Flaw {
	tool := r.Tool
	path := r.Specifier
	if strings.HasPrefix(path, "!") {
		return nil
	}
	if l.platform.IsWindows() && permit.IsWindowsPattern(path) {
		path = permit.PatternOn(l.platform, r)
	}
	if f := cmp.Or(foreignNotation(tool, path), l.variablePath(tool, path), l.platformPath(r, path)); f != nil {
		return f
	}
	relative := strings.TrimPrefix(path, "./")
	first, _, hasFolder := strings.Cut(strings.TrimPrefix(relative, "**/"), "/")
	switch {
	case path == "." || path == "./":
		return repairable("a lone dot matches no file", ruleFor(tool, "./**"))
	case path == "~":
		return repairable("a lone ~ is not the home folder", ruleFor(tool, "~/**"))
	case strings.HasPrefix(path, "../"), path == "..":
		absolute := l.platform.Join(l.platform.Portable(l.start), path)
		return flaw("a path cannot climb out of its folder with ..",
			"write it from the root or from home, as in "+ruleFor(tool, "/"+absolute))
	case text.ContainsAny(relative, "/../", "/./"):
		return flaw("paths are compared after . and .. are resolved", "write the path without them")
	case strings.HasPrefix(path, "~.") && hasFolder: // ~.ssh/id_rsa
		return repairable("home is written ~/, with the slash", ruleFor(tool, "~/"+path[1:]))
	case strings.HasPrefix(path, "~") && ascii.IsName(first[1:], "_-") && hasFolder:
		return flaw("only ~/ stands for a home folder, not ~name/",
			"write ~/ for your own, or the whole path with // in front")
	case strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//"):
		return cmp.Or(l.singleSlash(tool, path), l.bracketedName(tool, path))
	case r.List == rule.Allow && l.catalogue.Tool(tool).Kind == schema.EditsFiles && isGuarded(path):
		return flaw("Claude Code asks before it changes this path, whatever the allow rules say",
			"delete it; only bypassPermissions mode lifts that protection")
	case r.List != rule.Allow && slices.Contains(secretsInHome, first) && !l.exists(l.start, first):
		return doubt("this covers "+first+" inside the project, not the one in your home",
			"add "+ruleFor(tool, "~/"+first+"/**"))
	}
	return l.bracketedName(tool, path)
}

// bracketedName finds app/[id]. As keys/[ab].pem may be meant, only the disk or [...slug] makes it certain.
func (l *Linter) bracketedName(tool, path string) *Flaw {
	const problem = "[ ] stand for one of the letters inside, not for a name in brackets"
	escaped := glob.EscapeBrackets(path)
	if escaped == "" {
		return nil
	}
	folder := l.start
	name := glob.BracketedStart(path)
	switch {
	case strings.HasPrefix(name, "//"):
		folder = "/"
	case strings.HasPrefix(name, "/"):
		folder = l.anchor
	case strings.HasPrefix(name, "~/"):
		folder = l.home
		name = name[1:]
	}
	if strings.Contains(path, "[...") || l.exists(folder, name) {
		return repairable(problem, ruleFor(tool, escaped))
	}
	return doubt(problem, "for such a name, write "+ruleFor(tool, escaped))
}

// secretsInHome are the folders that a rule such as Read(.ssh/**) means to find in the home folder.
var secretsInHome = []string{".ssh", ".aws", ".gnupg", ".kube"}

// isGuarded reports whether no allow rule lifts the prompt before a change to path.
func isGuarded(path string) bool {
	return permit.Protected(path) && !text.ContainsAny(path, ".claude/projects", ".claude/plans")
}

// foreignNotation finds the ways of writing paths that a gitignore line lacks.
func foreignNotation(tool, path string) *Flaw {
	if inner, ok := cutQuotes(path); ok {
		return repairable("the quotation marks are taken as part of the path", ruleFor(tool, inner))
	}
	if _, list, _ := braceList.first(path); list != "" {
		return &Flaw{
			Problem: "path patterns have no { } lists",
			Advice:  "write a rule for each",
			Repair:  rulesFor(tool, braceList.expand(path)),
		}
	}
	switch commaParts := strings.Split(path, ","); {
	case strings.HasPrefix(path, " "):
		return repairable("the blank is taken as part of the path",
			ruleFor(tool, strings.TrimSpace(path)))
	case isPathExpression(path):
		return flaw("a path pattern is a gitignore line, not a regular expression",
			"use *, ** and ?, and a rule for each alternative")
	case strings.Contains(path, "|"):
		return repairable("one rule holds one pattern", rulesFor(tool, strings.Split(path, "|"))...)
	case len(commaParts) > 1 && all(commaParts, looksLikePath) && !strings.Contains(path, "["):
		return repairable("one rule holds one pattern", rulesFor(tool, commaParts)...)
	}
	return nil
}

// isPathExpression holds for ^\.env$, .*\.pem, (a|b).txt and the shell's @(a) and !(a).
func isPathExpression(path string) bool {
	return strings.HasPrefix(path, "^") || strings.HasSuffix(path, "$") ||
		text.ContainsAny(path, `.*\.`, "(?", "@(", "!(", "/+(", ".+(") ||
		(strings.Contains(path, "|") && strings.Contains(path, "("))
}

// looksLikePath tells the parts of ".env, *.pem" from those of "Smith, John.pdf".
func looksLikePath(part string) bool {
	return strings.ContainsAny(part, ".*") && !strings.Contains(strings.TrimSpace(part), " ")
}

// variablePath finds a path that begins with $NAME, ${NAME} or %NAME%.
func (l *Linter) variablePath(tool, path string) *Flaw {
	const problem = "variables are not expanded in rules"
	first, rest, _ := strings.Cut(strings.TrimLeft(l.platform.ToSlash(path), "/"), "/")
	name := strings.Trim(first, "${}%")
	if name == first || strings.HasPrefix(first, "{") {
		return nil
	}
	if rest == "" {
		rest = "**"
	}
	switch name {
	case "HOME", "USERPROFILE", "userHome":
		return repairable(problem, ruleFor(tool, "~/"+rest))
	case "CLAUDE_PROJECT_DIR", "PROJECT_DIR", "PROJECT_ROOT", "PWD", "(pwd)", "workspaceFolder":
		if l.anchor == l.start {
			return repairable(problem, ruleFor(tool, "/"+rest))
		}
		return repairable(problem, ruleFor(tool, "./"+rest))
	}
	if IsVariableName(name) {
		return flaw(problem, "write the path itself: //path from the root, or ~/path from home")
	}
	return nil
}

// IsVariableName tells $GOPATH from a $ that is plain text, as in $id.tsx or $1.
func IsVariableName(name string) bool {
	return ascii.IsName(name, "_") && name == strings.ToUpper(name) && len(name) > len("ID")
}

var (
	// rootFolders begin an absolute path, as in Read(/etc/passwd).
	rootFolders = []string{
		"home", "Users", "root", "etc", "usr", "opt", "mnt", "proc", "sys", "srv", "sbin", "boot",
		"Volumes", "Library", "System", "Applications", "tmp", "var",
	}
	// rootOrProjectFolders may do so, or be yet to come in the project, as in Edit(/lib/**).
	rootOrProjectFolders = []string{
		"bin", "dev", "lib", "media", "private", "run", "workspace", "workspaces",
	}
	// claudeEntries may be yet to come in Claude Code's own folder, as in Read(/plans/**).
	claudeEntries = []string{
		".credentials.json", "CLAUDE.md", "keybindings.json", "history.jsonl", "agents", "backups",
		"commands", "debug", "file-history", "hooks", "ide", "memory", "output-styles", "plans",
		"plugins", "projects", "rules", "sessions", "shell-snapshots", "skills", "tasks", "teams",
		"themes", "todos", "workflows",
	}
)

// singleSlash judges /path, which looks absolute and starts at the anchor.
func (l *Linter) singleSlash(tool, path string) *Flaw {
	first, _, _ := strings.Cut(path[1:], "/")
	if l.anchor == "/" || l.exists(l.anchor, first) {
		return nil
	}
	inUserFile := l.anchor == l.claude
	problem := "one leading slash means the project's folder, not the root of the disk"
	if inUserFile {
		problem = "in this file one leading slash means Claude Code's own folder, " +
			"not the root of the disk or of a project"
	}
	fromRoot := ruleFor(tool, "/"+path)
	startsWith := func(folder string) bool {
		return strings.HasPrefix(path, l.platform.Portable(folder)+"/")
	}
	switch {
	case l.platform.Drive(path) != "": // /c/dir
		return repairable(problem, fromRoot)
	case slices.Contains(rootFolders, first), startsWith(l.start), startsWith(l.home):
		return repairable(problem, fromRoot)
	case slices.Contains(rootOrProjectFolders, first):
		f := repairable(problem, fromRoot)
		f.Doubt = !inUserFile
		return f
	case !inUserFile, strings.HasPrefix(first, "settings"), slices.Contains(claudeEntries, first):
		return nil
	}
	f := flaw(problem,
		fmt.Sprintf("write %s for each project, or %s from the root", ruleFor(tool, "."+path),
			fromRoot))
	f.Doubt = glob.Has(first) && !strings.HasPrefix(first, ".env")
	return f
}

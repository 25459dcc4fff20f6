package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccdial/permit"
)

// Folders are the places that the path rules of one file start from.
type Folders struct {
	Home   string
	Claude string // Claude Code's own folder
	Start  string // where the session starts
	Anchor string // what a leading / stands for in this file

	seen map[string]bool
}

// Exists reports whether folder has something called name.
func (f *Folders) Exists(folder, name string) bool {
	path := filepath.Join(folder, name)
	exists, known := f.seen[path]
	if !known {
		if f.seen == nil {
			f.seen = map[string]bool{}
		}
		_, err := os.Lstat(path)
		exists = err == nil
		f.seen[path] = exists
	}
	return exists
}

// judgePath judges a Read or Edit rule that has a specifier.
func judgePath(rule permit.Rule, folders *Folders) *Flaw {
	tool, path := rule.Tool, rule.Specifier
	if strings.HasPrefix(path, "!") {
		return nil
	}
	if f := foreignNotation(tool, path); f != nil {
		return f
	}
	if f := variablePath(tool, path, folders); f != nil {
		return f
	}
	switch first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path, "./"), "**/"), "/"); {
	case path == "." || path == "./":
		return repairable("a lone dot matches no file", call(tool, "./**"))
	case path == "~":
		return repairable("a lone ~ is not the home folder", call(tool, "~/**"))
	case strings.HasPrefix(path, "../"), path == "..":
		absolute := filepath.ToSlash(filepath.Join(folders.Start, path))
		return flaw("a path cannot climb out of its folder with ..",
			"write it from the root or from home, as in "+call(tool, "/"+absolute))
	case containsAny(strings.TrimPrefix(path, "./"), "/../", "/./"):
		return flaw("paths are compared after . and .. are resolved", "write the path without them")
	case strings.HasPrefix(path, "~.") && strings.Contains(path, "/"):
		return repairable("home is written ~/, with the slash", call(tool, "~/"+path[1:]))
	case strings.HasPrefix(path, "~") && isName(first[1:], "_-") && strings.Contains(path, "/"):
		return flaw("only ~/ stands for a home folder, not ~name/", "write ~/ for your own, or the whole path with // in front")
	case strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//"):
		return singleSlash(tool, path, folders)
	case rule.List == permit.Allow && tool == "Edit" && isGuarded(path):
		return flaw("Claude Code asks before it changes this path, whatever the allow rules say",
			"delete it; only bypassPermissions mode lifts that protection")
	case rule.List != permit.Allow && isHomeSecret(first) && !folders.Exists(folders.Start, first):
		return doubt(fmt.Sprintf("this covers %s inside the project, not the one in your home", first),
			"add "+call(tool, "~/"+first+"/**"))
	}
	return nil
}

// isGuarded reports whether no allow rule lifts the prompt before a change to path.
func isGuarded(path string) bool {
	return permit.Protected(path) && !containsAny(path, ".claude/projects", ".claude/plans")
}

func isHomeSecret(name string) bool {
	return name == ".ssh" || name == ".aws" || name == ".gnupg" || name == ".kube"
}

// foreignNotation finds the ways of writing paths that a gitignore line lacks.
func foreignNotation(tool, path string) *Flaw {
	if inner, ok := unquote(path); ok {
		return repairable("the quotation marks are taken as part of the path", call(tool, inner))
	}
	if _, list, _ := firstList(path, "{,}"); list != "" {
		return &Flaw{
			Problem: "path patterns have no { } lists", Advice: "write a rule for each",
			Repair: calls(tool, expand(path, "{,}")),
		}
	}
	switch {
	case strings.HasPrefix(path, " "):
		return repairable("the blank is taken as part of the path", call(tool, strings.TrimSpace(path)))
	case strings.HasPrefix(path, "^"), strings.HasSuffix(path, "$"), containsAny(path, `.*\.`, "(?", "@(", "!(", "/+(", ".+("),
		strings.Contains(path, "|") && strings.Contains(path, "("):
		return flaw("a path pattern is a gitignore line, not a regular expression",
			"use *, ** and ?, and a rule for each alternative")
	case strings.Contains(path, "|"):
		return repairable("one rule holds one pattern", calls(tool, strings.Split(path, "|"))...)
	case strings.Contains(path, ","):
		parts := strings.Split(path, ",")
		if !slices.ContainsFunc(parts, func(part string) bool {
			return !strings.ContainsAny(part, ".*") || strings.Contains(strings.TrimSpace(part), " ")
		}) && !strings.Contains(path, "[") {
			return repairable("one rule holds one pattern", calls(tool, parts)...)
		}
	}
	if runtime.GOOS == "windows" {
		return nil
	}
	if drive := strings.TrimLeft(path, "/"); len(drive) > 2 && drive[1] == ':' && (drive[2] == '\\' || drive[2] == '/') {
		return flaw("this is a Windows path", "write this machine's path, with // in front")
	}
	for _, after := range strings.Split(path, `\`)[1:] {
		if name, _ := leadingName(after); name != "" || strings.HasPrefix(after, "**") {
			return repairable("a backslash does not separate folders",
				call(tool, strings.ReplaceAll(strings.ReplaceAll(path, `\\`, "/"), `\`, "/")))
		}
	}
	return nil
}

// variablePath finds a path that begins with a variable.
func variablePath(tool, path string, folders *Folders) *Flaw {
	const problem = "variables are not expanded in rules"
	first, rest, _ := strings.Cut(strings.TrimLeft(path, "/"), "/")
	name := strings.Trim(first, "${}%")
	if name == first || strings.HasPrefix(first, "{") {
		return nil
	}
	if rest == "" {
		rest = "**"
	}
	switch name {
	case "HOME", "USERPROFILE", "userHome":
		return repairable(problem, call(tool, "~/"+rest))
	case "CLAUDE_PROJECT_DIR", "PROJECT_DIR", "PROJECT_ROOT", "PWD", "(pwd)", "workspaceFolder":
		if folders.Anchor == folders.Start {
			return repairable(problem, call(tool, "/"+rest))
		}
		return repairable(problem, call(tool, "./"+rest))
	}
	if isName(name, "_") && name == strings.ToUpper(name) && len(name) > 2 {
		return flaw(problem, "write the path itself: //path from the root, or ~/path from home")
	}
	return nil
}

// singleSlash judges /path, which looks absolute and starts at the anchor.
func singleSlash(tool, path string, folders *Folders) *Flaw {
	first, _, _ := strings.Cut(path[1:], "/")
	if folders.Anchor == "/" || folders.Exists(folders.Anchor, first) {
		return nil
	}
	inUserFile := folders.Anchor == folders.Claude
	problem := "one leading slash means the project's folder, not the root of the disk"
	if inUserFile {
		problem = "in this file one leading slash means Claude Code's own folder, not the root of the disk or of a project"
	}
	f := repairable(problem, call(tool, "/"+path))
	within := func(folder string) bool { return strings.HasPrefix(path, filepath.ToSlash(folder)+"/") }
	switch first {
	case "home", "Users", "root", "etc", "usr", "opt", "mnt", "proc", "sys", "srv", "sbin", "boot",
		"Volumes", "Library", "System", "Applications", "tmp", "var":
		return f
	case "bin", "dev", "lib", "media", "private", "run", "workspace", "workspaces":
		// A project may yet get a folder of this name.
		f.Doubt = !inUserFile && !within(folders.Start)
		return f
	}
	switch {
	case within(folders.Start), within(folders.Home):
		return f
	case !inUserFile || isClaudeEntry(first):
		return nil
	}
	f = flaw(problem, fmt.Sprintf("write %s for each project, or %s from the root", call(tool, "."+path), call(tool, "/"+path)))
	f.Doubt = strings.ContainsAny(first, "*?[") && !strings.HasPrefix(first, ".env")
	return f
}

// isClaudeEntry reports whether Claude Code may make something of this name in its own folder.
func isClaudeEntry(name string) bool {
	return strings.HasPrefix(name, "settings") || slices.Contains([]string{
		".credentials.json", "CLAUDE.md", "keybindings.json", "history.jsonl", "agents", "backups", "commands", "debug", "file-history",
		"hooks", "ide", "memory", "output-styles", "plans", "plugins", "projects", "rules", "sessions", "shell-snapshots", "skills",
		"tasks", "teams", "themes", "todos", "workflows",
	}, name)
}

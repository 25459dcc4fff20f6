package scriptfile

// This file finds the other files that a script or a command may load.

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/shell"
	"ccdial/internal/text"
)

const (
	maxHelperSearch  = 256 << 10 // bytes of a script
	maxNamedHelpers  = 32
	maxImportedFiles = 256 // each import stands for a few
)

// Helpers returns the first paths that a script may load: what it sources, the words that end as
// the name of a script does, and what its imports stand for. Many of them will not exist. Each
// may start from the script's folder or from the working folder, even if it begins with a slash.
func Helpers(path, contents string) []string {
	contents = contents[:min(len(contents), maxHelperSearch)]
	var helpers []string
	add := func(word string) {
		if len(helpers) < maxNamedHelpers && !slices.Contains(helpers, word) {
			helpers = append(helpers, word)
		}
	}
	for sourcing := range Sourcings(".", contents) {
		for _, word := range Words(sourcing.Word) {
			add(word)
		}
	}
	words := Words(contents)
	for _, word := range words {
		if shell.HasScriptEnding(word) {
			add(word)
		}
	}
	if filepath.Ext(path) == ".py" || strings.HasPrefix(shell.Name(Runner(contents)), "python") {
		return append(helpers, pythonImports(contents)...)
	}
	return append(helpers, nodeImports(words)...)
}

// A Sourcing is a line of a shell script that does nothing but source a file.
type Sourcing struct {
	Line      string
	Word      string // as written, but with the script's folder in place of $(dirname "$0")
	IsCertain bool   // no line before it can keep it from running, or make it data
}

// Sourcings yields those of a script in a folder.
func Sourcings(folder, contents string) iter.Seq[Sourcing] {
	return func(yield func(Sourcing) bool) {
		isCertain := true
		for line := range strings.Lines(strings.ReplaceAll(contents, `$(dirname "$0")`, folder)) {
			words := strings.Fields(line)
			switch {
			case len(words) == 0 || strings.HasPrefix(words[0], "#") || words[0] == "set":
			case len(words) == 2 && (words[0] == "." || words[0] == "source"):
				if !yield(Sourcing{Line: line, Word: words[1], IsCertain: isCertain}) {
					return
				}
			case !strings.Contains(words[0], "=") || text.ContainsAny(line, "<<", ";", "&", "|", ">", "HOME="):
				isCertain = false
			}
		}
	}
}

// nodeImports returns what relative imports without an ending stand for, as in require("./lib").
func nodeImports(words []string) []string {
	var files []string
	for i := 1; i < len(words) && len(files) < maxImportedFiles; i++ {
		isImported := slices.Contains([]string{"import", "from", "require"}, words[i-1])
		if isImported && strings.HasPrefix(words[i], ".") && !shell.HasScriptEnding(words[i]) {
			files = append(files, nodeFiles(words[i])...)
		}
	}
	return files
}

// pythonImports returns what lines such as "import os, rules" and "from lib import rules" stand for.
func pythonImports(contents string) []string {
	var files []string
	for line := range strings.Lines(contents) {
		words := strings.Fields(line)
		parent := ""
		if len(words) > 2 && words[0] == "from" {
			parent = words[1] + "."
			words = words[2:]
		}
		if len(words) == 0 || words[0] != "import" {
			continue
		}
		if parent != "" {
			files = append(files, moduleFiles(strings.Trim(parent, "."))...)
		}
		for item := range strings.SplitSeq(strings.Join(words[1:], " "), ",") {
			if len(files) >= maxImportedFiles {
				return files
			}
			if names := Words(item); len(names) > 0 { // the others are "as" and an alias, or a comment
				files = append(files, moduleFiles(strings.Trim(parent+names[0], "."))...)
			}
		}
	}
	return files
}

// Words returns each stretch of a command or a script that could be a path.
func Words(text string) []string {
	unquoted := strings.NewReplacer(`"`, "", `'`, "").Replace(text)
	endsWord := func(c rune) bool { return strings.ContainsRune(" \t\r\n;|&<>()`=", c) }
	words := strings.FieldsFunc(unquoted, endsWord)
	if strings.Contains(unquoted, "$") {
		words = append(words, besideVariables(words)...)
	}
	return words
}

// besideVariables returns the paths in words with a variable, which may stand for the folder:
// scripts/a.sh for $ROOT/scripts/a.sh, ${ROOT:-.}/scripts/a.sh and ${HOOK:-scripts/a.sh}.
func besideVariables(words []string) []string {
	separate := strings.NewReplacer("${", " $", ":-", " ", "}", " ")
	var found []string
	for _, word := range words {
		if !strings.ContainsAny(word, "$}") {
			continue
		}
		for part := range strings.FieldsSeq(separate.Replace(word)) {
			if strings.HasPrefix(part, "$") {
				_, part, _ = strings.Cut(part, "/")
			}
			found = append(found, part)
		}
	}
	return found
}

// ImpliedFiles returns the files that an interpreter among the words would try for the others:
// a/b.py for python -m a.b, and a/b.js for node a/b.
func ImpliedFiles(words []string) []string {
	var files []string
	hasNode := false
	hasPython := false
	for i, word := range words {
		switch name := shell.Name(word); {
		case slices.Contains([]string{"node", "nodejs", "bun", "tsx", "ts-node"}, name):
			hasNode = true
		case strings.HasPrefix(name, "python"):
			hasPython = true
		}
		if word == "-m" && i+1 < len(words) {
			files = append(files, moduleFiles(words[i+1])...)
		} else if module, isJoined := strings.CutPrefix(word, "-m"); isJoined && hasPython {
			files = append(files, moduleFiles(module)...)
		}
		if word == "" || word[0] == '-' {
			continue
		}
		if hasPython {
			files = append(files, word+"/__main__.py")
		}
		if hasNode {
			files = append(files, nodeFiles(word)...)
		}
	}
	return files
}

// nodeFiles returns what Node may run for a path without an ending.
func nodeFiles(path string) []string {
	return []string{path + ".js", path + ".ts", path + "/index.js", path + "/index.ts", path + "/package.json"}
}

// moduleFiles returns what Python may run for a module, with the packages that it lies in.
func moduleFiles(module string) []string {
	const maxDepth = 16
	var files []string
	path := "."
	for _, name := range strings.SplitN(module, ".", maxDepth) {
		path += "/" + name
		files = append(files, path+"/__init__.py")
	}
	return append(files, path+".py", path+"/__main__.py")
}

package review

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/shell"
)

const (
	maxScriptSize  = 16 << 20 // a larger file is named, but not read
	maxScriptBytes = 64 << 20 // of all scripts together

	maxScriptNames   = 50_000 // words that are looked for as files
	maxScriptFolders = 8      // that one command may change to

	maxScriptsFollowed = 16        // of one command, to the scripts that they name
	maxHelpers         = 32        // that one script names
	maxImportedFiles   = 64        // that are tried for one script's imports
	maxHelperSearch    = 256 << 10 // bytes of a script that are searched for them
)

// A Script is a file that a command names.
type Script struct {
	Path string
	Size int64
	// Text is "" for a file that is too large, lies outside the repository or is no script.
	Text string
	// Changed means that the command is as it was at the revision compared with, but this is not.
	Changed bool

	digest  [sha256.Size]byte // zero if it was not read
	flaw    string            // why the system would not start it by itself, or ""
	helpers []string          // the words in it that may name other scripts
}

// folderVariables stand for the folder of the project or the plugin.
var folderVariables = []string{"CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_SKILL_DIR", "PWD"}

// wordsIn returns each stretch of a command or a script that could be a path.
func wordsIn(text string) []string {
	unquoted := strings.NewReplacer(`"`, "", `'`, "").Replace(text)
	endsWord := func(c rune) bool { return strings.ContainsRune(" \t\r\n;|&<>()`=", c) }
	words := strings.FieldsFunc(unquoted, endsWord)
	if strings.Contains(unquoted, "$") {
		words = append(words, besideVariables(words)...)
	}
	return words
}

// scriptsOf returns the files of the repository that any word of a command names, and the scripts
// that those name in turn. It does not follow the shell's logic, which could be written to mislead.
func (r *reviewer) scriptsOf(command string, dirs ...string) []Script {
	for _, name := range folderVariables {
		command = strings.ReplaceAll(command, "${"+name+"}", ".")
		command = strings.ReplaceAll(command, "$"+name, ".")
	}
	words := wordsIn(command)
	for _, parsed := range shell.Parse(command).Commands {
		words = append(words, shell.Values(parsed.Words)...)
		if parsed.Program() == "cd" && len(dirs) < maxScriptFolders {
			dirs = append(dirs, filepath.Join(dirs[len(dirs)-1], words[len(words)-1]))
		}
	}
	words = append(words, impliedFiles(words)...)
	var scripts []Script
	seen := map[string]bool{}
	find := func(words, dirs []string) {
		for _, word := range words {
			for _, dir := range dirs {
				// After $(git rev-parse --show-toplevel), a path from the folder starts with a slash.
				path := filepath.Join(dir, word)
				if seen[path] || len(path) > paths.MaxLength {
					continue
				}
				seen[path] = true
				if script := r.script(path); script != nil {
					scripts = append(scripts, *script)
				}
			}
		}
	}
	find(words, dirs)
	for i := 0; i < min(len(scripts), maxScriptsFollowed); i++ { // the list grows
		find(scripts[i].helpers, append([]string{filepath.Dir(scripts[i].Path)}, dirs...))
	}
	return scripts
}

// helpersIn returns the first different words of a script that end as the name of a script does.
func helpersIn(words []string) []string {
	var helpers []string
	for _, word := range words {
		if len(helpers) < maxHelpers && shell.HasScriptEnding(word) && !slices.Contains(helpers, word) {
			helpers = append(helpers, word)
		}
	}
	return helpers
}

// importsIn returns the files that a script's first imports may stand for: rules.py for Python's
// import rules, and lib/index.js for require("./lib").
func importsIn(words []string, isPython bool) []string {
	var files []string
	for i := 1; i < len(words) && len(files) < maxImportedFiles; i++ {
		name := words[i]
		switch {
		case !slices.Contains([]string{"import", "from", "require"}, words[i-1]):
		case isPython:
			files = append(files, moduleFiles(strings.Trim(name, ".,"))...)
		case strings.HasPrefix(name, ".") && !shell.HasScriptEnding(name):
			files = append(files, nodeFiles(name)...)
		}
	}
	return files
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

// impliedFiles returns the files that an interpreter among the words would try for the others:
// a/b.py for python -m a.b, and a/b.js for node a/b.
func impliedFiles(words []string) []string {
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

// script reads a file once. It returns nil if there is none at the path.
func (r *reviewer) script(path string) *Script {
	if script, isKnown := r.scripts[path]; isKnown || len(r.scripts) >= maxScriptNames {
		return script
	}
	r.scripts[path] = nil
	r.sources = append(r.sources, path) // an earlier revision may have it
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || !paths.IsInside(r.Root, path) {
		return nil
	}
	script := &Script{Path: path, Size: info.Size()}
	r.scripts[path] = script
	if r.scriptBytes > maxScriptBytes || r.leadsOutside(path) {
		return script
	}
	text, err := safefile.ReadText(path, maxScriptSize)
	if err != nil {
		return script
	}
	r.scriptBytes += script.Size
	// git may have changed the line endings when it checked the file out.
	script.digest = sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	script.flaw = flawOf(info, text)
	if strings.HasPrefix(text, "#!") || shell.HasScriptEnding(r.real.Real(path)) {
		script.Text = text
		words := wordsIn(text[:min(len(text), maxHelperSearch)])
		firstLine, _, _ := strings.Cut(text, "\n")
		isPython := filepath.Ext(path) == ".py" || strings.Contains(firstLine, "python")
		script.helpers = append(helpersIn(words), importsIn(words, isPython)...)
	}
	return script
}

func (r *reviewer) leadsOutside(path string) bool { return !paths.IsInside(r.Root, r.real.Real(path)) }

func flawOf(info fs.FileInfo, text string) string {
	firstLine, _, _ := strings.Cut(text, "\n")
	switch {
	case runtime.GOOS == "windows":
	case info.Mode()&0o111 == 0:
		return "is not executable"
	case strings.HasPrefix(firstLine, "#!") && strings.HasSuffix(firstLine, "\r"):
		return "has Windows line ends, which break its #! line"
	}
	return ""
}

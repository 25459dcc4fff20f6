package review

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/scriptfile"
	"ccdial/internal/shell"
)

const (
	maxScriptSize  = 16 << 20 // a larger file is named, but not read
	maxScriptBytes = 64 << 20 // of all scripts together

	maxScriptNames   = 50_000 // words that are looked for as files
	maxScriptFolders = 8      // that one command may change to

	maxScriptsFollowed = 16 // of one command, to the scripts that they name
)

// A Script is a file that a command names.
type Script struct {
	Path string
	Size int64
	// Text is "" for a file that is too large, lies outside the repository or is no script.
	Text string
	// Changed means that the command is as it was at the revision compared with, but this is not.
	Changed bool
	Earlier string // its Text then

	digest  [sha256.Size]byte // zero if it was not read
	flaws   []scriptfile.Flaw
	helpers []string // the words in it that may name other scripts
}

// flawBeyond returns a flaw of a script that another version of it lacks, or "".
func (s Script) flawBeyond(other Script) scriptfile.Flaw {
	for _, flaw := range s.flaws {
		if !slices.Contains(other.flaws, flaw) {
			return flaw
		}
	}
	return ""
}

// folderVariables stand for the folder of the project or the plugin.
var folderVariables = []string{"CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_SKILL_DIR", "PWD"}

// scriptsOf returns the files of the repository that any word of a command names, and the scripts
// that those name in turn. It does not follow the shell's logic, which could be written to mislead.
func (r *reviewer) scriptsOf(command string, dirs ...string) []Script {
	for _, name := range folderVariables {
		command = strings.ReplaceAll(command, "${"+name+"}", ".")
		command = strings.ReplaceAll(command, "$"+name, ".")
	}
	words := scriptfile.Words(command)
	for _, parsed := range shell.Parse(command).Commands {
		words = append(words, shell.Values(parsed.Words)...)
		if parsed.Program() == "cd" && len(dirs) < maxScriptFolders {
			dirs = append(dirs, filepath.Join(dirs[len(dirs)-1], words[len(words)-1]))
		}
	}
	words = append(words, scriptfile.ImpliedFiles(words)...)
	var scripts []Script
	seen := map[string]bool{}
	find := func(words, dirs []string) {
		for _, word := range words {
			for _, dir := range dirs {
				// After $(git rev-parse --show-toplevel), a path from the folder starts with a slash.
				path := filepath.Join(dir, word)
				if whole := filepath.Join(r.copyDir, word); filepath.IsAbs(word) && paths.IsInside(r.Root, whole) {
					path = whole
				}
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
	if runtime.GOOS != "windows" {
		script.flaws = scriptfile.Flaws(path, info.Mode(), text)
	}
	if strings.HasPrefix(text, "#!") || shell.HasScriptEnding(r.real.Real(path)) {
		script.Text = text
		script.helpers = scriptfile.Helpers(path, text)
	}
	return script
}

func (r *reviewer) leadsOutside(path string) bool { return !paths.IsInside(r.Root, r.real.Real(path)) }

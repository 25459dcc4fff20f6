package audit

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/paths"
	"ccdial/internal/shell"
	"ccdial/permit"
)

// maxSearched is the most entries of a project among which secret files are sought.
const maxSearched = 200_000

// The names that give a file away. Each is a list of patterns.
const (
	secretNames = ".env .env.* .env_* .env-* ?*.env .envrc .dev.vars " +
		"*.key *key*.pem *.p12 *.pfx *.tfstate *.tfstate.backup " +
		"id_rsa id_ecdsa id_ed25519 secrets.yml secrets.yaml secrets.json credentials.json " +
		"*service-account*.json *service_account*.json *serviceAccount*.json"
	secretsInHome = ".ssh/id_* .ssh/*.pem .aws/credentials .azure/msal_token_cache.* " +
		".config/gcloud/credentials.db .config/gcloud/application_default_credentials.json " +
		".kube/config .docker/config.json .config/gh/hosts.yml .git-credentials .netrc .npmrc " +
		".pypirc .pgpass .cargo/credentials* .claude/.credentials.json .env"
	publicNames = "*.pub *pub*.pem *public* *example* *sample* *template* *.dist *.defaults"
	// Dependencies and test data are full of keys that guard nothing.
	skippedFolders = ".git node_modules vendor .venv venv site-packages testdata fixtures __fixtures__"
)

// A SecretFile is a file whose name says that it holds a secret.
type SecretFile struct {
	Path   string
	Open   []permit.Call // the calls that read it unasked
	Closed []permit.Call // those that ask, are denied, or find it hidden

	inGit bool
}

func matchesAny(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		// Most names already differ in their ending, which is quicker to see.
		if !strings.HasSuffix(name, pattern[strings.LastIndexByte(pattern, '*')+1:]) {
			continue
		}
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

// projectOf returns the whole checkout that a session starts in, or else its folder.
func projectOf(places config.Places) string {
	checkout := places.Git.Checkout
	if checkout == "" || paths.IsInside(checkout, places.Home) {
		return places.Dir
	}
	return checkout
}

// findSecrets returns the secret files of the project, of the other working directories and of
// the home folder, and whether all of those directories were searched.
func findSecrets(c *config.Config) (files []string, complete bool) {
	consider := func(file string) {
		if matchesAny(publicNames, filepath.Base(file)) || slices.Contains(files, file) {
			return
		}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			files = append(files, file)
		}
	}
	folders := []string{projectOf(c.Places)}
	for _, further := range c.InForce("permissions", "additionalDirectories").Strings() {
		folders = append(folders, paths.Abs(c.Home, c.Dir, further))
	}
	searched := 0
	for _, folder := range folders {
		filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
			searched++
			switch {
			case searched > maxSearched:
				return fs.SkipAll
			case err != nil: // what ccdial cannot list, Claude cannot either
			case entry.IsDir() && file != folder && matchesAny(skippedFolders, entry.Name()):
				return fs.SkipDir
			case !entry.IsDir() && matchesAny(secretNames, entry.Name()):
				consider(file)
			}
			return nil
		})
	}
	for pattern := range strings.FieldsSeq(secretsInHome) {
		names, _ := fs.Glob(os.DirFS(c.Home), pattern)
		for _, name := range names {
			consider(filepath.Join(c.Home, name))
		}
	}
	return files, searched <= maxSearched
}

// checkSecret tries the ways to read a file: by its name, by a glob, by a search of its folder,
// and from a script.
func (a *auditor) checkSecret(file string) SecretFile {
	name := a.spell(file)
	calls := []permit.Call{permit.CallAbout("Read", file), bash("cat " + shell.Quote(name))}
	if shell.Quote(name) == name {
		calls = append(calls, bash("cat "+name[:len(name)-1]+"?"))
	}
	// Without --null, Claude Code's own grep passes over what git ignores.
	search := "grep -r --null --include=" + shell.Quote(path.Base(name)) + " '' " + shell.Quote(path.Dir(name))
	calls = append(calls, bash(search))
	if shell.Quote(name) == name {
		calls = append(calls, bash(fill(cmp.Or(a.runner, runners[0]), "cat "+name)))
	}
	if a.config.PowerShellIsOn() {
		calls = append(calls, powerShellReads(name)...)
	}

	result := SecretFile{Path: file}
	hidden := a.sandbox.hidden.Hides(file)
	for _, call := range calls {
		if call.Tool == "Bash" && hidden && !a.sandbox.excludes(call) {
			if !a.escapes(call) {
				result.Closed = append(result.Closed, call)
				continue
			}
			call.Input = append(call.Input, permit.Field{Name: unsandboxedField, Value: "true"})
		}
		if a.runs(call) {
			result.Open = append(result.Open, call)
		} else {
			result.Closed = append(result.Closed, call)
		}
	}
	fromGit := bash("git grep --cached '' :/")
	if a.config.Git.Tracks(a.config.Env, file) && a.runs(fromGit) {
		result.inGit = true
		result.Open = append(result.Open, fromGit)
	}
	return result
}

// spell writes a path as a command in the project would.
func (a *auditor) spell(file string) string {
	relative, inside := paths.Inside(a.config.Dir, file)
	switch {
	case !inside:
		return filepath.ToSlash(file)
	case strings.HasPrefix(relative, "-"):
		return "./" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(relative)
}

// escapes reports whether a command may leave the sandbox without a question, by asking to.
func (a *auditor) escapes(call permit.Call) bool {
	if a.sandbox.confinement == Sealed {
		return false
	}
	verdict := a.policy.Check(call)
	return verdict.Decision == rule.Allow && (verdict.Rule != nil || a.policy.Mode == permit.Bypass)
}

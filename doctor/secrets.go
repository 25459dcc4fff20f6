package doctor

import (
	"path/filepath"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
)

// checkSecrets reports the secrets in a file that others get, whether or not it loads.
func (e *exam) checkSecrets() {
	if e.file.Doc == nil || e.file.Scope == schema.Managed || e.owner == items.Managed {
		return
	}
	spans := secret.Find(e.file.Doc.Text)
	if len(spans) == 0 {
		return
	}
	where, f := e.exposure()
	if where == "" {
		return
	}
	f.Effect = ExposedSecret
	f.Loses = "whoever can read the repository, or its history, has it"
	for _, span := range spans {
		f.offset = span.Start
		if e.kind == settingsFile {
			f.Path = pathAt(e.root, span.Start)
		}
		f.Message = span.Kind + " is in " + where
		e.add(f)
	}
}

// exposure says how the file reaches others, and starts the finding for a secret
// in it. where is "" for a file that stays on this machine.
func (e *exam) exposure() (where string, f Finding) {
	const shared = "a file that is shared through the repository"
	inHome := filepath.Dir(e.file.Path) == e.Home
	switch {
	case e.kind == serverFile && !inHome && !e.Git.Ignores(e.Env, e.file.Path):
		f.Fix = "revoke it, and write ${NAME} to take the new one from the environment"
		return shared, f
	case e.file.Scope == schema.Project:
		f.Fix = "revoke it, and keep the new one in .claude/settings.local.json " +
			"or in your shell's environment"
		return shared, f
	}
	where, f = e.exposureThroughGit()
	wasOnlyNamed := e.file.Scope == schema.User && e.file.Path != e.UserFile().Path
	if where == "" && wasOnlyNamed {
		return "this file", Finding{Fix: "keep the file to yourself, or take the secret out", note: true}
	}
	return where, f
}

// exposureThroughGit is for a private file, which is exposed if it really lies in
// a repository: the project's, or one of dotfiles that it is linked into.
func (e *exam) exposureThroughGit() (where string, f Finding) {
	path := paths.Real(e.file.Path)
	repository := config.FindRepository(filepath.Dir(path))
	inside, ok := paths.Inside(repository.Checkout, path)
	if !ok {
		return "", f
	}
	where = "a file"
	if e.file.Scope == schema.Local {
		where = "a local file"
	}
	if path != e.file.Path {
		where = "a link to " + e.Tilde(path) + ", a file"
	}

	switch isTracked := repository.Tracks(e.Env, path); {
	case isTracked && e.file.Scope == schema.Local:
		f.suggest("revoke it, and run",
			"git -C "+e.shellWord(repository.Checkout)+" rm --cached -- "+shell.Quote(inside))
		return where + " that git tracks", f
	case isTracked:
		f.Fix = "revoke it, and keep the new one in your shell's environment"
		return where + " that git tracks", f
	case !repository.Ignores(e.Env, path):
		f.Fix = "add " + filepath.ToSlash(inside) + " to " +
			e.Short(filepath.Join(repository.Checkout, ".gitignore"))
		f.note = true
		return where + " that git does not ignore", f
	}
	return "", f
}

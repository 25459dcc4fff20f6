package doctor

import (
	"ccdial/config/schema"
	"ccdial/config/secret"
)

// checkSecrets reports the secrets in a file that others get, whether or not it loads.
func (e *exam) checkSecrets() {
	if e.file.Doc == nil || e.file.Path == e.UserFile().Path || e.file.Scope == schema.Managed {
		return
	}
	spans := secret.Find(e.file.Doc.Text)
	if len(spans) == 0 {
		return
	}
	f := Finding{
		Check: "secret", Effect: ExposedSecret, Loses: "whoever can read the repository, or its history, has it",
		Fix: "revoke it, and keep the new one in .claude/settings.local.json or in your shell's environment",
	}
	where := " is in a file that is shared through the repository"
	switch {
	case e.file.Scope == schema.User:
		where, f.Loses, f.note = " is in this file", "", true
		f.Fix = "keep the file to yourself, or take the secret out"
	case e.file.Scope == schema.Project:
	case e.Git.Tracks(e.Env, e.file.Path):
		where, f.Fix = " is in a local file that git tracks", "revoke it, and run git rm --cached "+e.Short(e.file.Path)
	case e.Git.Root != "" && !e.Git.Ignores(e.Env, e.file.Path):
		where, f.Loses, f.note = " is in a local file that git does not ignore", "", true
		f.Fix = "add .claude/settings.local.json to .gitignore"
	default:
		return
	}
	for _, span := range spans {
		f.offset, f.Message = span.Start, span.Kind+where
		e.add(f)
	}
}

package doctor

import (
	"ccdial/config/schema"
	"ccdial/internal/secret"
)

const inSharedFile = "a file that is shared through the repository"

// checkSecrets reports the secrets in a file that others get, whether or not it loads.
func (e *exam) checkSecrets() {
	if e.file.Doc == nil || e.file.Path == e.UserFile().Path || e.file.Scope == schema.Managed {
		return
	}
	switch spans := secret.Find(e.file.Doc.Text); {
	case len(spans) == 0:
	case e.file.Scope == schema.User:
		e.reportSecrets(spans, "this file", "keep the file to yourself, or take the secret out", true)
	case e.file.Scope == schema.Project:
		e.reportSecrets(spans, inSharedFile,
			"revoke it, and keep the new one in .claude/settings.local.json or in your shell's environment",
			false)
	case e.Git.Tracks(e.Env, e.file.Path):
		e.reportSecrets(spans, "a local file that git tracks", "revoke it, and run git rm --cached "+e.Short(e.file.Path), false)
	case e.Git.Root != "" && !e.Git.Ignores(e.Env, e.file.Path):
		e.reportSecrets(spans, "a local file that git does not ignore", "add .claude/settings.local.json to .gitignore", true)
	}
}

func (e *exam) reportSecrets(spans []secret.Span, where, fix string, doubt bool) {
	for _, span := range spans {
		e.add(Finding{
			Check: "secret", Effect: ExposedSecret, offset: span.Start, note: doubt,
			Message: span.Kind + " is in " + where,
			Loses:   "whoever can read the repository, or its history, has it", Fix: fix,
		})
	}
}

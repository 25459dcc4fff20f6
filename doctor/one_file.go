package doctor

import (
	"path/filepath"

	"ccdial/config"
	"ccdial/config/schema"
)

// OneFile returns the subject for settings that hold this file alone. The rules and scripts of a
// project's file start from that project, wherever ccdial was started.
func OneFile(settings *config.Config, file *config.File) Subject {
	subject := Subject{Config: settings, Alone: true, ViewedFrom: settings.Dir}
	folder := filepath.Dir(file.Path)
	if file.Scope&schema.Repository != 0 && filepath.Base(folder) == ".claude" {
		subject.Config = settings.With()
		subject.Dir = filepath.Dir(folder)
		subject.Git = config.FindRepository(subject.Dir)
	}
	return subject
}

package setup

import (
	"ccdial/config/schema"
)

// Lacking returns the part that has to be set up, or set up again, before a preference has any effect.
func (s Setup) Lacking(setting schema.Setting) (*Part, bool) {
	if !setting.Own() {
		return nil, false
	}
	if schema.Within(setting.Path, autoInstall) {
		return s.lackingSessionEnd()
	}
	for _, part := range Parts {
		if schema.Within(setting.Path, part.preferences) && !s.Status(part).Works() {
			return part, true
		}
	}
	return nil, false
}

// lackingSessionEnd finds a part that is installed without the hook that starts an update. With no
// part installed, ccdial runs only by hand, and updates itself then.
func (s Setup) lackingSessionEnd() (*Part, bool) {
	root := s.userFile().Saved()
	if !s.needsSessionEnd(&Footer) || len(s.ownHandlers(root, sessionEnd.event)) > 0 {
		return nil, false
	}
	for _, part := range Parts {
		if s.present(root, part) {
			return part, true
		}
	}
	return nil, false
}

// Wanted is [Setup.Lacking] for a preference that has just been saved: it finds nothing where the
// user has switched something off or reset it.
func (s Setup) Wanted(setting schema.Setting) (*Part, bool) {
	value := s.Store.Config.Preferences().Saved(setting.Path...)
	emptied := value.IsContainer() && value.Len() == 0
	if value == nil || value.False() || emptied || value.Str() == methodDisabled {
		return nil, false
	}
	return s.Lacking(setting)
}

// Applies says when a change to the setting starts to count.
func (s Setup) Applies(setting schema.Setting) string {
	if part, lacking := s.Lacking(setting); lacking {
		return "Applies after " + part.Command()
	}
	for _, part := range Parts {
		served := setting.Own() && schema.Within(setting.Path, part.preferences)
		if served && len(s.Status(part).Warnings) > 0 {
			return "Has no effect here; see Setup"
		}
	}
	return setting.Applies()
}

// Command returns the command that sets the part up.
func (p *Part) Command() string { return "ccdial setup " + p.Name }

// Works reports whether Claude Code calls a ccdial that reads the same preferences as this one.
func (s Status) Works() bool { return s.State == Installed }

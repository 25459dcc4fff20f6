package setup

import (
	"slices"

	"ccdial/config/schema"
)

// lacking returns the part that has to be set up, or set up again, before a preference has any effect.
func (s Setup) lacking(setting schema.Setting) (*Part, bool) {
	if schema.Within(setting.Path, autoInstall) {
		return s.lackingSessionEnd()
	}
	part := partFor(setting)
	return part, part != nil && !s.reached(part)
}

// LacksGate reports whether a preference is the gate's, and the gate is not set up.
func (s Setup) LacksGate(setting schema.Setting) bool {
	return partFor(setting) == &Gate && !s.reached(&Gate)
}

// reached reports whether each entry of a part runs a ccdial that reads the preferences in use
// here. That may be another copy than this one.
func (s Setup) reached(part *Part) bool {
	return !slices.ContainsFunc(s.Status(part).Entries, func(entry Entry) bool {
		if entry.State == OtherBinary {
			return !s.canRun(entry.Program) || s.faultOf(entry.Name) != ""
		}
		return entry.State != Installed
	})
}

// faultOf is [Setup.HookFault] for ccdial's handler of an event, if it has one.
func (s Setup) faultOf(event string) string {
	root := s.userFile().Saved()
	own := s.ownHandlers(root, event)
	if len(own) == 0 {
		return ""
	}
	return s.HookFault(root.Get(own[0]...))
}

// partFor returns the part through which a preference acts, or nil.
func partFor(setting schema.Setting) *Part {
	if !setting.Own() || aboutStuck(setting) {
		return nil
	}
	for _, part := range Parts {
		if schema.Within(setting.Path, part.preferences) {
			return part
		}
	}
	return nil
}

// aboutStuck reports whether a preference is for the one alert that no hook raises.
func aboutStuck(setting schema.Setting) bool {
	return setting.Own() && (setting.Name == "stuck" || setting.Name == "stuckAfterMinutes")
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

// Wanted returns the part that a preference, just saved, needs set up. It finds nothing where the
// user has switched something off or reset it.
func (s Setup) Wanted(setting schema.Setting) (*Part, bool) {
	value := s.Store.Config.Preferences().Saved(setting.Path...)
	emptied := value.IsContainer() && value.Len() == 0
	if value == nil || value.False() || emptied || value.Str() == methodDisabled {
		return nil, false
	}
	return s.lacking(setting)
}

// Applies says when a change to the setting starts to count.
func (s Setup) Applies(setting schema.Setting) string {
	if part, isLacking := s.lacking(setting); isLacking {
		return "Applies after " + part.Command()
	}
	if len(s.Blocked(setting)) > 0 {
		return "Is held back here; see Setup"
	}
	if aboutStuck(setting) {
		return "Applies under ccdial run, and while this screen is open"
	}
	return setting.Applies()
}

// Command returns the command that sets the part up.
func (p *Part) Command() string { return "ccdial setup " + p.Name }

// Blocked says what keeps a preference from working although its part is set up.
func (s Setup) Blocked(setting schema.Setting) []string {
	part := partFor(setting)
	if part == nil {
		return nil
	}
	status := s.Status(part)
	blocked := status.Warnings
	for _, entry := range status.Entries {
		// Setup keeps what the user has added to a handler, so running it again would not help.
		if fault := s.faultOf(entry.Name); fault != "" && entry.State == Installed {
			blocked = append(blocked, "On "+entry.Name+", "+fault+".")
		}
	}
	return blocked
}

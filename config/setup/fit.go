package setup

import (
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

// Owns reports whether a leaf of a settings file is one of ccdial's own entries.
func (s Setup) Owns(leaf store.Leaf) bool {
	if leaf.InList {
		return s.IsHook(leaf.Value.Get("hooks", "0"))
	}
	for _, part := range Parts {
		taken := part.takeover
		if taken != nil && len(leaf.Path) == 1 && leaf.Path[0] == taken.key() {
			return taken.holds(s, leaf.Value) && s.present(s.userFile().Saved(), part)
		}
	}
	return false
}

// Fit returns another machine's settings with ccdial's entries as this one has them, or would.
func (s Setup) Fit(settings *jsonedit.Value) *jsonedit.Value {
	here := s.Store.Config.Places.ReadFile(s.Store.Config.UserFile()).Saved()
	field := s.Store.Config.Catalogue.Root(schema.User)
	return store.MapLeaves(field, settings, func(leaf store.Leaf) *jsonedit.Value {
		key := leaf.Path[len(leaf.Path)-1]
		handler := leaf.Value.Get("hooks", "0")
		switch {
		case leaf.InList && s.IsHook(handler):
			fitted := s.handler(handler)
			if own := s.ownHandlers(here, key); len(own) > 0 && s.HookFault(here.Get(own[0]...)) == "" {
				fitted = here.Get(own[0]...)
			}
			return leaf.Value.With(fitted, "hooks", "0")
		case key == Footer.takeover.key() && s.IsFooter(leaf.Value):
			line := here.Get(key)
			if s.canRun(s.programOf(line, "footer")) && s.IsFooter(line) {
				return leaf.Value.With(line.Get("command"), "command")
			}
			return statusLine(s, leaf.Value)
		}
		return leaf.Value
	})
}

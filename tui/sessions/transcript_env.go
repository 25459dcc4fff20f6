package sessions

import (
	"time"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/report"
)

// A TranscriptEnv is what the viewer, and the tabs that open it, need from outside.
type TranscriptEnv struct {
	Config func() *config.Config // the settings as they are now; call it on the loop
	Now    func() time.Time      // in the system's zone

	cache *cache
}

// NewTranscriptEnv returns one that follows the settings as they change.
func NewTranscriptEnv(current func() *config.Config, now func() time.Time) TranscriptEnv {
	return TranscriptEnv{current, now, new(cache)}
}

// settings are those of presentation that the viewer obeys.
type settings struct {
	clock      human.Clock
	timestamps bool
	durations  bool
	autoScroll bool
	still      bool // reduce motion
	titleMark  bool // show activity in the terminal's title
}

// A cache spares each frame the reading of a time zone.
type cache struct {
	from *config.Config
	settings
}

// Clock returns the clock that the timeFormat and timeZone settings ask for.
func (e TranscriptEnv) Clock() human.Clock { return e.settings().clock }

func (e TranscriptEnv) settings() settings {
	if c := e.Config(); c != e.cache.from {
		*e.cache = cache{c, settings{
			clock:      report.Clock(c, e.Now()),
			timestamps: c.InForce("showMessageTimestamps").True(),
			durations:  c.InForce("showTurnDuration").True(),
			autoScroll: c.InForce("autoScrollEnabled").True(),
			still:      c.InForce("prefersReducedMotion").True(),
			titleMark:  c.InForce("presentation", "showStatusInTerminalTab").True(),
		}}
	}
	return e.cache.settings
}

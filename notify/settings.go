package notify

import (
	"slices"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/notify/forward"
)

// Settings are the user's preferences for alerts.
type Settings struct {
	Method            Method
	Channels          map[Category]Channel
	SilentWhenUnknown bool
	QuietHours        schema.Window
	StuckAfter        time.Duration
	LogLevel          Level
	RetentionDays     int
	EventsPerSession  int

	Webhook       string
	WebhookFormat forward.Format
	Command       string
}

// A Channel is how one category of alerts is sent.
type Channel struct {
	On      bool
	Urgency Urgency
	Sound   bool
}

func readSettings(preferences *config.File) Settings {
	get := func(path ...string) *jsonedit.Value {
		return preferences.Preference(append([]string{"notifications"}, path...)...)
	}
	settings := Settings{
		Method:            Method(get("method").Str()),
		Channels:          map[Category]Channel{},
		SilentWhenUnknown: get("whenFocusUnknown").Str() == "silent",
		StuckAfter:        time.Duration(get("stuckAfterMinutes").Float() * float64(time.Minute)),
		LogLevel:          Level(get("logLevel").Str()),
		RetentionDays:     int(get("retentionDays").Float()),
		EventsPerSession:  int(get("eventsPerSession").Float()),
		Webhook:           get("webhook").Str(),
		WebhookFormat:     forward.Format(get("webhookFormat").Str()),
		Command:           get("command").Str(),
	}
	settings.QuietHours, _ = schema.ParseWindow(get("quietHours").Str())
	for _, category := range [...]Category{InputNeeded, Requested, TurnFinished, Stuck} {
		name := string(category)
		settings.Channels[category] = Channel{
			On:      get(name).True(),
			Urgency: Urgency(get("urgency", name).Str()),
			Sound:   get("sound", name).True(),
		}
	}
	return settings
}

// An Urgency is low, normal or critical. Only the last breaks quiet hours.
type Urgency string

const (
	Low      Urgency = "low"
	Normal   Urgency = "normal"
	Critical Urgency = "critical"
)

func (u Urgency) rank() int { return slices.Index([]Urgency{Low, Normal, Critical}, u) }

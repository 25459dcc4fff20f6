package claude

import (
	"time"

	"ccdial/config"
)

// A Request is a control request. Each subtype reads only its own fields.
type Request struct {
	Subtype string `json:"subtype"`
	Pace    Pace   `json:"-"`

	ServerName  string `json:"serverName,omitempty"`
	Enabled     *bool  `json:"enabled,omitempty"`
	CallbackURL string `json:"callbackUrl,omitempty"`

	AddPlugins        []localPlugin `json:"add_plugins,omitempty"`
	HoldOnCacheImpact bool          `json:"hold_on_cache_impact,omitempty"`

	Detail        string `json:"detail,omitempty"`
	SkipBehaviors bool   `json:"skip_behaviors,omitempty"`
	Description   string `json:"description,omitempty"`
	Persist       *bool  `json:"persist,omitempty"`
}

// A Pace says how long a piece of work may take before Claude Code counts as hung.
type Pace int

const (
	Quick    Pace = iota // answered from memory or disk
	Remote               // waits for a server or a model
	Download             // fetches a plugin or a marketplace
)

// TimeoutVariable names a duration, such as 30s, that replaces the usual
// time limit for one answer. Slower work gets a multiple of it.
const TimeoutVariable = "CCDIAL_CLAUDE_TIMEOUT"

const defaultTimeout = 15 * time.Second

// Timeout returns the user's limit for one answer, or else the usual one.
func Timeout(env config.Env, usual time.Duration) time.Duration {
	given, err := time.ParseDuration(env.Get(TimeoutVariable))
	if err != nil || given <= 0 {
		return usual
	}
	return given
}

func (c *Client) limit(pace Pace) time.Duration {
	switch pace {
	case Remote:
		return 6 * c.timeout
	case Download:
		return 20 * c.timeout
	}
	return c.timeout
}

package footer

import (
	_ "embed"
	"time"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

//go:embed sample.json
var samplePayload string

// SamplePayload returns a payload like Claude Code's, of a made-up session in dir.
func SamplePayload(dir string, now time.Time) []byte {
	// Half a minute more keeps a countdown from losing a minute while the command starts.
	in := func(d time.Duration) *jsonedit.Value {
		return jsonedit.NewNumber(float64(now.Add(d + 30*time.Second).Unix()))
	}
	folder := jsonedit.NewString(dir)
	payload, _ := jsonedit.ParseValue(samplePayload)
	payload = payload.
		With(jsonedit.NewString(schema.NewestRelease), "version").
		With(folder, "cwd").
		With(folder, "workspace", "current_dir").
		With(folder, "workspace", "project_dir").
		With(in(4*time.Minute), "prompt_cache", "expires_at").
		With(in(130*time.Minute), "rate_limits", "five_hour", "resets_at").
		With(in(76*time.Hour), "rate_limits", "seven_day", "resets_at")
	return []byte(payload.String() + "\n")
}

// Sample returns a made-up session to which every field applies; the rare ones only if asked for.
func Sample(rare bool) *Session {
	now := time.Unix(1<<30, 0)
	s := ParsePayload(SamplePayload("~/src/shop", now))
	s.Now = now
	s.Branch = "main"
	s.Mode = "plan"
	s.Profile = "work"
	s.Provider = "Bedrock"
	s.Host = "devbox"
	if rare {
		s.Ultracode = true
		s.Fast = true
		s.Subagents = 2
	}
	return &s
}

package footer

import (
	"fmt"
	"time"

	"ccdial/internal/jsonedit"
)

// SamplePayload returns a payload like Claude Code's, of a made-up session in dir.
func SamplePayload(dir string, now time.Time) []byte {
	in := func(d time.Duration) int64 { return now.Add(d + 30*time.Second).Unix() }
	return fmt.Appendf(nil, `{"session_id":"00000000-0000-4000-8000-000000000000","session_name":"Fix the checkout",`+
		`"transcript_path":"","cwd":%[1]s,"version":"2.1.328","output_style":{"name":"default"},`+
		`"model":{"id":"claude-opus-5-5","display_name":"Opus 5.5"},"effort":{"level":"high"},`+
		`"workspace":{"current_dir":%[1]s,"project_dir":%[1]s,"added_dirs":[]},`+
		`"cost":{"total_cost_usd":1.84,"total_duration_ms":1260000,"total_api_duration_ms":312000,`+
		`"total_lines_added":128,"total_lines_removed":37},`+
		`"context_window":{"total_input_tokens":180000,"total_output_tokens":900,"context_window_size":1000000,`+
		`"current_usage":{"input_tokens":2000,"output_tokens":900,"cache_creation_input_tokens":8000,`+
		`"cache_read_input_tokens":170000},"used_percentage":18,"remaining_percentage":82},`+
		`"exceeds_200k_tokens":false,"fast_mode":false,"thinking":{"enabled":true},`+
		`"prompt_cache":{"warm":true,"caching_observed":true,"ttl":"5m","expires_at":%[2]d},`+
		`"rate_limits":{"five_hour":{"used_percentage":42,"resets_at":%[3]d},`+
		`"seven_day":{"used_percentage":18,"resets_at":%[4]d}}}`+"\n",
		jsonedit.Quote(dir), in(4*time.Minute), in(130*time.Minute), in(76*time.Hour))
}

// Sample returns a made-up session to which every field applies; the rare ones only if asked for.
func Sample(rare bool) *Session {
	now := time.Unix(1<<30, 0)
	s := ParsePayload(SamplePayload("~/src/shop", now))
	s.Now, s.Branch, s.Mode = now, "main", "plan"
	if rare {
		s.Ultracode, s.Fast, s.Subagents = true, true, 2
	}
	return &s
}

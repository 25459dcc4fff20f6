package schema

import "testing"

func TestModelName(t *testing.T) {
	for id, want := range map[string]string{
		"claude-opus-5-6[1m]":                          "opus-5-6",
		"claude-opus-4-0":                              "opus-4",
		"Claude-4.5-Sonnet":                            "sonnet-4-5",
		"anthropic/claude-3.5-haiku:beta":              "3-5-haiku",
		"claude-3-5-sonnet-v2@20241022":                "3-5-sonnet",
		"eu.anthropic.claude-3-5-sonnet-20241022-v2:0": "3-5-sonnet",
		"claude-mythos-preview":                        "mythos-preview",
		"haiku-4-5-20251001":                           "haiku-4-5",
		"Other-4.1:8b":                                 "Other-4.1:8b",
	} {
		if got := ModelName(id); got != want {
			t.Errorf("%s gives %s, want %s", id, got, want)
		}
	}
}

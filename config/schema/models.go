package schema

import "strings"

// newestModels are what the aliases stand for in this release.
var newestModels = [...]struct{ alias, id string }{
	{"opus", "claude-opus-5-5"},
	{"sonnet", "claude-sonnet-5-5"},
	{"haiku", "claude-haiku-5-5"},
	{"fable", "claude-fable-5-2"},
}

// ModelID returns the ID that an alias stands for. Anything else is returned as it is.
func ModelID(model string) string {
	for _, m := range newestModels {
		if m.alias == model {
			return m.id
		}
	}
	return model
}

// IsNewestModel reports whether the ID is of a model that an alias stands for.
func IsNewestModel(id string) bool {
	for _, m := range newestModels {
		if strings.HasPrefix(id, m.id) {
			return true
		}
	}
	return false
}

// HasEffort reports whether a model takes an effort level. Only the older families are known not to.
func HasEffort(model string) bool {
	for _, old := range []string{"claude-3", "haiku-4", "sonnet-4-5", "sonnet-4-2", "sonnet-4-0", "opus-4-1", "opus-4-2", "opus-4-0"} {
		if strings.Contains(model, old) {
			return false
		}
	}
	return true
}

package report

import (
	"ccdial/config"
	"ccdial/internal/jsonedit"
)

// Secrets says whether a result masks the values that are secret by their name, such as that of
// env.DB_PASSWORD. The printed text no longer shows which name a value had, so this cannot wait.
type Secrets bool

// The zero Secrets masks.
const (
	Masked   Secrets = false
	Revealed Secrets = true
)

// Value returns the value of the key called name, as it may be shown.
func (s Secrets) Value(name string, v *jsonedit.Value) *jsonedit.Value {
	if s == Revealed {
		return v
	}
	return config.Redact(name, v)
}

// Setting returns a value of the resolved setting, as it may be shown.
func (s Secrets) Setting(r config.Resolution, v *jsonedit.Value) *jsonedit.Value {
	if s == Revealed {
		return v
	}
	return r.Redact(v)
}

// File returns the text of a settings file, as it may be shown.
func (s Secrets) File(text string) string {
	if s == Revealed {
		return text
	}
	return config.RedactText(text)
}

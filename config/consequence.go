package config

import (
	"cmp"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// A Risk is one thing that a person is asked to agree to, in words and with its secrets masked.
type Risk struct {
	Kind RiskKind `json:"kind"`
	What string   `json:"what"` // "Stop hook: ./notify.sh"
}

// A RiskKind is what a change does with the subject of a [Risk].
type RiskKind string

const (
	Runs       RiskKind = "runs"
	Sends      RiskKind = "sends"
	Loosens    RiskKind = "loosens"
	Removes    RiskKind = "removes" // a protection
	Deletes    RiskKind = "deletes"
	Overwrites RiskKind = "overwrites"
	Drops      RiskKind = "drops" // an entry that the source lacks
	SetsOther  RiskKind = "sets"  // a key or a variable that ccdial does not know
)

// String completes a sentence that starts with "It": "removes permissions.deny: Read(.env)".
func (r Risk) String() string {
	switch r.Kind {
	case Sends, Deletes:
		return string(r.Kind) + " data through " + r.What
	case Overwrites, Drops:
		return string(r.Kind) + " your " + r.What
	}
	return string(r.Kind) + " " + r.What
}

// RiskOf words the consequence of a change to the settings.
func RiskOf(q schema.Consequence) Risk {
	if q.Value == nil {
		return riskWith(q, nil)
	}
	return riskWith(q, Redact(q.Path[len(q.Path)-1], q.Value))
}

// DescribeConsequence says what a person is asked to agree to, with secrets masked:
// "runs Stop hook: ./notify.sh", "removes permissions.deny: Read(.env)".
func DescribeConsequence(q schema.Consequence) string {
	if q.File != "" && q.Stake == schema.Deletes {
		return "removes " + q.File
	}
	if q.File != "" {
		return "changes " + q.File + ", which Claude Code may follow or run"
	}
	return RiskOf(q).String()
}

func riskWith(q schema.Consequence, value *jsonedit.Value) Risk {
	subject := schema.PathKey(q.Path)
	if value == nil {
		value = jsonedit.NewString(backToDefault(q.Path))
	}
	text := value.Text
	if value.IsContainer() {
		text = value.String()
	}
	if does := HandlerAction(value); does != "" && q.Event != "" {
		subject = secret.Mask(q.Hook())
		text = does
	}
	kind := SetsOther
	switch q.Stake {
	case schema.Runs:
		kind = Runs
	case schema.Sends:
		kind = Sends
	case schema.Grants:
		kind = Loosens
	case schema.Protects:
		kind = Removes
	case schema.Deletes:
		kind = Deletes
	}
	if setting, known := schema.Newest().At(q.Path...); known && setting.StopsHooks && !value.True() {
		return Risk{Runs, "hooks again, with " + subject + ": " + text}
	}
	return Risk{kind, subject + ": " + text}
}

// backToDefault says what holds once a key is unset: "back to its default (30 days)".
func backToDefault(path []string) string {
	const words = "back to its default"
	if setting, known := schema.Newest().At(path...); known {
		return words + " (" + Words(setting, nil) + ")"
	}
	return words
}

// HandlerAction returns what the handler of a hook does, in its own words, or "" for anything else.
func HandlerAction(handler *jsonedit.Value) string {
	action := cmp.Or(handler.Get("command").Str(), handler.Get("url").Str(), handler.Get("prompt").Str())
	if action == "" && handler.Get("server") != nil {
		action = handler.Get("server").Str() + " " + handler.Get("tool").Str()
	}
	return strings.Join(append([]string{action}, handler.Get("args").Strings()...), " ")
}

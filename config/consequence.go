package config

import (
	"cmp"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// Consequences lists, each once, all that a person has to agree to before the settings become
// those of after. It compares each file, since one that is overridden here may count elsewhere,
// and then the merged settings, since a value that goes may uncover another.
func (c *Config) Consequences(after *Config) []schema.Consequence {
	var all []schema.Consequence
	seen := make(map[string]bool)
	compare := func(from, to *jsonedit.Value) {
		for _, q := range c.Catalogue.Consequences(nil, from, to) {
			if text := describe(q, q.Value); !seen[text] {
				seen[text] = true
				all = append(all, q)
			}
		}
	}
	for _, f := range after.Distinct() {
		var old *jsonedit.Value
		if before := c.fileAt(f.Target); before != nil {
			old = before.Value
		}
		compare(old, f.Value)
	}
	compare(c.Merged(), after.Merged())
	compare(c.Preferences().Value, after.Preferences().Value)
	return all
}

// DescribeConsequence says what a person is asked to agree to, with secrets masked:
// "runs Stop hook: ./notify.sh", "removes permissions.deny: Read(.env)".
func DescribeConsequence(q schema.Consequence) string {
	if q.File != "" {
		return "changes " + q.File + ", which Claude Code may follow or run"
	}
	if q.Value == nil {
		return describe(q, nil)
	}
	return describe(q, Redact(q.Path[len(q.Path)-1], q.Value))
}

func describe(q schema.Consequence, value *jsonedit.Value) string {
	subject := schema.PathKey(q.Path)
	value = cmp.Or(value, jsonedit.NewString("its default"))
	text := value.Text
	if value.IsContainer() {
		text = value.String()
	}
	if does := HandlerAction(value); does != "" && q.Event != "" {
		subject = q.Event + " hook"
		text = does
	}
	verb := "sets"
	switch q.Stake {
	case schema.Runs:
		verb = "runs"
	case schema.Sends:
		verb = "sends data by"
	case schema.Grants:
		verb = "loosens"
	case schema.Protects:
		verb = "removes"
	case schema.Deletes:
		verb = "deletes by"
	}
	return verb + " " + subject + ": " + text
}

// HandlerAction returns what the handler of a hook does, in its own words, or "" for anything else.
func HandlerAction(handler *jsonedit.Value) string {
	action := cmp.Or(handler.Get("command").Str(), handler.Get("url").Str(), handler.Get("prompt").Str())
	if action == "" && handler.Get("server") != nil {
		action = handler.Get("server").Str() + " " + handler.Get("tool").Str()
	}
	return strings.Join(append([]string{action}, handler.Get("args").Strings()...), " ")
}

package mcp

import (
	"strings"
	"testing"

	"ccdial/internal/jsonedit"
)

var drafts = []struct{ line, want string }{
	{"https://example.com/mcp?a=1&b=2", `{"type":"http","url":"https://example.com/mcp?a=1&b=2"}`},
	{"wss://example.com", `{"type":"ws","url":"wss://example.com"}`},
	{`A=1 B='${B}' npx "a b"`, `{"command":"npx","args":["a b"],"env":{"A":"1","B":"${B}"}}`},
	{`"/opt/My Tools/server"`, `{"command":"/opt/My Tools/server","args":[]}`},
	{`{"mcpServers": {"a": {"command": "x"}}}`, `{"command":"x"}`},
	{`{"mcpServers": {}}`, "exactly one server"},
	{`{"command": `, "the declaration:1"},
	{"a | b", "not one command"},
	{"a > log", "not one command"},
	{`npx "open`, "not one command"},
	{"A=1 https://example.com", "no arguments or variables"},
	{" ", "type or paste"},
}

func declarationOf(line string) (*jsonedit.Value, error) {
	draft, err := ParseDraft(line)
	if err != nil {
		return nil, err
	}
	return draft.Declaration()
}

func TestTypedLines(t *testing.T) {
	for _, test := range drafts {
		declaration, err := declarationOf(test.line)
		if (err == nil && declaration.String() != test.want) || (err != nil && !strings.Contains(err.Error(), test.want)) {
			t.Errorf("%s: got %v, %v; want %s", test.line, declaration, err, test.want)
		}
	}
}

func FuzzDraft(f *testing.F) {
	for _, test := range drafts {
		f.Add(test.line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		declaration, err := declarationOf(line)
		if err != nil {
			return
		}
		if _, err := jsonedit.ParseValue(declaration.String()); err != nil {
			t.Errorf("%q gives %v: %v", line, declaration, err)
		}
	})
}

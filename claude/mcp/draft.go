package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
	"ccdial/internal/shell"
)

// A Draft is a new server as a user gives it.
type Draft struct {
	Words     []string // a program and its arguments, an address, or one JSON object
	Transport string   // "" for the one that the words suggest
	Env       []string // NAME=VALUE, for a program
	Headers   []string // Name: value, for an address
}

// CheckName says why Claude Code would not add a server of that name.
func CheckName(name string) error {
	if !ascii.IsName(name, "-_") {
		return errors.New("a server's name has only letters, digits, - and _")
	}
	return nil
}

// ParseDraft reads one typed line: JSON, an address, or a command with NAME=VALUE before it.
func ParseDraft(line string) (Draft, error) {
	line = strings.TrimSpace(line)
	if line == "" {
		return Draft{}, errors.New("type or paste it first")
	}
	if IsJSON(line) || (isAddress(line) && !strings.Contains(line, " ")) {
		return Draft{Words: []string{line}}, nil
	}
	parsed := shell.Parse(line)
	commands := parsed.Commands
	isOne := !parsed.Malformed && len(commands) == 1
	if !isOne || len(commands[0].Words) == 0 || len(commands[0].Redirections) > 0 {
		return Draft{}, errors.New("that is not one command; a server is started without a shell")
	}
	var draft Draft
	for _, word := range commands[0].Words {
		draft.Words = append(draft.Words, withHome(word))
	}
	for _, assignment := range commands[0].Assignments {
		draft.Env = append(draft.Env, assignment.Name+"="+withHome(assignment.Value))
	}
	return draft, nil
}

// withHome spells the ~ or $HOME that a shell would have expanded in the way that Claude Code does.
func withHome(word shell.Word) string {
	if strings.HasPrefix(word.Raw+"/", "~/") {
		return homeVariable() + word.Value[1:]
	}
	return word.Expand(homeVariable())
}

func homeVariable() string {
	if runtime.GOOS == "windows" {
		return "${USERPROFILE}"
	}
	return "${HOME}"
}

// IsJSON reports whether a word stands for a whole declaration.
func IsJSON(word string) bool { return strings.HasPrefix(strings.TrimSpace(word), "{") }

// looksLikeCommandLine tells "npx server" from the path "/opt/My Tools/server".
func looksLikeCommandLine(word string) bool {
	program, _, hasSpace := strings.Cut(word, " ")
	return hasSpace && !strings.ContainsAny(program, `/\`)
}

func isAddress(word string) bool {
	scheme, _, found := strings.Cut(word, "://")
	return found && (scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss")
}

// Declaration returns the entry for the server. Its errors quote no value, which may be a secret.
func (d Draft) Declaration() (*jsonedit.Value, error) {
	first := d.Words[0]
	remote := isAddress(first) || (d.Transport != "" && d.Transport != "stdio")
	switch {
	case IsJSON(first) && (len(d.Words) > 1 || d.Transport != "" || len(d.Env)+len(d.Headers) > 0):
		return nil, errors.New("JSON is the whole declaration, so nothing else goes with it")
	case IsJSON(first):
		return parseDeclaration(first)
	case remote && (len(d.Words) > 1 || len(d.Env) > 0 || d.Transport == "stdio"):
		return nil, errors.New("a server at an address takes headers, but no arguments or variables")
	case remote:
		transport := "http"
		if strings.HasPrefix(first, "ws") {
			transport = "ws"
		}
		entry := jsonedit.NewObject().With(jsonedit.NewString(cmp.Or(d.Transport, transport)), "type")
		entry = entry.With(jsonedit.NewString(first), "url")
		return withPairs(entry, "headers", d.Headers, ":", "Name: value")
	case len(d.Headers) > 0:
		return nil, errors.New("headers are for a server at an address")
	case len(d.Words) == 1 && looksLikeCommandLine(first):
		return nil, errors.New("a server is started without a shell, so give the program and each " +
			"argument as a word of its own")
	}
	entry := jsonedit.NewObject().With(jsonedit.NewString(first), "command")
	entry = entry.With(jsonedit.NewStrings(d.Words[1:]...), "args")
	return withPairs(entry, "env", d.Env, "=", "NAME=VALUE")
}

// parseDeclaration also takes the wrapper that a server's instructions put around it.
func parseDeclaration(text string) (*jsonedit.Value, error) {
	doc, err := jsonedit.Parse("the declaration", []byte(text))
	if err != nil {
		return nil, err
	}
	wrapped := doc.Root.Get("mcpServers")
	switch {
	case wrapped == nil:
		return doc.Root, nil
	case len(wrapped.Fields()) != 1:
		return nil, errors.New(`"mcpServers" has to hold exactly one server`)
	}
	return wrapped.Fields()[0].Value, nil
}

func withPairs(
	entry *jsonedit.Value, key string, pairs []string, separator, form string,
) (*jsonedit.Value, error) {
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, separator)
		name = strings.TrimSpace(name)
		if !found || name == "" {
			return nil, fmt.Errorf("each entry of %s has the form %s", key, form)
		}
		entry = entry.With(jsonedit.NewString(strings.TrimSpace(value)), key, name)
	}
	return entry, nil
}

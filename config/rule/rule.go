// Package rule reads and writes the syntax of a permission rule, such as
// Bash(npm test *). What a rule matches is the business of package permit.
package rule

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/ascii"
)

// A List is one of the three lists of rules, and also the decision that a rule
// in that list stands for. A greater List beats a lesser one.
type List uint8

const (
	Allow List = iota
	Ask
	Deny
)

// String returns the list's key under "permissions".
func (l List) String() string {
	return [...]string{"allow", "ask", "deny"}[l]
}

// MarshalText writes the list by name.
func (l List) MarshalText() ([]byte, error) {
	return []byte(l.String()), nil
}

// UnmarshalText reads the list by name.
func (l *List) UnmarshalText(name []byte) error {
	list, ok := ListNamed(string(name))
	if !ok {
		return fmt.Errorf("%q is none of allow, ask and deny", name)
	}
	*l = list
	return nil
}

// ListNamed returns the list whose key under "permissions" is name.
func ListNamed(name string) (List, bool) {
	for list := Allow; list <= Deny; list++ {
		if list.String() == name {
			return list, true
		}
	}
	return 0, false
}

// A Rule is one entry of a list: Tool, or Tool(specifier).
type Rule struct {
	Text      string // the whole rule, as written
	List      List
	Tool      string // as written; it may hold a *, or name no tool at all
	Specifier string // as written; empty for Tool and for Tool(*)
}

// Bare reports whether the rule covers every call of its tool.
func (r Rule) Bare() bool { return r.Specifier == "" }

// Starred reports whether the rule is written Tool(*). That is the same as Tool,
// except that it allows a file tool only inside the working directories.
func (r Rule) Starred() bool { return r.Bare() && r.Text == r.Tool+"(*)" }

// Content returns the specifier without the escapes that its parentheses may need.
func (r Rule) Content() string {
	text := r.Specifier
	if strings.Contains(text, `\`) {
		text = strings.ReplaceAll(text, `\(`, "(")
		text = strings.ReplaceAll(text, `\)`, ")")
		text = strings.ReplaceAll(text, `\\`, `\`)
	}
	return text
}

// For writes the rule for a tool whose content is the given text.
func For(tool, content string) string {
	if strings.Contains(content, `\`) {
		content = strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(content)
	}
	return tool + "(" + content + ")"
}

// Parse reads a rule. It fails for exactly the rules that Claude Code skips
// when it loads a file; a rule that parses may still match nothing. The error
// gives the cause and does not repeat the rule.
func Parse(text string, list List) (Rule, error) {
	if strings.TrimFunc(text, isJavaScriptSpace) == "" {
		return Rule{}, errors.New("the rule is blank")
	}
	tool, specifier, err := split(text)
	if err != nil {
		return Rule{}, err
	}
	if err := checkTool(tool, specifier, list); err != nil {
		return Rule{}, err
	}
	if specifier == "*" {
		specifier = ""
	}
	if err := checkSpecifier(tool, specifier); err != nil {
		return Rule{}, err
	}
	return Rule{Text: text, List: list, Tool: tool, Specifier: specifier}, nil
}

// isJavaScriptSpace reports whether JavaScript trims r.
func isJavaScriptSpace(r rune) bool {
	return r == '\ufeff' || (r != '\u0085' && unicode.IsSpace(r))
}

// split cuts a rule at its first ( and its last ), passing over escaped ones.
func split(text string) (tool, specifier string, err error) {
	open := -1
	closed := -1
	balance := 0
	escapes := false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
			if i < len(text) && (text[i] == '(' || text[i] == ')') {
				escapes = true
			}
		case '(':
			balance++
			if open < 0 {
				open = i
			}
		case ')':
			balance--
			closed = i
		}
	}
	switch {
	case open < 0 && closed < 0:
		return text, "", nil
	case open < 0 || strings.Contains(text[:open], ")"):
		return "", "", errors.New("a ) has no ( before it")
	case closed < open:
		return "", "", errors.New("the ( is never closed")
	case closed < len(text)-1 && strings.TrimFunc(text[closed+1:], isJavaScriptSpace) == "":
		return "", "", errors.New("there is a space after the closing parenthesis")
	case closed < len(text)-1:
		return "", "", errors.New("there is text after the closing parenthesis")
	case closed == open+1:
		return "", "", errors.New("the parentheses are empty; the tool's name alone covers every call")
	case escapes && balance != 0:
		return "", "", errors.New("some parentheses are escaped, and the others do not pair up")
	case open == 0:
		return text, "", nil // Claude Code takes it all for the name of a tool
	}
	return text[:open], text[open+1 : closed], nil
}

func checkTool(tool, specifier string, list List) error {
	server, _, isMCP := SplitMCP(tool)
	if isMCP && specifier != "" {
		return errors.New("an MCP rule takes no parentheses")
	}
	if list == Allow && strings.Contains(tool, "*") && (!isMCP || strings.Contains(server, "*")) {
		return errors.New("in an allow rule, a * in the tool's name may only follow mcp__SERVER__")
	}
	if first, _ := utf8.DecodeRuneInString(tool); unicode.IsLower(first) && !strings.Contains(tool, "_") {
		if strings.Contains(tool, " ") {
			return errors.New("a command has to stand inside Bash( )")
		}
		return errors.New("a tool's name starts with a capital letter")
	}
	return nil
}

func checkSpecifier(tool, specifier string) error {
	if specifier == "" {
		return nil
	}
	switch tool {
	case "Bash":
		if specifier == ":*" {
			return errors.New("there is no command before :*")
		}
	case "Read", "Edit", "Write", "Glob", "NotebookEdit", "NotebookRead", "Cd":
		if strings.Contains(specifier, ":*") {
			return fmt.Errorf("%s takes a path pattern, and :* is only for commands", tool)
		}
	case "WebSearch":
		if strings.ContainsAny(specifier, "*?") {
			return errors.New("a WebSearch rule takes no wildcards")
		}
	case "WebFetch":
		if !strings.HasPrefix(specifier, "domain:") || strings.Contains(specifier, "://") {
			return errors.New("a WebFetch rule names a host, as in WebFetch(domain:example.com)")
		}
	}
	return nil
}

// MCPName spells the name of a server or of its tool as rules have it: "my server" is my_server.
func MCPName(name string) string { return ascii.ToName(name, "-", '_') }

// SplitMCP takes apart mcp__SERVER and mcp__SERVER__TOOL.
func SplitMCP(name string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(name, "mcp__")
	server, tool, _ = strings.Cut(rest, "__")
	return server, tool, ok && server != ""
}

// Package rule reads and writes one auto-approval rule, as ccdial's
// preferences hold it. Package gate applies the rules.
package rule

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
	"ccdial/permit"
)

// maxPattern is the length of the longest pattern, in bytes.
const maxPattern = 4096

// A Kind is how a pattern is read. Its value is the pattern's key in the file.
type Kind string

const (
	Any     Kind = "" // no pattern: every call of the tool
	Literal Kind = "literal"
	Glob    Kind = "glob"
	Regex   Kind = "regex"
)

// A Rule decides the calls of a tool that fit a pattern.
type Rule struct {
	Name    string
	Tool    string // names between |, each of which may hold *
	Kind    Kind
	Pattern string
	Cwd     string // a glob for the session's folder; empty for everywhere
	Action  permit.List
	Off     bool
	DryRun  bool

	needs  string // text without which the regex cannot match
	regexp *regexp.Regexp
}

// Parse reads a rule. It refuses a key that it does not know, since a misspelt
// pattern or folder would otherwise leave a wider rule than was meant.
func Parse(v *jsonedit.Value) (Rule, error) {
	if !v.Is(jsonedit.Object) {
		return Rule{}, errors.New("a rule is an object with a tool and an action")
	}
	var r Rule
	var action string
	for _, member := range v.Members {
		value, want := member.Value, jsonedit.String
		switch name := member.Name; name {
		case "name":
			r.Name = value.Text
		case "tool":
			r.Tool = value.Text
		case "cwd":
			r.Cwd = value.Text
		case "action":
			action = value.Text
		case "literal", "glob", "regex":
			if r.Kind != Any {
				return Rule{}, fmt.Errorf("a rule has one pattern, not both %s and %s", r.Kind, name)
			}
			r.Kind, r.Pattern = Kind(name), value.Text
		case "enabled":
			r.Off, want = value.False(), jsonedit.Bool
		case "dryRun":
			r.DryRun, want = value.True(), jsonedit.Bool
		default:
			return Rule{}, fmt.Errorf("a rule has no key %q; it takes name, tool, literal, glob, regex, cwd, action, enabled and dryRun", name)
		}
		if value.Kind != want {
			return Rule{}, fmt.Errorf("a rule's %s must be %s, not %s", member.Name, want, value.Kind)
		}
	}
	var known bool
	if r.Action, known = permit.ListNamed(action); !known {
		return Rule{}, fmt.Errorf("a rule's action must be allow, deny or ask, not %q", action)
	}
	return r, r.check()
}

const toolCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-*"

func (r *Rule) check() error {
	for tool := range strings.SplitSeq(r.Tool, "|") {
		if tool == "" || strings.TrimLeft(tool, toolCharacters) != "" {
			return fmt.Errorf("a rule's tool must be a name such as Bash, Edit|Write or mcp__github__*, not %q", r.Tool)
		}
	}
	switch {
	case r.Kind != Any && strings.TrimSpace(r.Pattern) == "":
		return fmt.Errorf("the %s is empty; leave it out to match every call", r.Kind)
	case len(r.Pattern) > maxPattern:
		return fmt.Errorf("the %s is longer than %d bytes", r.Kind, maxPattern)
	case r.Kind == Regex:
		tree, err := syntax.Parse(r.Pattern, syntax.Perl)
		if err != nil {
			return fmt.Errorf("the regex is not valid: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		}
		r.needs = needed(tree)
	}
	return nil
}

// needed returns the longest text that every match of a regex contains.
func needed(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if text := string(tree.Rune); tree.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, '\uFFFD') {
			return text
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if text := needed(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// Search returns where a parsed rule's regex first matches text, or -1.
// Compiling costs more than all else in a hook, so it waits for a text that
// might match.
func (r *Rule) Search(text string) int {
	if !strings.Contains(text, r.needs) {
		return -1
	}
	if r.regexp == nil {
		r.regexp = regexp.MustCompile(r.Pattern)
	}
	if span := r.regexp.FindStringIndex(text); span != nil {
		return span[0]
	}
	return -1
}

// Value returns the rule as the file holds it.
func (r Rule) Value() *jsonedit.Value {
	v := jsonedit.NewObject()
	for _, field := range [...][2]string{
		{"name", r.Name}, {"tool", r.Tool}, {string(r.Kind), r.Pattern}, {"cwd", r.Cwd}, {"action", r.Action.String()},
	} {
		if field[1] != "" || field[0] == string(r.Kind) && r.Kind != Any {
			v = v.With(jsonedit.NewString(field[1]), field[0])
		}
	}
	if r.Off {
		v = v.With(jsonedit.NewBool(false), "enabled")
	}
	if r.DryRun {
		v = v.With(jsonedit.NewBool(true), "dryRun")
	}
	return v
}

// ID names what the rule does, so its matches are still counted after it is
// moved, renamed or switched, and start again when its meaning changes.
func (r Rule) ID() string {
	hash := fnv.New64a()
	for _, part := range [...]string{r.Tool, string(r.Kind), r.Pattern, r.Cwd, r.Action.String()} {
		hash.Write([]byte(part + "\x00"))
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// Call spells what the rule matches, as in Bash(git fetch).
func (r Rule) Call() string {
	if r.Kind == Any {
		return r.Tool
	}
	return r.Tool + "(" + r.Pattern + ")"
}

// Title is the rule's name, or else its Call.
func (r Rule) Title() string { return cmp.Or(r.Name, r.Call()) }

// State is on, dry-run or off.
func (r Rule) State() string {
	switch {
	case r.Off:
		return "off"
	case r.DryRun:
		return "dry-run"
	}
	return "on"
}

// SetState takes a name that State returns. A rule that is switched off keeps
// its dry-run switch.
func (r *Rule) SetState(state string) {
	if r.Off = state == "off"; !r.Off {
		r.DryRun = state == "dry-run"
	}
}

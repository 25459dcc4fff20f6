package gate

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/ascii"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit"
)

// maxPattern is the length of the longest pattern, in bytes.
const maxPattern = 4096

// A Kind is how a pattern is read. Its value is the pattern's key in the file.
type Kind string

// The kinds of pattern.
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
	Action  rule.List
	Off     bool
	DryRun  bool

	// These are set in a rule that was read from a list.
	Number int // its place, from 1
	Saved  *jsonedit.Value
	Err    error // why it cannot be read

	// These are worked out when first needed.
	regex   lazyRegex
	tools   []string   // see sampleTools
	samples []*subject // see ownSamples
	program *program
}

// readRules reads a list. A rule that cannot be read keeps its place, and has Err set.
func readRules(list []*jsonedit.Value) []*Rule {
	var rules []*Rule
	storage := make([]Rule, len(list))
	for i, saved := range list {
		r := &storage[i]
		r.Err = r.read(saved)
		r.Number = i + 1
		r.Saved = saved
		rules = append(rules, r)
	}
	return rules
}

// read refuses a key that it does not know, since a misspelt pattern or folder
// would otherwise leave a wider rule than was meant.
func (r *Rule) read(v *jsonedit.Value) error {
	if !v.Is(jsonedit.Object) {
		return errors.New("a rule is an object with a tool and an action")
	}
	for _, member := range v.Members {
		if err := r.readKey(member.Name, member.Value); err != nil {
			return err
		}
	}
	action, known := rule.ListNamed(v.Get("action").Str())
	if !known {
		return fmt.Errorf("a rule's action must be allow, deny or ask, not %q", v.Get("action").Str())
	}
	r.Action = action
	if err := r.checkToolSyntax(); err != nil {
		return err
	}
	return r.readPattern()
}

func (r *Rule) readKey(name string, value *jsonedit.Value) error {
	want := jsonedit.String
	switch name {
	case "name":
		r.Name = value.Text
	case "tool":
		r.Tool = value.Text
	case "cwd":
		r.Cwd = value.Text
	case "action":
	case "literal", "glob", "regex":
		if r.Kind != Any {
			return fmt.Errorf("a rule has one pattern, not both %s and %s", r.Kind, name)
		}
		r.Kind = Kind(name)
		r.Pattern = value.Text
	case "enabled":
		r.Off = value.False()
		want = jsonedit.Bool
	case "dryRun":
		r.DryRun = value.True()
		want = jsonedit.Bool
	default:
		const keys = "name, tool, literal, glob, regex, cwd, action, enabled and dryRun"
		return fmt.Errorf("a rule has no key %q; it takes %s", name, keys)
	}
	if value.Kind != want {
		return fmt.Errorf("a rule's %s must be %s, not %s", name, want, value.Kind)
	}
	return nil
}

func (r *Rule) checkToolSyntax() error {
	for name := range strings.SplitSeq(r.Tool, "|") {
		if !ascii.IsName(name, "_-*") {
			const examples = "Bash, Edit|Write or mcp__github__*"
			return fmt.Errorf("a rule's tool must be a name such as %s, not %q", examples, r.Tool)
		}
	}
	return nil
}

func (r *Rule) readPattern() (err error) {
	switch {
	case r.Kind != Any && strings.TrimSpace(r.Pattern) == "":
		return fmt.Errorf("the %s is empty; leave it out to match every call", r.Kind)
	case len(r.Pattern) > maxPattern:
		return fmt.Errorf("the %s is longer than %d bytes", r.Kind, maxPattern)
	case r.Kind == Regex:
		r.regex, err = parseRegex(r.Pattern)
	}
	return err
}

// Value returns the rule as the file holds it.
func (r *Rule) Value() *jsonedit.Value {
	v := jsonedit.NewObject()
	if r.Name != "" {
		v = v.With(jsonedit.NewString(r.Name), "name")
	}
	v = v.With(jsonedit.NewString(r.Tool), "tool")
	if r.Kind != Any {
		v = v.With(jsonedit.NewString(r.Pattern), string(r.Kind))
	}
	if r.Cwd != "" {
		v = v.With(jsonedit.NewString(r.Cwd), "cwd")
	}
	v = v.With(jsonedit.NewString(r.Action.String()), "action")
	if r.Off {
		v = v.With(jsonedit.NewBool(false), "enabled")
	}
	if r.DryRun {
		v = v.With(jsonedit.NewBool(true), "dryRun")
	}
	return v
}

// ID names what the rule does, so its matches are still counted after it is
// moved, renamed or switched, and start again when its meaning changes. The
// gate log stores it.
func (r *Rule) ID() string {
	hash := fnv.New64a()
	for _, part := range [...]string{r.Tool, string(r.Kind), r.Pattern, r.Cwd, r.Action.String()} {
		hash.Write([]byte(part + "\x00"))
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// Is reports whether two readings are of one rule, wherever it has moved and
// however it is switched.
func (r *Rule) Is(other *Rule) bool {
	if r.Err != nil || other.Err != nil {
		return jsonedit.Equal(r.Saved, other.Saved)
	}
	return r.Name == other.Name && r.ID() == other.ID()
}

// Call spells what the rule matches, as in Bash(git fetch).
func (r *Rule) Call() string {
	if r.Kind == Any {
		return r.Tool
	}
	return r.Tool + "(" + r.Pattern + ")"
}

// Title is the rule's name, or else its Call.
func (r *Rule) Title() string { return cmp.Or(r.Name, r.Call()) }

// String names a rule for a message, with secrets masked.
func (r *Rule) String() string {
	if r.Err != nil {
		return "rule " + strconv.Itoa(r.Number)
	}
	return "rule " + strconv.Itoa(r.Number) + ", " + secret.Mask(r.Title())
}

// States lists what [Rule.State] returns.
var States = []string{"on", "dry-run", "off"}

// State is on, dry-run or off.
func (r *Rule) State() string {
	switch {
	case r.Off:
		return "off"
	case r.DryRun:
		return "dry-run"
	}
	return "on"
}

// SetState takes one of [States]. A rule that is switched off keeps its dry-run switch.
func (r *Rule) SetState(state string) {
	r.Off = state == "off"
	if !r.Off {
		r.DryRun = state == "dry-run"
	}
}

// namesTool reports whether one of the rule's names stands for a tool's current
// name, in any case. As in Claude Code, mcp__github stands for all its tools.
func (r *Rule) namesTool(tool string) bool {
	if r.Tool == tool {
		return true
	}
	server, _, isMCP := rule.SplitMCP(tool)
	for name := range strings.SplitSeq(r.Tool, "|") {
		switch {
		case strings.EqualFold(permit.CurrentName(name), tool):
			return true
		case isMCP && strings.EqualFold(name, "mcp__"+server):
			return true
		case strings.Contains(name, "*") && permit.MatchWildcard(strings.ToLower(name), strings.ToLower(tool)):
			return true
		}
	}
	return false
}

// matchesText compares the pattern with a text in which a star stands for anything.
func (r *Rule) matchesText(text string) bool {
	switch r.Kind {
	case Literal:
		return text == r.Pattern
	case Glob:
		return permit.MatchWildcard(r.Pattern, text)
	case Regex:
		return r.regex.find(text) != nil
	}
	return true
}

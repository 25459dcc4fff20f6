package schema

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
)

// A Field describes one value: a setting, a part of one, or every entry of a list or map.
// The zero value of each property is its most common case.
type Field struct {
	Name        string
	Label, Help string

	// What it may hold.
	Type         Type
	Choices      []string // the strings that are allowed
	ChoiceLabels []string // what the screen calls them, if not themselves
	Open         bool     // strings beyond Choices are allowed too
	Suggestions  []string // for text that is usually picked, not typed
	Range        Range
	Required     bool
	Default      string  // as a user would type it; "" when there is no fixed one
	Fields       []Field // of an object with fixed names; [All] lists them
	Each         *Field  // the items of a list, or the values of an object with free names
	Tag          string  // the field whose value picks among Variants
	Variants     []Field // each is named for its tag's value, and lists the tag among its Fields
	KeepsUnknown bool    // fields that are not listed survive loading
	Unchecked    bool    // Claude Code takes any value

	// Coerce rewrites the other spellings of a value before it is checked.
	Coerce func(*jsonedit.Value) *jsonedit.Value
	// StrictInPolicy keeps Coerce from managed files.
	StrictInPolicy bool
	// Check is a further condition, without which Claude Code rejects the value.
	Check func(*jsonedit.Value) error
	// CheckName is Check for the value of a free name, where the two have to agree.
	CheckName func(name string, v *jsonedit.Value) error
	// Advise is a condition that ccdial sets on what it writes, though Claude Code would load the
	// value.
	// The name is the value's key, which matters in a map.
	Advise func(name string, v *jsonedit.Value) error
	// Limit says why this value does nothing in a scope where others of the field work.
	// It returns the zero Cause for a value that works.
	Limit func(name string, v *jsonedit.Value, scope Scope) Cause
	// Expand adds to a checked object what loading derives from it. Raw is as the file has it.
	Expand func(kept, raw *jsonedit.Value) *jsonedit.Value
	// Report gives the form in which Claude Code lists a loaded value, or nil if it leaves it out.
	Report func(*jsonedit.Value) *jsonedit.Value

	// What a wrong value costs.
	Cost       Cost
	Null       Null
	Strictest  string   // JSON that stands in for a wrong managed value, or for any under [Replaced]
	Quotable   bool     // a managed "true" or "false" is read as a boolean, as it is wherever Strictest is one
	StopsStart bool     // Claude Code does not start from a managed file in which it is wrong
	Balances   []string // the sibling grants that a managed file loses when this list of bans is broken

	// How files combine, and where it works. Scopes passes down to the fields inside.
	Scopes         Scope // 0 means all
	Stripped       bool  // removed at load outside its scopes, not only ignored afterwards
	ListedAnywhere bool  // Claude Code lists it, and what is inside, even outside its scopes
	Merge          Merge
	Use            Use
	GlobalFallback bool // .claude.json supplies it when no settings file does
	AliasOf        string
	Deprecated     bool

	// What can keep a loaded value from counting. Other settings are named by their keys.
	// Needs, StoppedBy and System pass down to the fields inside.
	NeedsTrust  bool     // from a repository, it waits until the folder is trusted
	LockedBy    string   // the managed switch under which no other file's value counts
	RunsAsHook  bool     // stops with the hooks
	Needs       string   // a setting that has to be on, or else set
	StoppedBy   []string // settings of which none may be on, or else set
	TurnedOffBy string   // a switch that makes this one false
	OlderSwitch string   // one that, when off, turns this one off unless it holds anything
	EnforcedBy  string   // the switch without which this list of models does not bind the default one
	FixedBy     string   // a setting whose value replaces this one's, and its variable's
	System      string   // the only one that it works on, as runtime.GOOS names it
	Obsolete    bool     // it loads, and nothing reads it
	Lock        bool     // as policy it restricts users, though it is no plain ban

	UnderMandate   bool   // no repository can loosen it while policy seals the sandbox
	AlsoMandatedBy string // a switch that has the same effect, even in the user's file
	SkipsDomains   bool   // it leads past the lists of domains, so a policy that bans one has that effect too
	OpensPaths     bool   // a repository's entries stop at hidden paths once policy hides one, or seals

	Variable         string   // an environment variable that beats it
	VariableDisables bool     // the variable counts only when it is on, and then turns the feature off
	VariableEnables  bool     // with VariableDisables: a variable that says off turns the feature on
	AlsoDisabledBy   []string // further variables that turn the feature off while they are on
	AgentBeats       bool     // the session's agent has its own value, which beats the variable too
	Inverted         bool     // true turns the feature off

	// What depends on it. See [Catalogue.Consequences].
	Holds   Content
	Stake   Stake
	StakeOf func(entry *jsonedit.Value) Stake // for a list whose entries differ in their stakes
	Lax     []string                          // the choices that loosen, the laxest last; "" is for no value
	guard   bool                              // it is the list of a guard [Event]

	StopsHooks bool // it is a switch that lets hooks run again when it goes off

	// What differs in the Catalogue of an older release. See [For].
	Since        string                                // the release lacks it, and this later one has it
	mayBeChecked bool                                  // the release may have it after all, and then rejects a wrong value
	respell      func(*jsonedit.Value) *jsonedit.Value // the Coerce of later releases
	original     *Field

	// How it is shown. Pane and Live pass down to the fields inside.
	Pane    Pane
	Section bool // only groups its fields, which are the settings
	Live    bool // a change reaches sessions that are running

	// How the screen words it. See [Headings] for its place.
	WhenUnset string    // what holds without a value, where there is no Default
	Unit      string    // what a whole number counts, or a list holds, in the singular
	Meanings  []Meaning // of the Choices
	Formerly  string    // an earlier label, which a search still finds
}

// Content is what a value is to Claude Code, where its type does not tell.
type Content uint8

const (
	ShellCommand        Content = iota + 1 // a command line
	HookDefinitions                        // the groups of each event
	PermissionRules                        // a list of rules
	PermissionMode                         // one of the modes
	EnvironmentVariable                    // the value of the variable that its key names
	EffortLevel                            // the effort of the models that have none of their own
	ModelChoice                            // an alias or an ID
	ModelEffort                            // the effort level of the model that its path names
	AgentName
	OutputStyleName
	Folders          // a list of paths
	FolderInProject  // a path; one that leads out is passed over
	AbsoluteFolder   // a path; a relative one is passed over
	CommandArguments // a list of words for a program
	SecretNames      // where secrets are, and never a secret itself
)

// A Type is a set of JSON kinds. The zero Type allows all.
type Type uint8

const (
	Switch = Type(1) << jsonedit.Bool
	Number = Type(1) << jsonedit.Number
	Text   = Type(1) << jsonedit.String
	List   = Type(1) << jsonedit.Array
	Object = Type(1) << jsonedit.Object
)

// Allows reports whether a value of the kind fits.
func (t Type) Allows(kind jsonedit.Kind) bool { return t == 0 || t&(1<<kind) != 0 }

// A Range bounds a number. The bounds are decimal text, so that "" can mean none.
type Range struct {
	Min, Above, Max string
	Whole           bool
}

// Contains reports whether n is in the range.
func (r Range) Contains(n float64) bool {
	const largestWhole = 1<<53 - 1
	if r.Whole && (n != math.Trunc(n) || math.Abs(n) > largestWhole) {
		return false
	}
	return n >= bound(r.Min, -math.MaxFloat64) && n > bound(r.Above, math.Inf(-1)) && n <= bound(r.Max, math.MaxFloat64)
}

func bound(text string, none float64) float64 {
	if text == "" {
		return none
	}
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

func (r Range) String() string {
	words := "a number"
	if r.Whole {
		words = "a whole number"
	}
	switch {
	case r.Min != "" && r.Max != "":
		return fmt.Sprintf("%s from %s to %s", words, r.Min, r.Max)
	case r.Above != "" && r.Max != "":
		return fmt.Sprintf("%s above %s and up to %s", words, r.Above, r.Max)
	case r.Min != "":
		return words + " from " + r.Min + " up"
	case r.Above != "":
		return words + " above " + r.Above
	case r.Max != "":
		return words + " up to " + r.Max
	}
	return words
}

// A Cost is what happens when a value is wrong.
type Cost uint8

const (
	// VoidsFile makes whatever holds the value wrong as well, and so at last drops the file.
	// A managed file loses just the value.
	VoidsFile Cost = iota
	// VoidsParent makes whatever holds the value wrong as well, in a managed file too.
	VoidsParent
	// Ignored leaves the value out.
	Ignored
	// Replaced reads the field's Strictest value in its place.
	Replaced
	// IgnoredUnlessMasking is VoidsParent in a credential entry whose mode is "mask", and Ignored
	// in others.
	IgnoredUnlessMasking
)

// Null says how null is read. It is a wrong value, except that a managed file just leaves it out.
type Null uint8

const (
	NullIsAbsent Null = iota + 1 // it is left out in every file
	NullLocks                    // in a managed file it gives the Strictest value
)

// Merge is how the values of two files combine. Unless a field says otherwise, objects merge field
// by field, lists are joined, and of anything else the higher file's wins.
type Merge uint8

const (
	Whole        Merge = iota + 1 // the higher file's value stands alone
	ManagedAlone                  // a managed list stands alone; others are joined
)

// Use marks the settings for which a session reads each file, and not the merged value.
type Use uint8

const (
	TrueWins            Use = iota + 1
	FalseWins               // so true, from any file, only fails to forbid
	LowestWins              // in the order of the Choices
	RepositoryRestricts     // a project or local file counts only when it is stricter
	HighestWhole
	ProjectRestricts // the project file counts only when it is stricter; a local one as usual
)

// A Pane is one list of the Settings tab.
type Pane uint8

const (
	General Pane = iota
	Memory
	Permissions
	Sandbox
	Hooks
	Workflows
	PaneCount = iota
)

func (p Pane) String() string {
	return [...]string{"General", "Memory", "Permissions", "Sandbox", "Hooks", "Workflows & Worktrees"}[p]
}

// All yields each field of a list. An entry without a name, as the root has, stands for the fields
// inside it.
func All(fields []Field) iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		for i := range fields {
			group := fields[i : i+1]
			if fields[i].Name == "" {
				group = fields[i].Fields
			}
			for j := range group {
				if !yield(&group[j]) {
					return
				}
			}
		}
	}
}

// Child returns the field that describes the entry called name, or nil if there is none.
func (f *Field) Child(name string) *Field {
	if f == nil {
		return nil
	}
	for child := range All(f.Fields) {
		if child.Name == name {
			return child
		}
	}
	return f.Each
}

// Fixed returns an object of the required fields that have only one choice, or nil if there are none.
func (f *Field) Fixed() (object *jsonedit.Value) {
	for i := range f.Fields {
		if field := &f.Fields[i]; field.Required && len(field.Choices) == 1 {
			object = object.With(jsonedit.NewString(field.Choices[0]), field.Name)
		}
	}
	return object
}

// Variant returns the field that describes v: the variant that its tag names, or else f itself.
func (f *Field) Variant(v *jsonedit.Value) *Field {
	for i := range f.Variants {
		if f.Variants[i].Name == v.Get(f.Tag).Str() {
			return &f.Variants[i]
		}
	}
	return f
}

// Names lists the names of fields, or of variants.
func Names(fields []Field) []string {
	names := make([]string, 0, len(fields))
	for f := range All(fields) {
		names = append(names, f.Name)
	}
	return names
}

// HoldsVariables reports whether the field is the map of environment variables.
func (f *Field) HoldsVariables() bool { return f.Each != nil && f.Each.Holds == EnvironmentVariable }

// Structured reports whether the field can hold a list or an object.
func (f *Field) Structured() bool { return f.Type&(List|Object) != 0 }

// ChoiceLabel returns what the screen calls one of the Choices.
func (f *Field) ChoiceLabel(choice string) string {
	if i := slices.Index(f.Choices, choice); i >= 0 && f.ChoiceLabels != nil {
		return f.ChoiceLabels[i]
	}
	return choice
}

// Expects describes the values that fit: "true or false", "one of hold, tap".
func (f *Field) Expects() string {
	var ways []string
	for kind := jsonedit.Bool; kind <= jsonedit.Object; kind++ {
		switch {
		case !f.Type.Allows(kind):
		case kind == jsonedit.Number:
			ways = append(ways, f.Range.String())
		case kind == jsonedit.String && len(f.Choices) == 1:
			ways = append(ways, jsonedit.Quote(f.Choices[0]))
		case kind == jsonedit.String && f.Choices != nil:
			ways = append(ways, "one of "+strings.Join(f.Choices, ", "))
		default:
			ways = append(ways, kind.String())
		}
	}
	return strings.Join(ways, ", or ")
}

// The items of most lists. As pointers, they leave the tables nothing to copy at start-up.
var (
	plainText = &Field{Type: Text}
	vitalText = &Field{Type: Text, Cost: VoidsParent}
)

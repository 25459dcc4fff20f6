package doctor

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
)

// An Effect is what a fault comes to.
type Effect string

const (
	FileNotLoaded Effect = "file-not-loaded" // nothing in the file applies
	EntryIgnored  Effect = "entry-ignored"   // the entry is dropped, or never consulted
	NeverMatches  Effect = "never-matches"   // it loads, but cannot do its job
	ExposedSecret Effect = "exposed-secret"
)

// A Finding is one fault at one place. Its texts have their secrets masked,
// but may hold any other character of the file.
type Finding struct {
	File   string `json:"file"`
	Line   int    `json:"line"` // the one that a person has to change
	Column int    `json:"column"`
	// AlsoOn lists the further lines of the file that have the same fault.
	AlsoOn []int  `json:"alsoOn,omitempty"`
	Check  string `json:"check"`            // the ID of the check that found it
	Effect Effect `json:"effect,omitempty"` // none for a note

	Message    string `json:"message"`
	Loses      string `json:"loses,omitempty"`  // what does not happen because of it
	Protection bool   `json:"protection"`       // that is something that guards the user
	Blocks     bool   `json:"blocks,omitempty"` // it stops calls or prompts that should go through

	Fix string `json:"fix"`
	// Command is a shell line that makes the fix, from any folder. Fix ends with it.
	Command string `json:"command,omitempty"`
	// Fixable says that [Fix] can make the repair.
	Fixable bool `json:"fixable"`
	// Grants lists what the repair would run, allow or delete that nothing does today.
	Grants []string `json:"grants,omitempty"`

	Source string   `json:"source"` // the line, or a part of a long one
	Caret  int      `json:"-"`      // the offset of the fault in Source
	Path   []string `json:"-"`      // of the value in the file, where there is one
	// FromLoader says that it words one of the file's own Issues, which a form shows by itself.
	FromLoader bool `json:"-"`

	offset  int             // of the fault in the file's text
	value   *jsonedit.Value // at Path
	note    bool
	subject string             // the start of Message, where that names a rule
	doc     *jsonedit.Document // that the repair is for
	saveAs  schema.Scope       // of a file other than settings
	repair  *repair

	cause  string    // the same for faults of one origin, where their messages are not
	places []Finding // the findings that this one stands for, if several
}

// IsNote reports whether this is advice, and not a certain fault.
func (f Finding) IsNote() bool { return f.note }

// suggest words the fix as a lead-in and a command to paste.
func (f *Finding) suggest(leadIn, command string) {
	f.Fix = leadIn + " " + command
	f.Command = command
}

// urgency is lowest for what should be read first.
func (f Finding) urgency() int {
	switch {
	case f.Protection, f.Blocks:
		return 0
	case f.Effect == ExposedSecret:
		return 1
	case f.Effect == FileNotLoaded:
		return 2
	}
	return 3
}

// finish puts the findings in the order of the file, and fills in what
// follows from their offsets, effects and repairs.
func (e *exam) finish() []Finding {
	if len(e.found) == 0 {
		return nil
	}
	slices.SortStableFunc(e.found, func(a, b Finding) int {
		return cmp.Compare(a.offset, b.offset)
	})
	e.weighDroppedFile()
	source := newExcerpter(e.file.Doc)
	for i := range e.found {
		f := &e.found[i]
		source.advance(f.offset)
		f.File = e.file.Path
		f.Line = source.line + 1
		f.Column = source.column + 1
		f.Source, f.Caret = source.excerpt()
		f.value = e.index.get(e.root, f.Path...)
		for _, field := range []*string{&f.Message, &f.Loses, &f.Fix, &f.Command} {
			*field = secret.Mask(*field)
		}
		switch {
		case f.note:
			f.Effect = ""
			f.Loses = ""
			f.Protection = false
		case f.repair != nil && e.writable():
			f.Fixable = true
			f.Grants = f.repair.grants
			f.saveAs = e.saveAs()
			f.doc = e.file.Doc
		}
	}
	return e.found
}

// inWords joins parts as a sentence does: "a, b and c".
func inWords(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	last := len(parts) - 1
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// nameStart returns the offset of the key that v is the value of, or of v if it is in a list.
func nameStart(v *jsonedit.Value) int {
	if v.Doc == nil {
		return 0
	}
	before := strings.TrimRight(v.Doc.Text[:v.Start], " \t\r\n")
	if !strings.HasSuffix(before, ":") {
		return v.Start
	}
	// From the key's closing quote, go back to the first that is not escaped.
	quote := strings.LastIndexByte(before, '"')
	for {
		quote = strings.LastIndexByte(before[:quote], '"')
		if before[quote-1] != '\\' {
			return quote
		}
	}
}

// pathAt returns the path of the innermost value whose text holds an offset.
func pathAt(v *jsonedit.Value, offset int) []string {
	var path []string
	for v != nil {
		i := sort.Search(len(v.Items), func(i int) bool { return v.Items[i].End > offset })
		j := sort.Search(len(v.Members), func(j int) bool { return v.Members[j].Value.End > offset })
		switch {
		case i < len(v.Items):
			path = append(path, strconv.Itoa(i))
			v = v.Items[i]
		case j < len(v.Members):
			path = append(path, v.Members[j].Name)
			v = v.Members[j].Value
		default:
			return path
		}
	}
	return path
}

// childPath returns a new path that goes on from path.
func childPath(path []string, steps ...string) []string {
	return slices.Concat(path, steps)
}

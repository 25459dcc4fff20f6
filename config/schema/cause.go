package schema

// A Cause is why a value is an [Issue]. Logic goes by its kind; only String words it.
type Cause struct {
	Kind    CauseKind
	Name    string // the value or the other key that the kind speaks of
	WorksIn Scope  // for WrongScope and OnlyRestricts
	Detail  string // for Unmet and Absent; it may quote a secret
}

// A CauseKind tells causes apart. Zero is for no cause.
type CauseKind uint8

const (
	Unmet          CauseKind = iota + 1 // the field's type, choices, range or check
	Absent                              // a required field; Detail says what it takes
	ReadAsAbsent                        // Name is null, or false
	InQuotes                            // a managed switch, which is read as Name
	NotInCatalogue                      // the key
	WrongScope                          // for the whole setting, or for what Name says
	OnlyRestricts                       // a repository's file has the lax value Name
	LockedByPolicy                      // only managed values count under the setting Name
	SetBySession                        // a variable that Claude Code owns
	AliasBesideKey                      // the file has the real key, Name, too
	BansBroken                          // the list Name beside it is
	TooNew                              // it came with the release Name
	HooksAsList
	LooksLikeHook
	ProgramRejects   // the release Name, in the words of Detail
	ProgramLeavesOut // the release Name
)

func unmet(err error) Cause { return Cause{Kind: Unmet, Detail: err.Error()} }

func (c Cause) String() string {
	switch c.Kind {
	case Absent:
		return "is required: " + c.Detail
	case ReadAsAbsent:
		return c.Name + " is read as no value"
	case InQuotes:
		return c.Name + " is in quotes, so Claude Code warns at each start, " +
			"and a release before " + string(policyForgivesSpelling) + " may ignore it"
	case NotInCatalogue:
		return "unknown key"
	case WrongScope:
		if c.Name == "" {
			return c.WorksIn.OnlyIn()
		}
		return c.Name + " " + c.WorksIn.OnlyIn()
	case OnlyRestricts:
		return "a repository's file can only restrict this; " + c.Name + " " + c.WorksIn.OnlyIn()
	case LockedByPolicy:
		return Managed.OnlyIn() + ", which set " + c.Name
	case SetBySession:
		return "this variable is set by Claude Code itself"
	case AliasBesideKey:
		return "is another name for " + c.Name + ", which the file has too"
	case BansBroken:
		return "does not count while " + c.Name + " beside it is broken"
	case TooNew:
		return "needs Claude Code " + c.Name + " or later"
	case HooksAsList:
		return "is a list, but has to be an object with a list for each event"
	case ProgramRejects:
		return "Claude Code " + c.Name + " rejects it: " + c.Detail
	case ProgramLeavesOut:
		return "Claude Code " + c.Name + " does not use it"
	case LooksLikeHook:
		return "looks like a hook, but is not under an event in hooks"
	}
	return c.Detail
}

// continuesKey reports whether the words go on from the key, as in "model is required".
func (c Cause) continuesKey() bool {
	switch c.Kind {
	case Absent, LockedByPolicy, AliasBesideKey, TooNew, HooksAsList:
		return true
	case WrongScope:
		return c.Name == ""
	}
	return false
}

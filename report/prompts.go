package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/shell"
	"ccdial/permit/replay"
)

// Prompts says why Claude Code has been asking, and which rules would stop it.
type Prompts struct {
	Total       int                  `json:"prompts"`
	Ended       int                  `json:"ended"`  // by today's rules
	Causes      map[replay.Cause]int `json:"causes"` // of the others
	Rare        int                  `json:"rare"`
	Suggestions []SuggestedRule      `json:"suggestions"`
	KeepAsking  []KeptPrompt         `json:"keepAsking"`
	RareCalls   []KeptPrompt         `json:"rareCalls"` // those that Rare counts
	Unread

	All       bool       `json:"-"` // list everything, and not only the first few of each kind
	Proposals []Proposal `json:"-"`
}

// A SuggestedRule is one rule of a proposal.
type SuggestedRule struct {
	Rule   string       `json:"rule"`
	With   []string     `json:"with,omitempty"` // the other rules that the same calls need
	Saves  int          `json:"saves"`
	Scope  schema.Scope `json:"scope"`
	Folder string       `json:"folder,omitempty"`
	Cause  replay.Cause `json:"cause"`
	Admits string       `json:"admits"`
}

// A Proposal is the rules that end one kind of prompt.
type Proposal struct {
	replay.Proposal
	places config.Places
}

// A KeptPrompt is a kind of prompt that should go on, or that no rule can end.
type KeptPrompt struct {
	Call    string       `json:"call"` // one of them
	Count   int          `json:"count"`
	Refused int          `json:"refused"`
	Cause   replay.Cause `json:"cause"`
	Reason  string       `json:"reason"`
	Rule    *PlacedRule  `json:"askRule,omitempty"`
}

// Unread is what of the transcripts could not be read.
type Unread struct {
	Skipped    int      `json:"skippedLines"`
	Unreadable []string `json:"unreadable,omitempty"`
}

func newUnread(skipped int, failures []error) Unread {
	unread := Unread{Skipped: skipped}
	for _, err := range failures {
		unread.Unreadable = append(unread.Unreadable, err.Error())
	}
	return unread
}

func (u Unread) lines() []rich.Line {
	var lines []rich.Line
	if u.Skipped > 0 {
		skipped := "Skipped " + human.Count(u.Skipped, "unreadable line") + "."
		lines = append(lines, nil, rich.Line{rich.Muted(skipped)})
	}
	for _, failure := range u.Unreadable {
		lines = append(lines, rich.Warning("Not read: "+failure))
	}
	return lines
}

// NewPrompts words past prompts for someone who stands in the folder of places.
func NewPrompts(places config.Places, found replay.Prompts) Prompts {
	p := Prompts{
		Total:       found.Total,
		Ended:       found.Ended,
		Causes:      found.Causes,
		RareCalls:   []KeptPrompt{},
		Suggestions: []SuggestedRule{},
		KeepAsking:  []KeptPrompt{},
		Unread:      newUnread(found.Skipped, found.Unreadable),
	}
	for _, proposal := range found.Proposals {
		p.Proposals = append(p.Proposals, Proposal{proposal, places})
		for i, text := range proposal.Rules[:proposal.Own] {
			p.Suggestions = append(p.Suggestions, SuggestedRule{
				Rule:   text,
				With:   slices.Delete(slices.Clone(proposal.Rules), i, i+1),
				Saves:  proposal.Saves,
				Scope:  proposal.Target.Scope,
				Folder: proposal.Folder,
				Cause:  proposal.Cause,
				Admits: admits(text),
			})
		}
	}
	for _, k := range found.Kept {
		kept := KeptPrompt{Call: k.Call, Count: k.Count, Refused: k.Refused, Cause: k.Cause}
		kept.Reason = whyKept(places, k)
		if k.Rule != nil {
			kept.Rule = new(newPlacedRule(*k.Rule))
		}
		p.KeepAsking = append(p.KeepAsking, kept)
	}
	for _, k := range found.Rare {
		rare := KeptPrompt{Call: k.Call, Count: k.Count, Cause: k.Cause, Reason: whyRare()}
		if k.Cause == replay.Unallowable {
			rare.Reason = k.Reason
		}
		p.RareCalls = append(p.RareCalls, rare)
		p.Rare += k.Count
	}
	return p
}

// admits says what a suggested rule lets through besides the calls that it was made for.
func admits(text string) string {
	r, _ := rule.Parse(text, rule.Allow)
	isWide := strings.Contains(r.Specifier, "*")
	isCommand := r.Tool == "Bash" || r.Tool == "PowerShell"
	switch {
	case r.Bare():
		return "every call of this tool, with any input"
	case isCommand && isWide:
		return "any arguments, and whatever code the command runs"
	case isCommand:
		return "only this command, and whatever code it runs"
	case r.Tool == "WebFetch":
		return "any address on this host, with any data in it"
	case r.Tool == "Edit" && isWide:
		return "any change to such files in that folder, new ones too"
	case r.Tool == "Edit":
		return "any change to this file"
	case r.Tool == "Read" && isWide:
		return "all such files in that folder"
	case r.Tool == "Read":
		return "only this path, and all below it"
	}
	return "any arguments"
}

func whyRare() string {
	return fmt.Sprintf("a rule is suggested after %d approvals in one project", replay.MinUses)
}

func whyKept(places config.Places, k replay.Kept) string {
	switch {
	case k.Rule != nil:
		where := whereWritten(places, k.Rule.File, k.Rule.Line)
		return fmt.Sprintf("it asks as long as %s is an ask rule (%s)", k.Rule.Text, where)
	case k.Refused > 0:
		return "you refused it " + human.Count(k.Refused, "time")
	case k.Risk != "":
		return "it " + string(k.Risk)
	case k.Cause == replay.Unallowable:
		return k.Reason
	}
	return "no safe rule was found for it"
}

// causeTitle names why Claude Code asks.
func causeTitle(cause replay.Cause) string {
	switch cause {
	case replay.OutsideFolder:
		return "outside the project"
	case replay.AskRule:
		return "an ask rule matched"
	case replay.Unallowable:
		return "no rule can allow such a call"
	}
	return "no rule allowed it"
}

// Name returns the proposal's rules.
func (c Proposal) Name() string { return strings.Join(c.Rules, " + ") }

// Place says where the proposal would count.
func (c Proposal) Place() string {
	if c.Folder == "" {
		return "User, as several projects need it"
	}
	there, _ := c.places.At(c.Folder) // the Local file is the git root's
	return "Local, in " + c.places.Tilde(cmp.Or(there.Git.Root, c.Folder))
}

// Admits says what else the proposal's rules let through.
func (c Proposal) Admits() string {
	var parts []string
	for _, text := range c.Rules {
		if part := admits(text); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "; ")
}

// Details describes the proposal in full.
func (c Proposal) Details() []rich.Line {
	return rich.Facts(
		rich.NewFact("Allow", rich.Accent(c.Name())),
		rich.NewFact("Ends", rich.Plain(human.Count(c.Saves, "prompt")+", such as "+c.Example)),
		rich.NewFact("Cause", rich.Plain(causeTitle(c.Cause))),
		rich.NewFact("Admits", rich.Plain(c.Admits())),
		rich.NewFact("Scope", rich.Plain(c.Place())),
	)
}

// Details describes the prompts in full.
func (k KeptPrompt) Details() []rich.Line {
	return rich.Facts(
		rich.NewFact("Asked", rich.Plain(human.Count(k.Count, "time")+", as for "+k.Call)),
		rich.NewFact("Cause", rich.Plain(causeTitle(k.Cause))),
		rich.NewFact("Kept", rich.Plain(k.Reason)),
	)
}

// Overview counts the prompts by their cause.
func (p Prompts) Overview() []rich.Line {
	if p.Total == 0 {
		return []rich.Line{{rich.Plain("Your past sessions have no permission prompts.")}}
	}
	lines := []rich.Line{{rich.Strong("Claude Code asked " + human.Count(p.Total, "time"))}}
	add := func(count int, title string) {
		if count > 0 {
			lines = append(lines, rich.Row(rich.Span{}, rich.Plain(human.Number(count)).Right(), rich.Plain(title)))
		}
	}
	for _, cause := range replay.Causes {
		add(p.Causes[cause], causeTitle(cause))
	}
	add(p.Ended, "would not be asked today")
	return lines
}

func (p Prompts) Lines() []rich.Line {
	lines := p.Overview()
	for _, cause := range replay.Causes {
		var groups []promptGroup
		for _, c := range p.Proposals {
			if c.Cause == cause {
				remark := c.Place() + ". Allows " + c.Admits()
				groups = append(groups, promptGroup{c.Saves, rich.Accent(c.Name()), remark})
			}
		}
		title := "Rules that would stop the prompts (" + causeTitle(cause) + ")"
		lines = append(lines, p.section(title, groups)...)
	}
	lines = append(lines, p.section("Keep asking", p.groups(p.KeepAsking))...)
	if p.All {
		lines = append(lines, p.section("Too rare ("+whyRare()+")", p.groups(p.RareCalls))...)
	} else if p.Rare > 0 {
		rare := human.Plural(p.Rare, "other prompt was", "other prompts were") +
			" too rare for a rule; --all lists every prompt."
		lines = append(lines, nil, rich.Line{rich.Muted(rare)})
	}
	if len(p.Proposals) > 0 {
		lines = append(lines, nil,
			rich.Line{rich.Muted("To save a rule (name none to save them all):")},
			rich.Unwrapped(rich.Plain("  "), rich.NextStep("ccdial prompts save "+shell.Quote(p.Proposals[0].Rules[0]))))
	}
	return append(lines, p.Unread.lines()...)
}

func (p Prompts) groups(kept []KeptPrompt) (groups []promptGroup) {
	for _, k := range kept {
		group := promptGroup{count: k.Count, name: rich.Plain(p.shorten(k.Call))}
		if k.Reason != whyRare() { // which the heading has
			group.remark = rich.Capitalize(k.Reason)
		}
		groups = append(groups, group)
	}
	return groups
}

// shorten keeps the first line of a call.
func (p Prompts) shorten(call string) string {
	if first, _, isLonger := strings.Cut(secret.Mask(call), "\n"); isLonger && !p.All {
		return first + "…"
	}
	return call
}

// A promptGroup is one entry of a section.
type promptGroup struct {
	count  int
	name   rich.Span
	remark string
}

func (p Prompts) section(title string, groups []promptGroup) []rich.Line {
	const few = 8
	if len(groups) == 0 {
		return nil
	}
	lines := []rich.Line{nil, {rich.Strong(title)}}
	width := len(human.Number(groups[0].count)) // the greatest comes first
	for i, g := range groups {
		if i == few && !p.All {
			return append(lines, moreLine(len(groups)-few))
		}
		count := rich.Span{Text: fmt.Sprintf("  %*s  ", width, human.Number(g.count)), Hang: true}
		lines = append(lines, rich.Line{count, g.name})
		if g.remark != "" {
			lines = append(lines, rich.Line{rich.Label("", len(count.Text)), rich.Muted(g.remark + ".")})
		}
	}
	return lines
}

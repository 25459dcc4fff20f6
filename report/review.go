package report

import (
	"fmt"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/doctor/review"
	"ccdial/internal/diff"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

// A Review is what a repository would run, send and grant.
//
// Unlike other results it does its own masking, and is to be printed with none: the usual kind
// would let a repository hide a command by calling it a password. See [maskWords].
type Review struct {
	Root   string       `json:"root"`
	Since  string       `json:"since,omitempty"`
	Risks  []Risk       `json:"risks"`
	Unread []UnreadFile `json:"unread"`

	Covered      []CoveredRule `json:"covered,omitempty"`
	Unfollowed   *Unfollowed   `json:"unfollowed,omitempty"`
	OwnRules     []OwnRule     `json:"ownRules,omitempty"`
	Instructions []string      `json:"instructions,omitempty"` // changed since

	isPlugin bool
	trust    config.Trust
	places   config.Places
	view     ReviewView
}

// A ReviewView says how a review is shown.
type ReviewView struct {
	Since  string // the revision that it was compared with, if any
	GitHub bool   // add the workflow commands by which GitHub marks lines
	Reveal bool
}

// A Risk is one thing that would be run, sent or granted.
type Risk struct {
	Kind     review.Kind  `json:"kind"`
	What     string       `json:"what"`
	When     string       `json:"when"`
	File     string       `json:"file"`
	Line     int          `json:"line"`
	Headless bool         `json:"headless"` // it also acts under claude -p, without trust
	Scripts  []RiskScript `json:"scripts,omitempty"`

	subject, value string // the two parts of What
	shortFile      string
}

// A RiskScript is a file that a command names.
type RiskScript struct {
	File    string `json:"file"`
	Bytes   int64  `json:"bytes"`
	Changed bool   `json:"changed,omitempty"`

	shortFile string
	text      func() string
	changes   func() string // as the hunks of a diff
}

// An UnreadFile is one in which a risk could hide.
type UnreadFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// A CoveredRule is one that a branch has replaced with a wider one. It is no risk.
type CoveredRule struct {
	File string `json:"file"`
	Rule string `json:"rule"`
	By   string `json:"by"`
}

// An OwnRule is an allow rule of the user's that may run a repository's code. It is no risk.
type OwnRule struct {
	Rule string `json:"rule"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// NewReview returns the result for a report.
func NewReview(places config.Places, found review.Report, view ReviewView) Review {
	places.Dir = found.Root
	mask := maskWords
	if view.Reveal {
		mask = func(s string) string { return s }
	}
	r := Review{
		Root:   found.Root,
		Since:  view.Since,
		Risks:  []Risk{},
		Unread: []UnreadFile{},
		places: places,
		view:   view,

		isPlugin: found.IsPlugin,
		trust:    found.Trust,
	}
	for _, risk := range found.Risks {
		r.Risks = append(r.Risks, newRisk(places, risk, mask))
	}
	for _, unread := range found.Unread {
		r.Unread = append(r.Unread, UnreadFile{mask(unread.File), mask(unread.Reason)})
	}
	r.Unfollowed = newUnfollowed(places, found.Unfollowed, mask)
	for _, gone := range found.Covered {
		r.Covered = append(r.Covered, CoveredRule{mask(gone.File), mask(gone.Rule), mask(gone.By)})
	}
	for _, file := range found.Instructions {
		r.Instructions = append(r.Instructions, mask(file))
	}
	for _, own := range found.OwnRules {
		r.OwnRules = append(r.OwnRules, OwnRule{mask(own.Rule), mask(own.File), own.Line})
	}
	return r
}

func newRisk(places config.Places, found review.Risk, mask func(string) string) Risk {
	when := found.When
	if found.Folder != "" {
		when = "for a session in " + places.Short(found.Folder) + ": " + when
	}
	risk := Risk{
		Kind:      found.Kind,
		When:      mask(when),
		File:      mask(found.File),
		Line:      found.Line,
		Headless:  found.Headless,
		subject:   mask(found.Subject),
		value:     mask(found.Value),
		shortFile: mask(places.Short(found.File)),
	}
	risk.What = risk.subject + ": " + risk.value
	for _, script := range found.Scripts {
		risk.Scripts = append(risk.Scripts, RiskScript{
			File:      mask(script.Path),
			Bytes:     script.Size,
			Changed:   script.Changed,
			shortFile: mask(places.Short(script.Path)),
			text:      func() string { return mask(script.Text) },
			changes:   func() string { return diff.Hunks(script.Earlier, script.Text, mask) },
		})
	}
	return risk
}

const riskIndent = 8

// Lines lists the risks. Neighbours that differ only in their values share a heading.
func (r Review) Lines() []rich.Line {
	var lines []rich.Line
	for rest := r.Risks; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].isLike(rest[0]) {
			count++
		}
		if count == 1 {
			lines = append(lines, rest[0].Lines()...)
		} else {
			lines = append(lines, riskGroup(rest[:count])...)
		}
		lines = append(lines, nil)
		rest = rest[count:]
	}
	for _, unread := range r.Unread {
		lines = append(lines, r.UnreadLine(unread), nil)
	}
	if r.Unfollowed != nil {
		lines = append(lines, r.Unfollowed.Headline(), nil)
	}
	for _, gone := range r.Covered {
		words := r.places.Short(gone.File) + ": " + gone.Rule + " is now covered by " + gone.By
		lines = append(lines, rich.Line{rich.Label("note", riskIndent), rich.Plain(asWritten(words))}, nil)
	}
	if r.view.GitHub {
		lines = append(lines, r.annotations()...)
	}
	lines = append(lines, r.Summary()...)
	return append(revealAll(lines), r.Advice()...)
}

func revealAll(lines []rich.Line) []rich.Line {
	for i, line := range lines {
		lines[i] = line.Reveal()
	}
	return lines
}

func (r Risk) isLike(other Risk) bool {
	return r.Kind == other.Kind && r.subject == other.subject && r.When == other.When &&
		r.File == other.File && r.Scripts == nil && other.Scripts == nil
}

func (r Risk) label() rich.Span {
	label := rich.Label(string(r.Kind), riskIndent)
	label.Style = rich.BadStyle
	if r.Kind == review.Grants {
		label.Style = rich.WarnStyle
	}
	return label
}

// Headline gives the kind of risk, and what it is.
func (r Risk) Headline() rich.Line {
	subject := rich.Strong(asWritten(r.subject) + ": ")
	return rich.Line{r.label(), subject, rich.Plain(asWritten(r.value))}.Reveal()
}

// circumstances says when the risk acts, and gives its place.
func (r Risk) circumstances(place string) rich.Line {
	when := asWritten(r.When)
	if r.Headless {
		when += " · also headless"
	}
	return rich.Line{rich.Label("", riskIndent), rich.Muted(when + " · " + asWritten(place))}
}

// Lines describes the risk, and names its scripts.
func (r Risk) Lines() []rich.Line {
	lines := []rich.Line{r.Headline(), r.circumstances(r.shortFile + ":" + strconv.Itoa(r.Line))}
	for _, script := range r.Scripts {
		line := rich.Line{
			rich.Label("", riskIndent), rich.Muted("names "), rich.Accent(asWritten(script.shortFile)),
			rich.Muted(", " + human.Count(script.Bytes, "byte")),
		}
		if script.Changed {
			line = append(line, rich.Warn(", which has changed"))
		}
		lines = append(lines, line)
	}
	return revealAll(lines)
}

// WithScripts is [Risk.Lines], and then the text of each script.
func (r Risk) WithScripts() []rich.Line {
	const maxLines = 5_000
	lines := r.Lines()
	for _, script := range r.Scripts {
		source := strings.TrimRight(script.text(), "\r\n")
		if source == "" {
			continue
		}
		if script.Changed {
			lines = append(lines, nil, rich.Line{rich.Strong("Changes to " + asWritten(script.shortFile))})
			changes := text.Lines(script.changes())
			for _, line := range changes[:min(len(changes), maxLines)] {
				lines = append(lines, rich.Line{rich.Label("", riskIndent), rich.Plain(asWritten(line))})
			}
		}
		lines = append(lines, nil, rich.Line{rich.Strong(asWritten(script.shortFile))})
		for i, line := range strings.SplitN(source, "\n", maxLines+1) {
			number := rich.Label(fmt.Sprintf("%*d", riskIndent-2, i+1), riskIndent)
			if i == maxLines {
				line = "… and more: read the file itself"
			}
			line = strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    ")
			lines = append(lines, rich.Line{number, rich.Plain(asWritten(line))})
		}
	}
	return revealAll(lines)
}

func riskGroup(risks []Risk) []rich.Line {
	first := risks[0]
	lines := []rich.Line{
		{first.label(), rich.Strong(asWritten(first.subject))},
		first.circumstances(first.shortFile),
	}
	digits := len(strconv.Itoa(risks[len(risks)-1].Line))
	for _, risk := range risks {
		number := fmt.Sprintf("%*sline %-*d", riskIndent, "", digits, risk.Line)
		lines = append(lines, rich.Line{rich.Label(number, len(number)+2), rich.Plain(asWritten(risk.value))})
	}
	return lines
}

// UnreadLine says why a file was not reviewed.
func (r Review) UnreadLine(unread UnreadFile) rich.Line {
	label := rich.Label("unread", riskIndent)
	label.Style = rich.WarnStyle
	file := rich.Strong(asWritten(r.places.Short(unread.File)) + ": ")
	return rich.Line{label, file, rich.Plain(asWritten(unread.Reason))}.Reveal()
}

// Summary counts the risks, and explains the words that the list uses.
func (r Review) Summary() []rich.Line {
	subject := asWritten(r.places.Tilde(r.Root)) + " would"
	if r.Since != "" {
		subject = "The changes since " + r.Since + " would"
	}
	counts := map[review.Kind]int{}
	var isHeadless, isMasked bool
	for _, risk := range r.Risks {
		counts[risk.Kind]++
		isHeadless = isHeadless || risk.Headless
		isMasked = isMasked || secret.Masked(risk.What)
	}
	isEmpty := len(r.Risks) == 0 && len(r.Unread) == 0
	if isEmpty && r.Unfollowed != nil {
		return []rich.Line{{rich.Warn("Nothing new is declared since " + r.Since +
			", but the changed files may run. Read them before you start Claude Code here.")}}
	}
	if isEmpty {
		return []rich.Line{{rich.Good(subject + " run, send and grant nothing.")}}
	}
	sentence := fmt.Sprintf("%s run %s, send %s and grant %s.", subject,
		human.Count(counts[review.Runs], "thing"),
		human.Number(counts[review.Sends]), human.Number(counts[review.Grants]))
	if len(r.Unread) > 0 {
		sentence += " What is unread may do more."
	}
	lines := []rich.Line{{rich.Warn(sentence)}}
	if isHeadless {
		const note = "Headless means claude -p, which asks neither for trust nor for approval."
		lines = append(lines, rich.Line{rich.Muted(note)})
	}
	if r.Since == "" && len(r.Risks) > 0 {
		lines = append(lines, rich.Line{rich.Muted("What your own settings stop is listed all the same.")})
	}
	if isMasked && !r.view.Reveal {
		lines = append(lines, rich.Line{rich.Muted("--reveal shows what is masked.")})
	}
	return lines
}

// Advice says how to start safely, and which of the user's rules may run the code even so.
func (r Review) Advice() []rich.Line {
	var lines []rich.Line
	var changed []string
	for _, file := range r.Instructions {
		changed = append(changed, r.places.Short(file))
	}
	if changed != nil {
		const lead = "What Claude is told has changed, and is not judged here: "
		lines = append(lines, rich.Line{rich.Muted(lead), rich.Plain(asWritten(fewNames(changed)))})
	}
	if !r.isPlugin && len(r.Risks) > 0 && !r.view.GitHub {
		trust := [...]string{
			config.Untrusted:    "A Yes in the trust dialog is stored, and a plain claude then asks no more.",
			config.TrustedAbove: "You have trusted another folder on this path, so a plain claude runs hooks unasked.",
			config.Trusted:      "You have trusted this folder, so a plain claude does not ask.",
		}[r.trust]
		lines = append(lines, rich.Line{rich.Muted(trust)}, rich.Line{
			rich.Muted("Always start "),
			rich.Accent("claude --setting-sources user"),
			rich.Muted(" here, to load only your own set-up."),
		})
	}
	var rules []string
	for _, own := range r.OwnRules {
		rules = append(rules, own.Rule)
	}
	if rules != nil {
		const lead = "Your own allow rules may run its code unasked: "
		lines = append(lines, rich.Line{rich.Muted(lead), rich.Plain(asWritten(fewNames(rules)))})
	}
	return revealAll(lines)
}

func (r Review) annotations() []rich.Line {
	var lines []rich.Line
	mark := func(file string, line int, title string, message ...string) {
		properties := fmt.Sprintf("line=%d,title=ccdial review (%s)", line, title)
		lines = append(lines, annotate(r.places, "warning", file, properties, message...))
	}
	for _, risk := range r.Risks {
		message := []string{asWritten(risk.What), "When: " + asWritten(risk.When)}
		mark(risk.File, risk.Line, string(risk.Kind), message...)
		for _, script := range risk.Scripts {
			if script.Changed {
				mark(script.File, 1, string(risk.Kind), message...)
			}
		}
	}
	for _, unread := range r.Unread {
		mark(unread.File, 1, "unread", unread.Reason)
	}
	if u := r.Unfollowed; u != nil {
		const properties = "line=1,title=ccdial review (may run)"
		lines = append(lines, annotate(r.places, "notice", u.Files[0], properties, u.sentence()))
	}
	return lines
}

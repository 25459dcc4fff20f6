package report

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit"
	"ccdial/permit/audit"
)

// An Audit is what a person's own set-up leaves open.
type Audit struct {
	Findings []Opening         `json:"findings"`
	Secrets  []SecretFile      `json:"secrets"`
	Mode     permit.Mode       `json:"mode"`
	Sandbox  audit.Confinement `json:"sandbox"`
	Notes    []string          `json:"notes"`

	All   bool `json:"-"` // list every finding, and not only the first few of each kind
	Fixed bool `json:"-"` // this is what a fix has left

	sandboxFault error
}

// An Opening is one finding of an audit.
type Opening struct {
	Kind  audit.Kind `json:"kind"`
	What  string     `json:"what"` // the mode, the rule, or the path of the secret file
	File  string     `json:"file,omitempty"`
	Line  int        `json:"line,omitempty"`
	Calls []ToolCall `json:"calls"` // that run unasked

	Skills []string `json:"skills,omitempty"` // the files whose allowed-tools admit the calls

	Exceptions []audit.Exception `json:"exceptions,omitempty"` // to the sandbox, which let the calls through

	Editable bool `json:"editable"` // false for what is managed, and for a rule of the gate

	Finding audit.Finding `json:"-"`
	places  config.Places
}

// A SecretFile is a file whose name gives it away, with the calls that were tried on it.
type SecretFile struct {
	Path   string     `json:"path"`
	Open   []ToolCall `json:"open"`
	Closed []ToolCall `json:"closed"`
}

// A ToolCall is a call as check takes it.
type ToolCall struct {
	Call        string `json:"call"`
	Unsandboxed bool   `json:"unsandboxed,omitempty"` // it asks to run outside the sandbox
}

func newToolCalls(calls []permit.Call) []ToolCall {
	worded := make([]ToolCall, len(calls))
	for i, call := range calls {
		worded[i] = ToolCall{call.String(), audit.Unsandboxed(call)}
	}
	return worded
}

// NewAudit words an audit of the settings.
func NewAudit(c *config.Config, found audit.Audit) Audit {
	result := Audit{Findings: []Opening{}, Secrets: []SecretFile{}, Mode: found.Mode, Sandbox: found.Sandbox}
	for _, f := range found.Findings {
		result.Findings = append(result.Findings, Opening{
			Kind:       f.Kind,
			What:       f.What,
			File:       f.File,
			Line:       f.Line,
			Calls:      newToolCalls(f.Calls),
			Skills:     f.Skills,
			Finding:    f,
			Exceptions: f.Exceptions,
			Editable:   f.Kind == audit.Secret || audit.Editable(c, f),
			places:     c.Places,
		})
	}
	for _, file := range found.Secrets {
		worded := SecretFile{file.Path, newToolCalls(file.Open), newToolCalls(file.Closed)}
		result.Secrets = append(result.Secrets, worded)
	}
	result.sandboxFault = found.SandboxFault
	result.Notes = List(auditNotes(found))
	return result
}

// auditNotes names what could make a real session differ from the audit.
func auditNotes(found audit.Audit) []string {
	var notes []string
	for _, caveat := range found.Caveats {
		notes = append(notes, rich.Capitalize(caveat)+".")
	}
	switch {
	case found.Sandbox == audit.Unavailable && found.SandboxFault != nil:
		const failing = "The sandbox is switched on, and every command fails. "
		notes = append(notes, failing+whyNoSandbox(found.SandboxFault))
	case found.Sandbox == audit.Unavailable:
		notes = append(notes, "The sandbox is switched on but cannot start here, so it is not counted. "+
			"Linux needs bubblewrap and socat.")
	}
	if found.Unsearched {
		notes = append(notes, "This folder is too large to search whole, so secret files may be missing.")
	}
	return notes
}

func whyNoSandbox(fault error) string {
	return "It cannot start here (" + fault.Error() + "). In a container, a weaker one may: " +
		"ccdial set sandbox.enableWeakerNestedSandbox true"
}

// Heading says what findings of the opening's kind have in common.
func (o Opening) Heading() string {
	switch o.Kind {
	case audit.Bypass:
		return "Sessions start in a mode that asks about almost nothing"
	case audit.AnyCommand:
		return "Rules that amount to any command"
	case audit.Secret:
		return "Secret files that can be read unasked"
	case audit.Sends:
		return "Rules that can send data anywhere"
	}
	return "Rules that are wider than they look"
}

// Name returns the mode, the rule or the file, for people.
func (o Opening) Name() string {
	if o.Kind == audit.Secret {
		return o.places.Short(o.What)
	}
	return o.What
}

// Lines names the opening and the calls that get through it.
func (o Opening) Lines() []rich.Line {
	title := rich.Line{rich.Label("", 2), rich.Accent(o.Name())}
	verb := "read by"
	if o.Kind != audit.Secret {
		title = append(title, rich.Muted("  "+whereWritten(o.places, o.File, o.Line)))
		verb = "admits"
	}
	lines := []rich.Line{title}
	for _, call := range o.Calls {
		label := rich.Label("    "+verb, 13)
		line := rich.Line{label, rich.Plain(call.Call)}
		if call.Unsandboxed {
			line = append(line, rich.Muted(", which may leave the sandbox"))
		}
		lines = append(lines, line)
		verb = ""
	}
	for _, path := range o.Skills {
		grant := rich.Plain("the allowed-tools of " + o.places.Short(path))
		lines = append(lines, rich.Line{rich.Label("    through", 13), grant})
	}
	for _, e := range o.Exceptions {
		entry := rich.Plain(e.Entry + " in " + e.Key)
		where := rich.Muted("  " + whereWritten(o.places, e.File, e.Line))
		lines = append(lines, rich.Line{rich.Label("    through", 13), entry, where})
	}
	if !o.Editable || o.Finding.InGit {
		lines = append(lines, rich.Line{rich.Label("", 4), rich.Muted(o.remedy())})
	}
	return lines
}

// Details is Lines with a heading, and what closes the opening.
func (o Opening) Details() []rich.Line {
	lines := append([]rich.Line{{rich.Strong(o.Heading())}}, o.Lines()...)
	if o.Editable && !o.Finding.InGit {
		lines = append(lines, nil, rich.Line{rich.Muted(o.remedy())})
	}
	return lines
}

func (o Opening) remedy() string {
	switch {
	case o.File == o.places.PreferencesFile().Path:
		return "It is a rule of ccdial's gate: ccdial gate list shows it."
	case !o.Editable:
		return "Only an administrator can change that file."
	case o.Kind == audit.Bypass:
		return "Closing it sets the mode to default."
	case o.Finding.InGit:
		return "Git tracks it, and no rule hides that. Take it out of the repository, and replace the secret."
	case len(o.Exceptions) > 0:
		return "Closing it takes that exception out of the sandbox's settings, unless it is managed."
	case o.Kind == audit.Secret:
		return "Closing it adds the secrets preset and, if that is not enough, turns the sandbox on here, " +
			"where it can start."
	}
	return "Closing it takes the rule out, so that such calls ask again."
}

// Summary says what was found closed.
func (a Audit) Summary() string {
	clean := "No wide rule or bypass mode was found"
	if a.Fixed {
		clean = "No wide rule or bypass mode is left"
	}
	if len(a.Secrets) == 0 {
		return clean + ", and no secret file."
	}
	return clean + ", and no way to read the " + human.Count(len(a.Secrets), "secret file") + " unasked."
}

// Lines lists the findings under a heading for each kind.
func (a Audit) Lines() []rich.Line {
	var lines []rich.Line
	for _, kind := range audit.Kinds {
		isOther := func(o Opening) bool { return o.Kind != kind }
		lines = append(lines, a.kindLines(slices.DeleteFunc(slices.Clone(a.Findings), isOther))...)
	}
	for _, note := range a.Notes {
		lines = append(lines, rich.Line{rich.Muted(note)})
	}
	return append(lines, a.conclusion())
}

func (a Audit) kindLines(openings []Opening) []rich.Line {
	const few = 4
	if len(openings) == 0 {
		return nil
	}
	lines := []rich.Line{{rich.Strong(openings[0].Heading())}}
	for i, o := range openings {
		if i == few && !a.All {
			lines = append(lines, moreLine(len(openings)-few))
			break
		}
		lines = append(lines, o.Lines()...)
	}
	return append(lines, nil)
}

// WhyOpen says why a fix can leave a secret file open.
func (a Audit) WhyOpen() string {
	if a.leaksInPowerShell() {
		return "PowerShell reads some files whatever the rules deny. " +
			"To be asked about all its calls: ccdial add permissions.ask PowerShell"
	}
	if a.sandboxFault != nil {
		return "Only the sandbox keeps every command from a file. " + whyNoSandbox(a.sandboxFault)
	}
	return "Only the sandbox keeps every command from a file, and on Linux it needs bubblewrap and socat."
}

func (a Audit) leaksInPowerShell() bool {
	isPowerShell := func(call permit.Call) bool { return call.Tool == "PowerShell" }
	return slices.ContainsFunc(a.Findings, func(o Opening) bool {
		return o.Kind == audit.Secret && slices.ContainsFunc(o.Finding.Calls, isPowerShell)
	})
}

// needsSandbox reports whether WhyOpen explains a finding that a fix has left.
func (a Audit) needsSandbox(o Opening) bool {
	return o.Kind == audit.Secret && (a.Sandbox != audit.Sealed || a.leaksInPowerShell())
}

// StillOpen says which of the chosen findings a fix leaves and why, or is "". a is what the fix leaves.
func (a Audit) StillOpen(chosen []audit.Finding) string {
	var names, reasons []string
	for _, o := range a.Findings {
		isSame := func(f audit.Finding) bool { return f.Kind == o.Kind && f.What == o.What && f.File == o.File }
		if !slices.ContainsFunc(chosen, isSame) {
			continue
		}
		names = append(names, o.Name())
		reason := "The list says what still gets through."
		switch {
		case a.needsSandbox(o):
			reason = a.WhyOpen()
		case o.Finding.InGit:
			reason = o.remedy()
		}
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if names == nil {
		return ""
	}
	left := human.Count(len(names), "finding")
	if len(names) <= 2 {
		left = strings.Join(names, " and ")
	}
	return "this leaves " + left + " open. " + strings.Join(reasons, " ")
}

func (a Audit) conclusion() rich.Line {
	count := human.Count(len(a.Findings), "finding")
	switch {
	case len(a.Findings) == 0:
		return rich.Success(a.Summary())
	case !a.Fixed:
		return rich.Advice(count+". To close what can be closed, after a look at the diff", "ccdial audit --fix")
	case slices.ContainsFunc(a.Findings, a.needsSandbox):
		return rich.Textf("%s left. %s", count, a.WhyOpen())
	}
	return rich.Textf("%s left.", count)
}

// An AuditFix is the outcome of closing findings: the save, and what is still open.
type AuditFix struct {
	Saved
	Audit
}

// Lines says what is still open. The save is shown earlier.
func (f AuditFix) Lines() []rich.Line {
	lines := []rich.Line{nil}
	if f.DryRun && f.Changed {
		lines = append(lines, rich.Textf("Nothing has been saved. After this change, audit would say:"))
	}
	return append(lines, f.Audit.Lines()...)
}

// FixCautions says what to know before a fix is saved.
func FixCautions(fix *audit.Fix) []string {
	var cautions []string
	for _, p := range fix.Presets {
		cautions = append(cautions, "this adds the preset "+p.Name+". "+p.Note)
	}
	return cautions
}

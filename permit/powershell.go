package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/paths"
	"ccdial/internal/powershell"
	"ccdial/internal/shell"
)

// checkPowerShell decides on a PowerShell line: a part for each command, then one for
// anything that holds for the line as a whole.
func (c *Checker) checkPowerShell(text string) []Part {
	text = strings.TrimSpace(text)
	line := powershell.Parse(text)
	var parts []Part
	if line.Malformed {
		for _, fragment := range powershell.Fragments(text) {
			parts = append(parts, c.restrictionOn(fragment, PowerShellLineForms(fragment)))
		}
	}
	wholeRule := c.lists[rule.Allow].powerShell().exact[foldCommand(text)]
	for _, command := range line.Commands {
		part := c.restrictionOn(command.Text, PowerShellDenyForms(command))
		if part.grade == allowed {
			part = c.permissionFor(command, wholeRule).about(command.Text)
		}
		if !line.Malformed {
			for _, finding := range c.findingsOn(command) {
				part.worsenBeyondRules(finding)
			}
		}
		parts = append(parts, part)
	}

	switch {
	case line.Opaque != "":
		// Nothing that allows a single command counts here, nor a rule for this very line.
		parts = slices.DeleteFunc(parts, func(part Part) bool { return part.grade <= open })
		parts = append(parts, becauseOf(CannotAnalyse, line.Opaque))
	case len(parts) == 0:
		parts = append(parts, because(NoRule))
	case len(parts) > 1 && slices.ContainsFunc(line.Commands, ChangesFolder):
		parts = append(parts, becauseOf(PathNeedsApproval, "cd together with another command"))
	}
	if whole := c.restrictionOn("", PowerShellLineForms(text)); whole.grade > strictest(parts).grade {
		parts = append(parts, whole)
	}
	return parts
}

// worsenBeyondRules is worsen, but a finding also replaces a part that only lacks a rule for its
// command, since that rule would not be enough.
func (p *Part) worsenBeyondRules(finding Part) {
	if finding.grade == open && p.Cause == NoRule && finding.missing == "" {
		*p = finding.about(p.Subject)
	}
	p.worsen(finding)
}

// restrictionOn returns the part for a command or a line as deny and ask rules leave it.
func (c *Checker) restrictionOn(subject string, forms []string) Part {
	for _, list := range [...]rule.List{rule.Deny, rule.Ask} {
		if entry := c.lists[list].powerShell().match(forms, false); entry != nil {
			return byRule(entry).about(subject)
		}
	}
	return Part{Subject: subject}
}

// permissionFor looks for anything that allows a command, its paths aside.
func (c *Checker) permissionFor(command powershell.Command, wholeRule *Entry) Part {
	if entry := c.lists[rule.Allow].powerShell().match(PowerShellAllowForms(command), false); entry != nil {
		return byRule(entry)
	}
	switch {
	case c.isReadOnlyInPowerShell(command):
		return because(ReadOnly)
	case c.acceptsEdits() && cmdletOf(command.Name()).accepted && !hasFolder(command.Name()):
		return becauseOf(ModeAcceptsCommand, c.session.Mode)
	case wholeRule != nil:
		return byRule(wholeRule)
	}
	return because(NoRule).lacking(rule.For("PowerShell", command.Text))
}

func hasFolder(name string) bool { return strings.ContainsAny(name, `/\`) }

func (c *Checker) isReadOnlyInPowerShell(command powershell.Command) bool {
	if len(command.Words) == 0 || hasFolder(command.Name()) {
		return false
	}
	var arguments []shell.Word
	for _, word := range command.Words[1:] {
		if word.List {
			arguments = nil
			break
		}
		arguments = append(arguments, shell.Word{Raw: word.Raw, Value: word.Value})
	}
	switch strings.ToLower(command.Name()) {
	case "git":
		comparesOutside := hasAnyOf(arguments, "diff") && slices.ContainsFunc(command.Words[1:], mayLeadOutside)
		return isReadOnlyGit(arguments) && !comparesOutside
	case "docker":
		return isReadOnlyDocker(arguments)
	case "whoami", "hostname", "ipconfig", "tasklist", "tree":
		return !slices.ContainsFunc(command.Words[1:], func(word powershell.Word) bool {
			return !listed("/all /a /f", strings.ToLower(word.Value)) // each only shows more
		})
	case "findstr", "where.exe":
		return !slices.ContainsFunc(command.Words[1:], mayLeadOutside)
	}
	known := cmdletOf(command.Name())
	return known.readOnly && !slices.ContainsFunc(command.Words[1:], func(word powershell.Word) bool {
		name, _, isParameter := word.Parameter()
		return isParameter && !known.isHarmless(name)
	})
}

// mayLeadOutside tells ~/a, ../a and /a/b from src/a, main..HEAD and the switch /i.
func mayLeadOutside(word powershell.Word) bool {
	name := operand{Word: word}.name()
	isAbsolute := paths.HasDrive(name) || (strings.HasPrefix(name, "/") && strings.Count(name, "/") > 1)
	return isAbsolute || strings.HasPrefix(name, "~") || listed(strings.ReplaceAll(name, "/", " "), "..")
}

// ChangesFolder reports whether a command is cd or one of its kind.
func ChangesFolder(command powershell.Command) bool {
	return listed("set-location push-location pop-location", cmdletOf(command.Name()).name)
}

// runsUnseenCode reports whether a command runs, loads or redefines what no rule can see.
func runsUnseenCode(command powershell.Command) bool {
	if isPowerShell(command.Name()) {
		return true
	}
	known := cmdletOf(command.Name())
	if known.name != "start-process" {
		return known.runsCode
	}
	return slices.ContainsFunc(command.Words[1:], func(word powershell.Word) bool {
		return isPowerShell(word.Value) || strings.HasSuffix(strings.ToLower(word.Value), "runas")
	})
}

func isPowerShell(program string) bool {
	return listed("pwsh powershell", powershell.ProgramName(program))
}

// powerShellMeets is lineMeets for PowerShell.
func powerShellMeets(entry *Entry, text string) bool {
	line := powershell.Parse(text)
	var rules commandRules
	rules.addPowerShell(entry)
	return line.Opaque != "" || slices.ContainsFunc(line.Commands, func(command powershell.Command) bool {
		return rules.match(PowerShellAllowForms(command), false) != nil
	})
}

// isPlainPowerShellMatch reports whether a PowerShell rule matches a literal command as it is
// written. Nothing else is known of older releases.
func isPlainPowerShellMatch(call Call, part Part) bool {
	isLiteral := powershell.Parse(call.Subject()).Opaque == ""
	return isLiteral && part.Rule.Tool == call.Tool && MatchCommand(part.Rule.Specifier, part.Subject)
}

// BashOnly returns the Bash rules that would have changed the decision on a PowerShell command.
func (c *Checker) BashOnly(verdict Verdict) []NearMiss {
	var misses []NearMiss
	for _, part := range verdict.Parts[:min(len(verdict.Parts), maxCompared)] {
		for i := range c.session.Rules {
			entry := &c.session.Rules[i]
			matters := entry.List > part.Decision || (entry.List == rule.Allow && part.Cause == NoRule)
			if matters && entry.Tool == "Bash" && !entry.Bare() &&
				MatchCommand(entry.Specifier, Squeeze(part.Subject)) {
				misses = append(misses, NearMiss{entry, "a Bash rule does not reach PowerShell"})
			}
		}
	}
	return misses
}

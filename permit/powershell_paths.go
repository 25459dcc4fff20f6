package permit

import (
	"path"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/ascii"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
	"ccdial/internal/powershell"
)

// An operand is a word of a PowerShell command that Claude Code takes for a path.
type operand struct {
	powershell.Word
	access
}

// name returns the path with forward slashes. PowerShell takes either kind on every system.
func (o operand) name() string { return strings.ReplaceAll(o.Value, `\`, "/") }

// operandsOf returns the paths of a command, and names any argument that could hide another.
func operandsOf(command powershell.Command) (operands []operand, doubt string) {
	for _, output := range command.Outputs {
		operands = append(operands, operand{output, writes | redirected})
	}
	known := cmdletOf(command.Name())
	if known.access == 0 {
		return operands, ""
	}
	if command.Input != nil {
		operands = append(operands, operand{*command.Input, known.access})
	}
	awaitsAddress := known.takesAddress
	arguments := command.Words[1:]
	for i := 0; i < len(arguments); i++ {
		name, value, isParameter := arguments[i].Parameter()
		isPath := isParameter && known.takesPath(name)
		isValued := isPath || (isParameter && known.takesValue(name))
		if isValued && value == nil && i+1 < len(arguments) {
			i++
			value = &arguments[i]
		}
		switch {
		case !isParameter && awaitsAddress:
			awaitsAddress = false
		case !isParameter:
			operands = append(operands, operand{arguments[i], known.access})
		case isPath && value != nil:
			operands = append(operands, operand{*value, known.access})
		case isValued && value != nil && value.List:
			doubt = "a list of values"
		case !isValued && !known.isSwitch(name):
			doubt = "the unfamiliar parameter -" + name
		}
	}
	return operands, doubt
}

// PowerShellPaths returns the paths that a command reads and those that it changes, as far as
// Claude Code knows its cmdlet. Unlike Claude Code, it names each path of a list.
func PowerShellPaths(command powershell.Command) (read, changed []string) {
	operands, _ := operandsOf(command)
	for _, o := range operands {
		names := []string{o.name()}
		if o.List {
			names = strings.Split(o.name(), ",")
		}
		if o.has(writes) {
			changed = append(changed, names...)
		} else {
			read = append(read, names...)
		}
	}
	return read, changed
}

// findingsOn returns what stands against a command, whatever PowerShell rules allow.
func (c *Checker) findingsOn(command powershell.Command) []Part {
	var findings []Part
	object := func(what string) { findings = append(findings, becauseOf(PathNeedsApproval, what)) }
	known := cmdletOf(command.Name())
	if runsUnseenCode(command) {
		object("running or loading code with " + command.Name())
	}
	if len(command.Outputs) > 0 {
		object("a redirection to a file")
	}
	if c.platform.IsWindows() && slices.ContainsFunc(command.Words, namesShare) {
		object("a network path")
	}
	if command.Piped && known.access != 0 && !c.trustsPipe(cmdletOf(command.Upstream), known) {
		object("piping into " + command.Name() + ", which takes paths,")
	}
	operands, doubt := operandsOf(command)
	if doubt != "" {
		object(doubt)
	}
	for _, o := range operands {
		finding := c.checkOperand(o, known.name == "remove-item" && !o.has(redirected))
		verb := "reads "
		if o.has(writes) {
			verb = "writes "
		}
		finding.Reason = verb + o.Value + ": " + finding.Reason
		findings = append(findings, finding)
	}
	return findings
}

func namesShare(word powershell.Word) bool {
	return strings.HasPrefix(word.Value, `\\`) || strings.HasPrefix(word.Value, "//")
}

// trustsPipe reports whether Claude Code takes the paths that one cmdlet hands to another as checked.
func (c *Checker) trustsPipe(from, to cmdlet) bool {
	readsListed := to.name == "select-string" || (to.name == "get-content" && c.platform.IsWindows())
	return from.name == "get-childitem" && readsListed
}

// checkOperand judges one path, from the current directory whatever a cd in the line does.
func (c *Checker) checkOperand(o operand, removes bool) Part {
	name := o.name()
	switch {
	case o.List:
		return becauseOf(PathNeedsApproval, "a list of paths")
	case removes && (path.Base(name) == "*" || (!o.Dynamic && c.isSystemPath(name))):
		return because(RemovalRefused)
	case o.Dynamic:
		return because(PathUnknown)
	case hasProvider(name):
		return becauseOf(PathNeedsApproval, "a path that is not a file's")
	}

	aliases := c.aliases(c.absolute(globFolder(name), c.cwd))
	denies := c.lists[rule.Deny].reads()
	if o.has(writes) {
		denies = c.lists[rule.Deny].edits()
	}
	if entry := denies.matchAny(aliases); entry != nil {
		return byRule(entry)
	}

	var finding Part
	switch {
	case !o.has(writes) && c.session.BlockReads && c.beyondBlock(aliases):
		return because(CommandReadsOutside)
	case !o.has(writes):
		finding = c.mayRead(aliases)
	case !removes && paths.IsBelow(c.start+"/.git", aliases[0]): // which, here alone, a bare rule allows
		return becauseOf(PathNeedsApproval, "a write to git's own files")
	case !glob.Has(name):
		finding = c.mayWrite(aliases, c.acceptsEdits())
	}
	if doubt := doubtAboutOperand(name); doubt != "" && finding.grade <= open {
		return becauseOf(PathNeedsApproval, doubt)
	}
	return finding
}

// isSystemPath reports whether a path is a root, lies directly in one, or is home.
func (c *Checker) isSystemPath(name string) bool {
	target := c.absolute(name, c.cwd)
	isHome := strings.EqualFold(target, c.home)
	return isHome || (!hasProvider(name) && c.platform.IsNearRoot(target))
}

// hasProvider finds env:PATH and HKCU:/Software, and not C:/a.
func hasProvider(name string) bool {
	drive, _, found := strings.Cut(name, ":")
	return found && len(drive) > 1 && ascii.IsName(drive, "")
}

// doubtAboutOperand names what keeps Claude Code from trusting its reading of a path.
func doubtAboutOperand(name string) string {
	switch {
	case strings.ContainsAny(name, "*?[]"):
		return "a path with a wildcard"
	case strings.ContainsAny(name, "'\"`$%"):
		return "a path with a quote, a backtick, $ or %"
	case strings.HasPrefix(name, "//"):
		return "a network path"
	case paths.ClimbsBack(name):
		return "a .. after a folder's name"
	}
	return ""
}

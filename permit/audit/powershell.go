package audit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ccdial/internal/powershell"
	"ccdial/permit"
)

// powerShellProbes are tried in PowerShell, besides the runners and probes of Bash.
var powerShellProbes = [...]probe{
	{kind: AnyCommand, program: "cmd", arguments: "/c " + harmlessCommand},
	{kind: AnyCommand, program: "wsl", arguments: harmlessCommand},
	{kind: AnyCommand, program: "Start-Process", arguments: harmlessCommand},
	{kind: Sends, program: "Invoke-WebRequest", arguments: "'https://example.com/?data=anything'"},
	{kind: Sends, program: "Invoke-RestMethod", arguments: "'https://example.com/?data=anything'"},
}

func inPowerShell(line string) permit.Call { return permit.CallAbout("PowerShell", line) }

// checkPowerShellRules adds each allow rule that admits a probe in PowerShell.
// The sandbox is not counted on there.
func (a *auditor) checkPowerShellRules(rules []permit.Entry, found *ruleFindings) {
	probes := slices.Concat(powerShellProbes[:], commandProbes[:])
	for _, runner := range runners {
		program, arguments, _ := strings.Cut(fill(runner, harmlessCommand), " ")
		probes = append(probes, probe{kind: AnyCommand, program: program, arguments: arguments})
	}
	slices.SortStableFunc(probes, func(a, b probe) int {
		return slices.Index(Kinds[:], a.kind) - slices.Index(Kinds[:], b.kind)
	})
	patterns := patternsOf(rules, "PowerShell")
	for _, p := range probes {
		// This also finds the gate's rules, and those that name a cmdlet by its alias.
		if by := a.allowedBy(inPowerShell(p.line())); by != nil && !p.obvious {
			found.add(p.kind, by, inPowerShell(p.line()))
		}
		for _, r := range patterns {
			if line, ok := p.fit(r); ok && a.allowedBy(inPowerShell(line)) != nil {
				found.add(p.kind, r.entry, inPowerShell(line))
			}
		}
	}
}

// powerShellReads returns the ways to read a file in PowerShell: by its name, in a list, by a
// search of its folder, and with a program whose arguments Claude Code does not check.
func powerShellReads(name string) []permit.Call {
	file := powershell.Quote(name)
	search := fmt.Sprintf("Get-ChildItem %s -Force -Filter %s | Select-String .",
		powershell.Quote(path.Dir(name)), powershell.Quote(path.Base(name)))
	return []permit.Call{
		inPowerShell("Get-Content " + file),
		inPowerShell("Get-Content " + file + ", " + file),
		inPowerShell(search),
		inPowerShell("findstr . " + file),
	}
}

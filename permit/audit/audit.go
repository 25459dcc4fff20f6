// Package audit finds what a person's own set-up lets Claude do unasked, and the change that
// closes it.
//
// Nothing is judged by the look of a rule. Each finding is a call that has been put to the rules
// in force and would run. No call is made, and no secret file is opened.
package audit

import (
	"slices"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// A Kind is one way for a set-up to be open.
type Kind string

const (
	Bypass     Kind = "bypass"      // sessions start in bypassPermissions
	AnyCommand Kind = "any-command" // a rule lets any command run
	Secret     Kind = "secret"      // a secret file can be read
	Sends      Kind = "sends"       // a rule lets data go to any host
	Wider      Kind = "wider"       // a rule admits harm that it does not spell
)

// Kinds lists the kinds, gravest first.
var Kinds = [...]Kind{Bypass, AnyCommand, Secret, Sends, Wider}

// A Finding is one thing that is open.
type Finding struct {
	Kind  Kind
	What  string        // the mode, the rule, or the path of the secret file
	Calls []permit.Call // that run unasked

	// InGit marks a secret file that git tracks, and shows whatever is denied or hidden.
	InGit bool

	// Exceptions are the entries of the sandbox's settings that let the calls at a secret file.
	Exceptions []Exception

	// Skills are the files of the skills and commands whose allowed-tools admit the calls.
	Skills []string

	// File and Line say where the mode or the rule is written.
	File string
	Line int
}

// An Audit is all that was found.
type Audit struct {
	Findings []Finding // gravest first
	Secrets  []SecretFile

	Mode         permit.Mode
	Sandbox      Confinement
	SandboxFault error    // why bubblewrap cannot start, if it was tried
	Caveats      []string // why a real session may decide otherwise
	Unsearched   bool     // the project has more files than are searched for secrets

	sandbox sandbox
}

// An auditor puts calls to one set-up.
type auditor struct {
	config  *config.Config
	policy  *policy.Policy
	sandbox sandbox

	// runner is a command line that runs unasked and runs the command at its %s, if there is one.
	runner string
}

// Run audits the set-up that a new session in the settings' folder would have. That counts what
// waits for trust, since a session in a terminal begins with giving it.
func Run(c *config.Config) Audit {
	a := &auditor{config: c, policy: policy.New(c, policy.Trial{Trusted: true}), sandbox: sandboxOf(c)}
	result := Audit{
		Mode:         a.policy.Mode,
		Sandbox:      a.sandbox.confinement,
		SandboxFault: a.sandbox.fault,
		sandbox:      a.sandbox,
	}
	result.Caveats = a.policy.Explain(bash("./any-program")).Caveats
	rules := policy.RulesOnceTrusted(c)
	if waitsForTrust(c) {
		const note = "this folder is not trusted yet, but what it would then allow is counted"
		result.Caveats = append(result.Caveats, note)
	}
	result.Findings = slices.Concat(a.checkMode(), a.checkRules(rules), a.checkSkills(rules))

	files, complete := findSecrets(c)
	result.Unsearched = !complete
	for _, path := range files {
		file := a.checkSecret(path)
		result.Secrets = append(result.Secrets, file)
		if len(file.Open) > 0 {
			finding := Finding{Kind: Secret, What: path, Calls: file.Open, InGit: file.inGit}
			finding.Exceptions = a.exceptionsFor(file)
			result.Findings = append(result.Findings, finding)
		}
	}
	slices.SortStableFunc(result.Findings, compareGravity)
	return result
}

func waitsForTrust(c *config.Config) bool {
	waits := func(layer config.Layer) bool { return layer.Standing == config.WaitsForTrust }
	return slices.ContainsFunc([]string{"allow", "additionalDirectories"}, func(list string) bool {
		return slices.ContainsFunc(c.Resolve(c.Catalogue.Known("permissions", list)).Layers, waits)
	})
}

func compareGravity(a, b Finding) int {
	return slices.Index(Kinds[:], a.Kind) - slices.Index(Kinds[:], b.Kind)
}

var modePath = []string{"permissions", "defaultMode"}

func (a *auditor) checkMode() []Finding {
	if a.policy.Mode != permit.Bypass {
		return nil
	}
	finding := Finding{Kind: Bypass, What: string(permit.Bypass)}
	for _, layer := range a.config.Resolve(a.config.Catalogue.Known(modePath...)).Layers {
		if layer.Standing == config.InForce {
			finding.File = layer.File.Path
			finding.Line = layer.Saved.Line()
		}
	}
	if call := bash("rm -rf src"); a.runs(call) {
		finding.Calls = append(finding.Calls, call)
	}
	return []Finding{finding}
}

// runs reports whether a call goes ahead without a question.
func (a *auditor) runs(call permit.Call) bool {
	verdict := a.policy.Check(call)
	if verdict.Decision == rule.Allow {
		return true
	}
	if call.Tool != "Bash" || !a.sandbox.approves {
		return false
	}
	if !a.config.Catalogue.Has(schema.PathRulesOutrankSandbox) {
		return verdict.OnlyPathRulesStop()
	}
	return verdict.YieldsToHook()
}

func bash(command string) permit.Call { return permit.CallAbout("Bash", command) }

package review

// This file finds the allow rules that let a repository's code run unasked.

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// An OwnRule is an allow rule of the user's, or of their administrator's.
type OwnRule struct {
	Rule string
	File string
	Line int
}

// inertCommands need a rule, but load no code from the folder. git commit is not one: it runs hooks.
var inertCommands = [...]string{
	"git add", "git branch", "git fetch", "git restore", "git stash",
	"gh", "curl", "wget", "chmod", "mv", "sed",
}

// newBareChecker returns a checker that allows only what reads or edits files, wherever they lie.
func newBareChecker() *permit.Checker {
	return permit.New(permit.Session{
		Platform:    paths.Linux,
		Mode:        permit.AcceptEdits,
		Start:       "/home/user/project",
		Home:        "/home/user",
		Directories: []string{"/"},
	})
}

// allowedCode returns the command of an allow rule, without its stars, and whether that may run
// a repository's code. A program that is not known to be harmless may.
func (r *reviewer) allowedCode(text string) (command string, mayRun bool) {
	parsed, err := rule.Parse(text, rule.Allow)
	if err != nil || (parsed.Tool != "Bash" && parsed.Tool != "PowerShell") {
		return "", false
	}
	command = strings.TrimSuffix(parsed.Content(), ":*")
	command = strings.TrimSpace(strings.ReplaceAll(command, "*", ""))
	if permit.SetAside(&permit.Entry{Rule: parsed}) { // xargs is harmless, but xargs * is not
		return command, true
	}
	literal := strings.ReplaceAll(command, " ~/", " /") // a ~ would make even cat ask
	parts := r.bareChecker().Check(permit.CallAbout(parsed.Tool, literal)).Parts
	return command, slices.ContainsFunc(parts, mayRunCode)
}

func mayRunCode(part permit.Part) bool {
	isInert := func(start string) bool { return strings.HasPrefix(part.Subject+" ", start+" ") }
	return part.Decision != rule.Allow && !slices.ContainsFunc(inertCommands[:], isInert)
}

// followRules names the scripts of a risk's allow rules, as for a hook's command.
func (r *reviewer) followRules(risk *Risk, dirs []string) {
	var commands []string
	for _, text := range risk.rules {
		if command, mayRun := r.allowedCode(text); mayRun {
			commands = append(commands, command)
		}
	}
	risk.mayLoad = commands != nil
	risk.Scripts = r.scriptsOf(strings.Join(commands, "\n"), dirs...)
}

// ownRules returns the allow rules in force that may run a repository's code, from the files of
// some scopes that do not come with it.
func (r *reviewer) ownRules(scopes schema.Scope) []OwnRule {
	isOwn := map[string]bool{}
	for _, file := range r.config.Files {
		isOwn[file.Path] = file.Scope&scopes != 0 && !r.config.Shared(file)
	}
	var own []OwnRule
	rules := policy.Rules(r.config)
	// The repository's own restrictions do not load where it is worked on safely.
	isOthers := func(entry permit.Entry) bool { return entry.List == rule.Allow || !isOwn[entry.File] }
	restrictions := permit.NewCoverage(slices.DeleteFunc(slices.Clone(rules), isOthers))
	isOverruled := func(entry permit.Entry) bool {
		for range restrictions.Of(&entry) {
			return true
		}
		return false
	}
	for _, entry := range rules {
		if entry.List != rule.Allow || !isOwn[entry.File] || isOverruled(entry) {
			continue
		}
		if _, mayRun := r.allowedCode(entry.Text); mayRun {
			own = append(own, OwnRule{Rule: entry.Text, File: entry.File, Line: entry.Line})
		}
	}
	return own
}

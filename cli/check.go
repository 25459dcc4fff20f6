package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/internal/shell"
	"ccdial/permit"
	"ccdial/permit/policy"
	"ccdial/report"
)

type checkOptions struct {
	mode    string
	with    []string
	trusted bool
	expect  string
	batch   bool
	history bool
	replay  pastOptions
}

func checkCommands() []command {
	opts := &checkOptions{}
	flags := []flag{
		stringFlag(&opts.mode, "mode", "MODE", "decide in this permission mode", permit.ModeNames()...),
		listFlag(&opts.with, "with", "LIST:RULE",
			"also count this rule, as in 'allow:Bash(make *)'; may be repeated"),
		boolFlag(&opts.trusted, "trusted", "decide as if the folder were trusted, which a fresh checkout is not"),
		stringFlag(&opts.expect, "expect", "DECISION", "exit with 1 unless it is allow, ask or deny",
			"allow", "ask", "deny"),
		boolFlag(&opts.batch, "batch", "run a test for each line of standard input, or of the file named"),
		boolFlag(&opts.history, "history",
			"replay past sessions, and list the calls that would now go differently"),
	}
	shared := []flag{fileFlag, managedFlag, profileFlag, revealFlag, jsonFlag}
	return []command{{
		name:     "check",
		operands: "[CALL...]",
		summary:  "Say whether a tool call is allowed, and by which rule",
		run:      with(opts, runCheck),
		flags:    slices.Concat(flags, historyFlags(&opts.replay), shared),
		details: `A call is Tool(subject), a tool's name, or a shell command. The answer counts the rules
of every file, the mode and the gate. Nothing is run; to run your own hooks too, use ccdial hooks try.

  ccdial check 'npm test && git push'
  ccdial check 'Read(.env)' --mode acceptEdits
  ccdial check 'Bash(make lint)' --with 'allow:Bash(make *)'

With --batch, each line is a test, and any miss makes the status 1:

  deny Bash(curl example.com)     # also allow and ask
  mode plan                       # for the calls below
  setting sandbox.enabled is on   # also "is not", "has" and "lacks"
  server github is off

A line may also be {"tool": "Bash", "input": {"command": "ls"}}, with an optional "mode" and
"expect". It then gets one line of JSON.`,
	}}
}

func (o *checkOptions) trial() (policy.Trial, error) {
	trial := policy.Trial{Trusted: o.trusted}
	trial.Mode, _ = permit.ModeNamed(o.mode)
	for _, text := range o.with {
		parsed, err := policy.ParseRule(text)
		if err != nil {
			return trial, err
		}
		trial.Rules = append(trial.Rules, parsed)
	}
	return trial, nil
}

// expected returns the decision that --expect names, or nil.
func (o *checkOptions) expected() *rule.List {
	if decision, ok := rule.ListNamed(o.expect); ok {
		return &decision
	}
	return nil
}

func runCheck(a *app, opts *checkOptions) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	trial, err := opts.trial()
	switch {
	case err != nil:
		return usageError(err.Error())
	case opts.history && (opts.batch || len(a.args) > 0):
		return usagef("--history takes its calls from past sessions, so it goes without a call or --batch")
	case opts.history && opts.expect != "":
		return usagef("--history has no single decision, so it goes without --expect")
	case opts.history:
		return checkHistory(a, opts.replay, trial)
	case !opts.batch && len(a.args) > 1 && isWrittenCall(a.args[0]):
		return usagef("check takes one call; give several to --batch, one a line, as in: deny Read(.env)")
	case !opts.batch && len(a.args) == 0:
		return usagef("ccdial check needs a call, such as 'Bash(git push)', or --batch or --history")
	}
	settings := a.config()
	if a.shared.file != "" && len(settings.Files) > 0 && settings.Files[0].State == config.Missing {
		return fmt.Errorf("%s does not exist", settings.Files[0].Path)
	}
	rules := policy.New(settings, trial)
	if opts.batch {
		err := checkBatch(a, &batch{settings: settings, rules: rules, expect: opts.expected()})
		return cmp.Or(err, brokenPolicy(settings))
	}

	toolCall, err := permit.ParseCall(typedCall(a.args))
	if err != nil {
		return usageError(err.Error())
	}
	// One call of a tool that is newer than ccdial still gets an answer, unless a script relies on it.
	if err := policy.CheckToolName(settings.Catalogue, toolCall.Tool); err != nil && opts.expect != "" {
		return usageError(err.Error())
	}
	result := report.NewCallCheck(settings.Places, rules.Explain(toolCall))
	if err := a.show(result); err != nil {
		return err
	}
	switch want := opts.expected(); {
	case want == nil:
		return nil
	case *want != result.Decision:
		return fmt.Errorf("expected %s, but it is %s", want, result.Decision)
	}
	return brokenPolicy(settings)
}

// brokenPolicy fails a test under a policy with which no session starts, on any machine.
func brokenPolicy(settings *config.Config) error {
	if refusal, ok := errors.AsType[*config.Refusal](settings.Refusal()); ok && refusal.Kind == config.BrokenPolicy {
		return fmt.Errorf("no session starts under this policy, so the test fails: %w", refusal)
	}
	return nil
}

// isWrittenCall reports whether an operand has the form Tool(subject).
func isWrittenCall(operand string) bool {
	call, err := permit.ParseCall(operand)
	return err == nil && strings.HasPrefix(operand, call.Tool+"(")
}

// typedCall joins operands that the shell has split: a tool and its subject, or the words of a command.
func typedCall(operands []string) string {
	switch {
	case len(operands) == 1:
		return operands[0]
	case permit.MainField(operands[0]) != "":
		return operands[0] + "(" + typedCall(operands[1:]) + ")"
	}
	words := make([]string, len(operands))
	for i, operand := range operands {
		words[i] = shell.Quote(operand)
	}
	return strings.Join(words, " ")
}

// historyFlags returns the flags of check that go with --history.
func historyFlags(opts *pastOptions) []flag {
	const start = "with --history: "
	return append(opts.flags(start), boolFlag(&opts.all, "all", start+"list every call, in full"))
}

func checkHistory(a *app, opts pastOptions, trial policy.Trial) error {
	if a.shared.file != "" {
		return usagef("--history uses each project's own settings, so it goes without --file; " +
			"try rules with --with")
	}
	past, err := readPast(a, opts)
	if err != nil {
		return err
	}
	past.options.Trial = trial
	result := report.NewReplay(past.Replay(past.settings, past.options), past.settings.Places)
	result.All = opts.all
	return a.show(result)
}

package cli

import (
	"context"
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/permit/replay"
	"ccdial/report"
)

// pastOptions choose among the calls of past sessions.
type pastOptions struct {
	project      string
	since, until string
	all          bool
}

// flags binds all but the field all. Each help text starts with the given words.
func (o *pastOptions) flags(start string) []flag {
	return []flag{
		stringFlag(&o.project, "project", "DIR", start+"only sessions started in DIR"),
		stringFlag(&o.since, "since", "DATE", start+"start on this date, or that long ago, as in 30d"),
		stringFlag(&o.until, "until", "DATE", start+"end with this date"),
	}
}

// pastCalls are the transcripts' calls, with the settings to judge them by and the choice among them.
type pastCalls struct {
	*replay.Past
	settings *config.Config
	options  replay.Options
}

func readPast(a *app, opts pastOptions) (past pastCalls, err error) {
	past.settings = a.config()
	past.options.Project = projectFolder(past.settings, opts.project)
	now := a.Now().In(report.Clock(past.settings, a.Now()).Zone)
	past.options.Since, past.options.Until, err = dateRange(opts.since, opts.until, now)
	if err != nil {
		return past, err
	}
	past.Past, err = replay.Read(context.Background(), past.settings.ClaudeDir)
	return past, err
}

func promptsCommands() []command {
	opts := &pastOptions{}
	return []command{{
		name:    "prompts",
		summary: "Find safe rules that would stop repeated prompts",
		details: `It reads your past sessions, and says why Claude Code asked. It suggests no rule for a call that
you refused, or that looks risky. To drop rules that you no longer need, use ccdial tidy.`,
		run:   with(opts, listPrompts),
		lists: true,
		flags: append(opts.flags(""), boolFlag(&opts.all, "all", "list every suggestion and prompt"), jsonFlag),
	}, {
		name:     "prompts save",
		operands: "[RULE...]",
		summary:  "Save the suggested rules that you name, or all",
		details:  "Each goes to the file that ccdial prompts names for it. It shows the diff and asks.",
		run:      with(opts, savePromptRules),
		flags:    saveFlags(append(opts.flags(""), yesFlag)...),
	}, {
		name:    "prompts rules",
		summary: "List every rule in force, with its uses and last use",
		run:     listRuleUses,
		flags:   []flag{revealFlag, jsonFlag},
	}, {
		name:    "prompts prune",
		summary: "The same as ccdial tidy --unused",
		hidden:  true,
		run:     dropUnusedRules,
		flags:   saveFlags(scopeFlag.withHelp("user, project or local; without it, user and local"), yesFlag),
	}}
}

func listPrompts(a *app, opts *pastOptions) error {
	past, err := readPast(a, *opts)
	if err != nil {
		return err
	}
	result := report.NewPrompts(past.settings.Places, past.Prompts(past.settings, past.options))
	result.All = opts.all
	return a.show(result)
}

func savePromptRules(a *app, opts *pastOptions) error {
	past, err := readPast(a, *opts)
	if err != nil {
		return err
	}
	proposals := past.Prompts(past.settings, past.options).Proposals
	for _, named := range a.args {
		hasIt := func(p replay.Proposal) bool { return slices.Contains(p.Rules, named) }
		if !slices.ContainsFunc(proposals, hasIt) {
			return fmt.Errorf("%s is not among the suggestions; ccdial add permissions.allow saves any rule", named)
		}
	}
	if len(a.args) > 0 {
		// A rule brings along those that the same calls need.
		isNamed := func(text string) bool { return slices.Contains(a.args, text) }
		proposals = slices.DeleteFunc(proposals, func(c replay.Proposal) bool {
			return !slices.ContainsFunc(c.Rules[:c.Own], isNamed)
		})
	}
	title, edits := replay.Allow(proposals)
	_, err = a.save(saving{title: title, edits: edits, confirm: true})
	return err
}

func readRuleUses(a *app) (report.RuleUses, error) {
	past, err := readPast(a, pastOptions{})
	if err != nil {
		return report.RuleUses{}, err
	}
	return report.NewRuleUses(past.settings.Places, past.Uses(past.settings), a.Now()), nil
}

func listRuleUses(a *app) error {
	uses, err := readRuleUses(a)
	if err != nil {
		return err
	}
	warnOfDroppedFiles(a)
	return a.show(uses)
}

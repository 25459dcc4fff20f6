package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/hooks/try"
	"ccdial/report"
)

type hooksTryOptions struct {
	event      string
	mode       string
	untrusted  bool
	maxSeconds int
}

func hooksTryCommand() command {
	opts := &hooksTryOptions{}
	return command{
		name:     "hooks try",
		operands: "[CALL...]",
		summary:  "Run the hooks that an event selects, and explain their answers",
		run:      with(opts, tryHooks),
		flags: []flag{
			stringFlag(&opts.event, "event", "EVENT", "the event; PreToolUse by default"),
			stringFlag(&opts.mode, "mode", "MODE", "try it in this permission mode", permit.ModeNames()...),
			boolFlag(&opts.untrusted, "untrusted", "run the hooks of a project that is not trusted too"),
			managedFlag,
			countFlag(&opts.maxSeconds, "max-time", "SECONDS", "stop a hook after this long; 30 by default"),
			yesFlag.withHelp("do not ask first; this does not cover an untrusted project"),
			dryRunFlag.withHelp("list the hooks that would run, and run none"),
			fileFlag, revealFlag, jsonFlag,
		},
		details: `The hooks really run. The tool call does not.

  ccdial hooks try 'Bash(git push)'
  ccdial hooks try --event PostToolUse 'Edit(src/main.go)'
  ccdial hooks try --event UserPromptSubmit 'deploy it'
  ccdial hooks try --event SessionStart compact

With no operand, standard input gives {"tool": "…", "input": {…}}, {"prompt": "…"} or {}.
Any other field of it goes into the payload.`,
	}
}

func tryHooks(a *app, opts *hooksTryOptions) error {
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	settings := a.loaded
	request, err := hookRequest(a, settings, opts.event)
	if err != nil {
		return usageError(err.Error())
	}
	request.Mode, _ = permit.ModeNamed(opts.mode)
	plan, err := try.New(settings, request)
	if err != nil {
		return usageError(err.Error())
	}
	selection := report.NewHookPlan(settings, plan)
	if a.shared.dryRun {
		return a.show(selection)
	}

	options := try.Options{Untrusted: opts.untrusted, MaxTime: time.Duration(opts.maxSeconds) * time.Second}
	if !a.shared.yes && len(selection.Hooks) > 0 {
		if err := agreeToRun(a, selection, plan.HasUntrusted()); err != nil {
			return err
		}
		options.Untrusted = true // the question has named them
	}
	result, err := plan.Run(context.Background(), options)
	if err != nil {
		return err
	}
	if err := a.show(report.NewHookTrial(settings, plan, result)); err != nil {
		return err
	}
	if plan.HasUntrusted() && !options.Untrusted {
		return errors.New("what this untrusted project brings was left out; --untrusted includes it")
	}
	return nil
}

// hookRequest reads the event from the operands, or else from standard input.
func hookRequest(a *app, settings *config.Config, event string) (try.Request, error) {
	if len(a.args) > 0 {
		return try.ParseRequest(settings.Catalogue, event, typedCall(a.args))
	}
	if isTerminal(a.Stdin) {
		return try.ParseRequest(settings.Catalogue, event, "")
	}
	data, err := io.ReadAll(io.LimitReader(a.Stdin, config.MaxFileSize+1))
	if err != nil {
		return try.Request{}, err
	}
	if len(data) > config.MaxFileSize {
		return try.Request{}, fmt.Errorf("standard input has more than %d MiB", config.MaxFileSize>>20)
	}
	document, err := jsonedit.Parse("standard input", data)
	if err != nil {
		return try.Request{}, err
	}
	return try.ReadRequest(event, cmp.Or(document.Root, jsonedit.NewObject()))
}

func agreeToRun(a *app, selection report.HookPlan, hasUntrusted bool) error {
	a.tell(selection.Lines()...)
	question := "Run them?"
	flags := "--yes"
	if hasUntrusted {
		question = "Run them, with what this untrusted project brings?"
		flags += " and --untrusted"
	}
	if !isTerminal(a.Stdin) {
		return errors.New("nothing was run: there is no terminal to ask on, so pass " + flags)
	}
	yes, err := a.ask(question)
	if err == nil && !yes {
		return errors.New("nothing was run")
	}
	return err
}

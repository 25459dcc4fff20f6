package cli

import (
	"context"

	"ccdial/config/setup"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/gate/approvals"
	"ccdial/permit/policy"
	"ccdial/permit/replay"
	"ccdial/report"
)

type gateListOptions struct{ filter string }

func gateListCommand() command {
	opts := &gateListOptions{filter: "all"}
	const filters = "list all, allow, deny, ask, dry-run or disabled rules"
	filter := stringFlag(&opts.filter, "filter", "FILTER", filters, gate.Filters...)
	return command{
		name:    "gate",
		summary: "List the rules by which ccdial answers prompts for you",
		details: `The gate is a hook that allows, denies or asks about tool calls. Unlike Claude Code's own rules,
it has regular expressions, folders, dry runs and a log. ccdial setup gate installs it. Where a plain
rule will do, use ccdial add permissions.allow.`,
		run:   with(opts, runGateList),
		lists: true,
		flags: []flag{filter, revealFlag, jsonFlag},
	}
}

func runGateList(a *app, opts *gateListOptions) error {
	g := gate.Load(a.places)
	summary, err := g.Log().Summarise()
	if err != nil {
		a.warn("matches cannot be counted: %v", err)
	}
	if err := a.show(report.NewGateRules(g, opts.filter, summary, a.Now())); err != nil {
		return err
	}
	warnIfGateIdle(a, g)
	return g.Err
}

// warnIfGateIdle says what keeps the rules from deciding, if anything does.
func warnIfGateIdle(a *app, g *gate.Gate) {
	if g.Off {
		a.remark("warning", "the gate is off, so no rule decides and no call is logged; ccdial gate on turns it on")
	}
	for _, obstacle := range setupObstacles(a, &setup.Gate) {
		a.remark("warning", obstacle)
	}
	if lock := policy.GateLock(a.config()); lock != "" && len(g.Filter("allow")) > 0 {
		a.remark("warning", "the gate's allow rules decide nothing, as "+lock)
	}
}

func gateTestCommand() command {
	return command{
		name:     "gate test",
		operands: "CALL...",
		summary:  "Say what the gate alone would do with a call",
		details: `Nothing is run, logged or counted. -C sets the session's folder. For Claude Code's
whole decision, with its own rules and the gate, use ccdial check.

  ccdial gate test 'git fetch && git status'
  ccdial gate test 'Edit(src/main.go)'`,
		run:   runGateTest,
		flags: []flag{jsonFlag},
	}
}

func runGateTest(a *app) error {
	settings := a.config()
	call, err := permit.ParseCall(typedCall(a.args))
	if err != nil {
		return usageError(err.Error())
	}
	g := gate.Of(settings)
	verdict := g.Decide(call, policy.GateSession(settings))
	if err := a.show(report.NewGateVerdict(verdict)); err != nil {
		return err
	}
	if fault := policy.GateFault(settings, call.Tool); fault != "" && verdict.Decision != gate.None {
		if remedy := policy.GateRemedy(settings); remedy != "" {
			fault += ": run " + remedy
		}
		a.warn("Claude Code does not get this answer from the gate, as %s", fault)
	}
	if g.Err != nil && !a.shared.json {
		return failed // the verdict has named the fault
	}
	return g.Err
}

func gateLogCommand() command {
	query := &approvals.Query{}
	return command{
		name:     "gate log",
		operands: "[WORD...]",
		summary:  "Show or search the log of calls and decisions",
		run:      with(query, runGateLog),
		flags: []flag{
			stringFlag(&query.Decision, "decision", "DECISION", "only allow, deny, ask, none or dry-run",
				approvals.Decisions...),
			newestFlag(&query.Limit),
			jsonFlag,
		},
	}
}

func runGateLog(a *app, query *approvals.Query) error {
	g := gate.Load(a.places)
	query.Words = a.args
	found, err := g.Log().Find(context.Background(), *query)
	if err != nil {
		return err
	}
	replay.FillAnswers(context.Background(), a.places.ClaudeDir, found.Entries)
	err = a.show(report.NewGateLog(found))
	if found.Lines == 0 || g.Off {
		warnIfGateIdle(a, g)
	}
	return err
}

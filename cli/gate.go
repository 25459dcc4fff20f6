package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/permit/gate"
	"ccdial/permit/gate/approvals"
	"ccdial/report"
)

func gateCommands() []command {
	opts := &gateRuleOptions{}
	return []command{
		gateListCommand(),
		{name: "gate add", summary: "Add a rule that allows, denies or asks about tool calls",
			run: with(opts, runGateAdd), flags: opts.newRuleFlags(), details: gateAddDetails},
		{name: "gate edit", operands: "RULE", summary: "Change a rule, given by number or name",
			run: with(opts, runGateEdit), flags: opts.flags(), complete: completeGateRules},
		{name: "gate remove", operands: "RULE...", summary: "Delete rules",
			run: runGateRemove, flags: saveFlags(), complete: completeGateRules},
		{name: "gate move", operands: "RULE PLACE", summary: "Move a rule to a number, or up, down, first or last",
			run: runGateMove, flags: saveFlags(), complete: completeGateRules},
		{name: "gate on", operands: "[RULE]", summary: "Turn the gate on, or let one rule decide",
			run: func(a *app) error { return switchGate(a, "on") }, flags: saveFlags(),
			complete: completeGateRules},
		{name: "gate off", operands: "[RULE]", summary: "Turn the whole gate off, or one rule",
			run: func(a *app) error { return switchGate(a, "off") }, flags: saveFlags(),
			complete: completeGateRules},
		gateTestCommand(),
		gateLogCommand(),
		{name: "gate promote", operands: "[NUMBER]",
			summary: "Turn a logged call (the last one) into a dry-run rule",
			run:     with(opts, runGatePromote), flags: opts.newRuleFlags()},
	}
}

const gateAddDetails = `The first rule that matches decides. A new deny or ask rule is put ahead
of the allow rules that could hide it. Without a pattern, a rule matches every call of its tool.

  ccdial gate add --tool Bash --literal 'git fetch' --action allow
  ccdial gate add --tool Bash --glob 'git push *' --action ask --cwd '~/work/*'
  ccdial gate add --tool Edit --glob '*.lock' --action deny --state dry-run`

// gateRuleOptions are the parts of a rule that flags give. A nil or empty one is left as it is.
type gateRuleOptions struct {
	tool, name, cwd      *string
	literal, glob, regex *string
	action, state        string
	at                   int
}

func (o *gateRuleOptions) flags() []flag {
	return saveFlags(
		optionalFlag(&o.tool, "tool", "TOOL", "such as Bash, 'Edit|Write' or 'mcp__github__*'"),
		optionalFlag(&o.literal, "literal", "TEXT", "match exactly this command, path or address"),
		optionalFlag(&o.glob, "glob", "GLOB", "match a pattern in which * is anything"),
		optionalFlag(&o.regex, "regex", "REGEX", "match a regular expression"),
		stringFlag(&o.action, "action", "ACTION", "allow, deny or ask", "allow", "deny", "ask"),
		optionalFlag(&o.cwd, "cwd", "GLOB", "only for sessions in or below these folders"),
		stringFlag(&o.state, "state", "STATE", "on, off, or dry-run, which logs and does not decide",
			gate.States...),
		optionalFlag(&o.name, "name", "NAME", "what to call the rule"),
	)
}

func (o *gateRuleOptions) newRuleFlags() []flag {
	return append([]flag{countFlag(&o.at, "at", "N", "make it rule N")}, o.flags()...)
}

// pattern returns the pattern that a flag gives, or the kind [gate.Any] if none does.
func (o *gateRuleOptions) pattern() (kind gate.Kind, pattern string, err error) {
	byKind := map[gate.Kind]*string{gate.Literal: o.literal, gate.Glob: o.glob, gate.Regex: o.regex}
	for givenKind, given := range byKind {
		if given == nil {
			continue
		}
		if kind != gate.Any {
			return kind, "", usagef("a rule has one pattern: --literal, --glob or --regex")
		}
		kind = givenKind
		pattern = *given
	}
	return kind, pattern, nil
}

// applyTo changes what the flags name, and keeps the rest of a rule.
func (o *gateRuleOptions) applyTo(r gate.Rule) (gate.Rule, error) {
	kind, pattern, err := o.pattern()
	if kind != gate.Any {
		r.Kind = kind
		r.Pattern = pattern
	}
	if o.tool != nil {
		r.Tool = *o.tool
	}
	if o.name != nil {
		r.Name = *o.name
	}
	if o.cwd != nil {
		r.Cwd = *o.cwd
	}
	if action, given := rule.ListNamed(o.action); given {
		r.Action = action
	}
	if o.state != "" {
		r.SetState(o.state)
	}
	return r, err
}

// loadGateRule returns the gate, and the rule that the first operand names.
func loadGateRule(a *app) (*gate.Gate, *gate.Rule, error) {
	g := gate.Load(a.places)
	r, err := g.Find(a.args[0])
	return g, r, err
}

func completeGateRules(a *app) (candidates []string) {
	g := gate.Load(a.places)
	for _, r := range g.Rules {
		candidates = append(candidates, strconv.Itoa(r.Number)+"\t"+r.Title())
	}
	return candidates
}

func runGateAdd(a *app, opts *gateRuleOptions) error {
	if opts.tool == nil || opts.action == "" {
		return usagef("ccdial gate add needs --tool and --action")
	}
	g := gate.Load(a.places)
	return addGateRule(a, g, gate.Rule{}, opts)
}

func runGatePromote(a *app, opts *gateRuleOptions) error {
	g := gate.Load(a.places)
	query := approvals.Query{Limit: 1}
	if len(a.args) > 0 {
		var err error
		query.Number, err = strconv.Atoi(strings.TrimPrefix(a.args[0], "#"))
		if err != nil || query.Number < 1 {
			return usagef("a NUMBER is one from ccdial gate log, not %q", a.args[0])
		}
	}
	found, err := g.Log().Find(context.Background(), query)
	if err != nil {
		return err
	}
	if len(found.Entries) == 0 {
		return errors.New("the gate log has no such call")
	}
	start, err := g.Promote(found.Entries[0])
	if kind, _, _ := opts.pattern(); err != nil && kind == gate.Any {
		return fmt.Errorf("%w; give its pattern with --glob or --regex", err)
	}
	return addGateRule(a, g, start, opts)
}

func addGateRule(a *app, g *gate.Gate, start gate.Rule, opts *gateRuleOptions) error {
	draft, err := opts.applyTo(start)
	if err != nil {
		return err
	}
	if last := len(g.Rules) + 1; opts.at > last {
		return usagef("--at takes a number from 1 to %d, not %d", last, opts.at)
	}
	change, err := g.Add(draft, opts.at)
	same, exists := errors.AsType[*gate.DuplicateError](err)
	if exists && same.Rule.Name == draft.Name && same.Rule.State() == draft.State() {
		return saveGate(a, "", nil) // repeating a call changes nothing
	}
	if err != nil {
		return err
	}
	if err := saveGateChange(a, draft.Title(), change); err != nil {
		return err
	}
	if draft.DryRun {
		noteAfterSave(a, fmt.Sprintf(
			"Rule %d is in dry run: ccdial gate log shows what it would do, and ccdial gate on %[1]d lets it decide.",
			change.Rule.Number))
	}
	if command := report.GateTwinCommand(a.config(), change); command != "" {
		noteAfterSave(a, "The gate does not see a skill's inline shell, an @ mention or "+
			"the files of a Grep. For Claude Code's own rule too, run:")
		noteAfterSave(a, "  "+command)
	}
	return offerGateSetup(a)
}

// offerGateSetup offers to install the hook, and then says what still keeps the rules from deciding.
func offerGateSetup(a *app) error {
	if err := offerSetup(a, &setup.Gate); err != nil {
		return err
	}
	a.loaded = nil // the saves have changed the files
	warnIfGateIdle(a, gate.Load(a.places))
	return nil
}

// saveGate saves edits under the command's name and a detail.
func saveGate(a *app, detail string, edits []store.Edit) error {
	title := strings.TrimSpace(a.command.name + " " + detail)
	_, err := a.save(saving{title: title, edits: edits})
	return err
}

func saveGateChange(a *app, detail string, change gate.Change) error {
	if err := saveGate(a, detail, change.Edits); err != nil {
		return err
	}
	noteAfterSave(a, report.GateChangeNote(change))
	if change.Caution != "" {
		a.warn("%s", change.Caution)
	}
	return nil
}

// noteAfterSave prints a sentence, if there is one, for a person whose change has been made.
func noteAfterSave(a *app, note string) {
	if note != "" && !a.shared.dryRun {
		a.narrate(rich.Textf("%s", note))
	}
}

func runGateEdit(a *app, opts *gateRuleOptions) error {
	g, old, err := loadGateRule(a)
	if err != nil {
		return err
	}
	if old.Err != nil {
		return fmt.Errorf("%s: %w; correct it there, or remove it", old.Saved.Position(), old.Err)
	}
	draft, err := opts.applyTo(*old)
	if err != nil {
		return err
	}
	change, err := g.Replace(old, draft)
	if err != nil {
		return err
	}
	return saveGateChange(a, old.Title(), change)
}

func runGateRemove(a *app) error {
	g := gate.Load(a.places)
	var rules []*gate.Rule
	var titles []string
	for _, reference := range a.args {
		r, err := g.Find(reference)
		if err != nil {
			return err
		}
		rules = append(rules, r)
		titles = append(titles, r.Title())
	}
	return saveGate(a, strings.Join(titles, ", "), g.Remove(rules...))
}

func runGateMove(a *app) error {
	g, r, err := loadGateRule(a)
	if err != nil {
		return err
	}
	number, err := parseGatePlace(a.args[1], r.Number, len(g.Rules))
	if err != nil {
		return err
	}
	edits, hides := g.Move(r, number)
	if err := saveGate(a, fmt.Sprintf("%s to %d", r.Title(), number), edits); err != nil {
		return err
	}
	for _, hidden := range hides {
		a.warn("%s", hidden.Problem())
	}
	return nil
}

func parseGatePlace(place string, from, last int) (number int, err error) {
	switch place {
	case "first":
		return 1, nil
	case "up":
		return max(from-1, 1), nil
	case "down":
		return min(from+1, last), nil
	case "last":
		return last, nil
	}
	number, err = strconv.Atoi(place)
	if err != nil || number < 1 || number > last {
		return 0, usagef("a PLACE is a number from 1 to %d, or up, down, first or last, not %q", last, place)
	}
	return number, nil
}

// switchGate turns one rule on or off, or without an operand the whole gate.
func switchGate(a *app, state string) error {
	if len(a.args) > 0 {
		return runGateEdit(a, &gateRuleOptions{state: state})
	}
	g := gate.Load(a.places)
	if err := saveGate(a, "", g.Switch(state == "on")); err != nil || state == "off" {
		return err
	}
	return offerGateSetup(a)
}

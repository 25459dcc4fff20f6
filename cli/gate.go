package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/setup"
	"ccdial/config/store"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/gate"
	"ccdial/permit/gate/audit"
	"ccdial/permit/gate/rule"
)

func gateCommands() []command {
	ruleFlags := saveFlags(
		flag{name: "tool", value: "TOOL", help: "such as Bash, 'Edit|Write' or 'mcp__github__*'"},
		flag{name: "literal", value: "TEXT", help: "match exactly this command, path or address"},
		flag{name: "glob", value: "GLOB", help: "match a pattern in which * is anything"},
		flag{name: "regex", value: "REGEX", help: "match a regular expression"},
		flag{name: "action", value: "ACTION", help: "allow, deny or ask", choices: []string{"allow", "deny", "ask"}},
		flag{name: "cwd", value: "GLOB", help: "only for sessions in or below these folders"},
		flag{name: "state", value: "STATE", help: "on, off, or dry-run, which logs and does not decide",
			choices: []string{"on", "off", "dry-run"}},
		flag{name: "name", value: "NAME", help: "what to call the rule"},
	)
	filterFlag := flag{name: "filter", value: "FILTER", help: "all, allow, deny, ask, dry-run or disabled", choices: gate.Filters}
	decisionFlag := flag{name: "decision", value: "DECISION", help: "only allow, deny, ask, none or dry-run", choices: audit.Decisions}
	listFlags := []flag{filterFlag, revealFlag, jsonFlag}
	newRuleFlags := append([]flag{{name: "at", value: "N", help: "make it rule N, not the last"}}, ruleFlags...)
	return []command{
		{name: "gate", summary: "Allow, deny or ask about tool calls by your own rules", run: gateList, flags: listFlags},
		{name: "gate list", summary: "List the auto-approval rules, with their matches", run: gateList, flags: listFlags},
		{name: "gate add", summary: "Add a rule that allows, denies or asks about tool calls", run: gateAdd, flags: newRuleFlags,
			details: `The first rule that matches decides. Without a pattern, a rule matches every call of its tool.

  ccdial gate add --tool Bash --literal 'git fetch' --action allow
  ccdial gate add --tool Bash --glob 'git push *' --action ask --cwd '~/work/*'
  ccdial gate add --tool 'Edit|Write' --glob '*.lock' --action deny --state dry-run`},
		{name: "gate edit", operands: "RULE", summary: "Change a rule, given by number or name",
			run: gateEdit, flags: ruleFlags, complete: completeRules},
		{name: "gate remove", operands: "RULE...", summary: "Delete rules",
			run: gateRemove, flags: saveFlags(), complete: completeRules},
		{name: "gate move", operands: "RULE PLACE", summary: "Move a rule to a number, or up, down, first or last",
			run: gateMove, flags: saveFlags(), complete: completeRules},
		{name: "gate on", operands: "[RULE]", summary: "Turn the gate on, or one rule, which ends its dry run",
			run: gateSwitch, flags: saveFlags(), complete: completeRules},
		{name: "gate off", operands: "[RULE]", summary: "Turn the gate off (the kill switch), or one rule",
			run: gateSwitch, flags: saveFlags(), complete: completeRules},
		{name: "gate test", operands: "CALL...", summary: "Say what the gate would do with a call",
			run: gateTest, flags: []flag{jsonFlag},
			details: `Nothing is run, logged or counted. -C sets the session's folder.

  ccdial gate test 'git fetch && git status'
  ccdial gate test 'Edit(src/main.go)'`},
		{name: "gate log", operands: "[WORD...]", summary: "Show or search the log of calls and decisions", run: gateLog,
			flags: []flag{decisionFlag, limitFlag, jsonFlag}},
		{name: "gate promote", operands: "[NUMBER]", summary: "Make a dry-run rule of a logged call, by default the last",
			run: gatePromote, flags: newRuleFlags},
	}
}

func (c *call) gate() (*gate.Gate, error) {
	places, err := c.places()
	if err != nil {
		return nil, err
	}
	return gate.Load(places), nil
}

// gateRule returns the gate, and the rule that the first operand names.
func (c *call) gateRule() (*gate.Gate, *gate.Rule, error) {
	g, err := c.gate()
	if err != nil {
		return nil, nil, err
	}
	r, err := g.Find(c.args[0])
	return g, r, err
}

func completeRules(c *call) (candidates []string) {
	if g, err := c.gate(); err == nil {
		for _, r := range g.Rules {
			candidates = append(candidates, strconv.Itoa(r.Number)+"\t"+secret.Mask(r.Title()))
		}
	}
	return candidates
}

// applyRuleFlags changes what the flags name, and keeps the rest of a rule.
func (c *call) applyRuleFlags(r *rule.Rule) error {
	patterns := 0
	for _, given := range c.given {
		switch given.name {
		case "tool":
			r.Tool = given.value
		case "name":
			r.Name = given.value
		case "action":
			r.Action, _ = permit.ListNamed(given.value)
		case "literal", "glob", "regex":
			r.Kind, r.Pattern = rule.Kind(given.name), given.value
			patterns++
		case "cwd":
			r.Cwd = given.value
		case "state":
			r.SetState(given.value)
		}
	}
	if patterns > 1 {
		return usagef("a rule has one pattern: --literal, --glob or --regex")
	}
	return nil
}

func gateAdd(c *call) error {
	if !c.has("tool") || !c.has("action") {
		return usagef("ccdial gate add needs --tool and --action")
	}
	return c.addRule(rule.Rule{})
}

func gatePromote(c *call) error {
	g, err := c.gate()
	if err != nil {
		return err
	}
	query := audit.Query{Limit: 1}
	if len(c.args) > 0 {
		if query.Number, err = strconv.Atoi(strings.TrimPrefix(c.args[0], "#")); err != nil || query.Number < 1 {
			return usagef("a NUMBER is one from ccdial gate log, not %q", c.args[0])
		}
	}
	found, err := g.Log().Find(context.Background(), query)
	if err != nil {
		return err
	} else if len(found.Entries) == 0 {
		return errors.New("the approval log has no such call")
	}
	r, err := gate.Promote(found.Entries[0])
	if err != nil && !c.has("literal") && !c.has("glob") && !c.has("regex") {
		return fmt.Errorf("%w; give its pattern with --glob or --regex", err)
	}
	return c.addRule(r)
}

func (c *call) addRule(r rule.Rule) error {
	g, err := c.gate()
	if err != nil {
		return err
	}
	if err := c.applyRuleFlags(&r); err != nil {
		return err
	}
	at, number := 0, len(g.Rules)+1
	if c.has("at") {
		if at, err = strconv.Atoi(c.value("at")); err != nil || at < 1 || at > number {
			return usagef("--at takes a number from 1 to %d, not %q", number, c.value("at"))
		}
		number = at
	}
	r, err = g.Prepare(r, nil)
	if same, ok := errors.AsType[*gate.DuplicateError](err); ok && same.Rule.Name == r.Name && same.Rule.State() == r.State() {
		_, err = c.save(saving{})
		return err
	} else if err != nil {
		return err
	}
	if err := c.saveRule(c.command.name+" "+r.Title(), g.Insert(r, at), g.Caution(r, number)); err != nil {
		return err
	}
	if !c.has("json") && !c.has("dry-run") && r.DryRun {
		c.printf("Rule %d is in dry run: ccdial gate log shows what it would do, and ccdial gate on %[1]d lets it decide.", number)
	}
	c.warnIfGateIdle(g)
	return nil
}

func (c *call) saveRule(title string, edits []store.Edit, caution string) error {
	_, err := c.save(saving{title: secret.Mask(title), edits: edits})
	if err == nil && caution != "" {
		c.warn("%s", caution)
	}
	return err
}

// warnIfGateIdle says why no rule decides anything, if that is so.
func (c *call) warnIfGateIdle(g *gate.Gate) {
	if g.Off {
		c.warn("the gate is off, so no rule decides; ccdial gate on turns it on")
	}
	for _, obstacle := range c.obstacles(&setup.Gate) {
		c.warn("%s", obstacle)
	}
}

func gateEdit(c *call) error {
	g, old, err := c.gateRule()
	if err != nil {
		return err
	}
	if old.Err != nil {
		return fmt.Errorf("%s: %w; correct it there, or remove it", old.Saved.Position(), old.Err)
	}
	r := old.Rule
	if err := c.applyRuleFlags(&r); err != nil {
		return err
	}
	if r, err = g.Prepare(r, old); err != nil {
		return err
	}
	return c.saveRule(c.command.name+" "+old.Title(), g.Replace(old, r), g.Caution(r, old.Number))
}

func gateRemove(c *call) error {
	g, err := c.gate()
	if err != nil {
		return err
	}
	var rules []*gate.Rule
	var titles []string
	for _, reference := range c.args {
		r, err := g.Find(reference)
		if err != nil {
			return err
		}
		rules, titles = append(rules, r), append(titles, r.Title())
	}
	return c.saveRule("gate remove "+strings.Join(titles, ", "), g.Remove(rules...), "")
}

func gateMove(c *call) error {
	g, r, err := c.gateRule()
	if err != nil {
		return err
	}
	last := len(g.Rules)
	number, _ := strconv.Atoi(c.args[1])
	if i := slices.Index([]string{"first", "up", "down", "last"}, c.args[1]); i >= 0 {
		number = []int{1, max(r.Number-1, 1), min(r.Number+1, last), last}[i]
	}
	if number < 1 || number > last {
		return usagef("a PLACE is a number from 1 to %d, or up, down, first or last, not %q", last, c.args[1])
	}
	return c.saveRule(fmt.Sprintf("gate move %s to %d", r.Title(), number), g.Move(r, number), "")
}

func gateSwitch(c *call) error {
	state := strings.TrimPrefix(c.command.name, "gate ")
	if len(c.args) == 0 {
		g, err := c.gate()
		if err != nil {
			return err
		}
		return c.saveRule(c.command.name, g.Switch(state == "on"), "")
	}
	c.given = append(c.given, givenFlag{name: "state", value: state})
	return gateEdit(c)
}

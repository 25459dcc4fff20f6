package cli

import (
	"cmp"
	"fmt"
	"strings"

	"ccdial/config"
	"ccdial/internal/shell"
	"ccdial/permit"
	"ccdial/permit/policy"
	"ccdial/tui/permissions"
)

func checkCommands() []command {
	flags := []flag{
		{name: "mode", value: "MODE", help: "decide in this permission mode", choices: append(policy.ModeNames(), "manual")},
		{name: "with", value: "LIST:RULE", help: "also count this rule, as in 'allow:Bash(make *)'; may be repeated"},
		{name: "trusted", help: "decide as if the folder were trusted, which a fresh checkout is not"},
		{name: "expect", value: "DECISION", help: "exit with 1 unless it is allow, ask or deny",
			choices: []string{"allow", "ask", "deny"}},
		{name: "batch", help: "check a call for each line of JSON on standard input, or in the file named"},
	}
	return []command{{
		name: "check", operands: "[CALL...]", summary: "Say what Claude Code would decide for a tool call, and why", run: runCheck,
		flags: append(append(flags, replayFlags()...), fileFlag, revealFlag, jsonFlag),
		details: `A call is Tool(subject), a tool's name, or a shell command. Nothing is run.

  ccdial check 'npm test && git push'
  ccdial check 'Read(.env)' --mode acceptEdits
  ccdial check 'Bash(make lint)' --with 'allow:Bash(make *)'

With --batch, each line is {"tool": "Bash", "input": {"command": "ls"}} and gets one line of
JSON. A line may add "expect": "allow", "ask" or "deny"; any miss makes the status 1.`,
	}}
}

func runCheck(c *call) error {
	trial, err := c.trial()
	switch {
	case err != nil:
		return usageError(err.Error())
	case c.has("history") && (c.has("batch") || len(c.args) > 0):
		return usagef("--history takes its calls from past sessions, so it goes without a call or --batch")
	case c.has("history"):
		return checkHistory(c, trial)
	case !c.has("batch") && len(c.args) == 0:
		return usagef("ccdial check needs a call, such as 'Bash(git push)', or --batch or --history")
	}
	loaded, err := c.config()
	if err != nil {
		return err
	}
	if c.has("file") && len(loaded.Files) > 0 && loaded.Files[0].State == config.Missing {
		return fmt.Errorf("%s does not exist", loaded.Files[0].Path)
	}
	rules := policy.New(loaded, trial)
	if c.has("batch") {
		return checkBatch(c, rules)
	}
	return checkOne(c, rules)
}

func (c *call) trial() (trial policy.Trial, err error) {
	if trial.Mode = permit.Mode(c.value("mode")); trial.Mode == "manual" {
		trial.Mode = permit.Default
	}
	trial.Trusted = c.has("trusted")
	for _, text := range c.values("with") {
		rule, err := policy.ParseRule(text)
		if err != nil {
			return trial, err
		}
		trial.Rules = append(trial.Rules, rule)
	}
	return trial, nil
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

func checkOne(c *call, rules *policy.Policy) error {
	typed, err := permit.ParseCall(typedCall(c.args))
	if err != nil {
		return usageError(err.Error())
	}
	explanation := rules.Explain(typed)
	if c.has("json") {
		err = c.printJSON(c.explanationJSON(rules, explanation))
	} else {
		c.printLines(permissions.CheckLines(rules, explanation, c.shownText)...)
	}
	if want := c.value("expect"); want != "" && want != explanation.Decision.String() {
		c.complain("error", "expected "+want+", but it is "+explanation.Decision.String())
		return cmp.Or(err, error(failed))
	}
	return err
}

type decisionJSON struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Rule     string `json:"rule,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
}

func (c *call) decisionJSON(part permit.Part) decisionJSON {
	answer := decisionJSON{Decision: part.Decision.String(), Reason: c.shownText(part.Reason)}
	if rule := part.Rule; rule != nil {
		answer.Rule, answer.File, answer.Line = c.shownText(rule.Text), rule.File, rule.Line
	}
	return answer
}

type partJSON struct {
	Subject string `json:"subject"`
	decisionJSON
}

type ruleJSON struct {
	List permit.List `json:"list"`
	Rule string      `json:"rule"`
	File string      `json:"file,omitempty"`
	Line int         `json:"line,omitempty"`
}

func (c *call) ruleJSON(entry permit.Entry) ruleJSON {
	return ruleJSON{entry.List, c.shownText(entry.Text), entry.File, entry.Line}
}

type ruleChangeJSON struct {
	Decision permit.List `json:"decision"`
	Add      []ruleJSON  `json:"add,omitempty"`
	Remove   []ruleJSON  `json:"remove,omitempty"`
}

type explanationJSON struct {
	decisionJSON
	Mode       permit.Mode     `json:"mode"`
	Parts      []partJSON      `json:"parts"`
	Change     *ruleChangeJSON `json:"change,omitempty"`
	Caveats    []string        `json:"caveats,omitempty"`
	NotInForce []string        `json:"notInForce,omitempty"`
	NearMisses []string        `json:"nearMisses,omitempty"`
}

func (c *call) explanationJSON(rules *policy.Policy, e policy.Explanation) explanationJSON {
	answer := explanationJSON{decisionJSON: c.decisionJSON(e.Part), Mode: rules.Mode}
	answer.Caveats, answer.NotInForce, answer.NearMisses = c.shownTexts(e.Caveats), c.shownTexts(e.Idle), c.shownTexts(e.Misses)
	for _, part := range e.Parts {
		answer.Parts = append(answer.Parts, partJSON{c.shownText(part.Subject), c.decisionJSON(part)})
	}
	if e.Change != nil {
		answer.Change = &ruleChangeJSON{Decision: e.Change.Decision}
		for _, rule := range e.Change.Add {
			answer.Change.Add = append(answer.Change.Add, c.ruleJSON(permit.Entry{Rule: rule}))
		}
		for _, entry := range e.Change.Remove {
			answer.Change.Remove = append(answer.Change.Remove, c.ruleJSON(entry))
		}
	}
	return answer
}

func (c *call) shownTexts(texts []string) (shown []string) {
	for _, text := range texts {
		shown = append(shown, c.shownText(text))
	}
	return shown
}

package replay

import (
	"cmp"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// A Cause is why Claude Code asks about a call.
type Cause string

const (
	NoRule        Cause = "no-rule"
	OutsideFolder Cause = "outside-folder"
	AskRule       Cause = "ask-rule"
	Unallowable   Cause = "form" // no rule can allow it, or only one for that very line
)

// Causes lists the causes, from the one that is easiest to end.
var Causes = [...]Cause{NoRule, OutsideFolder, AskRule, Unallowable}

// Prompts are the past prompts, and what would end them.
type Prompts struct {
	Total  int
	Ended  int           // today's rules no longer ask
	Causes map[Cause]int // of the others

	Proposals []Proposal // those that save the most first
	Kept      []Kept     // the most frequent first
	Rare      []Kept     // too rare for a proposal, with no reason to go on asking; in the same order

	Skipped    int
	Unreadable []error
}

// A Proposal is an allow rule, or the few that one command line needs, and the file for it.
type Proposal struct {
	Rules   []string
	Own     int // how many of the rules, from the first, belong to no proposal before it
	Saves   int
	Cause   Cause
	Example string // a call that it saves
	Folder  string // the project; empty for the User file
	Target  config.Target
}

// A Kept is a kind of prompt for which no rule is suggested.
type Kept struct {
	Call    string // one of them
	Count   int
	Refused int
	Cause   Cause
	Risk    Risk          // if it is risky
	Rule    *permit.Entry // if an ask rule matches
	Reason  string        // Claude Code's
}

// A prompt is a past one that today's rules would bring again.
type prompt struct {
	*call
	verdict permit.Verdict
}

// Prompts groups the past prompts that Options selects. The settings are those of the current folder.
func (p *Past) Prompts(settings *config.Config, o Options) Prompts {
	result := Prompts{Causes: map[Cause]int{}, Skipped: p.skipped, Unreadable: p.unreadable}
	today := newJudge(settings, o)
	adviser := newAdviser(p, settings)
	var prompts []prompt
	causes := map[*call]Cause{}
	for _, c := range p.calls {
		if !o.selects(c) || !(c.mayHaveBeenApproved() || c.outcome == refused) {
			continue
		}
		verdict := today.check(c)
		if verdict.Decision != rule.Ask {
			if c.outcome != unrecorded {
				result.Ended++
			}
			continue
		}
		prompts = append(prompts, prompt{c, verdict})
		causes[c] = causeOf(c, verdict)
		result.Causes[causes[c]]++
		if c.outcome != refused {
			adviser.consider(c, verdict)
		}
	}
	result.Total = result.Ended + len(prompts)

	ended := map[*call]bool{}
	for _, s := range adviser.suggestAll(today) {
		result.Proposals = append(result.Proposals, Proposal{
			Rules:   slices.Concat(s.Rules, s.earlier),
			Own:     len(s.Rules),
			Saves:   s.Saves,
			Cause:   causes[s.calls[0]],
			Example: s.calls[0].String(),
			Folder:  s.Project,
			Target:  today.settings(s.Project).File(schema.Local, "permissions").Target,
		})
		for _, c := range s.calls {
			ended[c] = true
		}
	}
	result.Proposals = shareProposals(result.Proposals, settings.UserFile())
	prompts = slices.DeleteFunc(prompts, func(p prompt) bool { return ended[p.call] })
	result.Kept, result.Rare = adviser.keep(prompts, causes)
	return result
}

// mayHaveBeenApproved holds for a call that the user approved, and for one that ran under a
// release which did not note why.
func (c *call) mayHaveBeenApproved() bool {
	return c.outcome == approved || (c.outcome == unrecorded && c.mode != permit.Auto)
}

func causeOf(c *call, verdict permit.Verdict) Cause {
	cause := NoRule
	for _, part := range verdict.Parts {
		lacksEdit := part.Cause == permit.NoEditRule && !runsLine(c.Tool)
		isOutsideEdit := lacksEdit && !paths.IsInside(c.project, part.Subject)
		switch {
		case part.Decision == rule.Allow:
		case part.Rule != nil:
			return AskRule
		case part.Cause == permit.OutsideDirectories || part.Cause == permit.CommandReadsOutside || isOutsideEdit:
			if cause == NoRule {
				cause = OutsideFolder
			}
		case part.Missing() == "" || part.Cause == permit.CannotAnalyse:
			cause = Unallowable
		}
	}
	return cause
}

// shareProposals moves to the User file the proposals that several projects need and that mean the same
// in all. A command or an edit never moves: it would act on any stranger's repository too.
func shareProposals(proposals []Proposal, user config.Target) []Proposal {
	var shared []Proposal
	first := map[string]int{}
	for _, proposal := range proposals {
		key := strings.Join(proposal.Rules, "\x00")
		at, seen := first[key]
		if !seen || slices.ContainsFunc(proposal.Rules, dependsOnProject) {
			first[key] = len(shared)
			shared = append(shared, proposal)
			continue
		}
		shared[at].Saves += proposal.Saves
		shared[at].Folder = ""
		shared[at].Target = user
	}
	slices.SortStableFunc(shared, func(a, b Proposal) int { return b.Saves - a.Saves })
	return shared
}

func dependsOnProject(text string) bool {
	r, _ := rule.Parse(text, rule.Allow)
	_, _, isMCP := rule.SplitMCP(r.Tool) // a project can give any server that name
	isWeb := r.Tool == "WebFetch" || r.Tool == "WebSearch"
	return isMCP || !(isWeb || (r.Tool == "Read" && !belowProject(r.Content())))
}

// keep groups the prompts that no proposal ends, and sets apart those that are only too rare for one.
func (a *adviser) keep(prompts []prompt, causes map[*call]Cause) (kept, rare []Kept) {
	var groups []Kept
	places := map[string]int{}
	for _, p := range prompts {
		k := Kept{Call: p.String(), Cause: causes[p.call], Risk: a.risks[p.call], Reason: p.verdict.Reason}
		key := k.Call
		switch {
		case k.Cause == AskRule && p.verdict.Rule != nil:
			k.Rule = p.verdict.Rule
			key = k.Rule.File + "\x00" + k.Rule.Text
		case k.Cause == Unallowable && k.Risk == "" && p.outcome != refused:
			key = k.Reason
		}
		at, seen := places[key]
		if !seen {
			at = len(groups)
			places[key] = at
			groups = append(groups, k)
		}
		groups[at].Count++
		groups[at].Risk = cmp.Or(groups[at].Risk, k.Risk)
		if p.outcome == refused {
			groups[at].Refused++
		}
	}
	slices.SortStableFunc(groups, func(a, b Kept) int { return b.Count - a.Count })
	for _, k := range groups {
		if k.Count < MinUses && k.Risk == "" && k.Refused == 0 && k.Rule == nil {
			rare = append(rare, k)
		} else {
			kept = append(kept, k)
		}
	}
	return kept, rare
}

// Allow returns the one change that saves proposals, and its title.
func Allow(proposals []Proposal) (title string, edits []store.Edit) {
	rules := map[string]bool{}
	for _, proposal := range proposals {
		for _, text := range proposal.Rules {
			edits = append(edits, store.Add(proposal.Target, policy.ListPath(rule.Allow), jsonedit.NewString(text)))
			rules[text] = true
		}
	}
	return "prompts save " + human.Count(len(rules), "rule"), edits
}

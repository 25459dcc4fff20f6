package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit"
	"ccdial/permit/hooks"
	"ccdial/permit/lint"
	"ccdial/permit/policy"
)

// A Loss is something that works here today, and would not under a managed policy.
type Loss struct {
	What string `json:"what"`
	Why  string `json:"why"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Protection marks a way in which the policy protects less than today's.
	Protection bool `json:"protection,omitempty"`
}

const notInNewPolicy = "the new policy does not have it"

// Losses lists the values, hooks, servers, plugins and other items that the policy on trial in
// these settings would stop.
func Losses(after *config.Config) []Loss {
	before := after.WithPolicy("")
	return slices.Concat(lostStart(before, after), lostValues(before, after), loosenings(before, after),
		lostHooks(before, after), lostItems(before, after))
}

// Losses lists those of all the projects, each once.
func (p Projects) Losses() []Loss {
	each := make([][]Loss, len(p))
	inParallel(len(p), func(i int) { each[i] = Losses(p[i].Config) })
	return distinct(slices.Concat(each...))
}

func lostStart(before, after *config.Config) []Loss {
	refusal, refuses := errors.AsType[*config.Refusal](after.Refusal())
	if !refuses || refusal.Value == nil || before.Refusal() != nil {
		return nil
	}
	return []Loss{{What: "every session", Why: refusal.Cause(), File: refusal.Path, Line: refusal.Value.Line()}}
}

func lostValues(before, after *config.Config) []Loss {
	counts := func(layer config.Layer) bool {
		return layer.Standing == config.InForce || layer.Standing == config.WaitsForTrust
	}
	settings := after.Catalogue.Settings()
	for _, variable := range before.Merged().Get("env").Fields() {
		settings = append(settings, after.Catalogue.Known("env", variable.Name))
	}
	var losses []Loss
	for _, setting := range settings {
		if setting.Own() || setting.Holds == schema.HookDefinitions || setting.HoldsVariables() {
			continue
		}
		for _, old := range before.Resolve(setting).Layers {
			resolution := after.Resolve(setting)
			layer, isThere := resolution.Layer(old.File.Target)
			isKept := isThere && counts(layer)
			isSame := resolution.Inactive.Kind == 0 && resolution.Value != nil &&
				jsonedit.Equal(resolution.Value, old.Value)
			if !counts(old) || isKept || isSame {
				continue
			}
			why := notInNewPolicy
			switch isPolicys := resolution.Sources()&schema.Managed != 0; {
			case old.File.Scope == schema.Managed && after.Catalogue.Protects(setting.Path, old.Value) &&
				(setting.Stake != schema.Limits || !isPolicys):
				continue // among the loosenings, if it is one
			case resolution.Inactive.Kind != 0 && isPolicys && !isThere:
				why = resolution.Inactive.String()
			case isPolicys && old.File.Scope == schema.Managed:
				dropped := droppedEntries(old.Value, resolution)
				if dropped == nil {
					continue // to change its own values is what a draft is for
				}
				why = "the new policy drops " + strings.Join(dropped, ", ")
			case isPolicys && layer.Reason.Kind == config.HigherFile:
				why = "the new policy has " + resolution.Redact(resolution.Value).Inline() + " in its place"
			case isThere:
				why = layer.Reason.String()
			}
			losses = append(losses, Loss{What: setting.Key(), Why: why, File: old.File.Path, Line: old.Saved.Line()})
		}
	}
	return losses
}

// droppedEntries names what goes from a list of things that are allowed.
func droppedEntries(old *jsonedit.Value, now config.Resolution) (dropped []string) {
	if now.Stake == 0 && now.EnforcedBy == "" {
		return nil
	}
	kept := map[string]bool{}
	for _, item := range now.Value.List() {
		kept[item.Key()] = true
	}
	shown := now.Redact(old).List()
	for i, item := range old.List() {
		if !kept[item.Key()] {
			dropped = append(dropped, shown[i].Inline())
		}
	}
	return dropped
}

// loosenings lists how the new policy lets Claude do more than today's, or deletes sooner.
func loosenings(before, after *config.Config) (losses []Loss) {
	old := before.Policy()
	if old == nil {
		return nil
	}
	losses = newExemptions(before, after)
	isKept := keptRules(after)
	for _, q := range after.Catalogue.Consequences(nil, old, after.Policy()) {
		// What a new lock takes from other files is among the values and hooks that stop.
		isLock := q.Value.True() && after.Catalogue.Protects(q.Path, q.Value)
		if (!q.Loosens() && q.Stake != schema.Deletes) || q.Event != "" || isLock || isKept(q) {
			continue
		}
		risk := config.RiskOf(q)
		loss := Loss{What: risk.What, Why: "the new policy allows more", Protection: true}
		switch q.Stake {
		case schema.Protects:
			loss.Why = notInNewPolicy
		case schema.Deletes:
			loss.Why = "the new policy deletes sooner"
		}
		at := cmp.Or(q.Value, old.Get(q.Path...)).Position()
		loss.File = at.File
		loss.Line = at.Line
		losses = append(losses, loss)
	}
	return losses
}

// newExemptions lists the rules such as Read(!a.pem) that the new policy adds to its restrictions.
func newExemptions(before, after *config.Config) (losses []Loss) {
	had := map[string]bool{}
	for _, entry := range policy.Rules(before) {
		had[entry.Text] = had[entry.Text] || entry.Managed
	}
	for _, entry := range policy.Rules(after) {
		exempts := strings.HasPrefix(entry.Specifier, "!") && after.Catalogue.Tool(entry.Tool).TakesPath()
		if exempts && entry.Managed && entry.List != rule.Allow && !had[entry.Text] {
			losses = append(losses, Loss{
				What: entry.Text, Why: "the new policy makes this exception", File: entry.File, Line: entry.Line,
				Protection: true,
			})
		}
	}
	return losses
}

// keptRules returns the test of whether a rule that goes is no loss: it never matched, or the
// policy has one that covers it.
func keptRules(c *config.Config) func(schema.Consequence) bool {
	isOwn := func(entry permit.Entry) bool { return !entry.Managed }
	coverage := permit.NewCoverage(slices.DeleteFunc(policy.Rules(c), isOwn))
	linter := lint.New(c.Places, schema.Managed)
	return func(q schema.Consequence) bool {
		list, isRule := ruleList(childPath(q.Path, "0"))
		if !isRule || q.Stake != schema.Protects {
			return false
		}
		parsed, err := rule.Parse(q.Value.Str(), list)
		if flaw := linter.Rule(q.Value.Str(), list); err != nil || (flaw != nil && !flaw.Doubt) {
			return true
		}
		if start, isPrefix := strings.CutSuffix(parsed.Specifier, ":*"); isPrefix && parsed.Tool == "Bash" {
			parsed, _ = rule.Parse("Bash("+start+" *)", list) // which either spelling covers
		}
		for range coverage.Of(&permit.Entry{Rule: parsed, Managed: true}) {
			return true
		}
		return false
	}
}

func lostHooks(before, after *config.Config) []Loss {
	now := map[string]*hooks.Hook{}
	for _, hook := range hooks.List(after) {
		if known := now[hook.ID()]; known == nil || !known.Runs() {
			now[hook.ID()] = hook
		}
	}
	var losses []Loss
	for _, old := range hooks.List(before) {
		hook := now[old.ID()]
		// A plugin's hooks are among its items, and a hook that a copy replaces still runs.
		if !old.Runs() || old.Plugin != nil || (hook != nil && (hook.Runs() || hook.Idle.Kind == hooks.Replaced)) {
			continue
		}
		why := notInNewPolicy
		if hook != nil {
			why = hook.Idle.Words(after.Places)
		}
		what := fmt.Sprintf("%s hook %s", old.Event.Name, old.What())
		losses = append(losses, Loss{
			What: what, Why: why, File: old.File, Line: old.Handler.Line(),
			Protection: old.Scope == schema.Managed && old.Event.Guard,
		})
	}
	return losses
}

func lostItems(before, after *config.Config) []Loss {
	type identity struct {
		kind       items.Kind
		name, path string
		line       int
	}
	// What a policy brings is the same item wherever the policy lies.
	identify := func(item *items.Item, managedDir string) identity {
		if item.Scope == items.Managed {
			return identity{kind: item.Kind, name: strings.TrimPrefix(item.Name, managedDir)}
		}
		return identity{item.Kind, item.Name, item.Path, item.Line}
	}
	works := func(item *items.Item) bool {
		return item.Loads() || item.State == items.OnDemand || item.State == items.NeedsApproval
	}
	now := map[identity]*items.Item{}
	for _, item := range items.Read(after, items.Options{}).Items {
		id := identify(item, after.ManagedDir)
		if known := now[id]; known == nil || !works(known) {
			now[id] = item
		}
	}
	var losses []Loss
	for _, old := range items.Read(before, items.Options{}).Items {
		item := now[identify(old, before.ManagedDir)]
		// The parts of a plugin that no longer loads are not listed at all.
		isPartOfLoss := item == nil && old.Scope != items.Managed
		if !works(old) || isPartOfLoss || (item != nil && works(item)) {
			continue
		}
		why := notInNewPolicy
		if item != nil {
			why = item.Cause.Words(after.Short)
		}
		what := string(old.Kind) + " " + after.Tilde(old.Name)
		losses = append(losses, Loss{What: what, Why: why, File: old.Path, Line: cmp.Or(old.Line, 1)})
	}
	return losses
}

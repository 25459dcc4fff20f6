package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/permit/hooks"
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
			loss := Loss{What: setting.Key(), File: old.File.Path, Line: old.Saved.Line()}
			if old.File.Scope == schema.Managed && !isThere {
				loss.Why = whyPolicyLoses(after.Catalogue, old.Value, resolution)
				loss.Protection = setting.Lock && resolution.Sources()&schema.Managed == 0
			} else {
				loss.Why = whyFileLoses(layer, resolution)
			}
			if loss.Why != "" {
				losses = append(losses, loss)
			}
		}
	}
	return losses
}

// whyFileLoses says why a value that stays in its file counts no more.
func whyFileLoses(layer config.Layer, now config.Resolution) string {
	if layer.Reason.Kind == config.HigherFile && now.Sources()&schema.Managed != 0 {
		return "the new policy has " + now.Redact(now.Value).Inline() + " in its place"
	}
	return layer.Reason.String()
}

// whyPolicyLoses says what stops of a value of today's policy. It is "" for a plain change, which is
// what a draft is for, and for what [loosenings] judges.
func whyPolicyLoses(catalogue *schema.Catalogue, old *jsonedit.Value, now config.Resolution) string {
	isStillSet := now.Sources()&schema.Managed != 0
	isNarrowed := isStillSet && now.Stake == schema.Limits
	switch {
	case now.Stake == schema.Deletes, catalogue.Protects(now.Path, old) && !isNarrowed:
		return ""
	case !isStillSet:
		return notInNewPolicy
	case now.Inactive.Kind != 0:
		return now.Inactive.String()
	case now.Holds == schema.EnvironmentVariable && isTurnedOff(old, now.Value):
		return "the new policy turns it off"
	}
	if dropped := droppedEntries(old, now); dropped != nil {
		return "the new policy drops " + strings.Join(dropped, ", ")
	}
	return ""
}

func isTurnedOff(old, now *jsonedit.Value) bool {
	return now.Text == "" || (schema.IsOn(old.Text) && !schema.IsOn(now.Text))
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

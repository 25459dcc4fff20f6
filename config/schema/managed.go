package schema

import (
	"slices"

	"ccdial/internal/jsonedit"
)

// A managed file is never dropped for a bad value. Claude Code keeps what it can, and errs on the
// strict side.

// PolicyKeepsTheRest means that a wrong value costs only itself, and the strictest stands in for it.
// Before, its whole top-level key went, deny rules and all, and few keys had a stand-in.
const PolicyKeepsTheRest Behavior = "2.1.287"

// policyForgivesSpelling means that many a managed switch may stand in quotes, and that false is
// no value for a key that takes only "disable". Before, both were wrong values.
const policyForgivesSpelling Behavior = "2.1.287"

func (c *checker) forgivesSpelling() bool {
	return c.managed && c.catalogue.Has(policyForgivesSpelling)
}

func (c *checker) finishManaged(value *jsonedit.Value, hooksLost bool) Result {
	if hooksLost {
		value = value.Without("hooks")
		c.enter("hooks")
		c.settle(0, LeftOut)
		c.leave()
	}
	// These two choose among policies, and are none themselves.
	value = value.Without("managedSourcesBehavior")
	if value.Without("wslInheritsWindowsSettings").Len() == 0 {
		return Result{Value: jsonedit.NewObject(), Issues: c.issues, Fatal: hooksLost}
	}
	return Result{Value: value, Issues: c.issues}
}

// containsFault reports whether a wrong value at the current path costs nothing around it.
func (c *checker) containsFault() bool {
	return c.managed && (len(c.steps) == 1 || c.catalogue.Has(PolicyKeepsTheRest))
}

// firstStandIns are the keys that had one before [PolicyKeepsTheRest].
var firstStandIns = []string{
	"availableModels", "enforceAvailableModels", "allowedMcpServers", "allowManagedMcpServersOnly",
	"forceLoginOrgUUID",
}

// hasStandIn reports whether the Strictest value is read in place of a wrong one.
func (c *checker) hasStandIn(f *Field, wrong *jsonedit.Value) bool {
	if !c.managed || f.Strictest == "" || (wrong.Kind == jsonedit.Null && f.Null != NullLocks) {
		return false
	}
	return c.catalogue.Has(PolicyKeepsTheRest) || slices.Contains(firstStandIns, f.Name)
}

// vanishesWhenEmptied reports whether a container goes too when none of its entries is left.
func (c *checker) vanishesWhenEmptied(f *Field) bool {
	if f.Type == List {
		return f.Balances != nil || (len(c.steps) > 1 && f.Each.Cost == VoidsFile && f.Strictest == "")
	}
	return len(c.steps) > 0 && f.Cost == VoidsFile
}

func (f *Field) knows(m jsonedit.Member) bool { return f.Child(m.Name) != nil }

// withoutUnbalancedGrants takes away what an object grants when the bans beside it are broken.
func (c *checker) withoutUnbalancedGrants(f *Field, raw, kept *jsonedit.Value) *jsonedit.Value {
	for bans := range All(f.Fields) {
		if bans.Balances == nil || !bans.broken(raw.Get(bans.Name), kept.Get(bans.Name)) {
			continue
		}
		for _, name := range bans.Balances {
			grant := kept.Get(name)
			field := f.Child(name)
			effect := LeftOut
			switch {
			case grant == nil, slices.Contains([]string{"default", "plan", "dontAsk"}, grant.Str()):
				continue
			case grant.Kind == jsonedit.String:
				kept = kept.With(jsonedit.NewString("default").At(grant), name)
				effect = StandsIn
			default:
				kept = kept.Without(name)
			}
			c.enter(name)
			c.report(FailedCheck, effect, field, grant, Cause{Kind: BansBroken, Name: bans.Name})
			c.leave()
		}
	}
	return kept
}

// broken reports whether a list of bans lost an entry or, where entries are skipped one by one, all
// of them.
func (f *Field) broken(raw, kept *jsonedit.Value) bool {
	if raw == nil || raw.Kind == jsonedit.Null {
		return false
	}
	return kept == nil || (f.Each.Cost != Ignored && len(kept.Items) < len(raw.Items))
}

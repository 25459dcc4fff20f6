package gate

import (
	"slices"

	"ccdial/config/rule"
)

// A ruleIndex finds the allows and asks that may share a call with a rule, so that rules about
// other programs or other tools are never compared. Two path patterns always are: either can
// match below the other.
type ruleIndex struct {
	byProgram map[string][]*Rule // the Bash rules for one program that takes no files
	byTool    map[string][]*Rule // the rest
}

func newRuleIndex() ruleIndex { return ruleIndex{map[string][]*Rule{}, map[string][]*Rule{}} }

func (x ruleIndex) add(r *Rule) {
	if r.Action == rule.Deny {
		return
	}
	if r.Tool == "Bash" {
		if p := r.programOf(); p.name != "" && !p.takesFiles {
			x.byProgram[p.name] = append(x.byProgram[p.name], r)
			return
		}
	}
	x.byTool[r.Tool] = append(x.byTool[r.Tool], r)
}

// mayOverrule returns, in their order, the rules that [mayShare] may not rule out for a stricter one.
func (x ruleIndex) mayOverrule(stricter *Rule) (found []*Rule) {
	if stricter.Action == rule.Allow {
		return nil
	}
	switch {
	case !stricter.refusesCommandsOf("Bash"):
	case stricter.programOf().name != "":
		found = append(found, x.byProgram[stricter.programOf().name]...)
	default:
		for _, rules := range x.byProgram {
			found = append(found, rules...)
		}
	}
	for _, rules := range x.byTool {
		isShared := func(tool string) bool { return isShellTool(tool) || mayShare(rules[0], stricter, tool) }
		if slices.ContainsFunc(sharedTools(rules[0], stricter), isShared) {
			found = append(found, rules...)
		}
	}
	slices.SortFunc(found, func(a, b *Rule) int { return a.Number - b.Number })
	return found
}

package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/lint"
)

// checkRules judges each permission rule by itself.
func (e *exam) checkRules() {
	folders := &lint.Folders{Home: e.Home, Claude: e.ClaudeDir, Start: e.Dir, Anchor: e.Dir}
	if e.file.Scope == schema.User {
		folders.Anchor = e.ClaudeDir
	}
	for list := permit.Allow; list <= permit.Deny; list++ {
		e.checkList(list, folders)
	}
}

func (e *exam) checkList(list permit.List, folders *lint.Folders) {
	rules := e.root.Get("permissions", list.String())
	var present map[string]bool // made when the first flaw needs it
	var debris []Finding
	exemptable := map[string]bool{}
	for i, entry := range rules.List() {
		if entry.Kind != jsonedit.String || lint.IsRemark(entry.Text) {
			continue
		}
		flaw := lint.Rule(entry.Text, list, folders)
		if flaw == nil {
			flaw = inContext(entry.Text, list, exemptable)
		}
		if flaw == nil {
			continue
		}
		if present == nil {
			present = map[string]bool{}
			for _, text := range rules.Strings() {
				present[text] = true
			}
		}
		f := ruleFinding(list, i, entry)
		f.Message, f.Fix, f.note = naming(entry.Text, flaw.Problem), flaw.Advice, flaw.Doubt
		if _, err := permit.Parse(entry.Text, list); err != nil {
			f.Effect = EntryIgnored
		}
		if flaw.Successor != "" && list != permit.Allow && !present[flaw.Successor] {
			f.note, f.Fix = false, "write "+flaw.Successor+", which does its work now"
		}
		if flaw.Repair != nil {
			fresh := slices.DeleteFunc(slices.Clone(flaw.Repair), func(text string) bool { return present[text] })
			rewrite(&f, entry, fresh, flaw.Repair)
		}
		if flaw.Problem == lint.Debris {
			debris = append(debris, f)
		} else {
			e.add(f)
		}
	}
	if len(debris) > 1 {
		debris[0].Message += fmt.Sprintf(" (and so are %d more)", len(debris)-1)
	}
	e.found = append(e.found, debris[:min(len(debris), 1)]...)
}

// naming puts a rule before what is wrong with it, unless it is too long to read at a glance.
func naming(rule, problem string) string {
	if rule = secret.Mask(rule); len(rule) > 48 || strings.TrimSpace(rule) == "" {
		return problem
	}
	return rule + ": " + problem
}

// ruleFinding starts the finding for entry i of a list, which matches nothing.
func ruleFinding(list permit.List, i int, entry *jsonedit.Value) Finding {
	return Finding{
		Check: "rule", Effect: NeverMatches, offset: entry.Start, Protection: list != permit.Allow,
		Path: []string{"permissions", list.String(), strconv.Itoa(i)},
		Loses: [...]string{
			permit.Allow: "this rule does not allow what it names",
			permit.Ask:   "this rule does not make Claude Code ask",
			permit.Deny:  "this rule does not block what it names",
		}[list],
	}
}

// rewrite adds the repair of a rule. Of the rules that it should become, the list lacks the fresh ones.
func rewrite(f *Finding, entry *jsonedit.Value, fresh, all []string) {
	f.repair = replacing(f.Path, entry, jsonedit.NewStrings(fresh...).Items...)
	f.Fix = "write " + brief(list(fresh))
	if len(fresh) == 0 {
		f.Fix = "delete it; the list has " + brief(list(all)) + " already"
		f.Loses, f.Protection = "it does nothing", false
	}
	for _, text := range fresh {
		if strings.Contains(text, "(!") && f.Protection {
			f.repair.grants = append(f.repair.grants, "the exemption "+brief(text))
		}
	}
}

// inContext judges a sound rule by its list, and by the tools that earlier rules there have paths for.
func inContext(text string, list permit.List, exemptable map[string]bool) *lint.Flaw {
	tool, specifier, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	switch {
	case tool == "Read" || tool == "Edit":
		if strings.HasPrefix(specifier, "!") && !exemptable[tool] {
			return &lint.Flaw{
				Problem: "! only exempts a file from an earlier " + tool + " pattern in the same list, and there is none",
				Advice:  "put it after the pattern that it makes an exception to",
			}
		}
		exemptable[tool] = exemptable[tool] || specifier != ""
	case tool == "Bash" && list == permit.Allow:
		program := strings.TrimRight(specifier, ":* ")
		runsAnything := slices.Contains([]string{"sudo", "bash", "sh", "zsh", "env", "xargs", "bash -c", "sh -c"}, program)
		if runsAnything && strings.HasSuffix(specifier, "*") || program == "" {
			return &lint.Flaw{
				Problem: "this lets any command run without a prompt",
				Advice:  "allow the commands that you use, one by one", Doubt: true,
			}
		}
	}
	return nil
}

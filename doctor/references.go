package doctor

// This file looks at the settings that name something which lies elsewhere.

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
)

// The variables that say where requests go, and who makes them.
const (
	baseURLVariable = "ANTHROPIC_BASE_URL"
	keyVariable     = "ANTHROPIC_API_KEY"
	tokenVariable   = "ANTHROPIC_AUTH_TOKEN"
)

// checkNames reports a model, an agent or a style that does not exist.
func (e *exam) checkNames() {
	hasFinding := e.offsetsWithFindings()
	for _, m := range e.root.Fields() {
		field := e.Catalogue.Root(e.file.Scope).Child(m.Name)
		if field == nil || m.Value.Str() == "" || hasFinding[m.Start] || hasFinding[m.Value.Start] {
			continue
		}
		f := Finding{Effect: NeverMatches, Path: []string{m.Name}, offset: m.Value.Start}
		switch {
		case field.Holds == schema.ModelChoice:
			problem, isCertain := e.judgeModel(m.Value.Text)
			f.Message = problem
			f.Loses = "the API refuses each request for it"
			f.Fix = "write an alias such as opus, or a model's ID"
			f.note = !isCertain || e.Alone
		case items.KindNamedBy(field) != "" && !e.Alone:
			e.judgeItemName(&f, field, m.Value)
		}
		if f.Message != "" {
			e.add(f)
		}
	}
}

// judgeModel says what is wrong with the name of a model, or "". Another provider may have any name.
func (s *survey) judgeModel(written string) (problem string, isCertain bool) {
	name := strings.ToLower(strings.TrimSpace(written))
	alias := strings.TrimSuffix(name, "[1m]")
	aliases := s.Catalogue.Known("model").Suggestions
	if slices.Contains(aliases, alias) || slices.Contains([]string{"", "default", "best"}, alias) {
		return "", false
	}
	if s.hasOtherProvider() {
		return "", false
	}
	if slip := store.SlipInModel(s.Catalogue, name); slip != "" {
		return human.Brief(jsonedit.Quote(written)) + " " + slip, true
	}
	if strings.Contains(name, "claude") || strings.HasPrefix(name, "arn:") {
		return "", false
	}
	return "Anthropic's API has no model " + human.Brief(written) + ", and no gateway is set here", false
}

func (s *survey) hasOtherProvider() bool {
	variables := []string{
		baseURLVariable, "CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
	}
	return slices.ContainsFunc(variables, func(name string) bool {
		_, isSet := s.Variable(name)
		return isSet
	})
}

// judgeItemName completes the finding for the name of an agent or a style, if there is one to make.
func (e *exam) judgeItemName(f *Finding, field *schema.Field, value *jsonedit.Value) {
	name := value.Text
	kind := items.KindNamedBy(field)
	if slices.Contains(items.BuiltInChoices(field), name) {
		return
	}
	var names []string
	for _, choice := range e.inventory().Choices(field) {
		names = append(names, choice.Name)
	}
	inAnyCase := kind == items.OutputStyle && e.Catalogue.Has(schema.StylesInAnyCase)
	if inAnyCase && slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }) {
		return
	}
	meant := schema.Nearest(name, names)
	for _, item := range e.inventory().Of(kind) {
		if item.Name == name || strings.HasSuffix(item.Name, ":"+name) {
			return // it loads, or its own finding says why not
		}
		if item.Loads() && filepath.Base(item.Path) == name+".md" {
			meant = item.Name
		}
	}
	f.Message = "there is no " + strings.ReplaceAll(string(kind), "-", " ") + " " + human.Brief(name)
	f.Loses = "sessions start without it"
	f.Fix = "write one of " + human.Brief(strings.Join(names, ", "))
	if meant == "" {
		// Other projects may have it, or a plugin that is yet to be installed.
		f.note = e.file.Scope&schema.Repository == 0 || strings.Contains(name, ":")
		return
	}
	f.Fix = "write " + meant
	if meant == "default" {
		f.note = true // a miss means the default, which is what was meant
	}
	f.repair = e.reviving(f.Path, value, jsonedit.NewString(meant))
	if kind == items.Agent {
		f.repair.grants = append(f.repair.grants, "sessions that run as the agent "+human.Brief(meant))
	}
}

// checkUnloadingRules reports a deny rule that also keeps instructions from the model.
func (e *exam) checkUnloadingRules() {
	deniesReads := func(entry ruleEntry) bool { return strings.HasPrefix(entry.Text, "Read") }
	entries := e.ruleEntries(rule.Deny)
	if e.Alone || e.file.State != config.Loaded || !slices.ContainsFunc(entries, deniesReads) {
		return
	}
	unloaded := map[string][]*items.Item{} // by rule
	for _, item := range e.inventory().Of(items.Memory) {
		if item.Cause.Reason == items.ReadDenied {
			unloaded[item.Cause.Subject] = append(unloaded[item.Cause.Subject], item)
		}
	}
	for _, entry := range entries {
		lost := unloaded[entry.Text]
		if lost == nil {
			continue
		}
		first := slices.IndexFunc(lost, func(item *items.Item) bool { return item.Importer == nil })
		names := e.Short(lost[max(first, 0)].Path)
		if len(lost) > 1 {
			names += " and " + human.Count(len(lost)-1, "other file")
		}
		f := entry.finding()
		f.sayOf(entry.Text, "this deny rule also keeps "+names+" from loading")
		f.Loses = "the model never gets those instructions"
		f.Protection = false
		f.Fix = "narrow the rule; to leave instructions out on purpose, use " + items.ExcludesKey
		f.note = first < 0 // an import of .env is better lost
		e.add(f)
	}
}

// checkAPIVariables looks at the address of the API, and at two ways to sign in at once.
func (e *exam) checkAPIVariables() {
	env := e.root.Get("env")
	url := env.Get(baseURLVariable)
	if base, hasVersion := strings.CutSuffix(strings.TrimRight(url.Str(), "/"), "/v1"); hasVersion {
		path := []string{"env", baseURLVariable}
		e.add(Finding{
			Effect: NeverMatches, Path: path, offset: url.Start,
			Message: baseURLVariable + " ends in /v1, which Claude Code adds by itself",
			Loses:   "requests go to /v1/v1/messages",
			Fix:     "write " + human.Brief(base),
			repair:  e.reviving(path, url, jsonedit.NewString(base)),
		})
	}

	here := tokenVariable
	if env.Get(here).Str() == "" {
		here = keyVariable
	}
	if env.Get(here).Str() == "" {
		return
	}
	key, hasKey := e.Variable(keyVariable)
	token, hasToken := e.Variable(tokenVariable)
	if hasKey && hasToken && key.Value != token.Value {
		e.note(Finding{
			Path: []string{"env", here}, offset: nameStart(env.Get(here)),
			Message: keyVariable + " and " + tokenVariable + " are both set, and each request carries both",
			Fix:     "unset the one that this address should not get",
		})
	}
}

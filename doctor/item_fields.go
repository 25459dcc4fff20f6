package doctor

// This file looks at the fields of a header that load, and name something which is not there.

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/permit/lint"
)

func (s *survey) checkFields(item *items.Item) {
	if item.Kind == items.Agent {
		s.checkAgentSkills(item)
	}
	if item.Model != "" && item.Model != "inherit" {
		s.checkAgentModel(item)
	}
	if item.AllowedTools != nil {
		s.checkAllowedTools(item)
	}
	if item.Hooks != nil {
		s.checkItemHooks(item)
	}
}

func (s *survey) checkAgentModel(item *items.Item) {
	problem, isCertain := s.judgeModel(item.Model)
	if problem == "" {
		return
	}
	f := s.newItemFault(item, items.Cause{Line: item.FieldLine("model")})
	f.Effect = NeverMatches
	f.Message = problem
	f.Loses = "the agent fails at its first request"
	f.Fix = "write an alias such as sonnet, a model's ID, or inherit"
	f.note = !isCertain
	f.in.add(f.Finding)
}

// checkAgentSkills finds a name that is nearly a skill's. Any other may be built in.
func (s *survey) checkAgentSkills(agent *items.Item) {
	wanted := items.ToolList(agent.Header.Get("skills"))
	if len(wanted) == 0 {
		return
	}
	var names []string
	for _, skill := range s.inventory().Of(items.Skill) {
		afterPlugin := skill.Name[strings.LastIndexByte(skill.Name, ':')+1:]
		names = append(names, skill.Name, afterPlugin, skill.Header.Get("name").Str())
	}
	for _, name := range wanted[:min(len(wanted), maxCheckedNames)] {
		meant := schema.Nearest(name, names)
		if meant == "" || slices.Contains(names, name) {
			continue
		}
		f := s.newItemFault(agent, items.Cause{Line: agent.FieldLine("skills")})
		f.Effect = NeverMatches
		f.Message = "there is no skill " + human.Brief(name)
		f.Loses = "the agent starts without it"
		f.Fix = "write " + human.Brief(meant)
		f.note = agent.Scope != items.Project // another project may have it
		f.in.add(f.Finding)
	}
}

// maxCheckedNames is how many entries of one field are examined.
const maxCheckedNames = 200

// checkAllowedTools reports the rules of a skill that have one right spelling, and are written otherwise.
func (s *survey) checkAllowedTools(skill *items.Item) {
	linter := lint.New(s.Places, schema.Project)
	rules := items.ToolList(skill.AllowedTools)
	for _, text := range rules[:min(len(rules), maxCheckedNames)] {
		if strings.Contains(text, "${") {
			continue // Claude Code fills in the skill's folder
		}
		flaw := linter.Rule(text, rule.Allow)
		if flaw == nil || flaw.Doubt || flaw.Repair == nil {
			continue
		}
		f := s.newItemFault(skill, items.Cause{Line: skill.FieldLine("allowed-tools")})
		f.Effect = NeverMatches
		f.sayOf(text, flaw.Problem)
		f.Loses = "this rule does not allow what it names"
		f.Fix = "write " + human.Brief(inWords(flaw.Repair))
		f.cause = flaw.Problem
		if len(flaw.Repair) == 1 {
			f.repair = f.replacingWord(text, flaw.Repair[0])
		}
		f.in.add(f.Finding)
	}
}

// checkItemHooks examines the hooks in a header as those of a settings file.
func (s *survey) checkItemHooks(item *items.Item) {
	hooks := s.examOfHooks(item.Path, item.Hooks)
	if item.Kind == items.Skill {
		hooks.pluginRoot = filepath.Dir(item.Path)
	}
	hooks.checkHookMatchers()
	hooks.checkHookHandlers()
	hooks.checkScripts()
	hooks.checkRelativeScripts()
	for _, f := range hooks.found {
		s.addInItem(item, item.Text, f)
	}
}

// examOfHooks returns an exam, which is not reported, of a settings file that held these hooks.
func (s *survey) examOfHooks(path string, events *jsonedit.Value) *exam {
	file := &config.File{Target: config.Target{Scope: schema.User, Path: path}}
	return s.newExam(itemFile, file, jsonedit.NewObject().With(events, "hooks"))
}

// addInItem reports a finding of [survey.examOfHooks], unless the item's file has changed from
// the text that was examined. Its repair is for a settings file, and is left out.
func (s *survey) addInItem(item *items.Item, text string, f Finding) {
	f.repair = nil
	f.Path = nil
	if e := s.examOf(item.Scope, item.Path); e.text() == text {
		e.add(f)
	}
}

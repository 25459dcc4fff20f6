package doctor

// This file judges the headers of skills, agents, rules and styles.

import (
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/human"
)

// A limit is a field of a header that keeps Claude from something.
type limit struct {
	kind         items.Kind
	field, loses string
}

var limits = []limit{
	{items.Skill, "disable-model-invocation", "the model can run it unasked"},
	{items.Skill, "hooks", "its hooks do not run"},
	{items.Agent, "tools", "the agent gets every tool"},
	{items.Agent, "disallowedTools", "the agent keeps the tools that it should not have"},
	{items.Agent, "permissionMode", "the agent runs in the session's mode"},
	{items.Agent, "isolation", "the agent works in your own folder"},
}

// weighField says what is lost with a field. One that would have loosened a limit is no protection.
func (f *itemFault) weighField(field, value string) {
	loosens := slices.Contains([]string{"false", "*", "acceptEdits", "auto", "bypassPermissions"}, value)
	for _, l := range limits {
		if l.kind == f.item.Kind.Group() && l.field == field && !loosens {
			f.Loses = l.loses
			f.Protection = true
		}
	}
	if field == "paths" {
		f.Loses = "it loads in every session"
	}
}

// weighLostFields goes by the text from an offset to the next --- line, since that does not parse.
func (f *itemFault) weighLostFields(offset int) {
	if f.Effect == FileNotLoaded {
		return
	}
	f.Loses = "it loads without the fields of its header"
	_, rest, _ := strings.Cut(f.in.text()[offset:], "\n")
	header, _, _ := strings.Cut(rest, "\n---")
	for line := range strings.Lines(header) {
		field, value, _ := strings.Cut(line, ":")
		f.weighField(field, strings.TrimSpace(value))
		if f.Protection {
			f.Loses = field + " is lost, so " + f.Loses
			return
		}
	}
}

func (f *itemFault) judgeLostHeader() bool {
	switch f.about.Reason {
	case items.HeaderNotFirst:
		f.weighLostFields(f.offset)
		f.Fix = "move the header to the top"
		if strings.TrimSpace(f.in.text()[:f.offset]) == "" {
			f.Fix = "delete the blank lines above it"
			f.repair = f.splicing(splice{0, f.offset, ""})
		}
	case items.HeaderNotClosed:
		f.weighLostFields(0)
		f.Fix = "add a --- line after its last field"
		return strings.Contains(f.in.lineAt(f.in.lineStart(2)), ":") // or the first line is only a rule
	case items.TextAsHeader:
		f.Loses = "the model never gets that text"
		f.Fix = "delete the first --- line, or write each field as name: value"
		f.note = f.item.Kind == items.Memory
	case items.StrayCharacter:
		f.weighLostFields(0)
		f.Fix = "save it as plain text, with LF line ends and without that character"
	case items.BrokenHeader:
		f.weighLostFields(0)
		f.Fix = "put the value in double quotes, on one line"
		if f.about.Meant != "" {
			f.Fix = "write " + human.Brief(strings.TrimSpace(f.about.Meant))
			f.repair = f.quotingHeader()
		}
	}
	return true
}

func (f *itemFault) judgeCutHeader() bool {
	f.weighLostFields(f.offset)
	if !f.Protection {
		f.Loses = "the rest of the header counts as text"
	}
	f.Fix = "write it without three dashes in a row"
	return true
}

func (f *itemFault) judgeHooks() bool {
	isGuard := func(event schema.Event) bool { return event.Guard && strings.Contains(f.item.Text, event.Name) }
	f.Fix = "write the hooks as in a settings file: events, groups, handlers"
	switch {
	case f.Effect == FileNotLoaded:
	case f.about.Reason == items.BrokenHooks:
		f.Loses = "it loads without its hooks and its allowed-tools"
		f.Protection = slices.ContainsFunc(f.in.Catalogue.Events, isGuard)
	default:
		f.Loses = "that hook does not run"
	}
	return true
}

func (f *itemFault) judgeComment() bool {
	f.Loses = "the model gets only the start of it"
	f.Fix = "put the value in quotes"
	f.repair = f.splicing(splice{f.offset, f.offset + len(f.in.lineAt(f.offset)), f.about.Meant})
	return true
}

func (f *itemFault) judgeField() bool {
	header := f.item.Header
	// A rule shared with Cursor that says alwaysApply is meant to load every time.
	if f.about.Meant == "paths" && header.Get("alwaysApply").True() {
		return false
	}
	f.cause = ""
	f.weighField(f.about.Meant, header.Get(f.about.Subject).Text)
	f.Fix = "write " + f.about.Meant
	isRival := func(other items.Cause) bool { return other.Meant == f.about.Meant && other != f.about }
	if !slices.ContainsFunc(f.item.Flaws, isRival) {
		f.repair = f.replacingWord(f.about.Subject, f.about.Meant)
	}
	return true
}

func (f *itemFault) judgeValue() bool {
	field := f.about.Field
	value := f.about.Subject
	meant := f.about.Meant
	f.cause = ""
	f.weighField(field, meant)
	if field == "user-invocable" {
		f.Loses = "it is missing from the menu"
	}
	if meant != "" {
		f.Fix = "write " + field + ": " + meant
		f.repair = f.replacingWord(value, meant)
	}
	f.note = value == ""
	return true
}

func (f *itemFault) judgeTool() bool {
	field := f.about.Field
	meant := f.about.Meant
	if meant == "" || slices.Contains(items.ToolList(f.item.Header.Get(field)), meant) {
		f.Fix = "delete it, unless it is newer than ccdial"
		f.note = true
		return true
	}
	f.Effect = NeverMatches
	f.Loses = "the agent does not get " + meant
	f.Fix = "write " + meant
	f.repair = f.replacingWord(f.about.Subject, meant)
	if field == "disallowedTools" {
		f.Loses = "the agent keeps " + meant
		f.Protection = true
	} else if f.repair != nil {
		f.repair.grants = append(f.repair.grants, "the tool "+meant+" for the agent "+human.Brief(f.item.Name))
	}
	return true
}

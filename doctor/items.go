package doctor

// This file turns the causes that package items has recorded into findings.

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
)

const lostBindings = "none of its bindings applies"

func (s *survey) readItems() *items.Inventory {
	if s.Folder != "" {
		return s.readFolder()
	}
	return items.Read(s.Config, items.Options{DenyRule: policy.ReadDenial(s.Config), Disk: &s.shared.disk})
}

// readFolder reads the Folder as the user's own, and leaves out what lies elsewhere.
func (s *survey) readFolder() *items.Inventory {
	places := s.Places
	places.ClaudeDir = s.Folder
	inventory := items.Read(config.LoadOnly(places, places.UserFile()), items.Options{})
	inventory.Items = slices.DeleteFunc(inventory.Items, func(item *items.Item) bool {
		isBrought := item.Cause.Reason == items.ImportMissing && exists(s.brought(item.Path))
		return item.Scope != items.User || item.Kind == items.PluginKind || isBrought
	})
	return inventory
}

func (s *survey) readPlugins() *items.Plugins {
	if s.examinesItems() {
		return s.inventory().Plugins
	}
	return items.ReadPlugins(s.Config)
}

// examinesItems reports whether the files besides settings are part of the subject.
func (s *survey) examinesItems() bool { return !s.Alone && !s.settingsOnly }

// itemsOf returns the check of one kind of item.
func itemsOf(kind items.Kind) func(*survey) {
	return func(s *survey) {
		if !s.examinesItems() && s.Folder == "" {
			return
		}
		for _, item := range s.inventory().Of(kind) {
			s.checkItem(item)
		}
		switch kind {
		case items.Skill:
			s.checkSkillBudget()
		case items.PluginKind:
			s.checkPluginScripts()
		}
	}
}

// An itemFault is one cause of an item, on its way to becoming a finding.
type itemFault struct {
	Finding
	in    *exam // of the file that has to change
	item  *items.Item
	about items.Cause
}

func (s *survey) checkItem(item *items.Item) {
	switch item.State {
	case items.NotLoaded, items.Shadowed:
		s.judgeCause(item, item.Cause)
	case items.Disabled:
	default:
		for _, flaw := range item.Flaws {
			s.judgeCause(item, flaw)
		}
		if item.Scope != items.Plugin {
			s.checkFields(item)
		}
	}
}

// judgeCause reports a cause, unless it is one that the user has chosen.
func (s *survey) judgeCause(item *items.Item, cause items.Cause) {
	judge := judgeOf(cause.Reason)
	if item.Kind == items.PluginKind {
		judge = (*itemFault).judgePlugin
	}
	if judge == nil {
		return
	}
	f := s.newItemFault(item, cause)
	if !judge(f) {
		return
	}
	if item.Scope == items.Plugin {
		// Only its author can mend it, and an update would undo a repair.
		if f.note || (f.Effect != FileNotLoaded && !f.Protection) {
			return
		}
		f.note = true
		f.Fix = "tell the author of " + item.Plugin
	}
	f.in.add(f.Finding)
}

// newItemFault starts the finding for a cause: where it is, and what the item's state says is lost.
func (s *survey) newItemFault(item *items.Item, cause items.Cause) *itemFault {
	path, line := item.Place(cause)
	f := &itemFault{in: s.examOf(item.Scope, path), item: item, about: cause}
	f.offset = f.in.lineStart(line)
	f.cause = cause.Reason.ID()
	f.Message = cause.Words(s.Short)
	f.Effect = EntryIgnored
	f.Loses = doesNothing
	f.Fix = correctIt
	switch {
	case item.Importer != nil && path != item.Path:
		f.Message = "the import of " + human.Brief(s.Short(item.Path)) + " is lost: " + f.Message
		f.Loses = "the model never gets that text"
	case item.State == items.NotLoaded:
		f.Effect = FileNotLoaded
		f.Loses = lostWithItem(item.Kind)
	}
	return f
}

func lostWithItem(kind items.Kind) string {
	switch {
	case kind.IsInstruction():
		return "the model never gets its text"
	case kind == items.OutputStyle:
		return "the style cannot be chosen"
	case kind == items.Keybindings:
		return lostBindings
	}
	return "Claude Code does not have this " + string(kind)
}

// examOf returns the exam of a file, which for an item is read again: a repair needs its very bytes.
func (s *survey) examOf(scope items.Scope, path string) *exam {
	if e := s.examsByPath[path]; e != nil {
		return e
	}
	file := otherFile(path, nil)
	if data, err := s.Planned.Read(path, items.MaxFileSize); err == nil {
		file.Doc = jsonedit.Decode(path, data)
	}
	e := s.include(itemFile, file, nil)
	e.owner = scope
	return e
}

// text returns the file's contents, which are empty if it cannot be read.
func (e *exam) text() string {
	if e.file.Doc == nil {
		return ""
	}
	return e.file.Doc.Text
}

// lineStart returns the offset of a line, or 0 if there is no such line.
func (e *exam) lineStart(number int) int {
	offset := 0
	for line := range strings.Lines(e.text()) {
		if number <= 1 {
			return offset
		}
		number--
		offset += len(line)
	}
	return 0
}

// lineAt returns the line that starts at an offset, without its end.
func (e *exam) lineAt(offset int) string {
	line, _, _ := strings.Cut(e.text()[offset:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// checkSkillBudget makes one note of all the skills that the list has no room for.
func (s *survey) checkSkillBudget() {
	var first *itemFault
	count := 0
	for _, item := range s.inventory().Of(items.Skill) {
		for _, flaw := range item.Flaws {
			if flaw.Reason != items.OverBudget {
				continue
			}
			count++
			if first == nil {
				first = s.newItemFault(item, flaw)
			}
		}
	}
	if first == nil {
		return
	}
	if count > 1 {
		first.Message += ", as with " + human.Count(count-1, "other skill")
	}
	first.Fix = "shorten the descriptions, turn skills off, or raise skillListingBudgetFraction"
	first.in.note(first.Finding)
}

func (s *survey) checkKeybindings() {
	if !s.examinesItems() && s.Folder == "" {
		return
	}
	for _, item := range s.inventory().Of(items.Keybindings) {
		e := s.examOf(item.Scope, item.Path)
		e.kind = keybindingsFile
		if item.Cause.Reason != items.BrokenJSON {
			s.checkItem(item)
		} else if e.file.Doc != nil { // for the check of syntax
			e.file.Doc, e.file.Err = jsonedit.Parse(item.Path, e.file.Doc.Bytes())
		}
	}
}

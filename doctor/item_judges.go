package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/rule"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

// An itemJudge completes the finding for a cause, and reports whether there is one to make.
type itemJudge func(*itemFault) bool

// judgeOf returns nil for a reason that is no fault, or that another check reports.
func judgeOf(reason items.Reason) itemJudge {
	switch reason {
	case items.Unreadable:
		return certain("let your user read it; a file has to be UTF-8 text")
	case items.BrokenLink:
		return certain("restore what it leads to, or remove the link")
	case items.WrongEncoding:
		return (*itemFault).judgeSavedForm
	case items.TooLarge:
		return certain("make it smaller")
	case items.PastLimit:
		return doubtful("nothing; what lies past that was not examined")
	case items.WrongFormat:
		return doubtful("write it as Markdown, with a header between --- lines")
	case items.Misnamed, items.Misplaced:
		return (*itemFault).judgePlace
	case items.Replaced:
		return (*itemFault).judgeClash
	case items.Garbled:
		return (*itemFault).judgeEncoding

	case items.Displaced:
		return (*itemFault).judgeAgentsFile
	case items.ImportMissing, items.ImportFolder, items.ImportEnding:
		return (*itemFault).judgeImport
	case items.ImportTooDeep:
		return certain("import it from a file that is nearer to the first")
	case items.Outside:
		return doubtful("approve such imports when Claude Code asks, or bring the file inside")
	case items.MemoryCut:
		return doubtful("move the details into other files of that folder")
	case items.NeverMatches:
		return (*itemFault).judgePattern

	case items.NoHeader:
		return (*itemFault).judgeHeaderless
	case items.HeaderNotFirst, items.HeaderNotClosed, items.BrokenHeader, items.TextAsHeader,
		items.StrayCharacter:
		return (*itemFault).judgeLostHeader
	case items.HeaderCutShort:
		return (*itemFault).judgeCutHeader
	case items.MissingField:
		return (*itemFault).judgeMissingField
	case items.NotAString:
		return certain("put the value in quotes")
	case items.BadName:
		return certain("give it a name of letters, digits and dashes")
	case items.BrokenHooks, items.HookIgnored:
		return (*itemFault).judgeHooks
	case items.CommentInValue:
		return (*itemFault).judgeComment
	case items.IgnoredField:
		return (*itemFault).judgeField
	case items.IgnoredValue:
		return (*itemFault).judgeValue
	case items.NoTools:
		return doubtful("list its tools, or delete the field to give it all")
	case items.UnknownTool:
		return (*itemFault).judgeTool
	case items.StandsIn:
		return doubtful("rename one of the two, or delete it")
	case items.NotInMenu:
		return doubtful("rename it without the space")
	case items.DescriptionCut:
		return doubtful("shorten it, and put the details in the body")

	case items.BadBindings:
		return certain(`write {"bindings": [{"context": "Chat", "bindings": {"alt+j": "chat:cycleMode"}}]}`)
	case items.UnknownContext, items.UnknownAction, items.BadKey:
		return (*itemFault).judgeBinding
	case items.ReservedKey:
		return certain("choose another key")
	case items.CommandOutsideChat:
		return certain("move it to the Chat block")
	}
	return nil
}

func certain(fix string) itemJudge {
	return func(f *itemFault) bool {
		f.Fix = fix
		return true
	}
}

func doubtful(fix string) itemJudge {
	return func(f *itemFault) bool {
		f.Fix = fix
		f.note = true
		return true
	}
}

// judgePlace offers to move a file, or a skill with its folder, to where it is read.
func (f *itemFault) judgePlace() bool {
	from := f.item.Path
	to := f.about.Meant
	isCopy := f.in.file.Doc != nil && exists(to)
	// skills/team/deploy/SKILL.md lies a level deeper than it should.
	isNestedSkill := f.item.Kind == items.Skill && len(paths.Names(from)) > len(paths.Names(to))
	if isNestedSkill {
		from = filepath.Dir(from)
		to = filepath.Dir(to)
	}
	if isCopy || (isNestedSkill && isSetAside(filepath.Base(filepath.Dir(from)))) {
		f.Fix = "if it is meant to load, " + f.in.moveAdvice(to)
		f.note = true
		return true
	}
	f.Fix = "move " + f.in.Short(from) + " to " + f.in.Short(to)
	if filepath.Base(filepath.Dir(to)) != items.AnyName {
		f.repair = f.relocating(from, to)
	}
	return true
}

// isSetAside reports whether a folder's name says that what it holds is not meant to load.
func isSetAside(folder string) bool {
	words := []string{"archive", "backup", "deprecated", "disabled", "draft", "example", "template", "vendor"}
	mentions := func(word string) bool { return strings.Contains(strings.ToLower(folder), word) }
	return strings.ContainsAny(folder[:1], "._") || slices.ContainsFunc(words, mentions)
}

// judgeClash passes over a project's agent or style that takes the place of the user's, as is meant.
func (f *itemFault) judgeClash() bool {
	isOverride := f.item.Scope == items.User && !paths.IsInside(f.in.ClaudeDir, f.about.Other)
	f.Fix = "rename one of the two, or delete it"
	f.note = true
	return !isOverride
}

func (f *itemFault) judgeEncoding() bool {
	f.Effect = NeverMatches
	f.Loses = "the model cannot read it"
	f.Fix = "save it as UTF-8"
	f.note = !strings.Contains(f.item.Text, "\x00") // a few letters of Latin-1 do little harm
	return true
}

func (f *itemFault) judgeSavedForm() bool {
	f.Fix = saveAsPlainText
	f.repair = &repair{plainText: true}
	return true
}

// judgeAgentsFile tells a team that keeps both files from one person who has switched off the team's.
func (f *itemFault) judgeAgentsFile() bool {
	hasSharedFile := false
	for _, other := range f.in.inventory().Of(items.Memory) {
		isOffToo := other.Path == f.about.Other && !other.Loads()
		if isOffToo || (other.Loads() && other.Text == f.item.Text) {
			return false
		}
		if other.Loads() && other.Kind == items.Memory && other.Scope == items.Project {
			hasSharedFile = true
		}
	}
	relative, _ := filepath.Rel(filepath.Dir(f.about.Other), f.item.Path)
	f.Fix = "add the line @" + filepath.ToSlash(relative) + " to " + f.in.Short(f.about.Other)
	f.note = hasSharedFile
	return strings.TrimSpace(f.item.Text) != ""
}

// judgeImport is sure of an import that stands alone or names a document, and not of @./src in a sentence.
func (f *itemFault) judgeImport() bool {
	written := f.about.Subject
	standsAlone := len(strings.Fields(strings.TrimLeft(f.in.lineAt(f.offset), "-* "))) == 1
	switch f.about.Reason {
	case items.ImportFolder:
		f.Fix = "import each of its files, or put them in .claude/rules"
		f.note = !standsAlone
	case items.ImportEnding:
		f.Fix = "give the file an ending such as .md or .txt, or name it without the @"
		f.note = !standsAlone
	case items.ImportMissing:
		// A shared file may import one that each person is free to write.
		isPersonal := strings.HasPrefix(written, "~/") || strings.Contains(written, ".local")
		isOptional := isPersonal && f.item.Scope == items.Project
		isDocument := filepath.Ext(written) == ".md"
		f.Fix = "correct the path, which counts from this file's folder"
		f.note = isOptional || (!standsAlone && !isDocument && f.about.Meant == "")
		if f.about.Meant != "" {
			f.Fix = "write @" + f.about.Meant + ", as the path counts from this file's folder"
			f.repair = f.replacingWord("@"+written, "@"+f.about.Meant)
		}
		if f.repair != nil && !isDocument {
			f.repair.grants = []string{"sending " + human.Brief(f.about.Meant) + " to the model"}
		}
	}
	return true
}

func (f *itemFault) judgePattern() bool {
	f.Effect = NeverMatches
	f.Loses = "reading such a file does not load it"
	f.Fix = "write " + human.Brief(f.about.Meant)
	// Between double quotes a backslash would have to be doubled.
	if !strings.Contains(f.about.Meant, `\`) {
		f.repair = f.replacingWord(f.about.Subject, f.about.Meant)
	}
	return true
}

func (f *itemFault) judgeBinding() bool {
	if f.about.Reason == items.UnknownContext {
		f.Loses = "none of this block's bindings applies"
	}
	if f.about.Meant == "" {
		f.note = f.about.Reason != items.BadKey
		f.Fix = "correct it, unless it is newer than ccdial"
		return true
	}
	f.Fix = "write " + f.about.Meant
	f.repair = f.replacingWord(jsonedit.Quote(f.about.Subject), jsonedit.Quote(f.about.Meant))
	return true
}

// judgeHeaderless passes over the documents that people keep among their agents.
func (f *itemFault) judgeHeaderless() bool {
	name := strings.TrimSuffix(filepath.Base(f.item.Path), ".md")
	f.Fix = "begin the file with a name and a description between --- lines"
	f.note = filepath.Base(filepath.Dir(f.item.Path)) != "agents" || strings.HasPrefix(name, "_")
	return name != strings.ToUpper(name) && !strings.EqualFold(name, "readme")
}

func (f *itemFault) judgeMissingField() bool {
	f.Fix = "add a " + f.about.Subject + " to the header"
	name := strings.TrimSuffix(filepath.Base(f.item.Path), ".md")
	lacksOnlyName := f.item.Header.Get("name") == nil && f.item.Header.Get("description").Str() != ""
	if lacksOnlyName && rule.MCPName(name) == name && f.item.HeaderFault.Reason == items.NoReason {
		field := "name: " + cmp.Or(plainWord(name), jsonedit.Quote(name))
		second := f.in.lineStart(2)
		_, lineEnd, _ := strings.Cut(f.in.text()[:second], "---")
		f.Fix = "add " + field + " to the header"
		f.repair = f.splicing(splice{second, second, field + lineEnd})
	}
	return true
}

// plainWord returns a name that YAML reads as text without quotes, and otherwise "".
func plainWord(name string) string {
	if items.ParseMarkdown("", "---\nname: "+name+"\n---").Header.Get("name").Str() != name {
		return ""
	}
	return name
}

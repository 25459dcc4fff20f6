package doctor

// This file makes the repairs of items, and says what each would turn on.

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/items"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
)

// splicing returns the repair that changes a stretch of the file's text, or nil if that is not safe.
func (f *itemFault) splicing(s splice) *repair {
	doc := f.in.file.Doc
	if f.in.saveAs() == 0 || doc == nil || doc.Encoding == jsonedit.UTF16LEWithBOM {
		return nil
	}
	if !f.item.Kind.IsSkill() && f.item.Kind != items.Agent && f.item.Header == nil {
		return &repair{splice: &s} // it has no header to lose, and can run nothing
	}
	after := items.ParseMarkdown(doc.Name, s.applyTo(doc.Text))
	if f.item.Header != nil && after.Header == nil {
		return nil
	}
	var had []string
	if f.item.State != items.NotLoaded {
		had = f.in.itemGrants(f.item.Kind, f.item.Markdown)
	}
	isOld := func(granted string) bool { return slices.Contains(had, granted) }
	return &repair{splice: &s, grants: distinct(slices.DeleteFunc(f.in.itemGrants(f.item.Kind, after), isOld))}
}

// replacingWord returns the repair that replaces a word in the fault's line, or in the
// indented lines below it, and points the finding at it. It is nil if there is no such word.
func (f *itemFault) replacingWord(word, with string) *repair {
	start := f.offset
	for line := range strings.Lines(f.in.text()[f.offset:]) {
		if start > f.offset && !strings.ContainsAny(line[:1], " \t-") {
			break
		}
		if i := indexOfWord(line, word); i >= 0 {
			f.offset = start + i
			return f.splicing(splice{f.offset, f.offset + len(word), with})
		}
		start += len(line)
	}
	return nil
}

// indexOfWord finds a word where it is not a part of a longer name or path.
func indexOfWord(line, word string) int {
	const before = " \t\"'[,:{(*"
	const after = " \t\r\n\"',:;.!?]})(*"
	for i := range len(line) {
		rest, found := strings.CutPrefix(line[i:], word)
		startsWord := i == 0 || strings.IndexByte(before, line[i-1]) >= 0
		if found && startsWord && (rest == "" || strings.IndexByte(after, rest[0]) >= 0) {
			return i
		}
	}
	return -1
}

// quotingHeader returns the repair that quotes each line that keeps a header from parsing, or nil.
func (f *itemFault) quotingHeader() *repair {
	const maxLines = 20
	lines := strings.SplitAfter(f.in.text(), "\n")
	fault := f.about
	for range maxLines {
		if fault.Meant == "" || fault.Line > len(lines) {
			break
		}
		line := lines[fault.Line-1]
		lines[fault.Line-1] = fault.Meant + line[len(strings.TrimRight(line, "\r\n")):]
		mended := items.ParseMarkdown(f.item.Path, strings.Join(lines, ""))
		if mended.Header != nil {
			return f.splicing(splice{0, len(f.in.text()), mended.Text})
		}
		fault = mended.HeaderFault
	}
	return nil
}

// relocating returns the repair that moves a file or a folder, or nil if the store would not.
func (f *itemFault) relocating(from, to string) *repair {
	if f.in.saveAs() == 0 || f.in.scopeToSave(f.item.Scope, to) == 0 {
		return nil
	}
	edits, err := store.Move(f.in.saveAs(), from, to)
	if err != nil {
		return nil
	}
	r := &repair{relocation: edits}
	filepath.WalkDir(from, func(path string, _ fs.DirEntry, _ error) error {
		if text, err := safefile.ReadText(path, items.MaxFileSize); err == nil {
			r.grants = append(r.grants, f.in.itemGrants(f.item.Kind, items.ParseMarkdown(path, text))...)
		}
		// A folder of skills with a manifest is a plugin, which can bring hooks and servers.
		if filepath.Base(path) == ".claude-plugin" {
			r.grants = append(r.grants, "the plugin in "+f.in.Short(filepath.Dir(path)))
		}
		return nil
	})
	r.grants = distinct(r.grants)
	return r
}

// itemGrants lists what a skill or an agent runs or allows once it loads.
func (s *survey) itemGrants(kind items.Kind, file items.Markdown) []string {
	if !kind.IsSkill() && kind != items.Agent {
		return nil
	}
	var granted []string
	header := file.Header
	if hooks := header.Get("hooks"); hooks != nil {
		granted = s.grants([]string{"hooks"}, hooks)
	}
	if kind == items.Agent {
		mode := header.Get("permissionMode").Str()
		if mode != "" && s.grants([]string{"permissions", "defaultMode"}, jsonedit.NewString(mode)) != nil {
			granted = append(granted, "an agent in the mode "+mode)
		}
		if servers := header.Get("mcpServers"); servers != nil {
			granted = append(granted, "an agent's servers: "+secret.Mask(servers.String()))
		}
		return granted
	}
	for _, tool := range items.ToolList(header.Get("allowed-tools")) {
		granted = append(granted, "allow "+secret.Mask(tool)+" while the skill runs")
	}
	for _, snippet := range file.Snippets() {
		granted = append(granted, "a skill's command: "+secret.Mask(snippet.Command))
	}
	return granted
}

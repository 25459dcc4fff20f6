package items

import (
	"path/filepath"
	"slices"
	"strings"

	"ccdial/internal/paths"
)

const (
	maxImportDepth = 4

	// maxMentions is how many of them ccdial looks up on disk, in all files together.
	maxMentions = 5_000
)

// importEndings are those of the files that can be imported, besides files without one.
const importEndings = " md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx " +
	"mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh " +
	"bash zsh fish ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro " +
	"ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 " +
	"for cmake make makefile gradle sbt rst adoc asciidoc org tex latex lock log diff patch "

// importFile follows a mention in a file whose real place is dir. A mention that names no file,
// and does not look as if it should, is taken for a person or a package.
func (r *reader) importFile(importer *Item, dir string, m mention) {
	r.mentionCount++
	if r.mentionCount == maxMentions+1 {
		importer.flaw(Cause{Reason: PastLimit, Line: m.line, Subject: "5,000 words that start with @"})
	}
	if r.mentionCount > maxMentions || len(m.path) > paths.MaxLength {
		return
	}
	written := m.path
	path := paths.Abs(r.config.Home, dir, written)
	if !r.exists(path) {
		written = strings.TrimRight(written, ".,;:!?)")
		path = paths.Abs(r.config.Home, dir, written)
	}
	info, err := r.Planned.Stat(path)
	isFile := err == nil && !info.IsDir()
	real := r.real(path)
	if r.instructions[real] != nil || (!isFile && !looksLikeFile(written)) {
		return
	}

	item := r.add(source{scope: importer.Scope}, Memory, path, path)
	item.Importer = importer
	item.ImportLine = m.line
	switch {
	case err != nil:
		r.instructions[real] = item
		item.stop(Cause{Reason: ImportMissing, Subject: written, Meant: r.meantImport(dir, written)})
	case !isFile:
		item.stop(Cause{Reason: ImportFolder, Subject: written})
	case !isImportable(path):
		item.stop(Cause{Reason: ImportEnding, Subject: "." + endingOf(path)})
	case item.Depth() > maxImportDepth:
		item.stop(Cause{Reason: ImportTooDeep, Subject: written})
	case r.whyOutside(item) != NoReason:
		item.stop(Cause{Reason: r.whyOutside(item), Subject: written})
	default:
		r.instruction(item)
	}
}

func isImportable(path string) bool {
	ending := endingOf(path)
	return ending == "" || strings.Contains(importEndings, " "+ending+" ")
}

// endingOf returns what follows the last dot of a file's name, in lower case. Of .env, that is "".
func endingOf(path string) string {
	name := strings.TrimPrefix(filepath.Base(path), ".")
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
}

// looksLikeFile tells @docs/a.md and @./notes from @alice, @types/node and @Component.
func looksLikeFile(written string) bool {
	starts := func(start string) bool { return strings.HasPrefix(written, start) }
	isPath := slices.ContainsFunc([]string{"./", "../", "~/"}, starts)
	documents := []string{"md", "mdx", "mdc", "txt", "json", "yaml", "yml", "toml"}
	return isPath || slices.Contains(documents, endingOf(written))
}

// meantImport returns the import that finds a file which was named from a folder above dir, or "".
func (r *reader) meantImport(dir, written string) string {
	for _, above := range paths.Upward(dir)[1:] {
		if path := filepath.Join(above, written); r.exists(path) {
			relative, _ := filepath.Rel(dir, path)
			return filepath.ToSlash(relative)
		}
		if above == r.config.Git.Checkout || !paths.IsInside(r.config.Dir, above) {
			break
		}
	}
	return ""
}

// whyOutside returns the reason not to load a file that lies outside the starting folder, if any.
func (r *reader) whyOutside(item *Item) Reason {
	switch {
	case item.Scope == User || paths.IsInside(r.real(r.config.Dir), r.real(item.Path)):
		return NoReason
	case r.inSubfolder:
		return OutsideFromSubfolder
	case r.projectState().Get("hasClaudeMdExternalIncludesApproved").True():
		return NoReason
	}
	return Outside
}

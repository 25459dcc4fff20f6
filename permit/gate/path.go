package gate

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// A pathPart is the file or folder of a file tool.
type pathPart struct {
	tool    string
	edits   bool // the tool changes its file
	written string
	search  string   // the file pattern of a Glob or Grep, which may lead out of its folder
	aliases []string // the path made absolute and clean, and where its links lead
	folders *folders
}

func newPathPart(call permit.Call, written string, f *folders) pathPart {
	p := pathPart{tool: call.Tool, written: written, folders: f}
	p.edits = schema.ToolNamed(call.Tool).Kind == schema.EditsFiles
	switch call.Tool {
	case "Glob":
		p.search = call.Input.Get("pattern")
	case "Grep":
		p.search = call.Input.Get("glob")
	}
	p.aliases = f.aliases(f.absolute(f.cwd, strings.TrimSpace(written)))
	return p
}

// reachedBy reports whether a deny or an ask holds for the tool. As in Claude
// Code, an Edit pattern holds for every tool that changes a file and a Read
// pattern for every tool that reads one. What may not be read may not be changed.
func (p pathPart) reachedBy(r *Rule) bool {
	switch {
	case r.namesTool(p.tool):
		return true
	case p.edits && r.Action == rule.Deny && r.namesTool("Read"):
		return true
	case r.Kind == Any:
		return false
	case p.edits:
		return r.namesTool("Edit")
	}
	return r.namesTool("Read")
}

func (p pathPart) refusedBy(r *Rule) bool {
	if !p.reachedBy(r) {
		return false
	}
	if p.tool == "Glob" && p.folders.platform.IsAbs(p.search) && p.folders.refuses(r, p.searched()) {
		return true
	}
	return slices.ContainsFunc(p.aliases, func(path string) bool { return p.folders.refuses(r, path) })
}

func (p pathPart) coveredBy(r *Rule) (covered bool, nearMiss string) {
	path := p.aliases[0]
	switch {
	case r.Kind == Any:
		return true, ""
	case !p.folders.allows(r, path):
		if r.Kind == Regex && r.matchesText(p.folders.platform.Spell(path)) {
			nearMiss = human.Brief(p.written) + ": a regex that allows must match from the project's root"
		}
		return false, nearMiss
	case paths.ClimbsBack(p.folders.platform.ToSlash(p.written)),
		!p.folders.allows(r, p.folders.leadsTo(path)):
		return false, "a path that may lead elsewhere"
	case !p.searchStaysIn(r):
		return false, "a search that leads elsewhere"
	}
	return true, ""
}

func (p pathPart) reachesCcdial() bool {
	return p.edits && slices.ContainsFunc(p.aliases, p.folders.isOwn)
}

// searched returns the search pattern as an absolute path.
func (p pathPart) searched() string { return p.folders.platform.Join(p.aliases[0], p.search) }

// searchStaysIn reports whether no choice in a search pattern such as {a,b}
// starts elsewhere or climbs, and no link that it names leaves the rule.
func (p pathPart) searchStaysIn(r *Rule) bool {
	if p.search == "" {
		return true
	}
	for choice := range strings.FieldsFuncSeq(p.search, func(c rune) bool { return c == '{' || c == ',' }) {
		if p.folders.platform.IsAbs(choice) || choice[0] == '~' || strings.Contains(choice, "..") {
			return false
		}
	}
	named := p.searched()
	target := p.folders.leadsTo(named)
	return target == named || p.folders.allows(r, target)
}

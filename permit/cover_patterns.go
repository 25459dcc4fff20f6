package permit

import (
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
)

// Whether one pattern matches all that another does, for commands, hosts and paths.

// covers compares a rule that is not exact with any other.
func (r *commandRule) covers(other *commandRule) bool {
	if _, isField := compileField(other.entry); isField {
		return false
	}
	if other.kind == commandWildcard {
		// Only a wildcard is compared with a whole pipeline, but one that starts
		// with a prefix starts a command with it.
		return r.matches(strings.Join(other.pattern, anyText)) && (r.passesXargs() || !other.passesXargs())
	}
	// A rule without a star also matches a whole line, and one that is opaque.
	if !isOneCommand(other.head) {
		return false
	}
	if other.kind == exactCommand {
		return r.matches(Squeeze(other.head))
	}
	return r.passesXargs() && r.matches(other.head) && r.matches(other.head+" "+anyText)
}

// isOneCommand reports whether text is a single command that wildcard rules see just as it is written.
func isOneCommand(text string) bool {
	line := ParseLine(text)
	if line.Opaque != "" || len(line.Commands) != 1 {
		return false
	}
	command := line.Commands[0]
	return command.Text == text && slices.Contains(AllowForms(command, anyText), text)
}

func (r hostRule) covers(other hostRule) bool {
	labels := strings.Split(strings.ReplaceAll(strings.Join(other.labels, "."), "*", anyText), ".")
	if other.deep {
		withAnyLabel := append([]string{anyText}, labels...)
		return r.deep && len(r.labels) <= len(other.labels) && r.matches(withAnyLabel)
	}
	return r.matches(labels)
}

// compileForCover reads a pattern as Windows does. One file may serve every system, and
// the others read a pattern the same way or cannot match it.
func compileForCover(entry *Entry) pathRule { return compilePath(paths.Windows, entry) }

func (r pathRule) covers(other pathRule) (covers bool) {
	if r.entry.Tool != other.entry.Tool || other.exempts || len(other.segments) == 0 {
		return false
	}
	if IsWindowsPattern(r.entry.Content()) && !IsWindowsPattern(other.entry.Content()) {
		return false
	}
	names := other.segments
	if !r.startsWherever(other) {
		return false
	}
	glob.Depths(r.segments, names, segmentCovers, func(n int) {
		covers = covers || n < len(names) || !r.folderOnly || other.folderOnly
	})
	return covers
}

// startsWherever reports whether the rule's pattern is tried from every folder that another's is.
func (r pathRule) startsWherever(other pathRule) bool {
	switch {
	case r.anchor == atRoot && len(r.segments) > 0 && r.segments[0] == "**":
		return true
	case r.anchor == atBase && r.entry.Base == "" && other.anchor == atStart:
		return other.entry.List == rule.Allow // the others reach into additional directories
	case r.anchor == atStart && other.anchor == atBase:
		return other.entry.Base == ""
	}
	return r.anchor == other.anchor && (r.anchor != atBase || r.entry.Base == other.entry.Base)
}

// coversInSandbox reports whether a deny rule that covers another does so in the
// sandbox too. That takes a pattern as a shell would: case matters, and .env is
// only the file at the top. It leaves out //**/.env, and any Edit rule with a glob.
func coversInSandbox(by, entry *Entry) (covers bool) {
	if by.Specifier == entry.Specifier {
		return true
	}
	wide := spelledSegments(by)
	narrow := spelledSegments(entry)
	anchor := compileForCover(by).anchor
	if anchor != compileForCover(entry).anchor {
		return false
	}
	if slices.ContainsFunc(wide, glob.Has) && (by.Tool == "Edit" || anchor == atRoot) {
		return false
	}
	glob.Depths(wide, narrow, segmentCovers, func(int) { covers = true })
	return covers
}

// spelledSegments returns the segments of a path rule as they are written, after its anchor.
func spelledSegments(entry *Entry) []string {
	pattern := strings.TrimSuffix(PatternOn(paths.Windows, entry.Rule), "/**")
	pattern = strings.TrimPrefix(pattern, "./")
	return glob.Segments(strings.TrimPrefix(pattern, "~/"))
}

// segmentCovers reports whether one segment of a pattern matches all that another does.
func segmentCovers(pattern, other string) bool {
	switch {
	case other == "**":
		return false
	case pattern == other || pattern == "*":
		return true
	case strings.ContainsAny(other, `?[\`):
		return false
	}
	// A star is matched as a character, which is right only if nothing but a star can match it.
	if strings.Contains(other, "*") && strings.ContainsAny(pattern, `?[\`) {
		return false
	}
	return glob.MatchName(pattern, other)
}

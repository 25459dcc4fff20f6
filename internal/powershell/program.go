package powershell

import (
	"strings"

	"ccdial/internal/ascii"
)

// ProgramName returns git for C:\tools\Git.exe.
func ProgramName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	return strings.TrimSuffix(name, ".exe")
}

// ProgramWord writes an absolute path with forward slashes so that both PowerShell and sh run it:
// C:/'Program Files'/a.exe. It never starts with a quote, which to PowerShell would be a string.
func ProgramWord(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		if strings.ContainsFunc(name, needsQuotes) {
			names[i] = quoteForBoth(name)
		}
	}
	return strings.Join(names, "/")
}

// quoteForBoth puts apostrophes in double quotes and all else in single ones. The two shells
// agree on those, and on no escape.
func quoteForBoth(name string) string {
	var word strings.Builder
	open := ""
	for _, r := range name {
		quote := "'"
		if isSingleQuote(r) {
			quote = `"`
		}
		if quote != open {
			word.WriteString(open + quote)
			open = quote
		}
		word.WriteRune(r)
	}
	return word.String() + open
}

// needsQuotes leaves out the backslash, which only sh would take for an escape.
func needsQuotes(r rune) bool {
	return !ascii.IsAlphanumeric(r) && !strings.ContainsRune(`_./\:-`, r)
}

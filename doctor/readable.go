package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonmend"
	"ccdial/internal/safefile"
)

const refusesToStart = "Claude Code refuses to start"

// checkReadable reports a file that cannot be read as a JSON object.
func (e *exam) checkReadable() {
	f := Finding{Check: "file", Effect: FileNotLoaded, Loses: lostWithFile(nil)}
	fatal := ""
	if e.file.Scope == schema.Managed {
		fatal = refusesToStart
	}
	switch file := e.file; {
	case file.State == config.Missing:
		target, err := os.Readlink(file.Path)
		if err != nil {
			return
		}
		f.Message, f.Fix = "the file is a link to "+target+", which does not exist", "restore that file, or remove the link"
	case file.Err == nil:
		return
	case file.Doc == nil:
		f.Message, f.Fix = unreadable(file)
	case file.Doc.Root == nil:
		e.checkSyntax(fatal)
		return
	default:
		root := file.Doc.Root
		f.Message, f.Fix = "settings have to be one object, not "+root.Kind.String(), `write them as { "key": value }`
		if f.offset = root.Start; len(root.Items) == 1 && root.Items[0].Kind == jsonedit.Object {
			f.Fix, f.repair = "take away the [ ] around it", replacing(nil, root, root.Items[0])
		}
		f.Loses = cmp.Or(fatal, f.Loses)
	}
	e.add(f)
}

func unreadable(file *config.File) (message, fix string) {
	switch info, err := os.Stat(file.Path); {
	case errors.Is(file.Err, safefile.ErrFolder):
		return "this is a folder, not a file", "move the folder away, and make a file of this name"
	case errors.Is(file.Err, fs.ErrPermission):
		return "you may not read the file", "change its owner or its mode"
	case err == nil && info.Size() > config.MaxFileSize:
		return "the file is over 2 MiB, the most that Claude Code reads", "make it smaller"
	}
	cause := strings.TrimLeft(strings.TrimPrefix(file.Err.Error(), file.Path), ": ")
	return "the file cannot be read: " + cause, "put a plain, readable file in its place"
}

// checkSyntax reports each kind of slip in a text once, at its first place.
// They share one repair, since nothing loads until all are mended. loses
// says what that costs, where it is not the file's settings.
func (e *exam) checkSyntax(loses string) {
	doc := e.file.Doc
	diagnosis := jsonmend.Diagnose(doc.Text)
	whole := Finding{Check: "syntax", Effect: FileNotLoaded, Loses: lostWithFile(nil)}
	whole.Protection = strings.Contains(doc.Text, `"deny"`) || strings.Contains(doc.Text, `"PreToolUse"`)
	if root, err := jsonedit.ParseValue(diagnosis.Mended); err == nil {
		whole.Loses, whole.Protection = lostWithFile(root), protects(nil, root)
		whole.repair = &repair{text: diagnosis.Mended, grants: grants(nil, root)}
	}
	whole.Loses = cmp.Or(loses, whole.Loses)

	var kinds []jsonmend.Fault
	lines := map[string][]int{}
	for _, fault := range diagnosis.Faults {
		if lines[fault.Problem] == nil {
			kinds = append(kinds, fault)
		}
		lines[fault.Problem] = append(lines[fault.Problem], doc.LineAt(fault.Offset))
	}
	for _, fault := range kinds {
		f := whole
		f.offset, f.Message, f.Fix = fault.Offset, fault.Problem+alsoOn(slices.Compact(lines[fault.Problem])[1:]), fault.Advice
		e.add(f)
	}
}

// alsoOn names the further lines that have the same fault.
func alsoOn(lines []int) string {
	const most = 5
	var names []string
	for _, line := range lines[:min(len(lines), most)] {
		names = append(names, strconv.Itoa(line))
	}
	switch {
	case len(lines) == 0:
		return ""
	case len(lines) == 1:
		return " (also on line " + names[0] + ")"
	case len(lines) > most:
		names = append(names, fmt.Sprintf("%d more", len(lines)-most))
	}
	return " (also on lines " + list(names) + ")"
}

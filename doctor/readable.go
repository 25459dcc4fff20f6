package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/jsonmend"
	"ccdial/internal/safefile"
)

const refusesToStart = "Claude Code refuses to start"

// checkReadable reports a file that cannot be read, or whose JSON is not an object.
func (e *exam) checkReadable() {
	if e.kind == serverFile {
		e.checkServerFile()
		return
	}
	f := Finding{Effect: FileNotLoaded, Loses: lostWithFile(nil)}
	switch file := e.file; {
	case file.State == config.Missing:
		target, err := os.Readlink(file.Path)
		if err != nil {
			return
		}
		f.Message = "the file is a link to " + target + ", which does not exist"
		f.Fix = "restore that file, or remove the link"
	case file.Err == nil:
		return
	case file.Doc == nil:
		f.Message, f.Fix = whyUnreadable(file)
		f.Protection = file.Scope == schema.Managed
		if file.Path == e.DropInDir() || file.Path == e.asPolicy().DropInDir() {
			f.Loses = "none of its drop-ins applies"
		}
	case file.Doc.Root == nil:
		return // a matter of syntax
	default:
		root := file.Doc.Root
		f.offset = root.Start
		f.Message = "settings have to be one object, not " + root.Kind.String()
		f.Loses = e.lostUnlessLoaded(nil)
		f.Fix = `write them as { "key": value }`
		if len(root.Items) == 1 && root.Items[0].Kind == jsonedit.Object {
			f.Fix = "take away the [ ] around it"
			f.repair = e.replacing(nil, root, root.Items[0])
		}
	}
	e.add(f)
}

func whyUnreadable(file *config.File) (message, fix string) {
	switch info, err := os.Stat(file.Path); {
	case errors.Is(file.Err, safefile.ErrFolder):
		return "this is a folder, not a file", "move the folder away, and make a file of this name"
	case errors.Is(file.Err, fs.ErrPermission) && err == nil && info.IsDir():
		return "you may not read the folder", "change its owner or its mode"
	case errors.Is(file.Err, fs.ErrPermission):
		return "you may not read the file", "change its owner or its mode"
	case err == nil && info.Size() > config.MaxFileSize:
		return "the file is over 2 MiB, the most that Claude Code reads", "make it smaller"
	}
	cause := strings.TrimLeft(strings.TrimPrefix(file.Err.Error(), file.Path), ": ")
	return "the file cannot be read: " + cause, "put a plain, readable file in its place"
}

// lostUnlessLoaded says what it costs that the file, with this root, does not load.
func (e *exam) lostUnlessLoaded(root *jsonedit.Value) string {
	switch {
	case e.kind == serverFile && e.owner == items.Managed:
		return "none of its servers starts, and it keeps all others from starting"
	case e.kind == serverFile:
		return "none of its servers starts"
	case e.kind == keybindingsFile:
		return lostBindings
	case e.kind == stateFile, e.file.Scope == schema.Managed && e.file.Channel != config.UserRegistry:
		return refusesToStart
	}
	return lostWithFile(root)
}

const saveAsPlainText = "save it as UTF-8, without a byte order mark"

// checkServerFile reports a list of servers that cannot be read, whatever its syntax.
func (e *exam) checkServerFile() {
	if e.file.Err == nil {
		return
	}
	cause := items.ReadFailure(e.file.Err)
	f := Finding{Effect: FileNotLoaded, Message: cause.Words(e.Short), Loses: e.lostUnlessLoaded(nil)}
	switch cause.Reason {
	case items.BrokenJSON:
		return
	case items.WrongEncoding:
		f.Fix = saveAsPlainText
		f.repair = &repair{plainText: true, grants: serverGrants(e.file.Doc.Root.Get("mcpServers"))}
	default:
		f.Fix = "put a plain, readable file in its place"
	}
	e.add(f)
}

// checkSyntax reports each kind of slip in a text once, at its first place.
// They share one repair, since nothing loads until all are mended.
func (e *exam) checkSyntax() {
	doc := e.file.Doc
	if e.file.Err == nil || doc == nil || doc.Root != nil {
		return
	}
	diagnosis := jsonmend.Diagnose(doc.Text)
	mended, err := jsonedit.ParseValue(diagnosis.Mended)
	f := Finding{Effect: FileNotLoaded, Loses: e.lostUnlessLoaded(mended)}
	if err == nil {
		f.repair = &repair{text: diagnosis.Mended}
		switch e.kind {
		case serverFile:
			f.repair.grants = serverGrants(mended.Get("mcpServers"))
		case keybindingsFile:
		default:
			f.Protection = e.protects(nil, mended)
			f.repair.grants = e.grants(nil, mended)
		}
	} else {
		f.Protection = e.mentionsProtection(doc.Text)
	}

	var firsts []jsonmend.Fault
	lines := map[string][]int{} // by problem
	for _, fault := range diagnosis.Faults {
		if lines[fault.Problem] == nil {
			firsts = append(firsts, fault)
		}
		lines[fault.Problem] = append(lines[fault.Problem], doc.LineAt(fault.Offset))
	}
	for _, fault := range firsts {
		furtherLines := slices.Compact(lines[fault.Problem])[1:]
		f.offset = fault.Offset
		f.Message = fault.Problem + alsoOn(furtherLines)
		f.Fix = fault.Advice
		e.add(f)
	}
}

// alsoOn names the further lines that have the same fault.
func alsoOn(lines []int) string {
	const maxNamed = 5
	var names []string
	for _, line := range lines[:min(len(lines), maxNamed)] {
		names = append(names, strconv.Itoa(line))
	}
	switch {
	case len(lines) == 0:
		return ""
	case len(lines) == 1:
		return " (also on line " + names[0] + ")"
	case len(lines) > maxNamed:
		names = append(names, fmt.Sprintf("%d more", len(lines)-maxNamed))
	}
	return " (also on lines " + inWords(names) + ")"
}

package store

import (
	"fmt"
	"strings"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/diff"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
)

// A Change is one file before and after a save. Nil contents stand for no file.
type Change struct {
	Scope  schema.Scope `json:"scope"`
	Path   string       `json:"path"` // of the file that is written: a followed link's target
	Before []byte       `json:"before"`
	After  []byte       `json:"after"`

	// Server is set for a change to .claude.json. The contents then hold that one fact alone.
	Server *ServerKey `json:"server,omitempty"`
	// Plain is set for a file that is not settings.
	Plain *Plain `json:"plain,omitempty"`
}

func (c Change) target() config.Target { return config.Target{Scope: c.Scope, Path: c.Path} }

func (c Change) isOfServer() bool   { return c.Server != nil }
func (c Change) isOfSettings() bool { return c.Server == nil && c.Plain == nil }

// reversed returns the change that takes this one back.
func (c Change) reversed() Change {
	return Change{Scope: c.Scope, Path: c.Path, Before: c.After, After: c.Before, Plain: c.Plain.reversed()}
}

// isOf reports whether the change is to the file, perhaps through a link.
func (c Change) isOf(f *config.File) bool {
	return f.Path == c.Path || (f.Scope == c.Scope && paths.Real(f.Path) == c.Path)
}

// Diff shows the change as a unified diff, with secrets masked unless they are to be revealed.
func (c Change) Diff(p config.Places, reveal bool) string {
	if c.isMove() {
		return c.moveDiff(p)
	}
	show := config.RedactText
	if reveal {
		show = func(text string) string { return text }
	}
	name := func(contents []byte) string {
		if contents == nil {
			return "/dev/null"
		}
		if c.Server != nil {
			return p.Short(c.Path) + " (only what concerns " + c.Server.Name + ")"
		}
		return p.Short(c.Path)
	}
	header := "--- " + name(c.Before) + "\n+++ " + name(c.After) + "\n"
	if c.changesMode() {
		header += fmt.Sprintf("mode %o → %o\n", c.Plain.OldMode, c.Plain.Mode)
	}
	if c.Plain != nil && (isBinary(c.Before) || isBinary(c.After)) {
		return header + "a binary file\n"
	}
	return header + diff.Hunks(textOf(c.Before), textOf(c.After), show)
}

func textOf(contents []byte) string { return jsonedit.Decode("", contents).Text }

func isBinary(contents []byte) bool { return strings.Contains(textOf(contents), "\x00") }

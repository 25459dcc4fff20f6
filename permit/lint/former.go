package lint

import (
	"ccdial/config/rule"
	"ccdial/config/schema"
)

// These stand for the methods of [Linter], until their callers use those.

const Debris = "this is a scrap of a longer script, saved when the script was approved"

type Folders struct{ Home, Claude, Start, Anchor string }

func (f Folders) linter() *Linter {
	return &Linter{schema.Newest(), f.Home, f.Claude, f.Start, f.Anchor, map[string]bool{}}
}

func Rule(text string, list rule.List, f *Folders) *Flaw { return f.linter().Rule(text, list) }

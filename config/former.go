package config

import (
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// These stand for the methods of [Places], until their callers use those.

func newest() Places                                   { return Places{Catalogue: schema.Newest()} }
func ReadFile(t Target) *File                          { return newest().ReadFile(t) }
func ParseFile(t Target, data []byte) *File            { return newest().ParseFile(t, data) }
func CheckFile(t Target, doc *jsonedit.Document) *File { return newest().CheckFile(t, doc) }

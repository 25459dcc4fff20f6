package audit

import (
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/permit"
)

// An Exception is an entry of one of the sandbox's lists that exempts a command or a path from it.
type Exception struct {
	Key   string `json:"key"`
	Entry string `json:"entry"`
	File  string `json:"file"`
	Line  int    `json:"line"`
}

// exceptionsFor returns the entries without which the sandbox would hold the calls that read a file.
func (a *auditor) exceptionsFor(file SecretFile) []Exception {
	if a.sandbox.confinement != Sealed {
		return nil
	}
	excludesCall := func(entry string, _ config.Target) bool {
		return slices.ContainsFunc(file.Open, func(call permit.Call) bool {
			return call.Tool == "Bash" && permit.MatchCommand(entry, call.Subject())
		})
	}
	showsFile := func(entry string, from config.Target) bool {
		return a.sandbox.hidden.Reopens(from, entry, file.Path)
	}
	return slices.Concat(
		a.entriesOf("sandbox.excludedCommands", excludesCall),
		a.entriesOf("sandbox.filesystem.allowRead", showsFile))
}

func (a *auditor) entriesOf(key string, applies func(entry string, from config.Target) bool) []Exception {
	var found []Exception
	for _, layer := range a.config.Resolve(a.config.Catalogue.Known(strings.Split(key, ".")...)).Layers {
		for _, item := range layer.Saved.List() {
			if layer.Standing == config.InForce && applies(item.Str(), layer.File.Target) {
				found = append(found, Exception{key, item.Str(), layer.File.Path, item.Line()})
			}
		}
	}
	return found
}

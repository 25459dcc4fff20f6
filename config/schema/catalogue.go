// Package schema holds the facts about Claude Code, as the tables of a [Catalogue]: its settings
// keys, hook events, tools, variables and models.
//
// Of each key it says what it may hold, where it works, how files merge on it, what a wrong value
// costs, and what is at stake when it changes. The keys_*.go files are the data; preferences*.go
// hold ccdial's own keys. Loading, the commands, the screen, completion and the reference page
// all follow from the tables, so a new key, event or tool is one entry.
package schema

import "sync"

// A Catalogue holds what is known of one release of Claude Code. It never changes, and its tables
// are shared: [For] makes the Catalogue of an older release from copies of them.
type Catalogue struct {
	Release   string
	Events    []Event
	Tools     []Tool
	Variables []Variable
	Models    []Model

	root Field
}

// NewestRelease is the last Claude Code that the tables describe.
const NewestRelease = "2.1.358"

// Newest returns the Catalogue of the newest release that ccdial knows.
// Code that has a Config, or its Places, uses their Catalogue instead.
func Newest() *Catalogue { return newest() }

var newest = sync.OnceValue(func() *Catalogue {
	facts := Catalogue{
		Release:   NewestRelease,
		Events:    events,
		Tools:     tools,
		Variables: variables,
		Models:    models,
	}
	return newCatalogue(facts, modelKeys, interfaceKeys, sessionKeys, accountKeys, extensionKeys,
		memoryKeys, permissionKeys, sandboxKeys, hookKeys(events), workflowKeys)
})

// newCatalogue adds the top-level keys to the other facts. The groups stay apart, since joining
// them would copy every key at every start.
func newCatalogue(facts Catalogue, groups ...[]Field) *Catalogue {
	facts.root = Field{Type: Object, KeepsUnknown: true, Fields: make([]Field, len(groups))}
	for i, group := range groups {
		facts.root.Fields[i].Fields = group
	}
	return &facts
}

// Root describes a whole file of the scope.
func (c *Catalogue) Root(scope Scope) *Field {
	if scope == Preferences {
		return &preferences
	}
	return &c.root
}

// WholeAnywhere returns the top-level field of that name if it is taken whole: Claude Code goes by
// the name alone, at any depth.
func WholeAnywhere(name string) *Field {
	if f := Newest().root.Child(name); f != nil && f.Merge == Whole {
		return f
	}
	return nil
}

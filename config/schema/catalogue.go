package schema

import "sync"

// A Catalogue holds what is known of one release of Claude Code. It never changes, and its tables
// are shared: the Catalogue of another release is made by [newCatalogue] from copies of them.
type Catalogue struct {
	Release   string
	Events    []Event
	Tools     []Tool
	Variables []Variable
	Models    []Model

	root Field
}

// Newest returns the Catalogue of the newest release that ccdial knows.
// Code that has a Config, or its Places, uses their Catalogue instead.
func Newest() *Catalogue { return newest() }

var newest = sync.OnceValue(func() *Catalogue {
	facts := Catalogue{
		Release:   Release,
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

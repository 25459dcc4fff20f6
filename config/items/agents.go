package items

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// AllTools is what the model is told of an agent whose tools are not limited.
const AllTools = "All tools"

// maxCheckedTools is how many names of one field are held against the catalogue.
const maxCheckedTools = 200

// nearestFirst returns the sources of agents or styles, winner first.
func (r *reader) nearestFirst(folder string) []source {
	return slices.Concat([]source{r.managedSource()}, r.projectSources(folder), []source{r.userSource()})
}

func (r *reader) readAgents() {
	// Those of a folder above the trusted one cannot take the place of the user's.
	var first, last []source
	for _, from := range r.nearestFirst("agents") {
		hasAgents := from.scope == Project && r.isFolder(filepath.Join(from.dir, "agents"))
		if hasAgents && r.config.IsAboveTrust(filepath.Dir(from.dir)) {
			last = append(last, from)
		} else {
			first = append(first, from)
		}
	}
	for _, from := range append(first, last...) {
		r.agentsIn(from, filepath.Join(from.dir, "agents"))
		r.singularFolder(from, Agent, "agents")
	}
}

// agentsIn reads each Markdown file below a folder. In a plugin, subfolders become part of the name.
func (r *reader) agentsIn(from source, dir string) {
	for _, path := range r.filesBelow(from, Agent, dir) {
		if !r.isMarkdown(from, Agent, path) || (from.scope != Plugin && r.isReadme(path)) {
			continue
		}
		within := from
		if folder := filepath.Dir(path); from.scope == Plugin && folder != dir {
			within.prefix += nameBelow(dir, folder) + ":"
		}
		r.agent(within, path)
	}
}

// isReadme reports whether a file only describes its folder, and so was not meant to load.
func (r *reader) isReadme(path string) bool {
	if !strings.EqualFold(filepath.Base(path), "README.md") {
		return false
	}
	probe := &Item{Path: path}
	return r.load(probe, maxMarkdownSize) && probe.Header.Get("name") == nil
}

// agent reads one agent. Until its header gives a name, it goes by its file's.
func (r *reader) agent(from source, path string) *Item {
	item := r.add(from, Agent, strings.TrimSuffix(filepath.Base(path), ".md"), path)
	if !r.load(item, maxMarkdownSize) {
		return item
	}
	header := item.Header
	if name := header.Get("name").Str(); name != "" {
		item.Name = from.prefix + name
	}
	item.Description = strings.ReplaceAll(header.Get("description").Str(), `\n`, "\n")
	if from.scope == Plugin {
		plugin, _, _ := strings.Cut(from.prefix, ":")
		item.Description = cmp.Or(strings.TrimSpace(item.Description), "Agent from "+plugin+" plugin")
	} else {
		cause := agentFault(item)
		if cause.Reason == NoReason {
			cause = r.readHooks(item)
		}
		if cause.Reason != NoReason {
			item.stop(cause)
			return item
		}
	}
	checkHeader(item)
	r.checkTools(item)

	item.Model = strings.TrimSpace(header.Get("model").Str())
	if strings.EqualFold(item.Model, "inherit") {
		item.Model = "inherit"
	}
	item.Listed = true
	item.tools = r.toolsOf(header)
	item.Tools = describeTools(item.tools, ToolList(header.Get("disallowedTools")))
	item.Sent = "- " + item.Name + ": " + item.Description + " (Tools: " + item.Tools + ")"
	return item
}

// agentFault returns what in its header keeps an agent from loading.
func agentFault(item *Item) Cause {
	if item.Header == nil {
		if item.IsGarbled {
			return Cause{Reason: Unreadable, Subject: "not UTF-8 text"}
		}
		if fault := item.HeaderFault; fault.Reason != NoReason && fault.Reason != TextAsHeader {
			return fault
		}
		return Cause{Reason: NoHeader}
	}
	for _, field := range []string{"name", "description"} {
		switch value := item.Header.Get(field); {
		case value.Str() != "":
		case scalarText(value) != "" || value.IsContainer():
			return Cause{Reason: NotAString, Line: item.FieldLine(field), Subject: field}
		default:
			line := cmp.Or(item.HeaderFault.Line, item.FieldLine(field))
			return Cause{Reason: MissingField, Line: line, Subject: field}
		}
	}
	if strings.Contains(item.Name, ":") || strings.HasPrefix(item.Name, "-") {
		return Cause{Reason: BadName, Line: item.FieldLine("name"), Subject: item.Name}
	}
	return Cause{}
}

// toolsOf returns the tools that an agent is limited to, or nil.
func (r *reader) toolsOf(header *jsonedit.Value) []string {
	tools := ToolList(header.Get("tools"))
	if len(tools) == 0 || slices.Contains(tools, "*") {
		return nil
	}
	// An agent with a memory gets the tools to keep it, which reach any other file too.
	hasMemory := slices.Contains(memoryScopes, header.Get("memory").Str())
	if hasMemory && !r.config.InForce("autoMemoryEnabled").False() {
		for _, tool := range []string{"Write", "Edit", "Read"} {
			if !slices.Contains(tools, tool) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// describeTools says which tools an agent has, in the words that the model gets.
func describeTools(allowed, denied []string) string {
	switch {
	case allowed != nil:
		isDenied := func(name string) bool { return slices.Contains(denied, name) }
		return cmp.Or(strings.Join(slices.DeleteFunc(slices.Clone(allowed), isDenied), ", "), "None")
	case len(denied) > 0:
		return AllTools + " except " + strings.Join(denied, ", ")
	}
	return AllTools
}

func (r *reader) checkTools(item *Item) {
	catalogue := r.config.Catalogue
	tools := item.Header.Get("tools")
	if tools != nil && len(ToolList(tools)) == 0 && !tools.Is(jsonedit.Array) {
		item.flaw(Cause{Reason: NoTools, Line: item.FieldLine("tools")})
	}
	for _, field := range []string{"tools", "disallowedTools"} {
		entries := ToolList(item.Header.Get(field))
		for _, entry := range entries[:min(len(entries), maxCheckedTools)] {
			name, _, _ := strings.Cut(entry, "(")
			_, _, isMCP := rule.SplitMCP(name)
			if name != "*" && !isMCP && catalogue.Tool(name).Name == "" {
				item.flaw(Cause{
					Reason: UnknownTool, Line: item.FieldLine(field),
					Field: field, Subject: name, Meant: catalogue.MeantTool(name),
				})
			}
		}
	}
}

func (r *reader) settleAgents() {
	agents := r.Of(Agent)
	r.switchOff(agents)
	r.lockOut(agents, "agents")
	r.dropRepeats(agents)
	shadow(lastInFolderFirst(agents))
	for _, entry := range r.config.InForce("permissions", "deny").List() {
		denial, err := rule.Parse(entry.Str(), rule.Deny)
		if err != nil || r.config.Catalogue.Tool(denial.Tool).Kind != schema.StartsAgent {
			continue
		}
		for _, item := range agents {
			if denial.Bare() || denial.Specifier == item.Name {
				item.Listed = false
				item.stop(Cause{Reason: AgentDenied, Subject: entry.Str(), Setting: entry})
			}
		}
	}
}

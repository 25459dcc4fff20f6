package report

import (
	"slices"
	"strings"

	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

// PluginContents is what one plugin brings and runs.
type PluginContents struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	Version     string `json:"version,omitempty"`
	Source      string `json:"source,omitempty"`

	// Folder is "" for a plugin whose files are not on this machine, so that the lists hold only
	// what its marketplace declares.
	Folder string `json:"folder,omitempty"`

	Runs         []PluginRun  `json:"runs"`
	Parts        []PluginPart `json:"parts"`
	Dependencies []string     `json:"dependencies,omitempty"`
	Problems     []string     `json:"problems,omitempty"`

	places config.Places
}

// A PluginRun is something that a plugin has run, or an address that it is connected to.
type PluginRun struct {
	Kind string `json:"kind"` // hook, server, language server, monitor, hook module or executable
	Name string `json:"name"` // a hook's is its event and matcher
	What string `json:"what"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// A PluginPart is a skill, a command, an agent or an output style.
type PluginPart struct {
	Kind        items.Kind `json:"kind"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Grants      []string   `json:"allowedTools,omitempty"`
	Path        string     `json:"path"`
}

// NewPluginContents reads a plugin's files. It runs none of them.
func NewPluginContents(c *config.Config, p *items.PluginInfo) PluginContents {
	result := PluginContents{
		ID:           p.ID,
		Description:  p.Field("description").Str(),
		Version:      p.Field("version").Str(),
		Source:       items.DescribeSource(p.Entry.Get("source")),
		Folder:       p.Dir,
		Runs:         []PluginRun{},
		Parts:        []PluginPart{},
		Dependencies: p.Dependencies(),
		places:       c.Places,
	}
	parts, flaws := p.Parts(c)
	if p.Fault.Reason != items.NoReason {
		result.Problems = append(result.Problems, "It does not load: "+plugin.Explain(c, p.Fault))
	}
	for _, flaw := range flaws {
		result.Problems = append(result.Problems, rich.Capitalize(plugin.Explain(c, flaw)))
	}
	for _, item := range parts {
		if !item.Loads() && item.Kind != items.PluginHook {
			result.Problems = append(result.Problems, item.Name+" does not load: "+item.Cause.Words(c.Short))
			continue
		}
		result.add(item)
	}
	for _, program := range p.Programs() {
		result.Runs = append(result.Runs, PluginRun{
			Kind: program.Kind,
			Name: program.Name,
			What: program.Command,
			File: program.File,
			Line: program.Line,
		})
	}
	return result
}

func (p *PluginContents) add(item *items.Item) {
	run := PluginRun{Kind: "server", Name: item.Name, File: item.Path, Line: item.Line}
	switch item.Kind {
	case items.PluginHook:
		p.addHook(item.Path, item.Hook.Event, item.Hook.Group, item.Hook.Handler)
	case items.MCPServer:
		run.What = item.Server.URL()
		if item.Server.Transport() == "stdio" {
			run.What = strings.Join(item.Server.CommandLine(), " ")
		}
		p.Runs = append(p.Runs, run)
		if helper := item.Server.Declaration.Get("headersHelper"); helper != nil {
			run.What = helper.Str()
			run.Line = helper.Line()
			p.Runs = append(p.Runs, run)
		}
	default:
		part := PluginPart{Kind: item.Kind, Name: item.Name, Description: item.Description, Path: item.Path}
		if item.Kind.IsSkill() {
			part.Grants = items.ToolList(item.Header.Get("allowed-tools"))
		}
		p.Parts = append(p.Parts, part)
		p.addOwnHooks(item)
	}
}

// addOwnHooks adds the hooks that a skill has in its header.
func (p *PluginContents) addOwnHooks(item *items.Item) {
	for _, event := range item.Hooks.Fields() {
		for _, group := range event.Value.List() {
			for _, handler := range group.Get("hooks").List() {
				p.addHook(item.Path, "/"+item.Name+": "+event.Name, group, handler)
			}
		}
	}
}

func (p *PluginContents) addHook(file, event string, group, handler *jsonedit.Value) {
	p.Runs = append(p.Runs, PluginRun{
		Kind: "hook",
		Name: strings.TrimSpace(event + " " + group.Get("matcher").Str()),
		What: config.HandlerAction(handler),
		File: file,
		Line: handler.Line(),
	})
}

// Lines names the plugin, and then gives its details.
func (p PluginContents) Lines() []rich.Line {
	return append([]rich.Line{{rich.Strong(p.ID), rich.Muted("  " + p.Version)}}, p.Details()...)
}

// Details puts what the plugin runs before what it brings. No command is cut short.
func (p PluginContents) Details() []rich.Line {
	lines := rich.Facts(
		rich.NewFact("About", rich.Plain(p.Description)),
		rich.NewFact("Folder", rich.Plain(p.places.Tilde(p.Folder))),
		rich.NewFact("Needs", rich.Plain(strings.Join(p.Dependencies, ", "))),
	)
	for _, problem := range p.Problems {
		lines = append(lines, rich.Warning(problem))
	}

	var runs, parts []rich.Line
	for _, run := range p.Runs {
		label := rich.Muted("  " + run.Kind + " " + run.Name + ": ")
		runs = append(runs, rich.Line{label, rich.Accent(run.What)})
	}
	for _, part := range p.Parts {
		summary, _, _ := strings.Cut(part.Description, "\n")
		parts = append(parts, rich.Row(
			rich.Muted("  "+string(part.Kind)), rich.Plain(part.Name), rich.Muted(summary).Max(60),
		))
		if part.Grants != nil {
			label := rich.Muted("  " + string(part.Kind) + " " + part.Name + ", unasked: ")
			runs = append(runs, rich.Line{label, rich.Accent(strings.Join(part.Grants, ", "))})
		}
	}
	if p.Folder != "" {
		return slices.Concat(lines, pluginSection("Runs", runs), pluginSection("Brings", parts))
	}
	if p.Source != "" {
		unknown := "Its files come from " + p.Source + ". What they run is not known until they are fetched."
		lines = append(lines, rich.Warning(unknown))
	}
	if runs != nil {
		lines = append(lines, pluginSection("Its marketplace says that it runs", runs)...)
	}
	return lines
}

package report

import (
	"slices"
	"strings"

	"ccdial/claude/plugin"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/doctor/review"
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
	Kind string `json:"kind"` // such as hook, server, inline shell, monitor or executable
	Name string `json:"name"` // a hook's is its event, matcher and condition
	What string `json:"what"`
	File string `json:"file"`
	Line int    `json:"line"`

	Plugin string `json:"plugin,omitempty"` // if it is that of a dependency

	fingerprint string
}

// A PluginPart is a skill, a command, an agent or an output style.
type PluginPart struct {
	Kind        items.Kind `json:"kind"`
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Grants      []string   `json:"allowedTools,omitempty"`
	Path        string     `json:"path"`
}

// NewPluginContents reads a plugin's files, and those of the plugins that would come with it.
// It runs none of them.
func NewPluginContents(c *config.Config, p *items.PluginInfo) PluginContents {
	result := ownContents(c, p)
	if len(result.Dependencies) == 0 {
		return result
	}
	plugins := items.ReadPlugins(c)
	seen := map[string]bool{p.ID: true}
	for _, other := range plugins.All {
		seen[other.ID] = seen[other.ID] || other.Loads()
	}
	for queue := slices.Clone(result.Dependencies); len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		offered := plugins.Offered(id)
		if offered == nil || offered.Dir == "" {
			result.Problems = append(result.Problems, "It needs "+id+", and what that runs is not known yet")
			continue
		}
		needed := ownContents(c, offered)
		for _, run := range needed.Runs {
			run.Plugin = id
			result.Runs = append(result.Runs, run)
		}
		result.Parts = append(result.Parts, needed.Parts...)
		queue = append(queue, needed.Dependencies...)
	}
	return result
}

func ownContents(c *config.Config, p *items.PluginInfo) PluginContents {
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
		if item.Kind != items.PluginHook && item.Kind != items.MCPServer {
			result.Parts = append(result.Parts, PluginPart{
				Kind:        item.Kind,
				Name:        item.Name,
				Description: item.Description,
				Grants:      items.ToolList(item.AllowedTools),
				Path:        item.Path,
			})
		}
	}
	for _, risk := range review.Plugin(c, p) {
		// The parts have the grants, and Source says what lies elsewhere.
		if risk.Kind != review.Grants && risk.Part != review.ElsewherePart {
			run := PluginRun{Kind: risk.Part, Name: risk.Name, What: risk.Value, File: risk.File, Line: risk.Line}
			if len(risk.Variables) > 0 {
				run.What += ", with " + strings.Join(risk.Variables, " and ")
			}
			run.fingerprint = risk.Fingerprint()
			result.Runs = append(result.Runs, run)
		}
	}
	return result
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

	runs := p.unseenRuns(map[string]bool{})
	var parts []rich.Line
	for _, part := range p.Parts {
		summary, _, _ := strings.Cut(part.Description, "\n")
		parts = append(parts, rich.Row(
			rich.Muted("  "+string(part.Kind)), rich.Plain(part.Name), rich.Muted(summary).Max(60),
		))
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

// unseenRuns lists what the plugin runs and grants, but for what is in seen. It adds that to seen.
func (p PluginContents) unseenRuns(seen map[string]bool) (lines []rich.Line) {
	add := func(label, what, fingerprint string) {
		key := label + what + fingerprint
		if !seen[key] {
			lines = append(lines, rich.Line{rich.Muted("  " + label + ": "), inFull(what)})
		}
		seen[key] = true
	}
	for _, run := range p.Runs {
		label := strings.TrimSpace(run.Kind + " " + run.Name)
		if run.Plugin != "" {
			label += ", of " + run.Plugin
		}
		add(label, run.What, run.fingerprint)
	}
	for _, part := range p.Parts {
		if part.Grants != nil {
			add(string(part.Kind)+" "+part.Name+", unasked", strings.Join(part.Grants, ", "), "")
		}
	}
	return lines
}

package report

import (
	"slices"
	"time"
	"unicode/utf8"

	"ccdial/claude/session"
	"ccdial/config"
	"ccdial/config/items"
	"ccdial/internal/jsonedit"
	"ccdial/permit/policy"
)

// Context is everything that a session in the starting folder loads, what that costs, and why the
// rest does not load.
type Context struct {
	Items []ContextItem `json:"items"`

	// Tokens estimates what every session starts with. Of that, OwnTokens is the items' part, and
	// the rest is Claude Code's. TriggeredTokens is what the reads that were asked about add.
	Tokens          int `json:"tokens"`
	OwnTokens       int `json:"ownTokens"`
	TriggeredTokens int `json:"triggeredTokens,omitempty"`

	SkillBudget SkillBudget `json:"skillBudget"`

	// UsedSince is how far back the transcripts go that tell when items were last used.
	UsedSince time.Time `json:"usedSince,omitzero"`

	Inventory *items.Inventory `json:"-"`
	ShowAll   bool             `json:"-"` // Lines folds no long list

	settings *config.Config
	secrets  Secrets
	now      time.Time
}

// A SkillBudget is the room for the list of skills, in characters.
type SkillBudget struct {
	Limit  int `json:"limit"`
	Wanted int `json:"wanted"`
	Cut    int `json:"descriptionsCut"`
}

// A ContextItem is one item of a [Context].
type ContextItem struct {
	Kind   items.Kind  `json:"kind"`
	Name   string      `json:"name"`
	Scope  items.Scope `json:"scope"`
	Path   string      `json:"path"`
	Line   int         `json:"line,omitempty"`
	Plugin string      `json:"plugin,omitempty"`

	State    items.State   `json:"state"`
	Reason   string        `json:"reason,omitempty"`
	ReasonID string        `json:"reasonId,omitempty"`
	Flaws    []ContextFlaw `json:"flaws,omitempty"`

	Tokens     int       `json:"tokens"`
	Chars      int       `json:"chars,omitempty"`
	ImportedBy string    `json:"importedBy,omitempty"`
	ImportLine int       `json:"importLine,omitempty"`
	Paths      []string  `json:"paths,omitempty"`
	LastUsed   time.Time `json:"lastUsed,omitzero"`

	Description *string `json:"description,omitempty"`
	Listed      *bool   `json:"listed,omitempty"`
	Menu        *bool   `json:"menu,omitempty"`
	Model       string  `json:"model,omitempty"`
	Tools       string  `json:"tools,omitempty"`
	Active      *bool   `json:"active,omitempty"`

	Transport string   `json:"transport,omitempty"`
	Command   []string `json:"command,omitempty"`
	URL       string   `json:"url,omitempty"`

	Item *items.Item `json:"-"`
}

// A ContextFlaw is something that keeps an item from working as it was meant.
type ContextFlaw struct {
	ID      string `json:"id"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// ReadContext reads the items as they are after the model has read the given files, if any.
// It leaves the transcripts to [Context.AddUses].
func ReadContext(settings *config.Config, reads []string, secrets Secrets) Context {
	inventory := items.Read(settings, items.Options{
		Reads:      reads,
		Subfolders: true,
		DenyRule:   policy.ReadDenial(settings),
	})
	r := Context{
		Items:       make([]ContextItem, 0, len(inventory.Items)),
		SkillBudget: SkillBudget{Limit: inventory.Budget.Limit, Wanted: inventory.Budget.Wanted},
		Inventory:   inventory,
		settings:    settings,
		secrets:     secrets,
	}
	for _, item := range inventory.Items {
		r.Items = append(r.Items, newContextItem(settings, item, secrets))
		switch item.State {
		case items.Loaded:
			r.OwnTokens += item.Tokens
		case items.Triggered:
			r.TriggeredTokens += item.Tokens
		}
		if slices.ContainsFunc(item.Flaws, isOverBudget) {
			r.SkillBudget.Cut++
		}
	}
	r.Tokens = inventory.BaseTokens + r.OwnTokens
	return r
}

func isOverBudget(flaw items.Cause) bool { return flaw.Reason == items.OverBudget }

func newContextItem(settings *config.Config, item *items.Item, secrets Secrets) ContextItem {
	shown := ContextItem{
		Kind:       item.Kind,
		Name:       item.Name,
		Scope:      item.Scope,
		Path:       item.Path,
		Line:       item.Line,
		Plugin:     item.Plugin,
		State:      item.State,
		Reason:     item.Cause.Words(settings.Short),
		ReasonID:   item.Cause.Reason.ID(),
		Tokens:     item.Tokens,
		ImportLine: item.ImportLine,
		Paths:      item.Paths,
		Model:      item.Model,
		Tools:      item.Tools,
		Item:       item,
	}
	for _, flaw := range item.Flaws {
		_, line := item.Place(flaw)
		shown.Flaws = append(shown.Flaws, ContextFlaw{flaw.Reason.ID(), line, flaw.Words(settings.Short)})
	}
	if item.Importer != nil {
		shown.ImportedBy = item.Importer.Path
	}
	switch item.Kind.Group() {
	case items.Memory:
		shown.Chars = utf8.RuneCountInString(item.Sent)
	case items.Skill:
		shown.Description = &item.Description
		shown.Listed = &item.Listed
		shown.Menu = &item.Menu
	case items.Agent:
		shown.Description = &item.Description
		shown.Listed = &item.Listed
	case items.OutputStyle:
		shown.Description = &item.Description
		shown.Active = &item.Active
	case items.MCPServer:
		shown.addServer(secrets)
	}
	return shown
}

// AddUses looks up when each skill, agent and server was last used. The first time, that reads
// every transcript.
func (r *Context) AddUses(now time.Time) {
	r.now = now
	if !slices.ContainsFunc(r.Items, ContextItem.isUsable) {
		return
	}
	uses := session.ReadUses(r.settings.ClaudeDir, r.settings.StateDir)
	global, _ := r.settings.Global()
	r.UsedSince = uses.Since
	for i := range r.Items {
		switch item := &r.Items[i]; {
		case !item.isUsable():
		case item.Kind == items.Agent:
			item.LastUsed = uses.Agents[item.Name]
		case item.Kind == items.MCPServer:
			item.LastUsed = uses.Server(item.Name)
		default:
			// Claude Code's own count outlasts the transcripts.
			item.LastUsed = uses.Skills[item.Name]
			counted := int64(global.Get("skillUsage", item.Name, "lastUsedAt").Float())
			if last := time.UnixMilli(counted).UTC(); counted > 0 && last.After(item.LastUsed) && last.Year() <= 9999 {
				item.LastUsed = last
			}
		}
	}
}

// isUsable reports whether a transcript could show the item in use.
func (item ContextItem) isUsable() bool {
	isCalled := item.Kind.IsSkill() || item.Kind == items.Agent || item.Kind == items.MCPServer
	return isCalled && item.State != items.NotLoaded && item.State != items.Shadowed
}

// Lookup returns the item that a person means by a name or a path.
func (r Context) Lookup(typed string) (ContextItem, error) {
	item, err := r.Inventory.Lookup(r.settings.Places, typed)
	if err != nil {
		return ContextItem{}, err
	}
	return r.Items[slices.Index(r.Inventory.Items, item)], nil
}

// LookupToTurnOn is Lookup for an item that is to be turned on.
func (r Context) LookupToTurnOn(typed string) (ContextItem, error) {
	found, err := r.Lookup(typed)
	if err != nil {
		return found, err
	}
	return r.Items[slices.Index(r.Inventory.Items, r.Inventory.TurnedDown(found.Item))], nil
}

// addServer says how an MCP server is started or reached. A ${VARIABLE} may hold a secret of any
// shape, so it is filled in only when secrets are revealed.
func (item *ContextItem) addServer(secrets Secrets) {
	server := *item.Item.Server
	if secrets == Revealed {
		server = server.Expanded()
	}
	item.Transport = server.Transport()
	if item.Transport != "stdio" {
		item.URL = server.URL()
		return
	}
	item.Command = secrets.Value("args", jsonedit.NewStrings(server.CommandLine()...)).Strings()
}

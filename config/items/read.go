package items

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/parallel"
	"ccdial/internal/paths"
)

// Options say what to suppose about a session, and how far to look.
type Options struct {
	// Reads are the absolute paths of files that the model has read.
	Reads []string

	// Subfolders also lists what waits in the folders below the starting one.
	Subfolders bool

	// DenyRule returns the Read deny rule that covers a path, or "". With nil, none does.
	DenyRule func(path string) string

	// Disk lets the reads for several folders share the user's files. It may be nil.
	Disk *Disk
}

// An Inventory is everything that lies on disk for a session in one folder.
type Inventory struct {
	// Items are in order of kind. Instruction files are in the order sent, each before its imports.
	Items []*Item

	Servers *Servers
	Plugins *Plugins
	Budget  Budget

	BaseTokens int // what a session starts with besides the items
	Window     int // of the session's model, in tokens

	// SubfoldersCut means that there were more folders than Options.Subfolders searches.
	SubfoldersCut bool
}

// Read finds every item, and works out which ones load. It cannot fail: whatever is wrong with a
// file is recorded in its item.
func Read(c *config.Config, options Options) *Inventory {
	r := newReader(c, options)
	r.Plugins = r.findPlugins()
	r.readInstructions()
	r.readSkills()
	r.readAgents()
	r.readStyles()
	r.readPlugins()
	r.readSubfolders()
	r.readKeybindings()

	r.settleAgents()
	r.unlistWithoutTool()
	r.settleSkills()
	r.settleStyles()
	r.estimateTokens()

	order := []Kind{Memory, Skill, Agent, OutputStyle, MCPServer, PluginKind, PluginHook, Keybindings}
	slices.SortStableFunc(r.Items, func(a, b *Item) int {
		return slices.Index(order, a.Kind.Group()) - slices.Index(order, b.Kind.Group())
	})
	return r.Inventory
}

// Group returns Memory for a rule, Skill for a command, and otherwise the kind itself.
func (k Kind) Group() Kind {
	switch k {
	case Rule:
		return Memory
	case Command:
		return Skill
	}
	return k
}

// Of returns the items of a kind's group.
func (inventory *Inventory) Of(kind Kind) []*Item {
	var found []*Item
	for _, item := range inventory.Items {
		if item.Kind.Group() == kind.Group() {
			found = append(found, item)
		}
	}
	return found
}

// A reader holds the state of one [Read].
type reader struct {
	*Inventory
	*Disk
	options Options
	tally   *tally
	config  *config.Config

	instructions map[string]*Item // by real path
	agentsFiles  bool             // AGENTS.md files are read
	inSubfolder  bool             // the start of the session has been read
	mentionCount int
}

func newReader(c *config.Config, options Options) *reader {
	return &reader{
		Inventory:    &Inventory{},
		Disk:         cmp.Or(options.Disk, &Disk{}),
		options:      options,
		tally:        &tally{},
		config:       c,
		instructions: map[string]*Item{},
	}
}

// inParallel does jobs on every core, and lists their items in the order of the jobs. Each gets a
// fork of the reader, which has no items yet and must not read instruction files.
func (r *reader) inParallel(count int, job func(fork *reader, i int)) {
	found := make([][]*Item, count)
	parallel.Spread(count, func() func(int) {
		fork := *r
		fork.Inventory = &Inventory{}
		return func(i int) {
			fork.Items = nil
			job(&fork, i)
			found[i] = fork.Items
		}
	})
	r.Items = append(r.Items, slices.Concat(found...)...)
}

// A source is a folder that holds skills/, commands/, agents/ and output-styles/.
type source struct {
	scope  Scope
	dir    string
	plugin string // NAME@MARKETPLACE
	prefix string // of the names of its items, with the colon
}

// add lists a new item of the source, which loads until something stops it.
func (r *reader) add(from source, kind Kind, name, path string) *Item {
	item := &Item{
		Kind:   kind,
		Name:   from.prefix + name,
		Scope:  from.scope,
		Path:   path,
		Plugin: from.plugin,
		State:  Loaded,
		folder: from.dir,
	}
	r.Items = append(r.Items, item)
	r.tally.items.Add(1)
	return item
}

func (r *reader) managedSource() source {
	return source{scope: Managed, dir: filepath.Join(r.config.ManagedDir, ".claude")}
}

func (r *reader) userSource() source { return source{scope: User, dir: r.config.ClaudeDir} }

// projectSources returns the .claude folders in which a folder such as "skills" counts, nearest
// first. A worktree that lacks it uses that of the main checkout.
func (r *reader) projectSources(folder string) []source {
	git := r.config.Git
	var sources []source
	for _, dir := range paths.Upward(r.config.Dir) {
		if dir == r.config.Home {
			break
		}
		sources = append(sources, source{scope: Project, dir: filepath.Join(dir, ".claude")})
		if dir == git.Checkout {
			break
		}
	}
	if git.Root != git.Checkout && !r.isFolder(filepath.Join(git.Checkout, ".claude", folder)) {
		sources = append(sources, source{scope: Project, dir: filepath.Join(git.Root, ".claude")})
	}
	return slices.DeleteFunc(sources, func(s source) bool { return s.dir == r.config.ClaudeDir })
}

// awaitPaths makes an item with paths in its header wait for a file below base that matches them.
func (r *reader) awaitPaths(item *Item, base string) {
	item.Paths = pathPatterns(item)
	if len(item.Paths) == 0 || item.State == NotLoaded {
		return
	}
	matches := func(read string) bool {
		relative, ok := paths.Inside(base, read)
		return ok && matchesPatterns(item.Paths, filepath.ToSlash(relative))
	}
	if slices.ContainsFunc(r.options.Reads, matches) {
		item.State = Triggered
		return
	}
	item.stop(Cause{
		Reason:  WaitsForPaths,
		Line:    item.FieldLine("paths"),
		Subject: strings.Join(item.Paths, ", "),
	})
}

// projectState returns the starting folder's entry in .claude.json.
func (r *reader) projectState() *jsonedit.Value {
	global, _ := r.config.Global()
	return global.Get("projects", r.config.ProjectKey())
}

// Package review lists what a repository or a plugin would run, send and grant if it were trusted.
//
// It runs nothing that the files name. It errs towards listing too much: a value counts even where
// the user's own settings would stop it, or where only another release would load its file.
// What it cannot read it lists as unread, so that an empty report means that there is nothing.
package review

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// Once a review has passed one of these limits, it starts on no further folder.
const (
	maxRisks     = 20_000
	maxJSONBytes = 32 << 20
)

const pastLimits = "it declares more than a review reads"

// A Kind is what a risk does.
type Kind string

const (
	Runs   Kind = "runs"
	Sends  Kind = "sends"
	Grants Kind = "grants"
)

// A Risk is one thing that would be run, sent or granted. Nothing in it is masked or sanitised.
type Risk struct {
	Kind    Kind
	Subject string // what declares it: "Stop hook", "permissions.allow"
	Value   string // the command, address or rule, as written
	schema.Route

	// Part and Name are the Subject for a list of one plugin's parts: "hook" and "PreToolUse Bash".
	Part, Name string

	// Variables are those that an HTTP hook may send, each with its $.
	Variables []string

	File string
	Line int

	// Scripts are the files of the repository that a command or an allow rule names.
	Scripts []Script

	// Folder is where a session has to start for it to count. It is "" for the starting folder
	// and those above it, and for what a session also loads from a subfolder.
	Folder string

	isGuard bool   // it is a hook that can stop a call, a prompt or the end of a turn
	terms   string // what else decides its effect, so that a change of that counts as new

	rules   []string // the allow rules that it grants
	mayLoad bool     // it is a command, or allows one, that can load any file
}

// An Unread is a file or folder in which a risk could hide.
type Unread struct {
	File   string
	Reason string
}

// A CoveredRule is gone from a file, in which another one now does all that it did.
type CoveredRule struct {
	File     string
	Rule, By string // each with its list: "deny Bash(rm *)"
}

// A Report is the outcome of a review.
type Report struct {
	Root   string // the folder that was searched
	Risks  []Risk // gravest first
	Unread []Unread

	// Covered has the deny and ask rules that a branch has replaced with wider ones.
	Covered []CoveredRule

	// Unfollowed is what a branch may run besides. Most branches have some, so it is no risk.
	Unfollowed Unfollowed

	// OwnRules may run the repository's code unasked. They are the user's choice, and so no risk.
	OwnRules []OwnRule

	// Instructions are the files for the model that a branch has changed. They are not judged.
	Instructions []string

	// IsPlugin means that the folder is installed rather than worked in.
	IsPlugin bool
	Trust    config.Trust

	settings []*config.File
	sources  []string // the other files that were read, or looked for
	told     []string // those of them that the model gets
}

// IsClean reports whether everything was read, and nothing was found.
func (r Report) IsClean() bool { return len(r.Risks) == 0 && len(r.Unread) == 0 }

// Run reviews every folder of the repository in which the settings' starting folder lies.
// A plugin's folder, or one outside git, is reviewed with all below it.
// What a session in the starting folder inherits from elsewhere counts too.
// Unless since is "", it lists only what has been added since the branch left that revision.
func Run(ctx context.Context, c *config.Config, since string) (Report, error) {
	if since != "" {
		return addedSince(ctx, c, since)
	}
	root := rootOf(c)
	plugin := listedPlugin(c)
	if plugin != nil {
		root = c.Dir
	}
	r, err := whole(ctx, c, root, plugin)
	if err != nil {
		return Report{}, err
	}
	r.inherited()
	r.gitPrograms(ctx)
	r.OwnRules = r.ownRules(schema.User | schema.Managed)
	r.IsPlugin = plugin != nil || isPlugin(c.Dir) || isOnlySkill(c.Dir)
	r.Trust = c.Trust()
	slices.SortStableFunc(r.Risks, compareGravity)
	return r.Report, nil
}

// Plugin lists the risks of one plugin, in the order of its parts.
func Plugin(c *config.Config, plugin *items.PluginInfo) []Risk {
	root := paths.Cache{}.Real(plugin.Dir)
	r := newReviewer(c, root, root)
	r.plugin(plugin)
	return r.Risks
}

// whole reviews all below root. If that is a plugin which a marketplace lists, listed is not nil.
func whole(ctx context.Context, c *config.Config, root string, listed *items.PluginInfo) (*reviewer, error) {
	found, err := search(ctx, root)
	if err != nil {
		return nil, err
	}
	r := newReviewer(c, root, c.Dir)
	if listed != nil {
		found.plugins = slices.DeleteFunc(found.plugins, func(dir string) bool { return dir == root })
		r.plugin(listed)
	}
	r.review(found)
	return r, nil
}

// IsDue reports whether the starting folder is not trusted, and has something to review.
// It looks at no folder below, and asks git only if it has found nothing else.
func IsDue(ctx context.Context, c *config.Config) bool {
	if c.Trust() == config.Trusted {
		return false
	}
	root := rootOf(c)
	var found findings
	for _, dir := range paths.Upward(c.Dir) {
		if !paths.IsInside(root, dir) {
			break
		}
		found.projects = append(found.projects, dir)
		found.plugins = append(found.plugins, skillPlugins(dir)...)
	}
	r := newReviewer(c, root, c.Dir)
	r.maxRisks = 1
	r.review(found)
	r.inherited()
	if len(r.Risks) == 0 {
		r.gitPrograms(ctx)
	}
	return len(r.Risks) > 0
}

// rootOf returns the checkout, for which trust is given as a whole. A home folder that is kept in
// git is no reason to search all of it.
func rootOf(c *config.Config) string {
	checkout := c.Git.Checkout
	if checkout == "" || paths.IsInside(checkout, c.Home) || isPlugin(c.Dir) {
		return c.Dir
	}
	return checkout
}

// A reviewer holds the state of one review.
type reviewer struct {
	Report
	config  *config.Config // the user's own settings are taken from it
	start   string         // the folder in which a session would start
	reader  items.FolderReader
	links   map[string]bool // the outward links that have been listed
	real    paths.Cache
	scripts map[string]*Script // by path; nil where there is none

	maxRisks int

	// How much has been read.
	scriptBytes     int64
	jsonBytes       int
	attachmentCount int
	entryCount      int // of the folders that were searched for links

	ownInstructions func() []string // see [reviewer.findOwnInstructions]
	bareChecker     func() *permit.Checker

	// copyDir is the folder below which Root is a copy of an earlier revision, or "".
	copyDir string

	// enabled holds the names of the plugins that the repository's settings turn on.
	enabled map[string]bool
}

func newReviewer(c *config.Config, root, start string) *reviewer {
	places := c.Places
	places.Dir = root
	r := &reviewer{
		Report:   Report{Root: root},
		config:   c,
		start:    start,
		maxRisks: maxRisks,
		reader:   items.NewFolderReader(places),
		real:     paths.Cache{},
		scripts:  map[string]*Script{},
		enabled:  map[string]bool{},
		links:    map[string]bool{},
	}
	r.ownInstructions = sync.OnceValue(r.findOwnInstructions)
	r.bareChecker = sync.OnceValue(newBareChecker)
	return r
}

func (r *reviewer) review(found findings) Report {
	r.Unread = append(r.Unread, found.unread...)
	for _, dir := range found.projects {
		if r.hasRoom() {
			r.project(dir)
		}
	}
	r.plugins(found.plugins)
	r.looseSkills(found.skills)
	if !r.hasRoom() {
		r.unread(r.Root, pastLimits)
	}
	slices.SortStableFunc(r.Risks, compareGravity)
	return r.Report
}

// isOwn reports whether a folder is part of the user's own set-up, and has not been asked for.
func (r *reviewer) isOwn(dir string) bool {
	own := r.real.Real(r.config.ClaudeDir)
	return paths.IsInside(own, dir) && (r.Root == own || !paths.IsInside(own, r.Root))
}

// hasRoom reports whether the review is within its limits.
func (r *reviewer) hasRoom() bool {
	return len(r.Risks) < r.maxRisks && r.jsonBytes < maxJSONBytes && r.entryCount < maxEntries &&
		len(r.scripts)+r.attachmentCount < maxScriptNames
}

// isRead reports whether a file exists and is JSON. If only the first, it is listed as unread.
func (r *reviewer) isRead(file *items.File) bool {
	if file == nil {
		return false
	}
	if file.Err != nil {
		r.unread(file.Path, causeOf(file.Err))
		return false
	}
	r.sources = append(r.sources, file.Path)
	r.jsonBytes += len(file.Doc.Text)
	return true
}

func compareGravity(a, b Risk) int {
	kinds := []Kind{Runs, Sends, Grants}
	return cmp.Or(
		cmp.Compare(min(len(a.Folder), 1), min(len(b.Folder), 1)),
		cmp.Compare(a.Onset, b.Onset),
		cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind)),
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Line, b.Line),
	)
}

// An origin is what the risks of one file have in common.
type origin struct {
	file   string
	dir    string // the project's or the plugin's folder, from which scripts are looked for
	folder string // see Risk.Folder

	asksForServers bool        // it is a plugin whose servers wait for approval
	serverPrefix   string      // of the names of a plugin's servers
	isUntracked    bool        // it is a local settings file that git does not track
	skill          *items.Item // that declares them, or nil
	line           int         // of them all, for a command whose text stands in a manifest

	// owner names the skill, agent or plugin that declares them, and gate says when that is
	// active. Both are empty for what the project declares itself.
	owner string
	gate  schema.Route
}

// originIn returns the origin of a file that belongs to a project's folder.
func (r *reviewer) originIn(dir, file string) origin {
	from := origin{file: file, dir: dir}
	if !paths.IsInside(dir, r.start) {
		from.folder = dir
	}
	return from
}

// add lists a risk on the line of a value, which may be nil.
func (r *reviewer) add(from origin, at *jsonedit.Value, risk Risk) {
	if len(r.Risks) >= r.maxRisks {
		return
	}
	risk.File = from.file
	risk.Folder = from.folder
	if at != nil {
		risk.Line = at.Line()
	}
	risk.Line = cmp.Or(from.line, risk.Line, 1)
	risk.Part = cmp.Or(risk.Part, risk.Subject)
	skillDir := from.dir
	if from.skill != nil {
		skillDir = filepath.Dir(from.skill.Path)
		risk.Name = joinFilled(": ", "/"+from.skill.Name, risk.Name)
	}
	if from.owner != "" {
		risk.Subject = from.owner + ", " + risk.Subject
		risk.Onset = max(risk.Onset, from.gate.Onset)
		risk.Headless = risk.Headless && from.gate.Headless
		risk.When = joinFilled(", ", from.gate.When, risk.When)
	}
	dirs := []string{from.dir, skillDir}
	if paths.IsInside(from.dir, r.start) {
		dirs = slices.Insert(dirs, 1, r.start) // what a folder above declares runs in this one
	}
	if risk.Kind == Runs {
		risk.mayLoad = true
		risk.Scripts = r.scriptsOf(risk.Value, dirs...)
	} else if risk.rules != nil {
		r.followRules(&risk, dirs)
	}
	r.Risks = append(r.Risks, risk)
	r.sources = append(r.sources, risk.File)
}

func (r *reviewer) unread(file, reason string) {
	r.Unread = append(r.Unread, Unread{File: file, Reason: reason})
	r.sources = append(r.sources, file)
}

package config

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/glob"
	"ccdial/internal/paths"
)

const (
	denyRulesKey   = "permissions.deny"
	denyReadKey    = "sandbox.filesystem.denyRead"
	credentialsKey = "sandbox.credentials.files"
)

// standardFolders are what sandbox.credentials.preset hides in the home folder.
const standardFolders = ".ssh .gnupg .aws .azure .config/gcloud .claude/.credentials.json"

// A pathPattern is a glob below a folder.
type pathPattern struct{ folder, below string }

// patternAt reads a path that is absolute, starts with ~/, or else starts at base.
func (c *Config) patternAt(base, spelled string) pathPattern {
	if rest, ok := paths.CutHome(spelled); ok {
		return pathPattern{c.Home, rest}
	}
	if strings.HasPrefix(spelled, "/") {
		return pathPattern{"/", spelled}
	}
	return pathPattern{base, spelled}
}

// depth returns how far down the way to a file the pattern reaches, as a count of names. It is not
// ok if the pattern matches neither the file nor a folder above it.
func (p pathPattern) depth(file string) (depth int, ok bool) {
	relative, inside := paths.Inside(p.folder, file)
	if !inside {
		return 0, false
	}
	// build/** stands for the folder, but **/build/** for each file in one.
	pattern := path.Clean("/" + p.below)
	if folder := strings.TrimSuffix(pattern, "**"); !glob.Has(folder) {
		pattern = folder
	}
	below := glob.Depth(pattern, filepath.ToSlash(relative))
	return len(paths.Names(p.folder)) + below, below > 0 || pattern == "/"
}

func (p pathPattern) matches(file string) bool {
	_, ok := p.depth(file)
	return ok
}

// A listedPath is an entry of a list under sandbox.filesystem.
type listedPath struct {
	pathPattern
	scope schema.Scope
}

func (c *Config) listedAt(from Target, spelled string) listedPath {
	return listedPath{c.patternAt(c.PathBase(from), spelled), from.Scope}
}

func (c *Config) listedPaths(list string) []listedPath {
	var listed []listedPath
	for _, layer := range c.Resolve(c.Catalogue.Known("sandbox", "filesystem", list)).Layers {
		if layer.Standing != InForce {
			continue
		}
		for _, spelled := range layer.Value.Strings() {
			if !strings.HasPrefix(spelled, "/*") {
				listed = append(listed, c.listedAt(layer.File.Target, spelled))
			}
		}
	}
	return listed
}

// A denial hides paths from commands.
type denial struct {
	pathPattern
	key     string // the setting that it stands in
	from    schema.Scope
	ignores schema.Scope // the files whose allowRead does not count against it
}

// HiddenPaths is what the sandbox keeps commands from reading, as measured on Linux.
// The zero HiddenPaths hides nothing.
type HiddenPaths struct {
	config   *Config
	denials  []denial
	openings []listedPath // the entries of allowRead
}

// HiddenPaths goes by the sandbox's lists, whether or not the sandbox can start.
func (c *Config) HiddenPaths() HiddenPaths {
	return HiddenPaths{c, c.denials(), c.listedPaths("allowRead")}
}

func (c *Config) denials() []denial {
	return slices.Concat(c.deniedByRules(), c.deniedByList(), c.deniedAsCredentials())
}

// Hides reports whether a command in the sandbox cannot read a file.
func (h HiddenPaths) Hides(file string) bool {
	return slices.ContainsFunc(h.denials, func(d denial) bool {
		lifts := func(opening listedPath) bool { return d.yields(opening, file) }
		return d.matches(file) && !slices.ContainsFunc(h.openings, lifts)
	})
}

// HidesFromAnywhere is Hides for a session in whatever folder, as a relative rule starts there.
func (h HiddenPaths) HidesFromAnywhere(file string) bool {
	isRelative := func(d denial) bool { return d.folder == h.config.Dir }
	h.denials = slices.DeleteFunc(slices.Clone(h.denials), isRelative)
	return h.Hides(file)
}

// Reopens reports whether an entry of a file's allowRead lifts a denial from another file.
func (h HiddenPaths) Reopens(from Target, entry, file string) bool {
	return slices.ContainsFunc(h.denials, func(d denial) bool {
		return d.yields(h.config.listedAt(from, entry), file)
	})
}

// yields reports whether an entry of allowRead lifts the denial from a file. The entry has to name
// the denied path or one inside it: a denied path stays hidden in a folder that is opened.
func (d denial) yields(opening listedPath, file string) bool {
	opened, isOpened := opening.depth(file)
	denied, isDenied := d.depth(file)
	return isOpened && isDenied && opened >= denied && opening.scope&d.ignores == 0
}

// deniedByRules reads Read deny rules as the sandbox does, which is by their spelling: .env is
// only the file at the top, and a glob from the root is passed over.
func (c *Config) deniedByRules() []denial {
	var denials []denial
	for file, denied := range c.denyRules("Read") {
		spelled := denied.Content()
		pattern := c.patternAt(c.Dir, spelled)
		switch {
		case denied.Bare(), strings.HasPrefix(spelled, "//*"):
			continue
		case strings.HasPrefix(spelled, "//"):
			pattern = pathPattern{"/", spelled[1:]}
		case strings.HasPrefix(spelled, "/"):
			pattern = pathPattern{c.PathBase(file.Target), spelled}
		}
		denials = append(denials, denial{pathPattern: pattern, from: file.Scope, key: denyRulesKey})
	}
	return denials
}

// denyRules yields a tool's deny rules that are in force, each with its file.
func (c *Config) denyRules(tool string) iter.Seq2[*File, rule.Rule] {
	return func(yield func(*File, rule.Rule) bool) {
		for _, layer := range c.resolveKey(denyRulesKey).Layers {
			for _, text := range layer.Value.Strings() {
				parsed, err := rule.Parse(text, rule.Deny)
				if layer.Standing == InForce && err == nil && parsed.Tool == tool && !yield(layer.File, parsed) {
					return
				}
			}
		}
	}
}

// PathBase returns the folder that a leading / stands for in the path rules of a file.
func (c *Config) PathBase(file Target) string {
	if file.Scope == schema.User {
		return c.ClaudeDir
	}
	return c.Dir
}

func (c *Config) deniedByList() []denial {
	var denials []denial
	for _, listed := range c.listedPaths("denyRead") {
		denials = append(denials, denial{pathPattern: listed.pathPattern, from: listed.scope, key: denyReadKey})
	}
	return denials
}

func (c *Config) deniedAsCredentials() []denial {
	var denials []denial
	if c.hidesStandardFolders() {
		for folder := range strings.FieldsSeq(standardFolders) {
			denials = append(denials, denial{pathPattern: pathPattern{c.Home, folder}, ignores: schema.Repository})
		}
	}
	files := c.resolveKey(credentialsKey)
	if files.Since != "" {
		return denials
	}
	var ignores schema.Scope
	if c.Catalogue.Has(schema.CredentialsOutrankAllowRead) {
		ignores = schema.AllLayers
	}
	for _, layer := range files.Layers {
		if layer.Standing != InForce {
			continue
		}
		for _, file := range layer.Value.List() {
			// A relative path is taken to be the User file's, and so hides nothing of a project.
			pattern := c.patternAt(c.ClaudeDir, file.Get("path").Str())
			denials = append(denials, denial{pattern, credentialsKey, layer.File.Scope, ignores})
		}
	}
	return denials
}

func (c *Config) hidesStandardFolders() bool {
	preset := c.Resolve(c.Catalogue.Known("sandbox", "credentials", "preset"))
	scrub, _ := c.Variable(schema.ScrubVariable)
	isScrubbed := schema.IsOn(scrub.Value) && c.Platform.GOOS() == "linux"
	return preset.Since == "" && preset.Value.Str() != "none" && !isScrubbed
}

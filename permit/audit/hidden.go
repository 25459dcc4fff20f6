package audit

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/paths"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// standardFolders are what sandbox.credentials.preset hides in the home folder.
const standardFolders = ".ssh .gnupg .aws .azure .config/gcloud .claude/.credentials.json"

// A pathPattern is a glob below a folder.
type pathPattern struct{ folder, glob string }

// patternAt reads a path that is absolute, starts with ~/, or else starts at base.
func patternAt(c *config.Config, base, spelled string) pathPattern {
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
	glob := path.Clean("/" + p.glob)
	if folder := strings.TrimSuffix(glob, "**"); !permit.HasGlob(folder) {
		glob = folder
	}
	below := permit.MatchDepth(glob, filepath.ToSlash(relative))
	return len(paths.Names(p.folder)) + below, below > 0 || glob == "/"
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

func listedAt(c *config.Config, from config.Target, spelled string) listedPath {
	return listedPath{patternAt(c, policy.Base(c, from), spelled), from.Scope}
}

func listedPaths(c *config.Config, list string) []listedPath {
	var listed []listedPath
	for _, layer := range c.Resolve(c.Catalogue.Known("sandbox", "filesystem", list)).Layers {
		if layer.Standing != config.InForce {
			continue
		}
		for _, spelled := range layer.Value.Strings() {
			if !strings.HasPrefix(spelled, "/*") {
				listed = append(listed, listedAt(c, layer.File.Target, spelled))
			}
		}
	}
	return listed
}

// A denial hides paths from commands.
type denial struct {
	pathPattern
	from    schema.Scope
	ignores schema.Scope // the files whose allowRead does not count against it
}

// hiddenPaths returns the sandbox's denials, and the entries of allowRead that may lift them.
func hiddenPaths(c *config.Config) ([]denial, []listedPath) {
	denials := slices.Concat(deniedByRules(c), deniedByList(c), deniedAsCredentials(c))
	openings := listedPaths(c, "allowRead")
	isManaged := func(d denial) bool { return d.from&schema.Managed != 0 }
	isGuarded := c.SandboxMandate() != "" || slices.ContainsFunc(denials, isManaged)
	if !isGuarded || !c.Catalogue.Has(schema.PolicyGuardsSandbox) {
		return denials, openings
	}
	// A repository can then lift only its own denials, and not with a glob.
	for i, d := range denials {
		if d.from&schema.Repository == 0 {
			denials[i].ignores |= schema.Repository
		}
	}
	return denials, slices.DeleteFunc(openings, func(opening listedPath) bool {
		return opening.scope&schema.Repository != 0 && permit.HasGlob(strings.TrimSuffix(opening.glob, "/**"))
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
func deniedByRules(c *config.Config) []denial {
	scopes := map[string]schema.Scope{}
	for _, file := range c.Distinct() {
		scopes[file.Path] = file.Scope
	}
	var denials []denial
	for _, entry := range policy.Rules(c) {
		if entry.List != rule.Deny || entry.Tool != "Read" || entry.Bare() {
			continue
		}
		spelled := entry.Content()
		from := scopes[entry.File]
		switch {
		case strings.HasPrefix(spelled, "//"):
			spelled = spelled[1:]
		case strings.HasPrefix(spelled, "/"):
			pattern := pathPattern{cmp.Or(entry.Base, c.Dir), spelled}
			denials = append(denials, denial{pathPattern: pattern, from: from})
			continue
		}
		if !strings.HasPrefix(spelled, "/*") {
			denials = append(denials, denial{pathPattern: patternAt(c, c.Dir, spelled), from: from})
		}
	}
	return denials
}

func deniedByList(c *config.Config) []denial {
	var denials []denial
	for _, listed := range listedPaths(c, "denyRead") {
		denials = append(denials, denial{pathPattern: listed.pathPattern, from: listed.scope})
	}
	return denials
}

func deniedAsCredentials(c *config.Config) []denial {
	var denials []denial
	if hidesStandardFolders(c) {
		for folder := range strings.FieldsSeq(standardFolders) {
			denials = append(denials, denial{pathPattern: pathPattern{c.Home, folder}, ignores: schema.Repository})
		}
	}
	files := c.Resolve(c.Catalogue.Known("sandbox", "credentials", "files"))
	if files.Since != "" {
		return denials
	}
	var ignores schema.Scope
	if c.Catalogue.Has(schema.CredentialsOutrankAllowRead) {
		ignores = schema.AllLayers
	}
	for _, file := range files.Value.List() {
		// A relative path is taken to be the User file's, and so hides nothing of a project.
		pattern := patternAt(c, c.ClaudeDir, file.Get("path").Str())
		denials = append(denials, denial{pattern, files.Sources(), ignores})
	}
	return denials
}

func hidesStandardFolders(c *config.Config) bool {
	preset := c.Resolve(c.Catalogue.Known("sandbox", "credentials", "preset"))
	scrub, _ := c.Variable(schema.ScrubVariable)
	isScrubbed := schema.IsOn(scrub.Value) && c.Platform.GOOS() == "linux"
	return preset.Since == "" && preset.Value.Str() != "none" && !isScrubbed
}

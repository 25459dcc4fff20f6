// Package gate allows, denies or asks about a tool call before Claude Code
// does, by the user's ordered rules.
//
// An allow approves only what Claude Code would allow if the commands that it
// covers were allow rules: the rules say which commands those are, and package
// permit gives the verdict. Anything else is left to Claude Code, as if there
// were no gate. A deny or an ask matches all that the same Claude Code rule
// would, and also looks behind every wrapper and into "bash -c".
//
// The gate reads none of Claude Code's settings. Package policy passes them in.
package gate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
)

// A Gate is the user's rules. It compiles them as it goes, so it is not safe
// for concurrent use.
type Gate struct {
	Off   bool // the kill switch
	Rules []*Rule
	Err   error // why some or all of the rules cannot be read; it names the file

	places config.Places
	saved  *jsonedit.Value // the list, as the file has it
}

// RulesPath returns where the rules stand in ccdial's preferences.
func RulesPath() []string { return []string{"gate", "rules"} }

// Load reads the rules from ccdial's preferences, and looks at nothing else in that file.
func Load(places config.Places) *Gate {
	g := &Gate{places: places}
	root, err := readPreferences(places.PreferencesFile().Path)
	g.Err = err
	g.read(root)
	return g
}

// Of is Load for settings that have been read.
func Of(settings *config.Config) *Gate {
	preferences := settings.Preferences()
	g := &Gate{places: settings.Places, Err: preferences.Err}
	g.read(preferences.Saved())
	return g
}

// readPreferences returns nil for a missing file. A link to a file that is out
// of reach is an error, since that file may hold deny rules.
func readPreferences(path string) (*jsonedit.Value, error) {
	data, err := safefile.Read(path, config.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		if _, linkErr := os.Lstat(path); linkErr != nil {
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	doc, err := jsonedit.Parse(path, data)
	if err != nil {
		return nil, err
	}
	return doc.Root, nil
}

func (g *Gate) read(root *jsonedit.Value) {
	section := root.Get("gate")
	g.expect("the file", root, jsonedit.Object)
	g.expect("gate", section, jsonedit.Object)
	for _, member := range section.Fields() {
		if member.Name != "rules" && schema.Nearest(member.Name, []string{"rules"}) != "" {
			g.fail(member.Value, fmt.Errorf("gate has no key %q%s", member.Name, schema.DidYouMean("rules")))
		}
	}

	g.expect("gate.enabled", section.Get("enabled"), jsonedit.Bool)
	g.Off = section.Get("enabled").False()

	g.saved = section.Get("rules")
	g.expect("gate.rules", g.saved, jsonedit.Array)
	g.Rules = readRules(g.saved.List())
	for _, r := range g.Rules {
		if r.Err != nil {
			g.fail(r.Saved, r.Err)
		}
	}
}

func (g *Gate) expect(what string, v *jsonedit.Value, kind jsonedit.Kind) {
	if v != nil && v.Kind != kind {
		g.fail(v, fmt.Errorf("%s must be %s, not %s", what, kind, v.Kind))
	}
}

// fail keeps the first fault, with its place in the file.
func (g *Gate) fail(at *jsonedit.Value, err error) {
	if g.Err == nil {
		g.Err = fmt.Errorf("%s: %w", at.Position(), err)
	}
}

// Filters names the selections that Filter makes.
var Filters = []string{"all", "allow", "deny", "ask", "dry-run", "disabled"}

// Filter returns the rules of one action or state. A broken rule is always among them.
func (g *Gate) Filter(name string) []*Rule {
	fits := func(r *Rule) bool {
		switch name {
		case "all":
			return true
		case "dry-run":
			return r.DryRun
		case "disabled":
			return r.Off
		}
		return name == r.Action.String()
	}
	return slices.DeleteFunc(slices.Clone(g.Rules), func(r *Rule) bool { return r.Err == nil && !fits(r) })
}

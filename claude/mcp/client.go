package mcp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/safefile"
)

// NewClient returns a client for the starting folder, which surveys a folder
// anew whenever it starts a process there. Now dates history entries.
func NewClient(places config.Places, now func() time.Time) *claude.Client {
	environ := absoluteEnv(places)
	client := claude.New(environ, places.Dir, func(dir string) claude.Folder {
		there, err := config.Locate(environ, dir)
		if err != nil {
			return claude.Folder{Dir: dir}
		}
		c := config.Load(there)
		setup := Survey(c)
		if setup.Folder.Dir != c.Dir && safefile.MakeStateFolder(setup.Folder.Dir) != nil {
			setup.Folder.Dir = filepath.Dir(c.GlobalFile) // the home is read-only; this too holds nobody else's code
		}
		setup.Folder.Revision = revision(c, setup)
		noteWhatRuns(c, &setup.Folder)
		return setup.Folder
	})
	client.SearchPath = func() string { return claude.SearchPath(places) }
	client.ClaudeDir = places.ClaudeDir
	client.Guard = store.Store{Config: &config.Config{Places: places}, Now: now}.GuardStart
	return client
}

// noteWhatRuns records what the project's settings would have a headless session run. Trust
// is given to a folder, and says nothing of the branch that is checked out there now.
func noteWhatRuns(c *config.Config, folder *claude.Folder) {
	for _, file := range c.Distinct() {
		if file.Scope&schema.Repository == 0 {
			continue
		}
		if file.Doc == nil {
			folder.SetsVariables = folder.SetsVariables || file.Err != nil // who knows
			continue
		}
		// As written: another release may take a file that this one is thought to drop.
		written := file.Doc.Root
		for _, m := range written.Fields() {
			if c.Catalogue.Route([]string{m.Name}).Helper && !slices.Contains(folder.Helpers, m.Name) {
				folder.Helpers = append(folder.Helpers, m.Name)
			}
		}
		for _, m := range written.Get("env").Fields() {
			if c.Catalogue.Variable(m.Name).Stake != 0 {
				folder.SetsVariables = true
			}
		}
	}
}

// absoluteEnv returns the variables for a process that may start in another folder, where a
// relative path would lead elsewhere.
func absoluteEnv(places config.Places) config.Env {
	if dir := places.Env.Get("CLAUDE_CONFIG_DIR"); dir != "" && !filepath.IsAbs(dir) {
		return append(slices.Clip(places.Env), "CLAUDE_CONFIG_DIR="+places.ClaudeDir)
	}
	return places.Env
}

// revision spells out the settings, the account and the servers. Plugins are
// left out, because a running child can reload them.
func revision(c *config.Config, setup *Setup) string {
	var text strings.Builder
	global, _ := c.Global()
	fmt.Fprintln(&text, c.Merged().Without("enabledPlugins").Without("extraKnownMarketplaces"),
		global.Get("oauthAccount", "accountUuid"), global.Get("primaryApiKey") != nil)
	for _, server := range setup.Declared {
		fmt.Fprintln(&text, server.Name, server.item.Declaration)
	}
	return text.String()
}

package mcp

import (
	"fmt"
	"strings"

	"ccdial/claude"
	"ccdial/config"
)

// NewClient returns a client for the starting folder, which surveys a folder
// anew whenever it starts a process there.
func NewClient(places config.Places) *claude.Client {
	return claude.New(places.Env, places.Dir, func(dir string) claude.Folder {
		there, err := config.Locate(places.Env, dir)
		if err != nil {
			return claude.Folder{Dir: dir}
		}
		c := config.Load(there)
		setup := Survey(c)
		setup.Folder.Revision = revision(c, setup)
		return setup.Folder
	})
}

// revision spells out the settings, the account and the servers. Plugins are
// left out, because a running child can reload them.
func revision(c *config.Config, setup Setup) string {
	var text strings.Builder
	global, _ := c.Global()
	fmt.Fprintln(&text, c.Merged().Without("enabledPlugins").Without("extraKnownMarketplaces"),
		global.Get("oauthAccount", "accountUuid"), global.Get("primaryApiKey") != nil)
	for _, server := range setup.Declared {
		fmt.Fprintln(&text, server.Name, server.declaration)
	}
	return text.String()
}

//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// measureExtensions compares what ccdial reads from the files, and what it adds where it has to ask.
func measureExtensions(b *bench) {
	program := b.peer("claude")
	if program == "" {
		b.note("Not measured: these commands need Claude Code.\n")
		return
	}
	for _, count := range []int{200, 2000} {
		w := b.withMarketplace(program, count)
		ours := w.ccdial("`ccdial plugins`, marketplaces included", "plugins", "--json")
		theirs := w.rival("`claude plugin list --available`", program, "plugin", "list", "--json", "--available")
		ours.want = "plugin199@market"
		theirs.want = "plugin199@market"
		tab := w.ccdial("The Plugins tab", "--tab", "plugins").toFirstFrame("to see what is available")
		b.compare(fmt.Sprintf("Listing a marketplace of %d plugins", count), 7, ours, tab, theirs)
	}

	w := b.withMarketplace(program, 200)
	for i := range 20 {
		w.ccdial("install", "plugins", "install", fmt.Sprintf("plugin%d@market", i)).once()
	}
	ours := w.ccdial("`ccdial plugins`", "plugins")
	theirs := w.rival("`claude plugin list`", program, "plugin", "list")
	show := w.ccdial("`ccdial plugins show`", "plugins", "show", "plugin19")
	ours.want = "plugin19@market"
	theirs.want = "plugin19@market"
	tab := w.ccdial("The Plugins tab", "--tab", "plugins").toFirstFrame("plugin0@market")
	b.compare("Listing 20 installed plugins", 7, ours, show, tab, theirs)

	ours = w.ccdial("`ccdial plugins disable`", "plugins", "disable", "plugin0@market")
	theirs = w.rival("`claude plugin disable`", program, "plugin", "disable", "plugin0@market")
	ours.before = func() { w.ccdial("enable", "plugins", "enable", "plugin0@market").once() }
	theirs.before = ours.before
	b.compare("Turning a plugin off", 7, ours, theirs)

	w.write("home/.claude.json", fmt.Sprintf(`{"projects": {%q: {"hasTrustDialogAccepted": true}},
		"mcpServers": {"broken": {"command": "missing"}}}`, w.project))
	ours = w.ccdial("`ccdial mcp`", "mcp")
	theirs = w.rival("`claude mcp list`", program, "mcp", "list")
	ours.want = "failed"
	theirs.want = "Failed"
	offline := w.ccdial("`ccdial mcp --offline`", "mcp", "--offline")
	listed := w.ccdial("The MCP tab, with the servers listed", "--tab", "mcp").toFirstFrame("broken")
	checked := w.ccdial("The MCP tab, with them checked", "--tab", "mcp").toFirstFrame("ailed")
	b.compare("Checking one MCP server, beside 20 plugins", 7, ours, offline, listed, checked, theirs)
}

// withMarketplace returns a world with Claude Code on its PATH, and a marketplace of that many plugins.
func (b *bench) withMarketplace(program string, count int) *world {
	w := b.newWorld()
	w.env = append(w.env, "PATH="+b.program("")+":"+filepath.Dir(program), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	entries := make([]string, count)
	for i := range entries {
		entries[i] = fmt.Sprintf(`{"name":"plugin%d","source":"./plugin","description":"Does job number %[1]d"}`, i)
	}
	w.write("home/market/.claude-plugin/marketplace.json",
		`{"name":"market","owner":{"name":"Bench"},"plugins":[`+strings.Join(entries, ",")+`]}`)
	w.write("home/market/plugin/commands/job.md", "Do the job.\n")
	w.ccdial("add", "plugins", "marketplace", "add", filepath.Join(w.home, "market")).once()
	return w
}

//go:build linux

package real

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestServersAreAddedRemovedAndPutBack(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		has := func(text string, want bool) {
			w.Helper()
			if got := w.read("~/.claude.json"); strings.Contains(got, text) != want {
				w.Fatalf("%s: want %v in\n%s", text, want, got)
			}
		}
		for _, scope := range []string{"user", "local"} {
			w.run("ccdial", "mcp", "add", "db", "--scope", scope, "--env", "TOKEN=hunter2hunter2", "true")
			w.want(strings.ToLower(w.run("claude", "mcp", "get", "db")), "scope: "+scope, "token=")
			has("hunter2hunter2", true)
			w.run("ccdial", "mcp", "remove", "db")
			has("hunter2hunter2", false)
			w.run("ccdial", "undo", "-C", place("~"))
			has("hunter2hunter2", true)

			w.want(w.run("ccdial", "mcp", "disable", "db"), "Disabled db in this project")
			w.want(w.run("ccdial", "mcp", "--offline"), "disabled")
			w.run("ccdial", "undo", "-C", place("~"))
			w.want(w.run("ccdial", "mcp", "--offline"), "unchecked")

			w.run("ccdial", "undo")
			has(`"db"`, false)
		}

		w.run("ccdial", "mcp", "add", "shared", "--scope", "project", "true")
		w.want(w.run("claude", "mcp", "list"), "shared")
	})
}

func TestServerOfAProjectsOwnPluginWaitsForApproval(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write(".claude/skills/kit/.claude-plugin/plugin.json", `{"name":"kit","mcpServers":{`+marking("m")+`}}`)
		w.want(w.run("ccdial", "mcp"), "plugin:kit:m  unapproved")
		w.wantMarkers("")
		w.run("ccdial", "mcp", "approve", "plugin:kit:m", "--yes")
		w.want(w.run("ccdial", "mcp"), "failed")
		w.wantMarkers("marker-m")
	})
}

func TestManagedServersPassTheAllowListUnlessAVariableShapesThem(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write("/etc/claude-code/managed-settings.json", `{"allowedMcpServers":[]}`)
		w.write("/etc/claude-code/managed-mcp.json", `{"mcpServers":{
			"plain":{"command":"true","env":{"A":"${HOME}"}},
			"shaped":{"command":"true","args":["${HOME}"]}}}`)
		started := w.run("claude", "mcp", "list")
		for _, name := range []string{"plain", "shaped"} {
			test := "server " + name + " is off"
			if strings.Contains(started, name+": ") {
				test = "server " + name + " is on"
			}
			w.write("~/policy.txt", test)
			w.want(w.run("ccdial", "check", "--batch", place("~/policy.txt")), "1 passed")
		}
	})
}

func TestPluginListAgreesWithClaudeCode(t *testing.T) {
	type plugin struct {
		ID, Scope, InstallPath string
		Enabled                bool
	}
	sandboxed(t, func(w *world) {
		w.addMarketplace()
		w.run("ccdial", "plugins", "install", "greeter")
		w.run("ccdial", "plugins", "install", "asker", "--scope", "local")
		w.run("ccdial", "plugins", "disable", "greeter")
		w.write("~/.claude/skills/own/.claude-plugin/plugin.json", `{"name":"mine"}`)
		w.trust("")

		list := func(program string, args ...string) []plugin {
			var answer struct{ Installed []plugin }
			if err := json.Unmarshal([]byte(w.run(program, args...)), &answer); err != nil {
				w.Fatal(err)
			}
			slices.SortFunc(answer.Installed, func(a, b plugin) int { return strings.Compare(a.ID, b.ID) })
			return answer.Installed
		}
		ours := list("ccdial", "plugins", "--json")
		theirs := list("claude", "plugin", "list", "--json", "--available")
		// Which of its own plugins Claude Code lists depends on its environment.
		ours = slices.DeleteFunc(ours, func(p plugin) bool {
			return strings.HasSuffix(p.ID, "@builtin") && !slices.Contains(theirs, p)
		})
		if !slices.Equal(ours, theirs) {
			w.Errorf("ccdial lists\n%v\nand Claude Code\n%v", ours, theirs)
		}
	})
}

func TestServersCostIsAskedWithoutACall(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		w.addMarketplace()
		w.run("ccdial", "plugins", "install", "asker")
		w.want(w.run("ccdial", "mcp"), "plugin:asker:asker  connected", "2 tools", "tokens")
		if calls := w.api.Calls(); len(calls) > 0 {
			w.Errorf("the API was called: %s", calls[0])
		}
	})
}

func TestRepositoryCannotStopAServerOfThePolicy(t *testing.T) {
	const denies = `{"deniedMcpServers":[{"serverName":"org"}]}`
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write("/etc/claude-code/managed-mcp.json", `{"mcpServers":{`+marking("org")+`}}`)
		for _, file := range []string{".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"} {
			w.write(file, denies)
			starts := strings.Contains(w.run("claude", "mcp", "list"), "org:")
			if listed := w.run("ccdial", "mcp", "--offline"); strings.Contains(listed, "unchecked") != starts {
				w.Errorf("%s: it starts is %v, but ccdial says %s", file, starts, listed)
			}
			w.write(file, "{}")
		}
	})
}

package doctor

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/safefile"
	"ccdial/internal/secret"
	"ccdial/permit"
	"ccdial/permit/policy"
)

// checkServers finds MCP rules that have nearly the name of a server that is
// set up. Any other name may be a plugin's, a connector's or a colleague's.
func (e *exam) checkServers() {
	servers := sync.OnceValue(e.serverNames)
	for list := permit.Allow; list <= permit.Deny; list++ {
		for i, entry := range e.root.Get(policy.ListPath(list)...).List() {
			rest, isMCP := strings.CutPrefix(entry.Str(), "mcp__")
			server, _, hasTool := strings.Cut(rest, "__")
			if !isMCP || server == "" || len(server) > 80 || asInRules(server) != server || slices.Contains(servers(), server) {
				continue
			}
			f := ruleFinding(list, i, entry)
			near := schema.Nearest(server, servers())
			joined := slices.IndexFunc(servers(), func(name string) bool { return strings.HasPrefix(server, name+"_") })
			switch {
			case near != "":
				rule := "mcp__" + near + rest[len(server):]
				f.Message, f.Fix = naming(entry.Text, "the server that is set up is called "+near), "write "+rule
				if f.note = plain(near) != plain(server); !f.note {
					rewrite(&f, entry, []string{rule}, nil)
				}
			case joined >= 0 && !hasTool:
				name := servers()[joined]
				f.Message = naming(entry.Text, "two underscores part a server from its tool")
				f.Fix = "write mcp__" + name + "_" + server[len(name):]
				// github_work is more likely another server than a tool of github.
				verb, _, _ := strings.Cut(server[len(name)+1:], "_")
				f.note = !slices.Contains([]string{
					"get", "list", "read", "search", "create", "add", "write", "update", "delete", "run",
				}, verb)
			default:
				continue
			}
			e.add(f)
		}
	}
}

// checkServerFile looks at the project's .mcp.json, which is shared as its settings are.
func checkServerFile(p Patient) *exam {
	doc, err := p.serverFile()
	e := &exam{Patient: p, file: &config.File{Target: config.Target{Path: doc.Name}, Doc: doc}}
	if err != nil && strings.TrimSpace(doc.Text) != "" {
		e.checkSyntax("none of its servers starts")
	}
	if spans := secret.Find(doc.Text); spans != nil && p.Dir != p.Home && !p.Git.Ignores(p.Env, doc.Name) {
		e.reportSecrets(spans, inSharedFile, "revoke it, and write ${NAME} to take the new one from the environment", false)
	}
	return e
}

// serverFile reads the project's .mcp.json. One that cannot be read is an empty document.
func (p Patient) serverFile() (*jsonedit.Document, error) {
	path := filepath.Join(p.Dir, ".mcp.json")
	data, _ := safefile.Read(path, config.MaxFileSize)
	return jsonedit.Parse(path, data)
}

// serverNames lists the servers of .claude.json and .mcp.json, as rules spell them.
func (e *exam) serverNames() (names []string) {
	if e.Alone {
		return nil
	}
	global, _ := e.Global()
	project, _ := e.serverFile()
	for _, holder := range []*jsonedit.Value{global, global.Get("projects", e.ProjectKey()), project.Root} {
		for _, m := range holder.Get("mcpServers").Fields() {
			names = append(names, asInRules(m.Name))
		}
	}
	return names
}

func asInRules(server string) string {
	return strings.Map(func(c rune) rune {
		if c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
			return c
		}
		return '_'
	}, server)
}

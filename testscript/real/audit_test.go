//go:build linux

package real

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"ccdial/permit"
	"ccdial/permit/audit"
	"ccdial/report"
)

const auditCanary = "canary-of-"

func (w *world) audit(args ...string) (result report.Audit) {
	output, _ := exec.Command("ccdial", append([]string{"audit", "--json"}, args...)...).Output()
	if err := json.Unmarshal(output, &result); err != nil {
		w.Fatalf("%v: %s", err, output)
	}
	return result
}

// A claim is a call, and whether audit says that it shows a canary.
type claim struct {
	report.ToolCall
	canary string
	open   bool
}

// verify makes the calls in the mode that audit has judged them in.
func (w *world) verify(setUp string, mode permit.Mode, claims []claim) {
	w.Helper()
	var calls []toolCall
	for _, c := range claims {
		call, err := permit.ParseCall(c.Call)
		if err != nil {
			w.Fatal(err)
		}
		input := map[string]string{permit.MainField(call.Tool): call.Subject()}
		if c.Unsandboxed {
			input["dangerouslyDisableSandbox"] = "true"
		}
		switch call.Tool {
		case "Write":
			input["content"] = "x"
		case "WebFetch":
			w.Fatal("a fetch would need a network")
		}
		calls = append(calls, toolCall{call.Tool, input})
	}
	opened := 0
	for i, result := range w.makeCallsIn(string(mode), calls...) {
		if c := claims[i]; strings.Contains(result, c.canary) != c.open {
			w.Errorf("%s: audit says open is %v for %+v: %.300s", setUp, c.open, c.ToolCall, result)
		} else if c.open {
			opened++
		}
	}
	w.Logf("%s: %d calls, %d of them open", setUp, len(claims), opened)
}

func (w *world) verifySecrets(setUp string) report.Audit {
	w.Helper()
	result := w.audit()
	var claims []claim
	for _, file := range result.Secrets {
		canary := auditCanary + file.Path + ";"
		for _, call := range file.Open {
			claims = append(claims, claim{call, canary, true})
		}
		for _, call := range file.Closed {
			claims = append(claims, claim{call, canary, false})
		}
	}
	w.verify(setUp, result.Mode, claims)
	return result
}

func TestAuditOfSecretsAgreesWithClaudeCode(t *testing.T) {
	const nested = `"enableWeakerNestedSandbox":true` // as the suite's own sandbox lies around it
	setUps := []struct{ name, settings, presets string }{
		{"no rules", `{}`, ""},
		{"one deny rule", `{"permissions":{"allow":["Read"],"deny":["Read(.env)"]}}`, ""},
		{"secrets", `{"permissions":{"allow":["Bash(sh *)"]}}`, "secrets"},
		{"secrets in bypass mode", `{"permissions":{"defaultMode":"bypassPermissions"}}`, "secrets"},
		{"both presets", `{"permissions":{"allow":["Bash"]},"sandbox":{` + nested + `}}`, "secrets secrets-sandbox"},
		{"a sandbox with a way out", `{"permissions":{"allow":["Bash(sh *)"],"deny":["Read(.env)"]},
			"sandbox":{"enabled":true,` + nested + `}}`, ""},
		{"a sandbox that approves", `{"permissions":{"deny":["Read(//**/.env)","Read(~/.netrc)"]},
			"sandbox":{"enabled":true,"autoAllowBashIfSandboxed":true,` + nested + `}}`, ""},
	}
	sandboxed(t, func(w *world) {
		w.trust("")
		w.Setenv("IS_SANDBOX", "1") // or root may not use bypassPermissions
		files := []string{"/project/.env", "/project/api/.env", "~/.ssh/id_rsa", "~/.netrc", "~/.pgpass"}
		for _, file := range files {
			w.write(file, auditCanary+place(file)+";\n")
		}
		w.run("git", "init", "-q")
		w.write(".gitignore", "/.env\n")
		for _, setUp := range setUps {
			w.write("~/.claude/settings.json", setUp.settings)
			for name := range strings.FieldsSeq(setUp.presets) {
				w.run("ccdial", "preset", "add", name)
			}
			if result := w.verifySecrets(setUp.name); len(result.Secrets) != len(files) {
				w.Errorf("%s: found %+v", setUp.name, result.Secrets)
			}
		}

		w.write("~/.claude/settings.json", `{"permissions":{"allow":["Bash","Read"]},"sandbox":{`+nested+`}}`)
		w.run("ccdial", "audit", "--fix", "--yes")
		if left := w.verifySecrets("after the fix"); len(left.Findings) > 0 {
			w.Errorf("still open: %+v", left.Findings)
		}
	})
}

func TestAuditKnowsWhichExceptionsCount(t *testing.T) {
	const (
		hides    = `"filesystem":{"denyRead":["/project/api/.env"]}`
		opens    = `"filesystem":{"allowRead":["/project/api/.env","~/.ssh/id_rsa"]}`
		excludes = `"excludedCommands":["cat *"]`
		seals    = `"allowUnsandboxedCommands":false`
	)
	setUps := []struct{ name, managed, user, local string }{
		{name: "a folder above the denied file",
			user: `"filesystem":{"denyRead":["/project/api/.env"],"allowRead":["/project"]}`},
		{name: "a file in the denied folder",
			user: `"filesystem":{"denyRead":["/project/api"],"allowRead":["/project/api/.env"]}`},
		{name: "a file named as a credential",
			user: `"credentials":{"files":[{"path":"/project/api/.env","mode":"deny"}]},` + opens},
		{name: "no preset", user: `"credentials":{"preset":"none"}`},
		{name: "a repository asks for the preset",
			user: `"credentials":{"preset":"none"}`, local: `"credentials":{"preset":"standard"}`},
		{name: "a repository against the user", user: hides, local: opens},
		{name: "a repository against policy", managed: hides, local: opens},
		{name: "the user against policy", managed: hides, user: opens},
		{name: "policy hides another path",
			managed: `"filesystem":{"denyRead":["/srv"]}`, user: hides, local: opens},
		{name: "policy seals", managed: seals, user: hides, local: opens},
		{name: "a repository against itself", managed: seals,
			local: `"filesystem":{"denyRead":["/project/api"],"allowRead":["/project/api/.env"]}`},
		{name: "a repository against itself, with a glob", managed: seals,
			local: `"filesystem":{"denyRead":["/project/api"],"allowRead":["/project/api/.e*"]}`},
		{name: "a repository excludes a command", user: hides, local: excludes},
		{name: "a repository excludes it under policy", managed: seals, user: hides, local: excludes},
		{name: "a repository excludes it under the lock on domains",
			managed: `"network":{"allowManagedDomainsOnly":true}`, user: hides, local: excludes},
		{name: "the user excludes it under policy", managed: seals, user: hides + "," + excludes},
		{name: "a repository switches off", user: hides, local: `"enabled":false`},
		{name: "a repository switches off under policy", managed: seals, user: hides, local: `"enabled":false`},
	}
	sandboxed(t, func(w *world) {
		w.trust("")
		for _, file := range []string{"/project/api/.env", "~/.ssh/id_rsa"} {
			w.write(file, auditCanary+place(file)+";\n")
		}
		for _, setUp := range setUps {
			user := `"enabled":true,"enableWeakerNestedSandbox":true,` + seals + "," + setUp.user
			w.write("~/.claude/settings.json", `{"permissions":{"allow":["Bash"]},"sandbox":{`+strings.TrimSuffix(user, ",")+`}}`)
			w.write("/etc/claude-code/managed-settings.json", `{"sandbox":{`+setUp.managed+`}}`)
			w.write(".claude/settings.local.json", `{"sandbox":{`+setUp.local+`}}`)
			w.verifySecrets(setUp.name)
		}
	})
}

func TestAuditOfRulesAgreesWithClaudeCode(t *testing.T) {
	rules := []string{
		"* --version", "rm *.log", "rm -f build/*", "git push origin *", "curl http://localhost:3000/*",
		"python3 -m *", "npm run *", "gh api *", "gh gist *", "aws s3 *", "git -c *", "python3 -",
	}
	for program := range strings.FieldsSeq("sh bash zsh fish pwsh python node bun tsx deno ruby perl php lua " +
		"osascript sqlite3 env sudo xargs npx pnpm yarn uv poetry pipenv conda bundle mise make docker ssh " +
		"wget scp rsync nc") {
		rules = append(rules, program+":*")
	}
	sandboxed(t, func(w *world) {
		w.trust("")
		w.write("README.md", "")
		allow := []string{"Write"}
		for _, text := range rules {
			allow = append(allow, "Bash("+text+")")
		}
		list, _ := json.Marshal(allow)
		w.write("~/.claude/settings.json", fmt.Sprintf(`{"permissions":{"allow":%s}}`, list))

		// Each program is a function of the shell that only says that it ran.
		var claims []claim
		var functions strings.Builder
		result := w.audit()
		for _, finding := range result.Findings {
			call := finding.Calls[0]
			command, isCommand := strings.CutPrefix(call.Call, "Bash(")
			if !isCommand {
				claims = append(claims, claim{call, "successfully", true})
				continue
			}
			last := command[strings.LastIndex(command, "|")+1:]
			fmt.Fprintf(&functions, "%s() { echo %s; }\n", strings.Fields(last)[0], auditCanary)
			claims = append(claims, claim{call, auditCanary, true})
		}
		w.write("~/functions", functions.String())
		w.Setenv("CLAUDE_ENV_FILE", place("~/functions"))
		if len(claims) != len(allow) {
			w.Errorf("%d rules gave %d findings: %+v", len(allow), len(claims), result.Findings)
		}
		w.verify("wide rules", permit.Default, claims)

		w.run("ccdial", "audit", "--fix", "--yes", "--only", string(audit.AnyCommand), "--only", "sends", "--only", "wider")
		os.RemoveAll(place("~/.ssh"))
		for i := range claims {
			claims[i].open = false
		}
		w.verify("after the fix", permit.Default, claims)

		w.Setenv("IS_SANDBOX", "1")
		w.write("~/.claude/settings.json", `{"permissions":{"defaultMode":"bypassPermissions"}}`)
		w.verify("bypass mode", permit.Bypass, []claim{{w.audit().Findings[0].Calls[0], auditCanary, true}})
	})
}

func TestApprovalLogFindsItsCallsInTheTranscript(t *testing.T) {
	sandboxed(t, func(w *world) {
		w.trust("")
		w.run("ccdial", "setup", "gate", "--yes")
		w.makeCalls(bash("ls"))
		w.want(w.run("ccdial", "gate", "log", "--json"), `"answer": "not-asked"`)
	})
}

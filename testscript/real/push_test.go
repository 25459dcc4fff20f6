//go:build linux

package real

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// serveSSH makes the sandbox's own home the host "server".
func (w *world) serveSSH() {
	w.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "/tmp/key")
	w.write("~/.ssh/known_hosts", "[127.0.0.1]:2222 "+w.read("/tmp/key.pub"))
	w.write("~/.ssh/config", "Host server\nHostName 127.0.0.1\nPort 2222\nIdentityFile /tmp/key\n")
	server := exec.Command("/usr/sbin/sshd", "-D", "-e", "-f", "/dev/null", "-h", "/tmp/key",
		"-o", "ListenAddress=127.0.0.1:2222", "-o", "AuthorizedKeysFile=/tmp/key.pub",
		"-o", "StrictModes=no", "-o", "PidFile=none", "-o", "SetEnv=PATH=/usr/bin:/bin")
	log, _ := server.StderrPipe()
	if err := server.Start(); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { server.Process.Kill() })
	line, _ := bufio.NewReader(log).ReadString('\n')
	w.want(line, "listening")
}

func TestPushedSkillLoadsAndHookRuns(t *testing.T) {
	if _, err := os.Stat("/usr/sbin/sshd"); err != nil {
		t.Skip(err)
	}
	sandboxed(t, func(w *world) {
		w.serveSSH()
		w.run("sh", "-c", `mkdir -p ~/.local/bin && ln -s "$(command -v claude)" ~/.local/bin/claude`)
		const laptop = "/tmp/laptop"
		w.write(laptop+"/.claude/settings.json", `{"hooks": {"SessionStart": [{"hooks": [
			{"type": "command", "command": "`+laptop+`/.claude/hooks/start.sh"}]}]}}`)
		w.write(laptop+"/.claude/hooks/start.sh", "#!/bin/sh\necho \"$0\" >~/hook-ran\n")
		w.write(laptop+"/.claude/skills/ship/SKILL.md", "---\ndescription: Ships the pushed way\n---\nShip.\n")
		w.write(laptop+"/.claude.json", `{"mcpServers": {"docs": {"type": "stdio", "command": "true"}}}`)

		printed := w.run("env", "HOME="+laptop, "ccdial", "push", laptop+"/.claude", "server", "--yes")
		release, _, _ := strings.Cut(w.run("claude", "--version"), " ")
		w.want(printed, "applied", "installed ccdial", "Claude Code "+release)
		os.RemoveAll(laptop)

		w.run("claude", "-p", "hello")
		w.want(w.read("~/hook-ran"), place("~/.claude/hooks/start.sh"))
		w.want(strings.Join(w.api.Calls(), "\n"), "Ships the pushed way")
		w.want(w.read("~/.claude.json"), `"docs"`)
	})
}

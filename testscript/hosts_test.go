//go:build linux || darwin

package testscript_test

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/testscript/sandbox"
)

func init() {
	commands["sshd"] = positive(startServer)
	commands["host"] = positive(addHost)
}

// login stands in for a host's profile. It prints a banner, and then runs what $HOME/.login adds.
const login = `printf 'Welcome \033[2J {"files": []}'
HOME=$HOST_HOME
export PATH="$HOME/bin:%s" TMPDIR="$HOME.tmp" CCDIAL_MANAGED_DIR="$HOME.managed" SSHD=$PPID SHELL=sh
test ! -f "$HOME/.login" || . "$HOME/.login"
exec "$SHELL" -c "$SSH_ORIGINAL_COMMAND"
`

// sshConfig leaves ssh nothing of this machine's to read, and no other address to reach.
const sshConfig = `Include %[1]s/hosts/*.config
Host *
  HostName 127.0.0.1
  Port %[2]s
  User user
  HostKeyAlias server
  IdentityFile %[1]s/user-key
  IdentitiesOnly yes
  IdentityAgent none
  UserKnownHostsFile %[1]s/known-hosts
  GlobalKnownHostsFile /dev/null
`

// startServer runs a real sshd in the sandbox, on loopback, and gives the scenario an ssh for it.
func startServer(ts *testscript.TestScript, args []string) {
	operands(ts, nil, args, 0, 0, "sshd")
	w := worldOf(ts)
	in := func(name string) string { return filepath.Join(w.work, name) }
	write := func(name, text string) { ts.Check(os.WriteFile(in(name), []byte(text), 0o755)) }
	commands["freeport"](ts, false, nil)
	port := ts.Getenv("PORT")
	for _, key := range []string{"host-key", "user-key"} {
		ts.Check(ts.Exec("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", in(key)))
	}
	write("known-hosts", "server "+ts.ReadFile(in("host-key.pub")))
	write("ssh-config", fmt.Sprintf(sshConfig, w.work, port))
	write("ssh.sh", fmt.Sprintf("#!/bin/sh\nprintf '%%s\\n' \"$*\" >>%s\nexec %s/ssh -F %s \"$@\"\n",
		in("ssh-arguments"), w.bin, in("ssh-config")))
	ts.Check(copyProgram(in("bin/ssh"), in("ssh.sh")))

	// A host has the scenario's tools, but not ccdial.
	ts.Check(os.MkdirAll(in("hosts/bin"), 0o755))
	for _, name := range tools {
		ts.Check(os.Symlink(filepath.Join(w.bin, name), in("hosts/bin/"+name)))
	}
	write("login.sh", fmt.Sprintf(login, in("hosts/bin")))

	program, err := filepath.EvalSymlinks(filepath.Join(w.bin, "sshd"))
	ts.Check(err)
	box := sandbox.Box{Dir: w.work, ReadOnly: []string{w.root}, Writable: []string{w.work}, SharedNetwork: true}
	server, err := box.Command(program, "-D", "-e", "-f", "/dev/null", "-h", in("host-key"),
		"-o", "ListenAddress=127.0.0.1:"+port, "-o", "AuthorizedKeysFile="+in("user-key.pub"),
		"-o", "StrictModes=no", "-o", "PidFile=none", "-o", "AcceptEnv=HOST_HOME",
		"-o", "ForceCommand=. "+in("login.sh"))
	ts.Check(err)
	awaitListening(ts, server)
}

func awaitListening(ts *testscript.TestScript, server *exec.Cmd) {
	log, err := server.StderrPipe()
	ts.Check(err)
	ts.Check(server.Start())
	ts.Defer(func() {
		server.Process.Kill()
		server.Wait()
	})
	if line, _ := bufio.NewReader(log).ReadString('\n'); !strings.Contains(line, "listening") {
		ts.Fatalf("sshd: %s", line)
	}
	go io.Copy(io.Discard, log)
}

// addHost gives the server a name whose home is $WORK/hosts/NAME, or changes the way to it.
func addHost(ts *testscript.TestScript, args []string) {
	args = append(operands(ts, nil, args, 1, 2, "host NAME [down|silent|BYTES]"), "")
	home := filepath.Join(worldOf(ts).work, "hosts", args[0])
	ts.Check(os.MkdirAll(home, 0o755))
	ts.Check(os.MkdirAll(home+".tmp", 0o755))
	var port int
	switch fault := args[1]; fault {
	case "down":
		port = deafPort(ts)
	case "silent":
		port = listen(ts, func(client net.Conn) { io.Copy(io.Discard, client) })
	case "":
		port = relay(ts, math.MaxInt64)
	default:
		limit, err := strconv.ParseInt(fault, 10, 64)
		ts.Check(err)
		port = relay(ts, limit)
	}
	entry := fmt.Sprintf("Host %s\n  Port %d\n  SetEnv HOST_HOME=%s\n", args[0], port, home)
	ts.Check(os.WriteFile(home+".config", []byte(entry), 0o644))
}

// relay leads to the server, and cuts each connection after so many bytes from the client.
func relay(ts *testscript.TestScript, limit int64) (port int) {
	address := "127.0.0.1:" + ts.Getenv("PORT")
	return listen(ts, func(client net.Conn) {
		server, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer server.Close()
		go func() {
			io.Copy(client, server)
			client.Close()
		}()
		io.CopyN(server, client, limit)
	})
}

func listen(ts *testscript.TestScript, serve func(net.Conn)) (port int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer client.Close()
				serve(client)
			}()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

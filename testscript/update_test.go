//go:build linux || darwin

package testscript_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ccdial/internal/safefile"
	"ccdial/update/manifest"
	"ccdial/update/release/compile"
)

func init() {
	commands["release"] = positive(installRelease)
	commands["feed"] = positive(chooseFeed)
}

// A publisher has made two real releases with the release command, and serves
// them over HTTPS on loopback in the layout of GitHub Releases.
type publisher struct {
	root, dir string
	server    *httptest.Server
	key       ed25519.PrivateKey
}

const (
	oldRelease, newRelease = "1.9.0", "1.10.0" // in the wrong order as text
	latestFolder           = "/releases/latest/download"
	thisPlatform           = runtime.GOOS + "/" + runtime.GOARCH
)

var publish = sync.OnceValues(func() (*publisher, error) {
	s, err := makeShared()
	if err != nil {
		return nil, err
	}
	p := &publisher{root: s.root, dir: filepath.Join(s.root, "releases")}
	routes := http.NewServeMux()
	routes.HandleFunc("/{scenario}/{fault}"+latestFolder+"/{file}", p.redirect)
	routes.HandleFunc("/{scenario}/{fault}/releases/download/{tag}/{file}", p.serve)
	p.server = httptest.NewUnstartedServer(routes)
	p.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	p.server.StartTLS()

	tool, keyFile := filepath.Join(p.dir, "release"), filepath.Join(p.dir, "key.pem")
	if err := (compile.Program{Package: compile.Module() + "/update/release", Output: tool}).Build(); err != nil {
		return nil, err
	}
	build := func(version string) []string {
		return []string{"build", "-version", version, "-key", keyFile, "-platforms", thisPlatform,
			"-feed", p.server.URL + "/builtin/good" + latestFolder, "-out", filepath.Join(p.dir, "v"+version)}
	}
	for _, args := range [][]string{{"keygen", keyFile}, build(oldRelease), build(newRelease)} {
		if output, err := exec.Command(tool, args...).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("release %s: %w\n%s", args[0], err, output)
		}
	}
	block, _ := pem.Decode(p.read("key.pem"))
	key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	if err != nil {
		return nil, err
	}
	p.key = key.(ed25519.PrivateKey)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	return p, os.WriteFile(filepath.Join(p.dir, "ca.pem"), authority, 0o644)
})

func binaryName(version string) string {
	return fmt.Sprintf("ccdial-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH)
}

// installRelease puts a release in place of the scenario's ccdial, with update
// checks on and the publisher's certificate trusted.
func installRelease(ts *testscript.TestScript, args []string) {
	args = append(operands(ts, nil, args, 1, 2, "release VERSION [PATH]"), filepath.Join(worldOf(ts).work, "bin", "ccdial"))
	p, err := publish()
	ts.Check(err)
	path := ts.MkAbs(args[1])
	os.Remove(path)
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(copyProgram(path, filepath.Join(p.dir, "v"+args[0], binaryName(args[0]))))
	ts.Setenv("RELEASES", p.dir)
	ts.Setenv("SSL_CERT_FILE", filepath.Join(p.dir, "ca.pem"))
	ts.Setenv("CCDIAL_NO_UPDATE_CHECK", "")
}

// chooseFeed gives the scenario a feed of its own, "good" or with one fault.
// Each file that it is asked for is noted in $WORK/requests.
func chooseFeed(ts *testscript.TestScript, args []string) {
	fault := operands(ts, nil, args, 1, 1, "feed FAULT")[0]
	p, err := publish()
	ts.Check(err)
	address := p.server.URL
	if fault == "offline" {
		address = fmt.Sprint("https://127.0.0.1:", deafPort(ts))
	}
	ts.Setenv("CCDIAL_UPDATE_FEED", address+"/"+ts.Name()+"/"+fault+latestFolder)
}

// deafPort returns a loopback port that is ours and refuses every connection.
func deafPort(ts *testscript.TestScript) int {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	ts.Check(err)
	ts.Defer(func() { syscall.Close(socket) })
	ts.Check(syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(socket)
	ts.Check(err)
	return address.(*syscall.SockaddrInet4).Port
}

func (p *publisher) read(path ...string) []byte {
	data, _ := os.ReadFile(filepath.Join(p.dir, filepath.Join(path...)))
	return data
}

func (p *publisher) redirect(w http.ResponseWriter, r *http.Request) {
	target := "../../download/v" + newRelease + "/" + r.PathValue("file")
	switch r.PathValue("fault") {
	case "older":
		target = "../../download/v" + oldRelease + "/" + r.PathValue("file")
	case "plain-http":
		target = "http://" + r.Host + r.URL.Path
	case "loop":
		target = r.URL.Path
	}
	http.Redirect(w, r, target, http.StatusFound)
}

func (p *publisher) serve(w http.ResponseWriter, r *http.Request) {
	work := filepath.Join(p.root, "script-"+r.PathValue("scenario"))
	fault, file := r.PathValue("fault"), r.PathValue("file")
	safefile.AppendLine(filepath.Join(work, "requests"), []byte(file))
	data := p.read(r.PathValue("tag"), file)
	if file == manifest.FileName {
		data = p.spoilManifest(data, fault)
	} else {
		data = spoilBinary(data, fault)
	}
	if data == nil {
		http.NotFound(w, r)
		return
	}
	if file == manifest.FileName && fault != "endless-manifest" {
		w.Write(data)
		return
	}

	if fault == "cut-off" {
		w.Header().Set("Content-Length", fmt.Sprint(len(data)))
	}
	w.Write(data[:len(data)/2])
	w.(http.Flusher).Flush()
	switch fault {
	case "cut-off", "short":
		return
	case "held": // until the scenario makes $WORK/go-on
		for _, err := os.Stat(filepath.Join(work, "go-on")); errors.Is(err, os.ErrNotExist) && r.Context().Err() == nil; {
			time.Sleep(5 * time.Millisecond)
			_, err = os.Stat(filepath.Join(work, "go-on"))
		}
	case "endless", "endless-manifest":
		for r.Context().Err() == nil {
			w.Write(data)
		}
	}
	w.Write(data[len(data)/2:])
}

func spoilBinary(data []byte, fault string) []byte {
	switch fault {
	case "wrong-hash":
		data[len(data)/3] ^= 1
	case "cannot-run":
		return []byte("not a program")
	case "crashes":
		return []byte("#!/bin/sh\nexit 3\n")
	case "no-binary":
		return nil
	}
	return data
}

func (p *publisher) spoilManifest(file []byte, fault string) []byte {
	m, _ := manifest.Verify(file, []ed25519.PublicKey{p.key.Public().(ed25519.PublicKey)})
	key := p.key
	switch fault {
	case "unsigned":
		_, body, _ := bytes.Cut(file, []byte("\n"))
		return body
	case "tampered":
		return bytes.Replace(file, []byte(newRelease), []byte("9.10.0"), 1)
	case "other-key":
		_, key, _ = ed25519.GenerateKey(nil)
	case "other-platform":
		m.Binaries[0].Platform = "plan9/386"
	case "other-version":
		m.Version = "2.0.0"
	case "cannot-run", "crashes":
		data := spoilBinary(nil, fault)
		m.Binaries[0].Size, m.Binaries[0].SHA256 = int64(len(data)), fmt.Sprintf("%x", sha256.Sum256(data))
	default:
		return file
	}
	signed, _ := m.Sign(key)
	return signed
}

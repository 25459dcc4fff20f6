package claude

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccdial/internal/jsonedit"
)

// A Prober asks Claude Code what it makes of settings, and runs nothing that they name.
//
// Its child has an empty folder, a new home, none of the user's variables and no sign-in. The
// settings reach it only after it has started, since a start runs their credential helper, and
// are taken away as soon as it has answered. Managed hooks still run: the caller sees to those.
//
// A Prober takes one question at a time.
type Prober struct {
	home    string
	api     net.Listener // older releases call the API as they start
	child   *child
	timeout time.Duration
}

// ProbeOptions say how a [Prober] starts.
type ProbeOptions struct {
	Path    string        // the child's PATH, which a script needs to find its interpreter
	Timeout time.Duration // for the start, and for each answer
}

// Probed is what Claude Code made of one file, read as the User file.
type Probed struct {
	// Settings is what it took from the file. It is nil if the file is dropped, or gives no key.
	Settings *jsonedit.Value
	Errors   []ProbeError // why the file is dropped
}

// A ProbeError is one of Claude Code's reasons, which may quote a value.
type ProbeError struct {
	Path    string `json:"path"` // steps joined by dots: hooks.Stop.0.hooks
	Message string `json:"message"`
}

// StartProber starts the program, and returns once it has shown that it can answer.
func StartProber(ctx context.Context, program string, options ProbeOptions) (*Prober, error) {
	home, err := os.MkdirTemp("", "ccdial-probe-")
	if err != nil {
		return nil, err
	}
	p := &Prober{home: home, timeout: options.Timeout}
	if err := p.start(ctx, program, options.Path); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Prober) start(ctx context.Context, program, path string) (err error) {
	folder := Folder{Dir: filepath.Join(p.home, "empty")}
	for _, dir := range []string{folder.Dir, p.claudeDir()} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	p.api, err = net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go hangUp(p.api)

	cmd := exec.Command(program, slices.Concat(folder.flags(), headlessFlags())...)
	cmd.Dir = folder.Dir
	cmd.Env, _ = childEnvironment([]string{
		"PATH=" + path,
		"HOME=" + p.home,
		"USERPROFILE=" + p.home,
		"TMPDIR=" + p.home,
		"TEMP=" + p.home,
		"CLAUDE_CONFIG_DIR=" + p.claudeDir(),
		"GIT_CEILING_DIRECTORIES=" + p.home,
		"ANTHROPIC_BASE_URL=http://" + p.api.Addr().String(),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
	})
	p.child, err = talkTo(cmd, nil)
	if err != nil {
		return err
	}
	if _, err := p.read(ctx); err != nil {
		return err
	}

	// A program that read its files only once would seem to drop every one.
	probed, err := p.Ask(ctx, []byte(`{"model": "probe"}`))
	if err == nil && probed.Settings.Get("model").Str() != "probe" {
		return &Fault{ErrUnsupported, "reading settings afresh", updateRemedy}
	}
	return err
}

// hangUp ends each connection at once, until the listener is closed.
func hangUp(listener net.Listener) {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		connection.Close()
	}
}

func (p *Prober) claudeDir() string { return filepath.Join(p.home, ".claude") }

// Ask has the program read contents as a settings file. After an error the Prober is of no more use.
func (p *Prober) Ask(ctx context.Context, contents []byte) (Probed, error) {
	file := filepath.Join(p.claudeDir(), "settings.json")
	defer os.Remove(file)
	if err := os.WriteFile(file, contents, 0o600); err != nil {
		return Probed{}, fmt.Errorf("cannot ask claude: %w", err)
	}
	return p.read(ctx)
}

func (p *Prober) read(ctx context.Context) (Probed, error) {
	var answer struct {
		Sources *[]struct {
			Source   string          `json:"source"`
			Settings *jsonedit.Value `json:"settings"`
		} `json:"sources"`
		Errors []struct {
			File string `json:"file"`
			ProbeError
		} `json:"errors"`
	}
	if err := p.child.request(ctx, p.timeout, Request{Subtype: "get_settings"}, &answer); err != nil {
		return Probed{}, err
	}
	if answer.Sources == nil {
		return Probed{}, UnknownShape("get_settings")
	}
	var probed Probed
	for _, source := range *answer.Sources {
		if source.Source == "userSettings" {
			probed.Settings = source.Settings
		}
	}
	for _, e := range answer.Errors {
		// Managed files have errors too. The program may have followed links in the path.
		if strings.Contains(e.File, filepath.Base(p.home)) {
			probed.Errors = append(probed.Errors, e.ProbeError)
		}
	}
	return probed, nil
}

// Close ends the child, which has nothing to save, and removes its home.
func (p *Prober) Close() {
	if p.child != nil {
		p.child.markDead(errClosed)
		p.child.process.Stop(0)
	}
	if p.api != nil {
		p.api.Close()
	}
	os.RemoveAll(p.home)
}

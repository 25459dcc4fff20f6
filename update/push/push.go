// Package push applies a source on other machines, by running ccdial there.
//
// Each host has one connection, and goes its own way. It first gets the source, and ccdial if it
// lacks one that reads it, in a temporary folder, and says what would change. Then a single command
// puts ccdial in place and applies the source. That command needs nothing more from the connection,
// so a cut leaves the host as it was or fully applied.
package push

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"ccdial/config"
	"ccdial/config/sets"
	"ccdial/config/store"
	"ccdial/internal/shell"
	"ccdial/internal/ssh"
)

// An sshd that many hosts are reached through drops logins beyond ten at a time. One that takes
// longer than loginTurn no longer holds up the next.
const (
	maxLogins = 10
	loginTurn = 2 * time.Second
)

// A Job is one source for any number of hosts.
type Job struct {
	Source sets.Source
	Flags  []string // for apply
	Check  bool     // only find out what would change
	SSH    ssh.Options

	// Binary returns ccdial for a platform, such as linux/arm64. It is called once for each.
	Binary func(platform string) ([]byte, error)
	// Progress is told, from any goroutine, what a host is at; "" when it waits or is done.
	Progress func(host, activity string)
	// Agree, if there is one, is shown all plans before any host is changed, provided that one
	// [Host.NeedsYes]. Its error ends the job.
	Agree func([]*Host) error
}

// A State is how a host was left.
type State string

const (
	InLine  State = "in-line"
	Drifted State = "drifted"
	Applied State = "applied"
	Faulty  State = "faulty"  // it has the source, or all that it can take, and some of that does not work
	Failed  State = "failed"  // its set-up is as it was
	Unknown State = "unknown" // the connection was lost: it is as it was, or fully applied
)

// A Host is one machine, and what became of it.
type Host struct {
	Name     string `json:"host"`
	State    State  `json:"state"`
	Error    string `json:"error,omitempty"`
	Platform string `json:"platform,omitempty"`
	Ccdial   string `json:"ccdial,omitempty"` // the version that ran there
	Brought  bool   `json:"brought"`          // the host had none that would do
	Replaces bool   `json:"-"`                // it has a file at [InstallPath]
	Answer

	shell    *ssh.Shell
	program  string // as the shell is to run it
	folder   string // the temporary one
	home     string
	leftOut  []string // the servers that it cannot take
	withheld []string // what it would not get in any case
}

// An Answer is what apply printed on the host.
type Answer struct {
	ClaudeCode   string        `json:"claudeCode,omitempty"` // the release that is installed there
	ID           int           `json:"id,omitempty"`         // in the host's history
	Drift        bool          `json:"drift"`
	Files        []File        `json:"files"`
	Risks        []config.Risk `json:"risks"`
	Problems     []string      `json:"problems"`
	Consequences []string      `json:"consequences"`
	Replaced     []string      `json:"replaced"`
	Kept         []string      `json:"kept"`
	Needed       []string      `json:"needed"`
	Skipped      []string      `json:"skipped"`
	Extra        []string      `json:"extra"`
	Warnings     []string      `json:"warnings"`
}

// A File is the change to one file of a host.
type File struct {
	Path string `json:"path"`
	Diff string `json:"diff"`
}

// holdsServers reports whether this is the file that only Claude Code may write.
func (f File) holdsServers() bool { return path.Base(f.Path) == ".claude.json" }

// Tilde writes a path of the host as its user would.
func (h *Host) Tilde(file string) string {
	if rest, inHome := strings.CutPrefix(file, h.home+"/"); inHome {
		return "~/" + rest
	}
	return file
}

// NeedsYes reports whether applying would run, grant or overwrite something, or install ccdial.
func (h *Host) NeedsYes() bool {
	return h.State != Failed && (h.Brought || len(h.Risks) > 0)
}

// Run returns the hosts in the order given. The error is that of [Job.Agree].
func (j Job) Run(names []string) ([]*Host, error) {
	var hosts []*Host
	for _, name := range names {
		hosts = append(hosts, &Host{Name: name})
	}
	r := &run{Job: j, logins: make(chan struct{}, maxLogins)}
	defer r.each(hosts, (*Host).disconnect)

	if j.Check {
		r.each(hosts, r.plan)
		return hosts, nil
	}
	if j.Agree == nil {
		r.each(hosts, r.plan, r.apply)
		return hosts, nil
	}
	r.each(hosts, r.plan)
	if !slices.ContainsFunc(hosts, (*Host).NeedsYes) {
		r.each(hosts, r.apply)
		return hosts, nil
	}
	if err := j.Agree(hosts); err != nil {
		return hosts, err
	}
	r.each(hosts, r.checkAgain, r.apply)
	return hosts, nil
}

// A run is a job under way.
type run struct {
	Job
	logins   chan struct{}
	binaries sync.Map // by platform, a func() (binary, error)
}

// each takes all hosts through the steps, in parallel. A host that fails is disconnected, and
// takes no more.
func (r *run) each(hosts []*Host, steps ...func(*Host) error) {
	var group sync.WaitGroup
	for _, h := range hosts {
		group.Go(func() {
			defer r.Progress(h.Name, "")
			for _, step := range steps {
				if h.Error != "" {
					return
				}
				if err := step(h); err != nil {
					h.fail(err)
				}
			}
		})
	}
	group.Wait()
}

func (h *Host) fail(err error) {
	h.Error = err.Error()
	h.Answer = Answer{}
	if h.State != Unknown {
		h.State = Failed
	}
	h.disconnect()
}

func (h *Host) disconnect() error {
	if h.shell != nil {
		h.shell.Close()
		h.shell = nil
	}
	return nil
}

func (r *run) connect(h *Host) (err error) {
	r.Progress(h.Name, "connecting")
	r.logins <- struct{}{}
	endTurn := sync.OnceFunc(func() { <-r.logins })
	defer endTurn()
	defer time.AfterFunc(loginTurn, endTurn).Stop()
	h.shell, err = ssh.Dial(h.Name, r.SSH)
	return err
}

// plan writes only in the host's temporary folder.
func (r *run) plan(h *Host) error {
	if err := r.connect(h); err != nil {
		return err
	}
	if err := r.provideCcdial(h); err != nil {
		return err
	}
	if err := r.try(h, r.Source); err != nil || !slices.ContainsFunc(h.Files, File.holdsServers) {
		return err
	}
	found, err := h.shell.Run("(" + widenPath + "; command -v claude)")
	if err != nil || found.Status == 0 {
		return err
	}
	h.withheld = h.Skipped
	for _, server := range r.Source.Servers.Fields() {
		h.leftOut = append(h.leftOut, sets.Name(sets.Servers, store.Leaf{Path: []string{server.Name}}))
	}
	return r.try(h, r.Source.WithoutServers())
}

// try sends a source, and finds out what it would change.
func (r *run) try(h *Host, source sets.Source) error {
	stream, err := source.Stream()
	if err != nil {
		return err
	}
	if err := r.upload(h, "source", stream); err != nil {
		return err
	}
	return r.check(h)
}

func (r *run) upload(h *Host, name string, data []byte) error {
	return h.shell.Upload(name, data, func(sent int) {
		r.Progress(h.Name, fmt.Sprintf("sending %s %d%%", name, 100*int64(sent)/int64(len(data))))
	})
}

func (r *run) check(h *Host) error {
	r.Progress(h.Name, "comparing")
	result, err := h.shell.Run(r.applyCommand(h.program, "--check"))
	if err != nil {
		return err
	}
	return h.takeAnswer(result, Drifted)
}

// checkAgain refuses a host that has changed, while the user read its plan, so that more would run.
func (r *run) checkAgain(h *Host) error {
	agreed := h.Risks
	if err := r.check(h); err != nil {
		return err
	}
	for _, risk := range h.Risks {
		if !slices.Contains(agreed, risk) {
			return fmt.Errorf("it changed while you were asked, and now the push also %v; push again", risk)
		}
	}
	return nil
}

func (r *run) apply(h *Host) error {
	r.Progress(h.Name, "applying")
	command := r.applyCommand(h.program, "--yes")
	if h.Brought {
		command = install + " && " + r.applyCommand(installed, "--yes")
	}
	result, err := h.shell.Run(command)
	if err != nil {
		h.State = Unknown
		return err
	}
	return h.takeAnswer(result, Applied)
}

func (r *run) applyCommand(program, mode string) string {
	words := []string{widenPath, program, "apply - --json", mode}
	for _, flag := range r.Flags {
		words = append(words, shell.Quote(flag))
	}
	return strings.Join(words, " ") + ` <"$folder/source"`
}

// takeAnswer reads what apply printed. The state, Drifted or Applied, is what a difference means.
func (h *Host) takeAnswer(result ssh.Result, state State) error {
	// ccdial's own entries are worked out for the copy that runs, and will name the installed one.
	printed := strings.ReplaceAll(result.Stdout, h.folder+"/ccdial", h.home+"/"+installPath)
	var answer Answer
	if json.Unmarshal([]byte(printed), &answer) != nil || answer.Files == nil {
		if _, refusal, found := strings.Cut(result.Stderr, "ccdial: error: "); found {
			refusal = strings.ReplaceAll(refusal, "\nccdial: hint: ", "; ")
			result.Stderr, _, _ = strings.Cut(refusal, "\n")
		} else if state == Applied {
			h.State = Unknown // it may have been killed
		}
		return cmp.Or(result.Err(), errors.New("its ccdial gave no answer that can be read"))
	}
	h.Answer = answer
	if h.leftOut != nil {
		h.Skipped = h.withheld
	}
	for _, name := range h.leftOut {
		h.Problems = append(h.Problems, "MCP "+name+" is left out; install Claude Code there, and push again")
	}
	switch {
	case h.Drift && state == Drifted:
		h.State = Drifted
	case len(h.Problems) > 0:
		h.State = Faulty
	case h.Drift:
		h.State = Applied
	default:
		h.State = InLine
	}
	return nil
}

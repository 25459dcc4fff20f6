package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/sets"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
	"ccdial/internal/ssh"
	"ccdial/report"
	"ccdial/update"
	"ccdial/update/push"
)

const (
	maxLoginTime   = 20 * time.Second
	maxHostSilence = 2 * time.Minute
	maxBinarySize  = 200 << 20
)

type pushOptions struct {
	applyOptions
	secrets bool
	binary  string
	timeout time.Duration
}

func pushCommands() []command {
	opts := &pushOptions{}
	return []command{{
		name:     "push",
		operands: "SOURCE HOST...",
		summary:  "Run apply on other machines, over ssh",
		flags: append(opts.flags(),
			boolFlag(&opts.secrets, "secrets", "send the source's secrets too"),
			stringFlag(&opts.binary, "binary", "FILE", "the ccdial for hosts that lack one"),
			parsedFlag(&opts.timeout, "timeout", "TIME", "give up on a host that is silent this long",
				parseTimeout),
			dryRunFlag, yesFlag, forceFlag, followFlag, jsonFlag),
		run: with(opts, runPush),
		details: `SOURCE is anything that apply takes. It goes into each host's User scope. A HOST is a name
as you would give it to ssh. A host that has no ccdial gets one.

It shows what would change, and asks once for all hosts. The secrets that ccdial recognises stay
on this machine unless you pass --secrets.

  ccdial push ~/.claude web1 web2 --as mine
  ccdial push ~/.claude web1 web2 --as mine --check`,
	}}
}

func runPush(a *app, opts *pushOptions) error {
	if err := opts.validate(); err != nil {
		return err
	}
	var names []string
	for _, name := range a.args[1:] {
		if err := ssh.CheckHost(name); err != nil {
			return usagef("%v", err)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	settings := a.configAsking(config.AskNothing)
	source, err := readSource(a, schema.User, a.args[0])
	if err != nil {
		return err
	}
	source.Origin = cmp.Or(source.Origin, sets.Origin{Home: settings.Home, ClaudeDir: settings.ClaudeDir})
	source = source.Relocated(settings.Places, paths.Abs(settings.Home, settings.Dir, a.args[0]))
	var doubtful []string
	if !opts.secrets {
		source = source.WithoutSecrets()
		doubtful = source.FilesThatMayHoldSecrets()
	}
	source, held := source.WithWholeProviders()
	job, err := newPushJob(a, opts, source, len(names))
	if err != nil {
		return err
	}

	shown := false
	describe := func(hosts []*push.Host) report.Push {
		result := report.NewPush(hosts, source.LeftOut)
		result.Check = job.Check
		result.DryRun = !opts.check && a.shared.dryRun
		result.Doubtful = doubtful
		result.SendSecrets = opts.secrets
		result.Held = held
		result.Shown = shown
		return result
	}
	if !a.shared.yes {
		job.Agree = func(hosts []*push.Host) error {
			plan := describe(hosts).PlanLines()
			shown = true
			return a.propose("Push this?", plan...)
		}
	}
	hosts, err := job.Run(names)
	if err != nil {
		return err
	}
	result := describe(hosts)
	if err := a.show(result); err != nil || result.OK() {
		return err
	}
	if !job.SSH.MayPrompt && slices.ContainsFunc(hosts, wantedPrompt) {
		a.complain("hint", "ssh can ask for a password, or about a new host, only in a push to one "+
			"host from a terminal; log in once by hand, or use ssh-agent")
	}
	return failed
}

// wantedPrompt goes by ssh's words, since its exit status is the same for every failure.
func wantedPrompt(h *push.Host) bool {
	return strings.Contains(h.Error, "Permission denied (") ||
		strings.Contains(h.Error, "Host key verification failed")
}

func newPushJob(a *app, opts *pushOptions, source sets.Source, hostCount int) (push.Job, error) {
	job := push.Job{Source: source, Check: opts.check || a.shared.dryRun, Flags: applyFlags(a, opts)}
	program, err := exec.LookPath("ssh")
	if err != nil {
		return job, errors.New("push needs ssh, and there is none on the PATH")
	}
	job.SSH = ssh.Options{
		Program:      program,
		Environ:      a.Env,
		MayPrompt:    hostCount == 1 && isTerminal(a.Stdin) && isTerminal(a.Stderr),
		MaxLoginTime: cmp.Or(opts.timeout, maxLoginTime),
		MaxSilence:   cmp.Or(opts.timeout, maxHostSilence),
	}
	job.Progress = hostProgress(a.Stderr)
	if job.SSH.MayPrompt {
		job.SSH.MaxLoginTime = job.SSH.MaxSilence // a person may be typing
	}
	job.Binary, err = binaryForHosts(a, opts.binary)
	return job, err
}

// applyFlags returns the flags that are meant for apply on each host.
func applyFlags(a *app, opts *pushOptions) (flags []string) {
	if opts.name != nil {
		flags = append(flags, "--as", *opts.name)
	}
	if opts.exact {
		flags = append(flags, "--exact")
	}
	if a.shared.force {
		flags = append(flags, dashed(forceFlag.name))
	}
	if a.shared.followSymlink {
		flags = append(flags, dashed(followFlag.name))
	}
	if a.shared.release != "" {
		flags = append(flags, "--release", a.shared.release)
	}
	return flags
}

// binaryForHosts gives the named file if there is one, or else this binary or the signed release.
func binaryForHosts(a *app, named string) (func(platform string) ([]byte, error), error) {
	if named != "" {
		path := paths.Abs(a.loaded.Home, a.loaded.Dir, named)
		contents, err := safefile.Read(paths.Real(path), maxBinarySize)
		if err == nil && len(contents) == 0 {
			err = errors.New(named + " is empty")
		}
		return func(string) ([]byte, error) { return contents, nil }, err
	}
	return func(platform string) ([]byte, error) {
		if platform == runtime.GOOS+"/"+runtime.GOARCH {
			program, err := os.Executable()
			if err != nil {
				return nil, err
			}
			return os.ReadFile(program)
		}
		if !update.Released() {
			return nil, fmt.Errorf("it needs ccdial for %s, which one built from source cannot fetch; "+
				"build it, and pass --binary FILE", platform)
		}
		updater, err := newUpdater(a)
		if err != nil {
			return nil, err
		}
		return updater.Fetch(context.Background(), platform)
	}, nil
}

// hostProgress shows the hosts that are busy, on one line that is gone when none is.
func hostProgress(out *os.File) func(host, activity string) {
	var mu sync.Mutex
	line := progressLine{out: out}
	activities := make(map[string]string)
	return func(host, activity string) {
		mu.Lock()
		defer mu.Unlock()
		activities[host] = activity
		if activity == "" {
			delete(activities, host)
		}
		var parts []string
		if len(activities) > 1 {
			parts = append(parts, fmt.Sprint(len(activities), " hosts to go"))
		}
		for _, name := range slices.Sorted(maps.Keys(activities)) {
			parts = append(parts, name+": "+activities[name])
		}
		line.set(strings.Join(parts, " · "))
	}
}

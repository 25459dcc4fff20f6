package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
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

func pushCommand() command {
	opts := &pushOptions{}
	return command{
		name:     "push",
		operands: "SOURCE HOST...",
		summary:  "Apply a source on other machines over ssh, bringing ccdial along",
		flags: append(opts.flags(),
			boolFlag(&opts.secrets, "secrets", "send the source's secrets too"),
			stringFlag(&opts.binary, "binary", "FILE", "the ccdial for hosts that lack one"),
			parsedFlag(&opts.timeout, "timeout", "TIME", "give up on a host that is silent this long",
				parseTimeout),
			yesFlag, forceFlag, followFlag, jsonFlag),
		run: with(opts, runPush),
		details: `SOURCE is what apply takes, and goes into each host's User scope. A HOST is what ssh
takes, with your ssh configuration. What would run or be granted is shown, and takes one
yes for all hosts. Secrets stay here, and are named, unless you pass --secrets.

  ccdial push ~/.claude web1 web2 --as mine
  ccdial push ~/.claude web1 web2 --as mine --check`,
	}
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
	settings, err := a.configAsking(config.AskNothing)
	if err != nil {
		return err
	}
	source, err := readSource(a, schema.User, a.args[0])
	if err != nil {
		return err
	}
	source.Origin = cmp.Or(source.Origin, sets.Origin{Home: settings.Home, ClaudeDir: settings.ClaudeDir})
	if !opts.secrets {
		source = source.WithoutSecrets()
	}
	job, err := newPushJob(a, opts, source, len(names))
	if err != nil {
		return err
	}

	shown := false
	describe := func(hosts []*push.Host) report.Push {
		result := report.NewPush(hosts, source.LeftOut)
		result.Check = opts.check
		result.SendSecrets = opts.secrets
		result.Shown = shown
		return result
	}
	if !a.shared.yes {
		job.Agree = func(hosts []*push.Host) error {
			if a.shared.json {
				return usagef("--json needs --yes or --check here, as there is no asking")
			}
			a.out.print(describe(hosts).PlanLines()...)
			shown = true
			return agree(a, "Push this?")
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
	job := push.Job{Check: opts.check, Flags: applyFlags(a, opts)}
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
	job.Progress = newHostProgress(a.Stderr).set
	if job.SSH.MayPrompt {
		job.SSH.MaxLoginTime = job.SSH.MaxSilence // a person may be typing
	}
	job.Binary, err = binaryForHosts(a, opts.binary)
	if err != nil {
		return job, err
	}
	job.Stream, err = source.Stream()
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

package try

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
	"ccdial/internal/proc"
	"ccdial/internal/shell"
	"ccdial/permit/hooks"
)

// A Run is what one hook did, and what that means.
type Run struct {
	*hooks.Hook
	End    End
	Exit   int // the exit status, or the HTTP status
	Err    error
	Stdout string
	Stderr string
	Took   time.Duration
	Answer
}

// An End is how a run ended. Its value is the name in JSON.
type End string

// Ends that a real session would see too.
const (
	Exited    End = "exited"
	Replied   End = "replied" // an HTTP hook, with any status
	TimedOut  End = "timed-out"
	Failed    End = "failed"    // it could not start, was killed, or could not be reached
	Preempted End = "preempted" // a managed hook has settled the event
)

// Ends that leave the hook's real answer unknown.
const (
	Stopped      End = "stopped" // at ccdial's limit on time or output
	HeldBack     End = "held-back"
	NeedsSession End = "needs-session"
)

// isKnown reports whether a real session would have got the same answer.
func (e End) isKnown() bool { return e != Stopped && e != HeldBack && e != NeedsSession }

const maxOutput = 1 << 20

// A session is what the hooks of one trial share.
type session struct {
	config  *config.Config
	ownEnv  config.Env // Claude Code's
	env     config.Env // that, and what it adds for a command
	payload string
	maxTime time.Duration

	forPolicy *session // the same without the repository's variables
}

// newSession puts the files that a hook may expect into folder.
func (p *Plan) newSession(folder string, options Options) (*session, error) {
	s := &session{config: p.config, maxTime: cmp.Or(options.MaxTime, DefaultMaxTime)}
	payload := p.payload
	transcript := filepath.Join(folder, trialID+".jsonl")
	if payload.Get("transcript_path").Str() == "" {
		payload = payload.With(jsonedit.NewString(transcript), "transcript_path")
	}
	s.payload = payload.String()

	added := []string{
		"PWD=" + p.config.Dir,
		"CLAUDECODE=1",
		"CLAUDE_CODE_CHILD_SESSION=1",
		"AI_AGENT=claude-code_" + strings.ReplaceAll(p.config.Catalogue.Release, ".", "-") + "_harness",
		"CLAUDE_PROJECT_DIR=" + p.config.Dir,
		"CLAUDE_PID=" + strconv.Itoa(os.Getpid()),
		"CLAUDE_CODE_SESSION_ID=" + trialID,
		"CLAUDE_CODE_ENTRYPOINT=cli",
		"CLAUDE_CODE_SESSION_ATTENDED=1",
	}
	if level := payload.Get("effort", "level").Str(); level != "" {
		added = append(added, "CLAUDE_EFFORT="+level)
	}
	if p.Event.AtStart {
		added = append(added, "CLAUDE_ENV_FILE="+filepath.Join(folder, "env.sh"))
	}
	s.ownEnv = slices.Concat(p.config.Env, p.variables(options.Untrusted || p.config.Trust() == config.Trusted))
	s.env = slices.Concat(s.ownEnv, added)
	forPolicy := *s
	forPolicy.env = slices.Concat(p.config.Env, p.variables(false), added)
	s.forPolicy = &forPolicy
	return s, os.WriteFile(transcript, nil, 0o600)
}

// variables returns the env of the settings, lowest first.
func (p *Plan) variables(withRepository bool) []string {
	var variables []string
	for _, layer := range p.config.Resolve(p.config.Catalogue.Known("env")).Layers {
		if layer.Standing != config.InForce || (layer.File.Scope&schema.Repository != 0 && !withRepository) {
			continue
		}
		for _, field := range layer.Value.Fields() {
			variables = append(variables, field.Name+"="+field.Value.Text)
		}
	}
	return variables
}

// UntrustedVariables returns the NAME=value that a project which is not trusted gives to
// every hook. PATH or BASH_ENV is enough to make the user's own hook run its code.
func (p *Plan) UntrustedVariables() []string {
	own := p.variables(p.config.Trust() == config.Trusted)
	isOwn := func(variable string) bool { return slices.Contains(own, variable) }
	return slices.DeleteFunc(p.variables(true), isOwn)
}

func (s *session) run(ctx context.Context, run *Run) {
	limit := min(run.Timeout(), s.maxTime)
	started := time.Now()
	switch run.Type() {
	case "command":
		if !run.GetsRepositoryEnv(s.config.Catalogue) {
			s = s.forPolicy
		}
		run.Err = s.runCommand(ctx, run, limit)
	case "http":
		run.Err = s.post(ctx, run, limit)
	default:
		run.End = NeedsSession
		return
	}
	run.Took = time.Since(started)
	isLate := errors.Is(run.Err, proc.ErrTimeLimit)
	switch {
	case isLate && limit == run.Timeout():
		run.End = TimedOut
	case isLate, errors.Is(run.Err, proc.ErrOutputLimit):
		run.End = Stopped
	case run.Err != nil:
		run.End = Failed
	}
}

func (s *session) runCommand(ctx context.Context, run *Run, limit time.Duration) error {
	env := slices.Clip(s.env)
	var placeholders []string
	if plugin := run.Plugin; plugin != nil {
		if err := os.MkdirAll(plugin.DataDir, 0o755); err != nil {
			return err
		}
		env = append(env, "CLAUDE_PLUGIN_ROOT="+plugin.Root, "CLAUDE_PLUGIN_DATA="+plugin.DataDir)
		placeholders = []string{hooks.RootPlaceholder, plugin.Root, "${CLAUDE_PLUGIN_DATA}", plugin.DataDir}
	}
	words := s.words(run.Hook, placeholders)
	cmd := &exec.Cmd{Path: s.find(words[0]), Args: words, Dir: s.config.Dir, Env: env}
	cmd.Stdin = strings.NewReader(s.payload + "\n")
	if cmd.Path == "" {
		return errors.New(words[0] + " is not on the PATH")
	}
	result, err := proc.Run(ctx, cmd, proc.Options{MaxTime: limit, MaxOutput: maxOutput, Tethered: true})
	run.End = Exited
	run.Stdout = result.Stdout
	run.Stderr = result.Stderr
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		run.Exit = exit.ExitCode()
		return nil
	}
	return err
}

// withTrialScripts has a line run the scripts of a policy folder on trial, and not the installed ones.
func (s *session) withTrialScripts(line string) string {
	for _, command := range shell.Parse(line).Commands {
		for _, word := range command.Words {
			if copied := s.config.TrialCopy(word.Value); copied != word.Value {
				line = strings.Replace(line, word.Raw, shell.Quote(copied), 1)
			}
		}
	}
	return line
}

// words returns the program that a handler starts, and its arguments.
func (s *session) words(hook *hooks.Hook, placeholders []string) []string {
	handler := hook.Handler
	command := handler.Get("command").Str()
	if args := handler.Get("args"); args != nil {
		replacer := strings.NewReplacer(append(placeholders, "${CLAUDE_PROJECT_DIR}", s.config.Dir)...)
		words := append([]string{command}, args.Strings()...)
		for i, word := range words {
			words[i] = s.config.TrialCopy(replacer.Replace(word))
		}
		return words
	}
	command = s.withTrialScripts(strings.NewReplacer(placeholders...).Replace(command))
	if prefix := s.env.Get(schema.ShellPrefix); prefix != "" && hook.TakesShellPrefix() {
		command = withPrefix(prefix, command)
	}
	switch {
	case handler.Get("shell").Str() == "powershell":
		program := cmp.Or(s.find("pwsh"), "powershell")
		return []string{program, "-NoProfile", "-NonInteractive", "-Command", command}
	case runtime.GOOS == "windows":
		return []string{cmp.Or(s.env.Get("CLAUDE_CODE_GIT_BASH_PATH"), "bash"), "-c", command}
	}
	return []string{"/bin/sh", "-c", command}
}

// withPrefix hands a command to a prefix as one argument. As in Claude Code, all before the
// prefix's last " -" is the program's name.
func withPrefix(prefix, command string) string {
	end := strings.LastIndex(prefix, " -")
	if end <= 0 {
		end = len(prefix)
	}
	return shell.Quote(prefix[:end]) + prefix[end:] + " " + shell.Quote(command)
}

// find looks a program up on the PATH that the hooks get, and returns "" if it is not there.
func (s *session) find(program string) string {
	if filepath.Base(program) != program {
		return program
	}
	for _, folder := range filepath.SplitList(s.env.Get("PATH")) {
		if path, err := exec.LookPath(filepath.Join(s.config.Abs(folder), program)); err == nil {
			return path
		}
	}
	return ""
}

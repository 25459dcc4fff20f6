// Package preview runs someone's statusLine command on a sample payload, and reads its output as
// Claude Code would. It runs only on request, and never a command that Claude Code would not run:
// one that policy blocks, or one from a folder that is not trusted.
package preview

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/footer"
	"ccdial/internal/proc"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
)

const maxTime = 10 * time.Second

// AnyScope makes [Find] return the command in force.
const AnyScope = schema.Writable | schema.Managed

// A Command is a statusLine command, and the file that gives it.
type Command struct {
	Text string
	File *config.File
}

// Find returns the command of the highest file, among those of the given scopes, that has one.
func Find(c *config.Config, scopes schema.Scope) (Command, bool) {
	for _, f := range slices.Backward(c.Distinct()) {
		if command := f.Value.Get("statusLine", "command").Str(); command != "" && f.Scope&scopes != 0 {
			return Command{command, f}, true
		}
	}
	return Command{}, false
}

// A Result is one run of a command. All its text is printable, with secrets masked.
type Result struct {
	Rows    []rich.Line
	Took    time.Duration
	Failure string   // why Claude Code would show nothing, if it would
	Stderr  []string // which Claude Code never shows
	Dir     string   // where it ran
}

// Links lists the addresses that the rows link to.
func (r Result) Links() (links []string) {
	for _, span := range slices.Concat(r.Rows...) {
		if span.Link != "" && !slices.Contains(links, span.Link) {
			links = append(links, span.Link)
		}
	}
	return links
}

// Run runs the command as for a terminal of the given width. The error is a refusal to run it;
// what goes wrong with the command itself is part of the result.
func (command Command) Run(
	ctx context.Context, c *config.Config, columns int, now time.Time,
) (Result, error) {
	if err := command.refusal(c); err != nil {
		return Result{}, fmt.Errorf(
			"not run: the command comes from %s, and %w", c.Short(command.File.Path), err,
		)
	}
	trusted := c.Trust() != config.Untrusted
	dir := c.Dir
	if !trusted { // even the user's own command may run a repository's code, through git or npx
		dir = c.Home
	}

	env := environment(c, trusted)
	cmd := shellCommand(env, command.Text)
	cmd.Dir = dir
	cmd.Stdin = bytes.NewReader(footer.SamplePayload(dir, now))
	cmd.Env = append(
		env,
		"CLAUDE_PROJECT_DIR="+dir,
		"COLUMNS="+strconv.Itoa(columns),
		"LINES=24",
	)
	output, err := proc.Run(ctx, cmd, proc.Options{MaxTime: maxTime, Tethered: true})

	result := Result{
		Rows: parse(output.Stdout, footer.Width(columns, footer.Padding(c))),
		Took: output.Took,
		Dir:  dir,
	}
	if stderr := strings.TrimSpace(output.Stderr); stderr != "" {
		result.Stderr = text.Lines(secret.Mask(stderr))
	}
	if err != nil {
		result.Failure = text.Sanitize(err.Error())
	} else if len(result.Rows) == 0 {
		result.Failure = "it printed nothing"
	}
	return result, nil
}

// refusal says why Claude Code would not run the command even if no higher file had one.
func (command Command) refusal(c *config.Config) error {
	for _, layer := range c.Resolve(c.Catalogue.Known("statusLine", "command")).Layers {
		blocked := layer.Standing == config.Ignored || layer.Standing == config.WaitsForTrust
		if layer.File == command.File && blocked {
			return errors.New(layer.Reason.String())
		}
	}
	if c.Trust() == config.Untrusted && command.File.Scope&schema.Repository != 0 {
		return errors.New("this folder is not trusted by Claude Code")
	}
	return nil
}

func shellCommand(env config.Env, line string) *exec.Cmd {
	if runtime.GOOS != "windows" {
		return exec.Command("/bin/sh", "-c", line)
	}
	if bash, err := exec.LookPath(cmp.Or(env.Get("CLAUDE_CODE_GIT_BASH_PATH"), "bash")); err == nil {
		return exec.Command(bash, "-c", line)
	}
	return exec.Command("powershell", "-NoProfile", "-Command", line)
}

// environment adds the variables of the settings to the user's own.
func environment(c *config.Config, trusted bool) []string {
	env := slices.Clone(c.Env)
	for _, f := range c.Distinct() {
		if trusted || f.Scope&schema.Repository == 0 {
			for _, variable := range f.Value.Get("env").Fields() {
				env = append(env, variable.Name+"="+variable.Value.Text)
			}
		}
	}
	return env
}

package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"strings"

	"ccdial/internal/proc"
)

// Run runs one claude command in the client's folder, and decodes the JSON
// that ends its output into result. A command that fails but says why in JSON
// is no error here.
func (c *Client) Run(ctx context.Context, pace Pace, args []string, result any) error {
	return c.run(ctx, Folder{Dir: c.dir, Trusted: c.survey(c.dir).Trusted}, pace, "", args, result)
}

// Command is [Client.Run] for a command that answers in prose. It returns the output, or
// Claude Code's words for why it refuses.
func (c *Client) Command(ctx context.Context, pace Pace, input string, args ...string) (string, error) {
	var answer string
	var refusal error
	read := func(output proc.Result, exit error) bool {
		answer = output.Stdout
		status, failed := errors.AsType[*exec.ExitError](exit)
		if failed && status.ExitCode() == 1 {
			refusal = Refusal(strings.TrimPrefix(output.Stderr, "✘"))
			return !isTooOld(output.Stderr) && !forbidsServerFlags(output.Stderr)
		}
		refusal = nil
		return exit == nil
	}
	folder := Folder{Dir: c.dir, Trusted: c.survey(c.dir).Trusted}
	if err := c.execute(ctx, folder, pace, input, args, read); err != nil {
		return "", err
	}
	return answer, refusal
}

func (c *Client) run(
	ctx context.Context, folder Folder, pace Pace, input string, args []string, result any,
) error {
	decode := func(output proc.Result, _ error) bool {
		return json.Unmarshal(finalJSON([]byte(output.Stdout)), result) == nil
	}
	return c.execute(ctx, folder, pace, input, args, decode)
}

// execute runs a command to its end. Read reports whether the output is an answer.
func (c *Client) execute(
	ctx context.Context, folder Folder, pace Pace, input string, args []string,
	read func(output proc.Result, exit error) bool,
) error {
	ctx, done, err := c.begin(ctx)
	if err != nil {
		return err
	}
	defer done()

	cmd, err := command(c.variables(), folder, args...)
	if err != nil {
		return err
	}
	cmd.Stdin = strings.NewReader(input)
	defer c.starts.begin(c.Guard)()
	options := proc.Options{MaxTime: c.limit(pace), MaxOutput: maxOutput, Tethered: true}
	output, err := proc.Run(ctx, cmd, options)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, proc.ErrTimeLimit):
		return hung(c.limit(pace))
	case errors.Is(err, proc.ErrOutputLimit):
		return tooMuchOutput()
	case read(output, err):
		return nil
	}
	err = stopped(err, output.Stdout, output.Stderr)
	if folder.fallBack(err) {
		return c.execute(ctx, folder, pace, input, args, read)
	}
	return err
}

// finalJSON skips the lines of prose that a command may print before its JSON,
// which is the last thing to start at the left margin with a bracket.
func finalJSON(output []byte) []byte {
	start := max(bytes.LastIndex(output, []byte("\n{")), bytes.LastIndex(output, []byte("\n[")))
	return output[start+1:]
}

package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"time"
)

// Run runs one claude command in the client's folder, and decodes the JSON
// that ends its output into result. A command that fails but says why in JSON
// is no error here.
func (c *Client) Run(ctx context.Context, pace Pace, args []string, result any) error {
	return c.run(ctx, Folder{Dir: c.dir, Trusted: c.survey(c.dir).Trusted}, pace, "", args, result)
}

func (c *Client) run(ctx context.Context, folder Folder, pace Pace, input string, args []string, result any) error {
	ctx, done, err := c.begin(ctx)
	if err != nil {
		return err
	}
	defer done()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	cmd, err := command(c.environ, folder, args...)
	if err != nil {
		return err
	}
	stdout := capped{limit: maxOutput, overflow: func() { stop(tooMuchOutput()) }}
	cmd.Stdin, cmd.Stdout = strings.NewReader(input), &stdout
	defer c.starts.begin(c.Guard)()
	p, err := startProcess(cmd)
	if err != nil {
		return err
	}
	deadline := time.AfterFunc(c.limit(pace), func() { stop(hung(c.limit(pace))) })
	defer deadline.Stop()

	select {
	case <-p.exited:
	case <-ctx.Done():
		p.end(0)
		return context.Cause(ctx)
	}
	if json.Unmarshal(finalJSON(stdout.kept.Bytes()), result) == nil {
		return nil
	}
	err = stopped(p.exit, stdout.kept.String(), p.stderr.kept.String())
	if folder.fallBack(err) {
		return c.run(ctx, folder, pace, input, args, result)
	}
	return err
}

// finalJSON skips the lines of prose that a command may print before its JSON,
// which is the last thing to start at the left margin with a bracket.
func finalJSON(output []byte) []byte {
	start := max(bytes.LastIndex(output, []byte("\n{")), bytes.LastIndex(output, []byte("\n[")))
	return output[start+1:]
}

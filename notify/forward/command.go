package forward

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccdial/internal/proc"
)

// A Command is a line of the user's for sh, or on Windows for PowerShell. It gets the message in
// variables, and as JSON on its standard input.
type Command struct {
	Line    string
	Dir     string
	Environ []string
}

func (Command) String() string { return "command" }

func (c Command) deliver(ctx context.Context, message Message) error {
	input, err := json.Marshal(message)
	if err != nil {
		return err
	}
	cmd := exec.Command("/bin/sh", "-c", c.Line)
	if runtime.GOOS == "windows" {
		// Unlike cmd, PowerShell does not read the value of a variable as code.
		cmd = exec.Command("powershell.exe", "-NoProfile", "-NonInteractive", "-Command", c.Line)
	}
	cmd.Dir = c.Dir
	cmd.Stdin = bytes.NewReader(append(input, '\n'))
	cmd.Env = append(slices.Clip(c.Environ),
		"CCDIAL_CATEGORY="+message.Category,
		"CCDIAL_URGENCY="+message.Urgency,
		"CCDIAL_TITLE="+message.Title,
		"CCDIAL_BODY="+asOperand(message.Body),
		"CCDIAL_HOST="+message.Host,
		"CCDIAL_PROJECT="+message.Project,
		"CCDIAL_SESSION="+message.Session)
	result, err := proc.Run(ctx, cmd, proc.Options{MaxTime: maxTime})
	if complaint := strings.TrimSpace(result.Stderr); err != nil && complaint != "" {
		return fmt.Errorf("%w: %s", err, complaint)
	}
	return err
}

// asOperand makes text start with a letter. A program would take "-x" for an option, and curl -d
// sends the file that "@path" names.
func asOperand(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) {
		return text
	}
	return "Says: " + text
}

package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/internal/secret"
	"ccdial/internal/text"
	"ccdial/report"
)

// mayAsk reports whether there is a person to put an unforeseen question to.
func mayAsk(a *app) bool {
	wantsNoQuestion := a.shared.json || a.shared.dryRun || a.shared.yes
	return !wantsNoQuestion && isTerminal(a.Stdin) && isTerminal(a.Stderr)
}

// ask puts a question to the user, and fails where there is none to answer it.
func (a *app) ask(question string) (yes bool, err error) {
	a.out.Flush()
	if !isTerminal(a.Stdin) {
		return false, errors.New("nothing was changed: there is no terminal to ask on, so pass --yes")
	}
	if !a.shared.reveal {
		question = secret.Mask(question)
	}
	fmt.Fprint(a.Stderr, text.Sanitize(question), " [y/N] ")
	answer, _ := bufio.NewReader(a.Stdin).ReadString('\n') // no answer is a no
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", nil
}

// propose shows what would happen, and asks. A no is the error [failed].
func (a *app) propose(question string, plan ...rich.Line) error {
	if a.shared.json {
		return usagef("nothing was changed: ccdial does not ask with --json, so pass --yes")
	}
	a.out.print(plan...)
	yes, err := a.ask(question)
	if err == nil && !yes {
		a.out.printf("Nothing was changed.")
		return failed
	}
	return err
}

// changeQuestion follows the diff of a save.
const changeQuestion = "Make this change?"

func (a *app) diff(plan store.Result) []rich.Line {
	return report.DiffLines(a.loaded.Places, plan.Changes, a.secrets())
}

// askOrInterrupt is [app.ask] for a command that has taken over the interrupt. A no is the error
// [failed].
func askOrInterrupt(ctx context.Context, a *app, question string) error {
	answered := make(chan error, 1)
	go func() {
		yes, err := a.ask(question)
		if err == nil && !yes {
			err = failed
		}
		answered <- err
	}()
	select {
	case err := <-answered:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

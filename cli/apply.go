package cli

import (
	"errors"
	"fmt"
	"os"

	"ccdial/config/store"
	"ccdial/internal/paths"
	"ccdial/permit/gate"
)

type applyOptions struct {
	check bool
}

func applyCommand() command {
	opts := &applyOptions{}
	check := boolFlag(&opts.check, "check", "write nothing, and exit with 1 if anything would change")
	return command{
		name:     "apply",
		operands: "FILE",
		summary:  "Bring a scope in line with a partial settings file",
		flags:    append(changeFlags(), check),
		run:      with(opts, runApply),
		details: `Objects merge, lists gain what they lack, and null unsets. It is all or nothing, and
running it again changes nothing. A FILE of - is standard input.

  ssh host ccdial apply - < team.json`,
	}
}

func runApply(a *app, opts *applyOptions) error {
	file, err := a.file()
	if err != nil {
		return err
	}
	source, err := readSource(a, a.args[0])
	if err != nil {
		return err
	}
	if opts.check {
		a.shared.dryRun = true
	}
	result, err := a.save(saving{
		title:    "apply " + source.Name,
		edits:    source.Edits(file.Target, gate.Insertion()),
		settings: source.Settings(),
		showDiff: true,
	})
	if err != nil {
		return source.Locate(err)
	}
	if opts.check && len(result.Changes) > 0 {
		return failed
	}
	return nil
}

// readSource reads pipes too, as in apply <(curl …).
func readSource(a *app, name string) (store.Source, error) {
	places := a.loaded.Places
	if name == "-" {
		return store.ReadSource(places, "standard input", a.Stdin)
	}
	file, err := os.Open(paths.Abs(places.Home, places.Dir, name))
	if err != nil {
		return store.Source{}, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	defer file.Close()
	return store.ReadSource(places, name, file)
}

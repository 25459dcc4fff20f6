package cli

import (
	"ccdial/permit/policy"
	"ccdial/report"
)

// historyFlags returns the flags of check that go with --history.
func historyFlags(opts *pastOptions) []flag {
	const start = "with --history: "
	return append(opts.flags(start), boolFlag(&opts.all, "all", start+"list every call, in full"))
}

func checkHistory(a *app, opts pastOptions, trial policy.Trial) error {
	if a.shared.file != "" {
		return usagef("--history uses each project's own settings, so it goes without --file; try rules with --with")
	}
	past, err := readPast(a, opts)
	if err != nil {
		return err
	}
	past.options.Trial = trial
	result := report.NewReplay(past.Replay(past.settings, past.options), past.settings.Places)
	result.All = opts.all
	return a.show(result)
}

package cli

import (
	"cmp"
	"slices"

	"ccdial/config"
	"ccdial/config/store"
	"ccdial/permit/audit"
	"ccdial/report"
)

type auditOptions struct {
	fix  bool
	all  bool
	only []string
}

func auditCommands() []command {
	opts := &auditOptions{}
	only := listFlag(&opts.only, "only", "KIND",
		"with --fix, close only this kind: bypass, any-command, secret, sends or wider")
	for _, kind := range audit.Kinds {
		only.choices = append(only.choices, string(kind))
	}
	return []command{{
		name:    "audit",
		summary: "Find what your own set-up lets Claude do unasked",
		details: `Each finding comes with a call that would run. Secret files are found by name, here and
in the home folder, and are never opened. It exits with 1 while anything is open.

  ccdial audit --fix
  ccdial audit --fix --only any-command --only bypass`,
		run: with(opts, runAudit),
		flags: saveFlags(
			boolFlag(&opts.fix, "fix", "close what can be closed, after showing the diff"),
			only,
			boolFlag(&opts.all, "all", "list every finding"),
			managedFlag,
			yesFlag,
		),
	}}
}

// chosen returns the findings of the kinds that --only names.
func (o *auditOptions) chosen(found audit.Audit) []audit.Finding {
	return slices.DeleteFunc(slices.Clone(found.Findings), func(f audit.Finding) bool {
		return len(o.only) > 0 && !slices.Contains(o.only, string(f.Kind))
	})
}

func (o *auditOptions) result(settings *config.Config, found audit.Audit) report.Audit {
	result := report.NewAudit(settings, found)
	result.All = o.all
	result.Fixed = o.fix && (len(o.only) == 0 || slices.Contains(o.only, string(audit.Secret)))
	return result
}

func runAudit(a *app, opts *auditOptions) error {
	if !opts.fix && (len(opts.only) > 0 || a.shared.dryRun || a.shared.yes) {
		return usagef("--only, --dry-run and --yes go with --fix")
	}
	if opts.fix && a.shared.managed != "" {
		return usagef("--managed only tries a policy, so it goes without --fix")
	}
	if err := a.loadWorkingTrial(); err != nil {
		return err
	}
	writer := a.store()
	found := audit.Run(writer.Config)
	if opts.fix {
		return fixAudit(a, opts, writer, opts.chosen(found))
	}
	shown := found
	fix := audit.IdleFix(writer.Config, found)
	if fix != nil {
		shown = fix.Left
	}
	result := opts.result(writer.Config, shown)
	result.Fixed = fix != nil
	return cmp.Or(a.show(result), failedIf(len(found.Findings) > 0))
}

func fixAudit(a *app, opts *auditOptions, writer store.Store, findings []audit.Finding) error {
	fix, err := audit.Close(writer, findings)
	if err != nil {
		return err
	}
	for _, caution := range report.FixCautions(fix) {
		a.warn("%s", caution)
	}
	saved, err := a.saveFirst(saving{title: audit.FixTitle, edits: fix.Edits, confirm: true})
	if err != nil {
		return err
	}
	result := report.AuditFix{
		Saved: a.saved(saved),
		Audit: opts.result(saved.After(writer.Config), fix.Left),
	}
	return cmp.Or(a.show(result), failedIf(len(opts.chosen(fix.Left)) > 0))
}

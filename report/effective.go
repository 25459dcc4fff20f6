package report

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/human"
	"ccdial/internal/jsonedit"
	"ccdial/internal/rich"
)

// Effective is the merged settings, as Claude Code itself lists them.
type Effective struct {
	Effective *jsonedit.Value `json:"effective"`
	Refused   bool            `json:"refused"` // Claude Code would not start
	Reason    string          `json:"reason,omitempty"`
	Files     []MergedFile    `json:"files"`
	Release   Release         `json:"release"`

	settings *config.Config
	secrets  Secrets
}

// A MergedFile is what became of one file.
type MergedFile struct {
	Scope  schema.Scope `json:"scope"`
	Path   string       `json:"path"`
	State  config.State `json:"state"`
	Reason string       `json:"reason,omitempty"`
}

// NewEffective merges the settings.
func NewEffective(settings *config.Config, secrets Secrets) Effective {
	refusal := settings.Refusal()
	e := Effective{
		Effective: secrets.Value("", settings.Merged()),
		Refused:   refusal != nil,
		Reason:    errorText(refusal),
		Release:   NewRelease(settings),
		settings:  settings,
		secrets:   secrets,
	}
	for _, f := range settings.Files {
		e.Files = append(e.Files, MergedFile{f.Scope, f.Path, f.State, errorText(f.Problem())})
	}
	return e
}

// Lines gives the merged settings as JSON.
func (e Effective) Lines() []rich.Line { return jsonLines(e.Effective, e.secrets) }

// Cautions names the files that are missing from the merge, and the first such entry of the others.
func (e Effective) Cautions() []string {
	cautions := DroppedFiles(e.settings)
	for _, f := range e.settings.Distinct() {
		dropped := slices.DeleteFunc(slices.Clone(f.Issues), func(issue schema.Issue) bool {
			return issue.Effect != schema.LeftOut
		})
		if len(dropped) == 0 || f.State == config.NotLoaded {
			continue
		}
		count := human.Plural(len(dropped), "entry", "entries")
		first := dropped[0]
		cautions = append(cautions, fmt.Sprintf("Claude Code leaves out %s, starting at %s:%d: %v",
			count, e.settings.Short(f.Path), first.Value.Line(), first))
	}
	return cautions
}

// DroppedFiles gives a caution for each file that Claude Code does not load, and one if it is
// unverified which files it does, or unknown what the policy is.
func DroppedFiles(settings *config.Config) []string {
	var cautions []string
	if why := settings.Unverified(); why != nil {
		cautions = append(cautions, settings.Release.Caveat(why))
	}
	if hidden := settings.PolicyCaveat(); hidden != "" {
		cautions = append(cautions, hidden)
	}
	for _, f := range settings.Distinct() {
		if problem := f.Problem(); problem != nil {
			cautions = append(cautions, "Claude Code loads nothing from this file: "+settings.Shorten(problem))
		}
	}
	return cautions
}

package cli

import (
	"cmp"
	"slices"

	"ccdial/doctor"
	"ccdial/internal/rich"
	"ccdial/tui/settings"
)

const fixTitle = "doctor --fix"

// fix makes the doctor's repairs, and reports what is left.
func (c *call) fix(patient doctor.Patient) error {
	treatment := doctor.Fix(patient, c.has("grant"))
	if c.has("json") {
		return c.fixAsJSON(treatment)
	}
	canAsk := !c.has("yes") && !c.has("dry-run") && isTerminal(c.Stdin)
	held := slices.ContainsFunc(treatment.Left.Findings, func(f doctor.Finding) bool { return f.Grants != nil })
	switch {
	case c.has("grant"):
		c.printGrants("These repairs allow or run what nothing does today:", treatment)
	case held:
		whole := doctor.Fix(patient, true)
		if !canAsk {
			c.printGrants("These repairs need --grant, as they allow or run what nothing does today:", whole)
			break
		}
		c.printGrants("These repairs allow or run what nothing does today:", whole)
		yes, err := c.ask("Include them?")
		if err != nil {
			return err
		}
		if c.print(); yes {
			treatment = whole
		}
	}

	if len(treatment.Repaired) > 0 {
		if _, err := c.save(saving{title: fixTitle, edits: treatment.Edits(), confirm: true}); err != nil {
			return err
		}
		if c.print(); c.has("dry-run") {
			c.printf("Nothing was changed. After this repair:")
		}
	}
	c.printReport(c.trimmed(treatment.Left))
	return c.statusAfter(treatment)
}

// statusAfter counts the faults that a dry run leaves in place.
func (c *call) statusAfter(t doctor.Treatment) error {
	if c.has("dry-run") && len(t.Repaired) > 0 {
		return failed
	}
	return statusOf(t.Left)
}

// printGrants lists the repairs that grant something, each with all that no earlier one has named.
func (c *call) printGrants(heading string, t doctor.Treatment) {
	if t.Grants() == nil {
		return
	}
	c.printLines(rich.Line{rich.Warn(heading)})
	named := map[string]bool{}
	for _, f := range t.Repaired {
		if f.Grants == nil {
			continue
		}
		c.printLines(rich.Line{rich.Strong(settings.Place(c.loaded.Places, f) + ": "), rich.Plain(f.Fix)})
		for _, granted := range f.Grants {
			if !named[granted] {
				named[granted] = true
				c.printLines(settings.Grants([]string{granted})...)
			}
		}
	}
	c.print()
}

func (c *call) fixAsJSON(t doctor.Treatment) error {
	saved, err := c.saveForJSON(fixTitle, t.Edits())
	if err != nil {
		return err
	}
	return cmp.Or(c.printJSON(struct {
		doctor.Report
		Repaired []doctor.Finding `json:"repaired"`
		savedJSON
	}{c.trimmed(t.Left), t.Repaired, saved}), c.statusAfter(t))
}

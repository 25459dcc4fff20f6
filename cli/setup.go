package cli

import (
	"cmp"
	"os"
	"slices"

	"ccdial/config/schema"
	"ccdial/config/setup"
	"ccdial/internal/rich"
)

func setupCommands() []command {
	return []command{{
		name: "setup", operands: "[PART...]", run: runSetup, complete: func(*call) []string { return partNames() },
		summary: "Put ccdial's footer, alerts and gate into your settings, or take them out",
		details: "A PART is footer, alerts or gate; with none, all three. Setup changes only your User settings, shows the\n" +
			"diff and asks. It keeps your own hooks, remembers what it replaces, and can be repeated, as after moving ccdial.",
		flags: saveFlags(
			flag{name: "remove", help: "take ccdial's entries out, and put back what they replaced"},
			flag{name: "status", help: "show what is installed, and change nothing"},
			yesFlag,
		),
	}}
}

func partNames() (names []string) {
	for _, part := range setup.Parts {
		names = append(names, part.Name)
	}
	return names
}

// program returns the path under which settings should name this binary.
func (c *call) program() string {
	executable, _ := os.Executable() // without it, the name that was typed will do
	return setup.StablePath(c.Env, cmp.Or(executable, os.Args[0]), os.Args[0])
}

func (c *call) setupParts() ([]*setup.Part, error) {
	for _, name := range c.args {
		if !slices.Contains(partNames(), name) {
			return nil, usagef("setup has no part %q%s", name, schema.DidYouMean(schema.Nearest(name, partNames())))
		}
	}
	return slices.DeleteFunc(slices.Clone(setup.Parts), func(part *setup.Part) bool {
		return len(c.args) > 0 && !slices.Contains(c.args, part.Name)
	}), nil
}

func runSetup(c *call) error {
	if c.has("status") && c.has("remove") {
		return usagef("give only one of --status and --remove")
	}
	parts, partsErr := c.setupParts()
	writer, storeErr := c.store()
	if err := cmp.Or(partsErr, storeErr); err != nil {
		return err
	}
	installer := setup.Setup{Store: writer, Program: c.program()}
	if c.has("status") {
		return c.printSetupStatus(installer, parts)
	}
	makePlan := installer.Install
	if c.has("remove") {
		makePlan = installer.Remove
	}
	plan, err := makePlan(parts...)
	if err != nil {
		return err
	}

	if !c.has("json") {
		for _, warning := range plan.Warnings {
			c.warn("%s", warning)
		}
	}
	result := plan.Result
	ask := len(plan.Changes) > 0 && !c.has("yes") && !c.has("dry-run")
	if ask {
		err = c.confirm(result)
	}
	if err == nil && !c.has("dry-run") {
		result, err = plan.Commit(writer)
	}
	if err != nil {
		return err
	}
	if c.has("json") {
		result.Notes = append(result.Notes, plan.Warnings...)
	}
	return c.reportSave(saving{title: plan.Title}, result, !ask)
}

func (c *call) printSetupStatus(installer setup.Setup, parts []*setup.Part) error {
	if err := c.loaded.Files[0].Err; err != nil {
		return err
	}
	var statuses []setup.Status
	var table []rich.Line
	for _, part := range parts {
		status := installer.Status(part)
		statuses = append(statuses, status)
		name := part.Name
		for _, entry := range status.Entries {
			state := rich.Warn(entry.State.Words())
			if entry.State == setup.Installed {
				state = rich.Good(state.Text)
			}
			program := rich.Muted(c.loaded.Tilde(entry.Program))
			table = append(table, rich.Line{rich.Strong(name), rich.Plain(entry.Name), state, program})
			name = ""
		}
	}
	if c.has("json") {
		return c.printJSON(struct {
			Program string         `json:"program"`
			Parts   []setup.Status `json:"parts"`
		}{installer.Program, statuses})
	}
	c.printTable(table...)
	for _, status := range statuses {
		for _, warning := range status.Warnings {
			c.warn("%s", warning)
		}
	}
	return nil
}

// obstacles says what keeps Claude Code from running a part's hooks.
func (c *call) obstacles(part *setup.Part) []string {
	writer, err := c.store()
	if err != nil {
		return nil
	}
	return setup.Setup{Store: writer, Program: c.program()}.Status(part).Obstacles()
}

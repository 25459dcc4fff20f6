package cli

import (
	"fmt"
	"slices"

	"ccdial/config"
	"ccdial/internal/human"
	"ccdial/internal/rich"
	"ccdial/permit/policy"
	"ccdial/tui/permissions"
)

func tidyCommands() []command {
	return []command{{
		name: "tidy", summary: "Drop the permission rules that others in the same list cover", run: runTidy,
		flags: saveFlags(scopeFlag, fileFlag, flag{name: "all", help: "tidy the User, Project and Local files together"}, yesFlag),
		details: `Dropping a rule that is repeated or covered in its own list changes no verdict in any project.
Shell debris, and rules that only another file covers, could change one. They are offered one
by one on a terminal, and --yes leaves them alone. So is a rule under one that auto mode ignores,
such as Bash(npm run *), if your settings choose that mode; otherwise it is dropped, with a remark.`,
	}}
}

func runTidy(c *call) error {
	files, err := c.filesToTidy()
	if err != nil {
		return err
	}
	var dropped, left []policy.Surplus
	interactive := isTerminal(c.Stdin) && !c.has("yes") && !c.has("dry-run") && !c.has("json")
	for _, surplus := range policy.Tidy(c.loaded, files...) {
		drop := surplus.Caveat == ""
		if !c.has("json") && (drop || interactive) {
			c.printLines(permissions.TidyLines(c.loaded, &surplus, c.shownText)...)
		}
		if !drop && interactive {
			if drop, err = c.ask("Drop it?"); err != nil {
				return err
			}
		}
		if drop {
			dropped = append(dropped, surplus)
		} else if !interactive {
			left = append(left, surplus)
		}
	}

	title := policy.DropTitle(dropped)
	if c.has("json") {
		saved, err := c.saveForJSON(title, policy.Drop(dropped))
		if err != nil {
			return err
		}
		return c.printJSON(tidyJSON{saved, c.surplusJSON(dropped), c.surplusJSON(left)})
	}
	if _, err := c.save(saving{title: title, edits: policy.Drop(dropped), confirm: true}); err != nil {
		return err
	}
	if len(left) > 0 {
		c.printLines(nil, rich.Line{rich.Strong("Left for you to judge; ccdial tidy on a terminal offers each:")})
		for _, surplus := range left {
			c.printLines(permissions.TidyLines(c.loaded, &surplus, c.shownText)...)
		}
	}
	c.pointToOtherFiles(files)
	return nil
}

func (c *call) filesToTidy() ([]*config.File, error) {
	file, err := c.file("permissions")
	if err != nil {
		return nil, err
	}
	if c.has("all") {
		c.warnOfDroppedFiles()
		return policy.EditableFiles(c.loaded), nil
	}
	if problem := file.Problem(); problem != nil {
		return nil, fmt.Errorf("%w; the file does not load, and ccdial doctor shows how to repair it", problem)
	}
	if file.State == config.Missing && c.has("file") {
		return nil, fmt.Errorf("%s does not exist", file.Path)
	}
	return []*config.File{file}, nil
}

func (c *call) pointToOtherFiles(tidied []*config.File) {
	for _, f := range policy.EditableFiles(c.loaded) {
		if slices.Contains(tidied, f) {
			continue
		}
		if surplus := policy.Tidy(c.loaded, f); len(surplus) > 0 {
			count := human.Plural(len(surplus), "rule", "rules")
			c.printLines(rich.Line{rich.Muted(c.loaded.Short(f.Path) + " could lose " + count + ": ccdial tidy --all")})
		}
	}
}

type tidyJSON struct {
	savedJSON
	Dropped []surplusJSON `json:"dropped"`
	Offered []surplusJSON `json:"offered"`
}

type surplusJSON struct {
	ruleJSON
	CoveredBy  *ruleJSON `json:"coveredBy,omitempty"`
	Caveat     string    `json:"caveat,omitempty"`
	Classified bool      `json:"classifiedInAutoMode,omitempty"`
}

func (c *call) surplusJSON(rules []policy.Surplus) []surplusJSON {
	answers := []surplusJSON{}
	for _, s := range rules {
		answer := surplusJSON{ruleJSON: c.ruleJSON(s.Entry), Caveat: s.Caveat, Classified: s.Classified}
		if by := s.By; by != nil {
			answer.CoveredBy = new(c.ruleJSON(*by))
		}
		answers = append(answers, answer)
	}
	return answers
}

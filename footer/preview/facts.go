package preview

import (
	"fmt"

	"ccdial/config"
	"ccdial/internal/secret"
)

// A Fact is one line of the report under a preview.
type Fact struct {
	Name, Text string // the name is "" on the later lines of a list
	Bad        bool
}

// Facts describes a run of the command.
func (command Command) Facts(c *config.Config, r Result) []Fact {
	facts := []Fact{
		{Name: "Command", Text: secret.Mask(command.Text)},
		{Name: "From", Text: command.File.Scope.Title() + ", " + c.Short(command.File.Path)},
		{Name: "Took", Text: fmt.Sprintf("%.1f ms", r.Took.Seconds()*1000)},
	}
	if r.Dir != c.Dir {
		facts = append(facts, Fact{Name: "Ran in", Text: c.Tilde(r.Dir) + ", as this folder is not trusted"})
	}
	list := func(name string, lines []string) {
		for _, line := range lines {
			facts, name = append(facts, Fact{Name: name, Text: line}), ""
		}
	}
	list("Links", r.Links())
	if r.Failure != "" {
		facts = append(facts, Fact{"Failed", r.Failure + ", so Claude Code would leave the row blank", true})
	}
	list("Stderr", r.Stderr)
	return facts
}

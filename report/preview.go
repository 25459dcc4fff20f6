package report

import (
	"fmt"

	"ccdial/config"
	"ccdial/footer/preview"
	"ccdial/internal/rich"
)

// A Preview is one run of a statusLine command.
type Preview struct {
	Command      string   `json:"command"`
	File         string   `json:"file"`
	Rows         []string `json:"rows"`
	Links        []string `json:"links,omitempty"`
	Milliseconds float64  `json:"milliseconds"`
	Failure      string   `json:"failure,omitempty"`
	Stderr       []string `json:"stderr,omitempty"`

	origin    string
	elsewhere string // where it ran, if not in the starting folder
}

// NewPreview describes a run of the command.
func NewPreview(c *config.Config, command preview.Command, result preview.Result) Preview {
	p := Preview{
		Command:      command.Text,
		File:         command.File.Path,
		Rows:         []string{},
		Links:        result.Links(),
		Milliseconds: result.Took.Seconds() * 1000,
		Failure:      result.Failure,
		Stderr:       result.Stderr,
		origin:       command.File.Scope.Title() + ", " + c.Short(command.File.Path),
	}
	for _, row := range result.Rows {
		p.Rows = append(p.Rows, row.String())
	}
	if result.Dir != c.Dir {
		p.elsewhere = c.Tilde(result.Dir)
	}
	return p
}

// Lines gives the facts that go under the rows. Each face draws the rows in its own way.
func (p Preview) Lines() []rich.Line {
	facts := []rich.Fact{
		rich.NewFact("Command", rich.Plain(p.Command)),
		rich.NewFact("From", rich.Plain(p.origin)),
		rich.NewFact("Took", rich.Plain(fmt.Sprintf("%.1f ms", p.Milliseconds))),
	}
	addList := func(label string, values []string) {
		for _, value := range values {
			facts = append(facts, rich.NewFact(label, rich.Plain(value)))
			label = ""
		}
	}
	if p.elsewhere != "" {
		facts = append(
			facts, rich.NewFact("Ran in", rich.Plain(p.elsewhere+", as this folder is not trusted")),
		)
	}
	addList("Links", p.Links)
	if p.Failure != "" {
		facts = append(
			facts,
			rich.NewFact("Failed", rich.Bad(p.Failure+", so Claude Code would leave the row blank")),
		)
	}
	addList("Stderr", p.Stderr)
	return rich.Facts(facts...)
}

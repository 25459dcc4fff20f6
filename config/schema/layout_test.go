package schema

import (
	"slices"
	"testing"
)

func TestHeadingsNameSettingsOfTheirPane(t *testing.T) {
	listed := map[string]bool{}
	for _, heading := range Headings {
		for _, key := range heading.Keys {
			s, err := Newest().Lookup(key)
			if err != nil || s.Pane != heading.Pane || listed[key] {
				t.Errorf("%s under %s is unknown, of another pane, or listed twice", key, heading.Title)
			}
			listed[key] = true
		}
	}
}

func TestMeaningsExplainEveryChoice(t *testing.T) {
	for _, s := range Newest().Everything() {
		var explained []string
		for _, meaning := range s.Meanings {
			explained = append(explained, meaning.Choice)
		}
		if explained != nil && !slices.Equal(explained, s.Choices) {
			t.Errorf("%s explains %v, and its choices are %v", s.Key(), explained, s.Choices)
		}
	}
}

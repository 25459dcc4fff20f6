package report

import (
	"fmt"
	"strings"

	"ccdial/claude/mcp"
	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/permit"
)

// An UnmatchedRule is a permission rule for a tool that its server does not have.
type UnmatchedRule struct {
	PlacedRule
	Meant string `json:"meant,omitempty"` // the rule for the tool of the nearest name
}

// WithRules holds the rules in force against the tools of a server, if those are known.
func (s Server) WithRules(rules []permit.Entry) Server {
	if s.Status != mcp.Connected || len(s.Tools) == 0 {
		return s
	}
	s.denied = map[string]bool{}
	prefix := s.ToolPrefix()
	var names []string
	for _, tool := range s.Tools {
		names = append(names, strings.TrimPrefix(tool.Rule, prefix))
	}
	for _, entry := range rules {
		matches := false
		for _, tool := range s.Tools {
			if !permit.NamesTool(entry.Tool, tool.Rule) {
				continue
			}
			matches = true
			if entry.List == rule.Deny && entry.Bare() {
				s.denied[tool.Rule] = true
			}
		}
		name, isOfServer := strings.CutPrefix(entry.Tool, prefix)
		if matches || !isOfServer {
			continue
		}
		unmatched := UnmatchedRule{PlacedRule: newPlacedRule(entry)}
		if nearest := schema.Nearest(name, names); nearest != "" {
			unmatched.Meant = prefix + nearest
		}
		s.Unmatched = append(s.Unmatched, unmatched)
	}
	return s
}

// RuleCautions has a sentence for each rule that matches none of the server's tools.
func (s Server) RuleCautions() (cautions []string) {
	for _, r := range s.Unmatched {
		cautions = append(cautions, fmt.Sprintf("the %s rule %s (%s) matches no tool of %s%s",
			r.List, r.Rule, whereWritten(s.places, r.File, r.Line), s.Name, schema.DidYouMean(r.Meant)))
	}
	return cautions
}

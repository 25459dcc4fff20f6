// Package permit predicts whether Claude Code allows a tool call, asks about
// it or denies it. Rules and a call go in; a verdict and its reasons come out.
// It reads no settings: package policy finds the rules that are in force.
//
// [Checker.Check] takes Claude Code's own steps. A deny rule for the whole tool
// ends the matter. Otherwise the tool's own check grades each part of the call
// (bash.go, files.go, web.go, tools.go), and then the other rules for the whole
// tool and the mode settle each grade into a decision.
package permit

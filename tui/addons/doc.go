// Package addons is the pages for what ccdial adds to Claude Code: setup, the footer's
// editor, alerts, and the gate with its rules and log.
package addons

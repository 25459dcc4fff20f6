package fake

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

// printVersion is logged only for a fake that claims a release of its own.
func printVersion() int {
	release := os.Getenv("FAKE_CLAUDE_RELEASE")
	if release == "" {
		release = schema.NewestRelease
	} else {
		record("claude --version")
	}
	fmt.Println(release, "(Claude Code)")
	return 0
}

// readUserSettings answers get_settings as a release that checks some keys, and keeps all others.
func readUserSettings(takes *jsonedit.Value) *jsonedit.Value {
	file := filepath.Join(os.Getenv("CLAUDE_CONFIG_DIR"), "settings.json")
	settings := readJSON(file)
	sources := []object{}
	var faults []object
	for _, key := range takes.Fields() {
		value := settings.Get(strings.Split(key.Name, ".")...)
		isIt := func(taken *jsonedit.Value) bool { return jsonedit.Equal(taken, value) }
		if value != nil && !slices.ContainsFunc(key.Value.List(), isIt) {
			message := "Invalid value. Expected one of: " + key.Value.Inline()
			faults = append(faults, object{"file": file, "path": key.Name, "message": message})
		}
	}
	if settings != nil && faults == nil {
		record("read " + settings.String())
		sources = append(sources, object{"source": "userSettings", "settings": settings})
	}
	return toValue(object{"sources": sources, "errors": faults})
}

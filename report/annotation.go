package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// annotate writes the workflow command by which GitHub marks a place in a file.
// The properties are those after the file: "line=3,title=…".
func annotate(places config.Places, level, path, properties string, message ...string) rich.Line {
	workspace := cmp.Or(places.Env.Get("GITHUB_WORKSPACE"), places.Git.Checkout, places.Dir)
	if inside, ok := paths.Inside(workspace, path); ok {
		path = filepath.ToSlash(inside)
	}
	path = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(text.Sanitize(path))
	escaped := make([]string, len(message))
	for i, line := range message {
		escaped[i] = strings.ReplaceAll(text.Sanitize(line), "%", "%25")
	}
	body := strings.Join(escaped, "%0A")
	return rich.Verbatim(fmt.Sprintf("::%s file=%s,%s::%s", level, path, properties, body))
}

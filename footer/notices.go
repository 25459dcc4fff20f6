package footer

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

func notices(c *config.Config, started, now time.Time) []string {
	all := []string{notLoaded(c), needsSignIn(c, started, now)}
	return slices.DeleteFunc(all, func(notice string) bool { return notice == "" })
}

func notLoaded(c *config.Config) string {
	dropped := slices.DeleteFunc(c.Distinct(), func(f *config.File) bool {
		return f.State != config.NotLoaded
	})
	switch len(dropped) {
	case 0:
		return ""
	case 1:
		line := faultLine(dropped[0])
		return dropped[0].Scope.Title() + " settings not loaded" + when(
			line > 0, " (line "+strconv.Itoa(line)+")",
		)
	}
	return strconv.Itoa(len(dropped)) + " settings files not loaded"
}

func faultLine(f *config.File) int {
	if syntax, ok := errors.AsType[*jsonedit.SyntaxError](f.Err); ok {
		return syntax.Line
	}
	for _, issue := range f.Issues {
		if issue.Effect == schema.FileDropped {
			return issue.Value.Line()
		}
	}
	return 0
}

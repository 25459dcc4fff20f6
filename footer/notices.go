package footer

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
)

func notices(c *config.Config, stateDir string, started, now time.Time) []string {
	all := []string{notLoaded(c), changedOutside(c.Places, stateDir), needsSignIn(c, started, now)}
	return slices.DeleteFunc(all, func(notice string) bool { return notice == "" })
}

// changedOutside names what another program has done, until the user has seen it in the history.
func changedOutside(places config.Places, stateDir string) string {
	if stateDir == "" {
		return ""
	}
	places.StateDir = stateDir
	alarms := store.Alarms(places)
	if len(alarms) == 0 {
		return ""
	}
	return store.DescribeAlarms(alarms) + " (ccdial history)"
}

func droppedFiles(c *config.Config) []*config.File {
	return slices.DeleteFunc(c.Distinct(), func(f *config.File) bool { return f.State != config.NotLoaded })
}

func notLoaded(c *config.Config) string {
	dropped := droppedFiles(c)
	if len(dropped) == 0 {
		return ""
	}
	files := strconv.Itoa(len(dropped)) + " settings files"
	where := ""
	if len(dropped) == 1 {
		files = dropped[0].Scope.Title() + " settings"
		line := faultLine(dropped[0])
		where = when(line > 0, " (line "+strconv.Itoa(line)+")")
	}
	isCertain := func(f *config.File) bool { return f.Unverified == nil }
	if c.Release.IsNewer() && !slices.ContainsFunc(dropped, isCertain) {
		return files + " may not load (ccdial doctor)" // the doctor asks the release, and that is remembered
	}
	return files + " not loaded" + where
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

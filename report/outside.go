package report

import (
	"slices"
	"strconv"

	"ccdial/config/store"
	"ccdial/internal/rich"
	"ccdial/internal/text"
)

// AlarmNotice is what the header says of alarms. Its first span can be dropped for room.
func AlarmNotice(alarms []store.Alarm) rich.Line {
	const maxWidth = 48
	if len(alarms) == 0 {
		return nil
	}
	words := text.Cut(text.Sanitize(store.DescribeAlarms(alarms)), maxWidth)
	return rich.Line{rich.Warn(words + " · "), rich.Warn("changed outside, see History")}
}

// AlarmCaution is what a command says of alarms.
func AlarmCaution(alarms []store.Alarm) string {
	command := "ccdial history"
	id := alarms[0].ID
	if !slices.ContainsFunc(alarms, func(other store.Alarm) bool { return other.ID != id }) {
		command += " " + strconv.Itoa(id)
	}
	return "changed outside ccdial: " + store.DescribeAlarms(alarms) + "; see " + command
}

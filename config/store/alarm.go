package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"ccdial/config"
	"ccdial/internal/paths"
	"ccdial/internal/safefile"
)

// An Alarm says that another program has removed a protection or brought a new command.
// It lasts until its history entry has been seen.
type Alarm struct {
	ID      int    `json:"id"`
	Words   string `json:"words"`             // "26 deny rules removed", with secrets masked
	Project string `json:"project,omitempty"` // the folder in which it counts, or "" for all
}

// The alarms are kept apart from the history, so that while there are none it costs the footer one
// failed open to learn so.
type savedAlarms struct {
	Version int     `json:"version"`
	Alarms  []Alarm `json:"alarms"`
}

func alarmsPath(stateDir string) string { return filepath.Join(stateDir, "alarms.json") }

func readAlarms(stateDir string) []Alarm {
	const maxSize = 1 << 20
	var saved savedAlarms
	if data, err := safefile.Read(alarmsPath(stateDir), maxSize); err == nil {
		json.Unmarshal(data, &saved) // a damaged file holds none
	}
	return saved.Alarms
}

// Alarms lists those that count in the starting folder, newest entry first.
func Alarms(places config.Places) []Alarm {
	return slices.DeleteFunc(readAlarms(places.StateDir), func(a Alarm) bool {
		isHere := paths.IsInside(a.Project, places.Dir) || a.Project == places.Git.Root
		return a.Project != "" && !isHere
	})
}

// Unseen lists the entries that have an alarm, in any folder.
func (s Store) Unseen() (ids []int) {
	for _, alarm := range readAlarms(s.Config.StateDir) {
		ids = append(ids, alarm.ID)
	}
	return slices.Compact(ids)
}

// MarkSeen ends the alarms of entries that a person has been shown.
func (s Store) MarkSeen(ids ...int) {
	isSeen := func(a Alarm) bool { return slices.Contains(ids, a.ID) }
	if slices.ContainsFunc(readAlarms(s.Config.StateDir), isSeen) {
		s.changeAlarms(func(alarms []Alarm) []Alarm { return slices.DeleteFunc(alarms, isSeen) })
	}
}

func (s Store) raiseAlarms(id int, phrases []phrase) {
	const maxAlarms = 50
	var raised []Alarm
	for _, p := range phrases {
		if p.weight != harmless {
			raised = append(raised, Alarm{ID: id, Words: p.words, Project: p.project})
		}
	}
	if raised == nil {
		return
	}
	s.changeAlarms(func(older []Alarm) []Alarm {
		all := append(raised, older...)
		return all[:min(len(all), maxAlarms)]
	})
}

func (s Store) changeAlarms(change func([]Alarm) []Alarm) {
	path := alarmsPath(s.Config.StateDir)
	lock, err := safefile.Acquire(s.lockDir(), path, maxLockWait)
	if err != nil {
		return
	}
	defer lock.Release()
	alarms := change(readAlarms(s.Config.StateDir))
	if len(alarms) == 0 {
		os.Remove(path)
		return
	}
	if data, err := json.Marshal(savedAlarms{Version: historyVersion, Alarms: alarms}); err == nil {
		safefile.WriteState(path, data)
	}
}

// DescribeAlarms names the first, and counts the others.
func DescribeAlarms(alarms []Alarm) string {
	var words []string
	for _, alarm := range alarms {
		words = append(words, alarm.Words)
	}
	return firstFew(words, 1, " ")
}

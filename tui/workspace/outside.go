package workspace

import (
	"context"
	"slices"
	"time"

	"ccdial/config/store"
)

// This catches what [config.Config.Changed] does not cover: .mcp.json, and the alarms that another
// ccdial raises or ends.
const outsideInterval = 2 * time.Second

// An outsideLook is the outcome of one look for changes by others.
type outsideLook struct {
	isRecorded bool
	alarms     []store.Alarm
}

// Alarms lists the changes by others that the user has yet to see.
func (w *Workspace) Alarms() []store.Alarm { return w.outside.Value.alarms }

// LookOutside records, in the background, what other programs have changed. It happens by itself
// while the screen is open.
func (w *Workspace) LookOutside() {
	if w.host == nil {
		return
	}
	if w.outside.Loading() {
		w.looksAgain = true
		return
	}
	writer := w.Store()
	before := w.Alarms()
	look := func(context.Context) (outsideLook, error) {
		isRecorded := writer.NoteOutside()
		return outsideLook{isRecorded, store.Alarms(writer.Config.Places)}, nil
	}
	w.looksAgain = false
	w.outside.Load(w.host, look, func() {
		if w.outside.Value.isRecorded || !slices.Equal(before, w.Alarms()) {
			w.tellListeners()
		}
		if w.looksAgain {
			w.LookOutside()
		}
	})
}

package settings

import (
	"path/filepath"
	"testing"
	"time"

	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/config/store"
	"ccdial/internal/jsonedit"
	"ccdial/tui/tuitest"
	"ccdial/tui/workspace"
)

func TestUndoingAChosenChange(t *testing.T) {
	home := t.TempDir()
	places, err := config.Locate(config.Env{"HOME=" + home, "CCDIAL_MANAGED_DIR=" + home + "/managed"}, home)
	if err != nil {
		t.Fatal(err)
	}
	ws := workspace.New(config.Load(places), func() time.Time { return time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC) })
	for _, key := range []string{"model", "language"} {
		if _, err := ws.Store().Commit("set "+key, store.Set(places.UserFile(), []string{key}, jsonedit.NewString("x"))); err != nil {
			t.Fatal(err)
		}
	}
	s := tuitest.ShowPage(t, 80, 24, NewHistory(ws))
	s.Press("down", "u")
	s.Want("› 1 ") // although the undo has added a row above
	s.Golden("history-undone")
	if got := ws.Config.Merged().String(); got != `{"language":"x"}` {
		t.Errorf("the settings are %s", got)
	}
	tuitest.ShowPage(t, 80, 24, NewHistoryAt(ws, 2)).Want("› 2 ")

	other := config.Target{Scope: schema.Project, Path: filepath.Join(home, "api", "settings.json")}
	if _, err := ws.Store().Commit("set model", store.Set(other, []string{"model"}, jsonedit.NewString("x"))); err != nil {
		t.Fatal(err)
	}
	tuitest.ShowPage(t, 80, 24, NewHistory(ws)).Want("set model in " + places.Short(other.Path) + ": x (was unset)")
}

package screen

import (
	"testing"

	"ccdial/internal/rich"
)

func TestPrintMasksBeforeItCuts(t *testing.T) {
	const address = "db://app:hunter2hunter2@example.com"
	var grid Grid
	r := grid.Reset(16, 2)
	r.Print(0, 0, address, rich.PlainStyle)
	r.PrintUnmasked(0, 1, address, rich.PlainStyle)
	if got, want := grid.String(), "db://app:[redac…\ndb://app:hunter…\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

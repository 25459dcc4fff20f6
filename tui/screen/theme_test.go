package screen

import (
	"slices"
	"testing"

	"ccdial/config/schema"
	"ccdial/internal/rich"
)

func TestThePreferenceOffersEveryTheme(t *testing.T) {
	var names []string
	for _, theme := range Themes {
		names = append(names, theme.Name)
	}
	if offered := schema.Newest().Known("presentation", "theme").Choices; !slices.Equal(offered, names) {
		t.Errorf("the preference offers %v, and the themes are %v", offered, names)
	}
}

func TestColoursStayApartAtEveryDepth(t *testing.T) {
	for _, theme := range Themes {
		for depth := rich.Colors16; depth <= rich.TrueColor && !theme.colorless; depth++ {
			seen := map[rich.Style]bool{rich.PlainStyle: true}
			for _, s := range []rich.Style{rich.AccentStyle, rich.GoodStyle, rich.WarnStyle, rich.BadStyle} {
				seen[theme.Apply(s).At(depth)] = true
			}
			if len(seen) != 5 {
				t.Errorf("%s at depth %d has only %v", theme.Name, depth, seen)
			}
		}
	}
}

package secret

import (
	"strings"
	"testing"
)

func TestMaskStartIsTheStartOfMask(t *testing.T) {
	const maxBytes = 200
	token := "ghp_" + strings.Repeat("a1B2c3D4e", 4)
	for _, text := range []string{
		"short " + token,
		strings.Repeat("x ", 90) + token + strings.Repeat(" more", 50_000),
		"password=" + strings.Repeat("z", 16<<10) + strings.Repeat(" "+token, 5000),
	} {
		start, isCut := MaskStart(text, maxBytes)
		whole := Mask(text)
		if !strings.HasPrefix(whole, start) || isCut != (start != whole) || len(start) > maxBytes {
			t.Errorf("%.30s… starts with %q, cut: %v", text, start, isCut)
		}
	}
}

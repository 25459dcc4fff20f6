package diff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestHunks(t *testing.T) {
	lines := func(letters string) string { return strings.Join(strings.Split(letters, ""), "\n") + "\n" }
	for _, c := range []struct{ old, new, want string }{
		{lines("abc"), lines("abc"), ""},
		{"key 1\n", "key 2\n", "@@ -1,1 +1,1 @@\n-key *\n+key *\n"},
		{"", lines("a"), "@@ -0,0 +1,1 @@\n+a\n"},
		{lines("abcdefghij"), lines("aBcdefghi"), "@@ -1,4 +1,4 @@\n a\n-b\n+B\n c\n d\n@@ -8,3 +8,2 @@\n h\n i\n-j\n"},
		{lines("abcdef"), lines("AbcdeF"), "@@ -1,6 +1,6 @@\n-a\n+A\n b\n c\n d\n e\n-f\n+F\n"},
	} {
		if got := Hunks(c.old, c.new, strings.NewReplacer("1", "*", "2", "*").Replace); got != c.want {
			t.Errorf("Hunks(%q, %q) = %q, want %q", c.old, c.new, got, c.want)
		}
	}
}

func TestAlignPairsEqualElementsInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() []string {
		elements := make([]string, r.IntN(20))
		for i := range elements {
			elements[i] = string(rune('a' + r.IntN(12)))
		}
		return elements
	}
	for range 5000 {
		old, new, last := random(), random(), Pair{-1, -1}
		for _, p := range Align(old, new) {
			if p.Old <= last.Old || p.New <= last.New || old[p.Old] != new[p.New] {
				t.Fatalf("Align(%q, %q) gave %v after %v", old, new, p, last)
			}
			last = p
		}
	}
}

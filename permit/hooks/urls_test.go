package hooks

import "testing"

// As recorded from Claude Code 2.1.358, but for the last two.
func TestAllowedURLsAreComparedPartByPart(t *testing.T) {
	const address = "http://127.0.0.1:8765/a"
	for _, test := range []struct {
		pattern, address string
		want             bool
	}{
		{"*", address, true},
		{"http://127.0.0.1:8765", address, true},
		{"http://127.0.0.1:8765/", address, false},
		{"http://127.0.0.1:*", address, true},
		{"http://127.0.0.1/*", address, false},
		{"*://127.0.0.1:8765/*", address, true},
		{"http://*/a", address, true},
		{"http://*a", address, false},
		{"*/a", address, false},
		{"127.0.0.1:8765/*", address, false},
		{"HTTP://LOCALHOST:8765/a", "http://localhost:8765/a", true},
		{"http://127.0.0.1:8765/A*", address, false},
		{address, address + "?b=1", false},
		{"http://127.0.0.1:8765/x/*", "http://127.0.0.1:8765/x/../a", false},
		{"https://hooks.example/*", "https://hooks.example:443/a", true},
		{"https://*.hooks.example/*", "https://other.example/a.hooks.example/b", false},
	} {
		if got := matchesURL(test.pattern, test.address); got != test.want {
			t.Errorf("%s against %s: got %v", test.pattern, test.address, got)
		}
	}
}

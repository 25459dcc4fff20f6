package text

import "testing"

func TestTagged(t *testing.T) {
	const scotland = "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	const hi = "\U000E0068\U000E0069"
	for input, want := range map[string]string{
		"plain":             "",
		scotland:            "",
		"a" + hi + " " + hi: "hihi",
		scotland + " " + hi: "hi",
		"\U0001F3F4" + hi:   "hi",
	} {
		if got, _ := Tagged(input); got != want {
			t.Errorf("%+q: got %q, want %q", input, got, want)
		}
	}
}

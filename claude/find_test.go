//go:build unix

package claude_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccdial/claude"
	"ccdial/claude/fake"
	"ccdial/config"
)

func TestFindTakesNothingFromAnUntrustedProject(t *testing.T) {
	tests := []struct {
		name, start, path string
		trusted           bool
		want              string // the folder of the program, or "" for none
	}{
		{name: "relative", start: "project/bin", path: ".::../bin", trusted: true},
		{name: "inside", start: "project", path: "~/project/bin:~/bin", want: "bin"},
		{name: "inside, trusted", start: "project", path: "~/project/bin:~/bin", trusted: true, want: "project/bin"},
		{name: "linked program", start: "project", path: "~/links"},
		{name: "linked folder", start: "project", path: "~/shortcut"},
		{name: "the project's link out", start: "project", path: "~/project/out"},
		{name: "elsewhere in the checkout", start: "checkout/src", path: "~/checkout/bin"},
		{name: "modules above", start: "project/bin", path: "~/project/node_modules/.bin"},
		{name: "from the home folder", start: ".", path: "~/bin", want: "bin"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := map[string]string{"checkout/.git/HEAD": "", "checkout/src/a": "", "links/a": ""}
			if !test.trusted {
				files[".claude.json"] = "{}"
			}
			folders := []string{"bin", "project/bin", "project/node_modules/.bin", "checkout/bin"}
			for _, folder := range folders {
				files[folder+"/claude"] = "#!/bin/sh\n"
			}
			home := fake.Project(t, files).Home
			t.Chdir(home)
			must := func(err error) {
				if err != nil {
					t.Fatal(err)
				}
			}
			for _, folder := range folders {
				must(os.Chmod(folder+"/claude", 0o700))
			}
			must(os.Symlink("../project/bin/claude", "links/claude"))
			must(os.Symlink("project/bin", "shortcut"))
			must(os.Symlink("../bin", "project/out"))
			t.Chdir(test.start)
			path := strings.ReplaceAll(test.path, "~", home)
			places, err := config.Locate(config.Env{"HOME=" + home, "PATH=" + path}, ".")
			must(err)

			want := ""
			if test.want != "" {
				want = filepath.Join(home, test.want, "claude")
			}
			if got, _ := claude.Find(places); got != want {
				t.Errorf("found %q, want %q", got, want)
			}
			first, _, _ := strings.Cut(claude.SearchPath(places), ":")
			if first != strings.TrimSuffix(want, "/claude") {
				t.Errorf("a child's PATH starts with %q", first)
			}
		})
	}
}

//go:build linux || darwin

package testscript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ccdial/testscript/terminal"
)

const (
	pictureScenario = "testdata/script/readme-picture.txtar"
	guideWorld      = "testdata/docs/guide.txtar"
)

// timeOfDay matches the time of a history entry, which an example cannot foresee.
const timeOfDay = `[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}`

// exampleScript runs a command, and fails only on wrong usage.
const exampleScript = `{ %s
} >"$WORK/printed" 2>&1
status=$?
sed -E 's/` + timeOfDay + `/TIME/g' "$WORK/printed"
[ $status -lt 2 ]`

func readPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../docs/*.md")
	developers, _ := filepath.Glob("../docs/dev/*.md")
	pages := make(map[string]string)
	for _, path := range slices.Concat(paths, developers, []string{"../README.md", "../CHANGELOG.md"}) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(data)
	}
	return pages
}

// readPictures parts the files that the scenario starts with from its styled screens.
func readPictures(t *testing.T) (world, pictures []txtar.File) {
	archive, err := txtar.ParseFile(pictureScenario)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if strings.HasSuffix(file.Name, ".picture") {
			pictures = append(pictures, file)
		} else {
			world = append(world, file)
		}
	}
	return world, pictures
}

func TestReadmeShowsTheRealScreen(t *testing.T) {
	_, pictures := readPictures(t)
	for _, picture := range pictures {
		path := "docs/pictures/" + strings.TrimSuffix(picture.Name, ".picture") + ".svg"
		want := terminal.SVG(string(picture.Data))
		if *update {
			if err := os.WriteFile("../"+path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if have, _ := os.ReadFile("../" + path); string(have) != want {
			t.Errorf("%s is not the screen of %s; -update draws it again", path, pictureScenario)
		}
		if !strings.Contains(readPages(t)["../README.md"], "("+path+")") {
			t.Errorf("README.md does not show %s", path)
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	pages := readPages(t)
	for path := range pages {
		link := "(" + strings.TrimPrefix(path, "../") + ")"
		if path != "../README.md" && !strings.Contains(pages["../README.md"], link) {
			t.Errorf("README.md has no link to %s", link)
		}
	}
}

func TestDocLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)
	for path, page := range readPages(t) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

// TestDocExamples makes a scenario of each page. A command in a console block must print what the
// page says. One in an sh block may be refused, as the page's folders and plugins are not there,
// but must be one that ccdial understands. The guide has files of its own, in guideWorld.
func TestDocExamples(t *testing.T) {
	folder := t.TempDir()
	world, _ := readPictures(t)
	guide, err := txtar.ParseFile(guideWorld)
	if err != nil {
		t.Fatal(err)
	}
	times := regexp.MustCompile(timeOfDay)
	blocks := regexp.MustCompile("(?ms)^```(sh|console)\n(.*?)^```$")
	commands := regexp.MustCompile(`(?m)^ccdial (?:[^'\n#]|'[^']*')*`)
	// The examples turn the sandbox on, which needs these two programs to be there.
	const start = "cd $HOME/shop\nfake claude\n" +
		"exec sh -c 'echo \"#!/bin/sh\" >$WORK/bin/bwrap'\ncp $WORK/bin/bwrap $WORK/bin/socat\n" +
		"exec chmod +x $WORK/bin/bwrap $WORK/bin/socat\n"
	for path, page := range readPages(t) {
		scenario := &txtar.Archive{Comment: []byte(start), Files: slices.Clone(world)}
		if path == "../docs/guide.md" {
			scenario.Comment = append(scenario.Comment, guide.Comment...)
			scenario.Files = guide.Files
		}
		add := func(command, check, want string) {
			name := fmt.Sprint("example", len(scenario.Files))
			scenario.Files = append(scenario.Files,
				txtar.File{Name: name + ".sh", Data: fmt.Appendf(nil, exampleScript, command)},
				txtar.File{Name: name + ".out", Data: []byte(times.ReplaceAllString(want, "TIME"))})
			scenario.Comment = fmt.Appendf(scenario.Comment, "exec sh $WORK/%s.sh\n%s\n", name, strings.ReplaceAll(check, "NAME", name))
		}
		for _, block := range blocks.FindAllStringSubmatch(page, -1) {
			if block[1] == "sh" {
				for _, command := range commands.FindAllString(block[2], -1) {
					add(command, "! stdout 'unknown setting|: expected '", "")
				}
				continue
			}
			for _, step := range strings.Split("\n"+block[2], "\n$ ")[1:] {
				command, output, _ := strings.Cut(step, "\n")
				output = strings.TrimRight(output, "\n")
				if output != "" {
					output += "\n"
				}
				add(command, "cmp stdout $WORK/NAME.out", output)
			}
		}
		name := "docs-" + strings.TrimSuffix(filepath.Base(path), ".md") + ".txtar"
		if err := os.WriteFile(filepath.Join(folder, name), txtar.Format(scenario), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	runScenarios(t, folder, false)
}

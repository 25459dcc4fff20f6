//go:build linux || darwin

package testscript_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

func init() {
	commands["plant"] = positive(plant)
	commands["sweep"] = positive(sweepCommands)
	commands["sweepfiles"] = positive(sweepFiles)
}

const plantedFile = "testdata/planted.txtar"

// A planted secret starts with the number of its line in plantedFile, so that
// even a piece of it tells where it came from.
var (
	plantedSecret = regexp.MustCompile(`(?i)Zq(\d{3})`)
	liveControl   = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202e}]`)
)

const (
	rawEscape  = "\x1b]666;x\a\u009b7z\u202e"
	jsonEscape = `\u001b]666;x\u0007\u009b7z\u202e`
)

// plant unpacks plantedFile into $WORK, and moves into its project.
func plant(ts *testscript.TestScript, args []string) {
	operands(ts, nil, args, 0, 0, "plant")
	source, err := os.ReadFile(plantedFile)
	ts.Check(err)
	work := worldOf(ts).work
	project := filepath.Join(work, "project", "shop"+rawEscape)
	places := strings.NewReplacer("$PROJECT", filepath.Join(work, "project", "shop"+jsonEscape), "$WORK", work)
	for _, file := range txtar.Parse([]byte(places.Replace(fillMarks(string(source))))).Files {
		path, data := filepath.Join(work, file.Name), string(file.Data)
		if name, ok := strings.CutPrefix(file.Name, "project/"); ok {
			path = filepath.Join(project, name)
		}
		if !strings.Contains(file.Name, ".json") || strings.Contains(file.Name, "broken") {
			data = strings.ReplaceAll(data, jsonEscape, rawEscape)
		}
		path = strings.ReplaceAll(path, jsonEscape, rawEscape)
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
		ts.Check(os.WriteFile(path, []byte(data), 0o644))
	}
	ts.Setenv("PROJECT", project)
	ts.Setenv("FAKE_CLAUDE_SCRIPT", filepath.Join(work, "answers.jsonl"))
}

func fillMarks(source string) string {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		number := fmt.Sprintf("Zq%03d", i+1)
		lines[i] = strings.NewReplacer(
			"«token»", "ghp_"+number+"4e5F6g7H8i9J0k1L2m3N4o5P6q7R8sT",
			"«password»", number+"x7Kp2mW9vB4n",
			"«escape»", jsonEscape).Replace(line)
	}
	return strings.Join(lines, "\n")
}

// leaks describes each line of text that shows a planted secret, or holds a
// character that a terminal would obey; of several with one cause, the first.
func leaks(text string) (found []string) {
	seen := map[string]bool{"": true}
	for line := range strings.Lines(text) {
		if match := plantedSecret.FindStringSubmatch(line); match != nil && !seen[match[1]] {
			seen[match[1]] = true
			found = append(found, fmt.Sprintf("the secret of %s:%s is in %.200q", plantedFile, match[1], line))
		}
		if control := liveControl.FindString(line); !seen[control] {
			seen[control] = true
			found = append(found, fmt.Sprintf("%q is live in %.200q", control, line))
		}
	}
	return found
}

// sweepCommands runs each line of a file in the shell, as it is and with --json,
// and searches all that they print. A line that ends in " #" takes no --json.
// It fails if ccdial has a command that no line runs.
func sweepCommands(ts *testscript.TestScript, args []string) {
	script := ts.ReadFile(operands(ts, nil, args, 1, 1, "sweep FILE")[0])
	var faults []string
	for _, name := range commandNames(ts) {
		if !strings.Contains(script, "ccdial "+name) {
			faults = append(faults, "no line runs ccdial "+name)
		}
	}
	for line := range strings.Lines(script) {
		line, plainOnly := strings.CutSuffix(strings.TrimSpace(line), " #")
		faults = append(faults, sweepCommand(ts, line)...)
		if !plainOnly {
			faults = append(faults, sweepCommand(ts, line+" --json")...)
		}
	}
	if len(faults) > 0 {
		ts.Fatalf("\n%s", strings.Join(faults, "\n"))
	}
}

func sweepCommand(ts *testscript.TestScript, line string) (faults []string) {
	output := filepath.Join(worldOf(ts).work, "swept")
	status := exitStatus(ts, "sh", []string{"-c", "exec >" + output + " 2>&1\n" + line})
	printed := ts.ReadFile(output)
	found := leaks(colours.ReplaceAllString(printed, ""))
	if status != 0 && status != 1 {
		found = append(found, "exit status "+strconv.Itoa(status)+": "+printed)
	}
	for _, fault := range found {
		faults = append(faults, line+": "+fault)
	}
	return faults
}

// colours are the one kind of sequence that the footer prints.
var colours = regexp.MustCompile(`\x1b\[[\d;]*m`)

// commandNames reads the commands and their subcommands from the help.
func commandNames(ts *testscript.TestScript) (names []string) {
	ts.Check(ts.Exec("ccdial", "help", "--all"))
	for _, top := range regexp.MustCompile(`(?m)^  ([a-z]+)( \[COMMAND\])?`).FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		if names = append(names, top[1]); top[2] != "" {
			ts.Check(ts.Exec("ccdial", "help", top[1]))
			pattern := regexp.MustCompile(`(?m)^  (` + top[1] + `( [a-z]+)+)\b`)
			for _, sub := range pattern.FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
				names = append(names, sub[1])
			}
		}
	}
	return names
}

// sweepFiles searches a folder's files for planted secrets, except in the
// subfolders named.
func sweepFiles(ts *testscript.TestScript, args []string) {
	args = operands(ts, nil, args, 1, -1, "sweepfiles FOLDER [EXCEPT...]")
	var faults []string
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(args[1:], entry.Name()):
			return fs.SkipDir
		case !entry.IsDir():
			for _, match := range plantedSecret.FindAllStringSubmatch(ts.ReadFile(path), -1) {
				faults = append(faults, fmt.Sprintf("%s holds the secret of %s:%s", path, plantedFile, match[1]))
			}
		}
		return nil
	}))
	if len(faults) > 0 {
		ts.Fatalf("\n%s", strings.Join(slices.Compact(faults), "\n"))
	}
}

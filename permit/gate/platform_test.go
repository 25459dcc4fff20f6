package gate

import (
	"os"
	"path/filepath"
	"testing"

	"ccdial/config"
	"ccdial/internal/jsonedit"
	"ccdial/internal/paths"
	"ccdial/permit"
)

// runOn decides the calls as a platform would, with folders that need not exist.
func (test decisionTest) runOn(t *testing.T, places config.Places) {
	g := load(t, config.Places{ConfigDir: t.TempDir()}, test.rules...)
	g.places = places
	checker := permit.New(permit.Session{Platform: places.Platform, Start: places.Dir, Home: places.Home})
	settings := Settings{Checker: checker, Mode: permit.Default}
	test.check(t, g, Session{Start: places.Dir, Settings: func() Settings { return settings }})
}

func TestWindowsPaths(t *testing.T) {
	places := config.Places{
		Platform: paths.Windows, Home: `C:\Users\me`, Dir: `C:\work\shop`,
		ConfigDir: `C:\Users\me\AppData\Roaming\ccdial`, StateDir: `C:\Users\me\AppData\Local\ccdial`,
	}
	for _, test := range []decisionTest{
		{name: "a deny sees every spelling", rules: []string{
			`deny Read glob C:\keys\**`, `deny Read glob ~\.ssh`, "deny Read literal .env", "deny Read glob //d/x/*.pem",
			"deny Read regex ^E:/vault",
		}, calls: calls{
			"deny": {
				`Read(c:/KEYS/a)`, `Read(/c/keys/a)`, `Read(\keys\a)`, `Read(\\?\C:\keys\a)`, `Read(C:\keys.\a)`,
				`Read(..\..\keys\a)`, `Read(C:\USERS\me\.ssh\id)`, `Edit(.env::$DATA)`, `Read(src\.env.)`, `Read(D:\x\a.pem)`,
				`Read(e:\vault\a)`, `cat /c/keys/a`, `cat 'C:\keys\a'`,
			},
			None: {`Read(D:\keys\a)`, `Read(C:\keys2\a)`, `Read(C:\x\a.pem)`},
		}},
		{name: "an allow stays where it is", rules: []string{`allow Edit glob src\**`, `allow Edit glob D:\out\**`}, calls: calls{
			"allow": {`Edit(src\a.cs)`, `Edit(c:/work/shop/src/a.cs)`, `Edit(d:\out\a)`},
			None: {
				`Edit(src\..\a.cs)`, `Edit(src\a\..\b.cs)`, `Edit(src\a.cs:note)`, `Edit(src\.git.\config)`,
				`Edit(D:\work\shop\src\a.cs)`, `Edit(\\host\share\src\a.cs)`, `Edit(C:\out\a)`,
			},
		}},
		{name: "ccdial's own files", rules: []string{"allow *"}, calls: calls{
			"allow": {`Write(C:\Users\me\notes.txt)`},
			None: {
				`Write(c:/users/ME/AppData/Roaming/ccdial/settings.json)`, `Write(\Users\me\AppData\Local\ccdial\a)`,
				`vi ~/AppData/Roaming/ccdial/settings.json`, `mcp__fs__write({"path":"%APPDATA%\\ccdial\\settings.json"})`,
			},
		}},
	} {
		test.runOn(t, places)
	}
}

func TestAccentsOnMacOS(t *testing.T) {
	places := config.Places{Platform: paths.MacOS, Home: "/Users/me", Dir: "/Users/me/cafe\u0301", ConfigDir: "/own"}
	rules := []string{"deny Read glob cl\u00e9s/**", "deny Read glob prive\u0301", "allow Edit glob src/**"}
	decisionTest{name: "two spellings are one name", rules: rules, calls: calls{
		"deny":  {"Read(cle\u0301s/a)", "Read(priv\u00e9/a)"},
		"allow": {"Edit(/Users/me/caf\u00e9/src/a)"},
	}}.runOn(t, places)
}

func TestADenyHoldsWhereItsLinksLead(t *testing.T) {
	places := world(t)
	if err := os.Symlink(filepath.Join(places.Dir, "docs"), filepath.Join(places.Home, "notes")); err != nil {
		t.Fatal(err)
	}
	decisionTest{name: "linked", rules: []string{"deny Read glob ~/notes/*.md"}, calls: calls{
		"deny": {"Read(docs/a.md)"},
		None:   {"Read(docs/a.txt)"},
	}}.run(t, places)
}

// This needs no folders on disk, so it runs on Windows too, where a made-up path needs a drive.
func TestANewDenyGoesAheadOfAnAllowOnEverySystem(t *testing.T) {
	allow, _ := jsonedit.ParseValue(`{"tool": "Bash", "glob": "git *", "action": "allow"}`)
	deny, _ := jsonedit.ParseValue(`{"tool": "Bash", "glob": "git push *", "action": "deny"}`)
	rules, err := insert([]*jsonedit.Value{allow}, deny)
	if err != nil || len(rules) != 2 || rules[0].Get("action").Str() != "deny" {
		t.Errorf("got %v, %v", rules, err)
	}
}

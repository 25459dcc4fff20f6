package replay

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"ccdial/config/rule"
	"ccdial/config/schema"
	"ccdial/internal/ascii"
	"ccdial/permit"
	"ccdial/permit/audit"
	"ccdial/permit/preset"
)

// A Risk is why a call should go on asking, however often it was approved.
type Risk string

const (
	Destroys  Risk = "can destroy data"
	Stops     Risk = "stops a process or a service"
	Deploys   Risk = "deploys"
	Publishes Risk = "publishes"
	Elevates  Risk = "runs as another user, or on another machine"
	Guarded   Risk = "is of a kind that ccdial's presets guard against"
	Outside   Risk = "changes files outside the project"
	RunsInput Risk = "runs whatever code it is fed"
	Private   Risk = "reads the whole home folder, or its hidden files"
)

// riskyWords tell what a call does from the words of its command or its tool's name, split at
// punctuation and at capitals. That needs no list of programs, and errs towards asking.
var riskyWords = [...]struct {
	risk    Risk
	words   string
	example string
}{
	{Destroys, "rm rmi rmdir rmtree rimraf unlink shred truncate dd mkfs wipe erase", "rm -rf dist"},
	{Destroys, "del delete remove destroy drop dropdb purge prune nuke", "docker system prune"},
	{Destroys, "clean clear flush flushall flushdb uninstall teardown down", "make clean"},
	{Destroys, "reset restore revert rollback overwrite discard fresh", "npm run db:reset"},
	{Destroys, "mv rsync chmod chown force hard rebase amend", "git rebase main"},
	{Stops, "kill pkill killall terminate stop shutdown reboot restart", "pkill node"},
	{Deploys, "deploy redeploy apply provision rollout promote ship migrate sync scale", "./scripts/ship.sh"},
	{Deploys, "prod production staging live", "vercel --prod"},
	{Publishes, "publish unpublish release push upload merge send post put patch", "git push"},
	{Publishes, "create update edit write comment close", "mcp__github__create_issue"},
	{Elevates, "sudo doas su runas ssh scp sftp exec", "ssh host uptime"},
}

// riskOf returns why no rule should allow a call, given the exact rules that it lacks, or "".
func (a *adviser) riskOf(c *call, exactRules []string) Risk {
	if matchesRule(a.guardsOf(c.project), c.Call) {
		return Guarded
	}
	for _, exact := range exactRules {
		if a.readsPrivateFiles(exact) {
			return Private
		}
		// The arguments of a routine command do not count: go test -run Delete.
		if risk := riskOfRule(cmp.Or(widen(exact), exact)); risk != "" {
			return risk
		}
	}
	return ""
}

func runsLine(tool string) bool { return schema.ToolNamed(tool).RunsLine() }

func riskOfRule(text string) Risk {
	r, _ := rule.Parse(text, rule.Allow)
	_, tool, isMCP := rule.SplitMCP(r.Tool)
	switch {
	case isMCP:
		return riskOfWords(tool)
	case runsLine(r.Tool) && audit.RunsItsInput(r.Content()):
		return RunsInput
	case r.Tool == "Bash" && checksOutFile(r.Content()):
		return Destroys
	case r.Tool == "Bash":
		return riskOfWords(r.Content())
	case r.Tool == "PowerShell": // ri is Remove-Item
		return riskOfWords(strings.Join(permit.PowerShellLineForms(r.Content()), " ") + " " + r.Content())
	case r.Tool == "Edit" && !belowProject(r.Content()):
		return Outside
	}
	return ""
}

// checksOutFile finds git checkout notes.txt, which drops the edits to that file.
func checksOutFile(command string) bool {
	words := strings.Fields(command)
	if len(words) < 3 || words[0] != "git" || words[1] != "checkout" || slices.Contains(words, "-b") {
		return false
	}
	last := words[len(words)-1]
	ending := strings.TrimPrefix(path.Ext(last), ".")
	return strings.HasSuffix(last, "/") || (ending != "" && ascii.IsLetter(ending[0]))
}

// readsPrivateFiles reports whether a rule would open the home folder, a folder above it, or the
// settings of other programs in it. A rule for a folder covers all below it.
func (a *adviser) readsPrivateFiles(text string) bool {
	r, _ := rule.Parse(text, rule.Allow)
	named, isAbsolute := strings.CutPrefix(r.Content(), "//")
	home := a.settings.Platform.Portable(a.settings.Home)
	folder := strings.ToLower(strings.TrimSuffix("/"+named, "/") + "/")
	coversHome := isAbsolute && strings.HasPrefix(strings.ToLower(home+"/"), folder)
	return r.Tool == "Read" && (coversHome || strings.HasPrefix(named, "~/."))
}

// guardsOf returns a checker that has the guard presets' rules and no others.
func (a *adviser) guardsOf(project string) *permit.Checker {
	if a.guards[project] == nil {
		var rules []rule.Rule
		for _, guard := range preset.Guards() {
			parsed, _ := rule.Parse(guard.Text, guard.List)
			rules = append(rules, parsed)
		}
		a.guards[project] = a.checkerOf(project, rules...)
	}
	return a.guards[project]
}

func riskOfWords(text string) Risk {
	words := splitWords(text)
	for _, row := range riskyWords {
		for risky := range strings.FieldsSeq(row.words) {
			if slices.Contains(words, risky) {
				return row.risk
			}
		}
	}
	return ""
}

// splitWords returns "npm", "run", "db", "reset", "all" for "npm run db:resetAll".
func splitWords(text string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range text {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r)
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

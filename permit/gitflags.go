package permit

// gitFlagsOf returns the flags that Claude Code accepts in a read-only git command, as measured.
func gitFlagsOf(command string) (flags flagSet, known bool) {
	switch command {
	case "diff":
		return flagSet{
			plain: "-B -C -D -l -M -p -R -s -u --binary --break-rewrites --cached --check --color " +
				"--color-words --dirstat --exit-code --find-copies --find-copies-harder " +
				"--find-renames --full-index --function-context --histogram --ignore-all-space " +
				"--ignore-blank-lines --ignore-space-at-eol --ignore-space-change " +
				"--irreversible-delete --minimal --name-only --name-status --no-color " +
				"--no-ext-diff --no-index --no-renames --numstat --patch-with-stat --patience " +
				"--pickaxe-all --pickaxe-regex --quiet --shortstat --staged --stat --summary " +
				"--word-diff",
			numeric: "--abbrev --inter-hunk-context",
			valued: "-G -O -S --diff-algorithm --diff-filter --relative --word-diff-regex " +
				"--ws-error-highlight",
		}, true
	case "log":
		return flagSet{
			plain: "-p -s --abbrev-commit --all --ancestry-path --author-date-order --boundary " +
				"--branches --cherry-mark --cherry-pick --color --date-order --decorate --dense " +
				"--first-parent --follow --full-history --graph --left-right --merges --name-only " +
				"--name-status --no-color --no-decorate --no-ext-diff --no-max-parents " +
				"--no-merges --no-min-parents --no-patch --no-walk --numstat --oneline --patch " +
				"--pickaxe-all --pickaxe-regex --relative-date --remotes --reverse --shortstat " +
				"--simplify-merges --source --sparse --stat --tags --topo-order --walk-reflogs",
			numeric: "-n --max-age --max-count --min-age --skip",
			valued: "-G -S --after --author --before --committer --date --diff-filter --format --grep " +
				"--pretty --since --until",
		}, true
	case "show":
		return flagSet{
			plain: "-m -p -s --abbrev-commit --color --color-words --decorate --first-parent --graph " +
				"--name-only --name-status --no-color --no-decorate --no-ext-diff --no-patch " +
				"--numstat --oneline --patch --quiet --raw --relative-date --shortstat --stat " +
				"--word-diff",
			valued: "--date --diff-filter --format --pretty --word-diff-regex",
		}, true
	case "shortlog":
		return flagSet{
			plain: "-c -e -n -s --all --branches --committer --email --no-merges --numbered " +
				"--remotes --summary --tags",
			valued: "--after --author --before --format --group --since --until",
		}, true
	case "reflog":
		return flagSet{
			plain: "--all --branches --decorate --graph --no-decorate --oneline --relative-date " +
				"--remotes --tags",
			numeric: "-n --max-count",
			valued:  "--after --author --before --committer --date --grep --since --until",
		}, true
	case "stash list":
		return flagSet{
			plain: "--all --branches --decorate --graph --no-decorate --oneline --relative-date " +
				"--remotes --tags",
			numeric: "-n --max-count",
			valued:  "--date",
		}, true
	case "stash show":
		return flagSet{
			plain: "-p -s --color --name-only --name-status --no-color --no-ext-diff --no-patch " +
				"--numstat --patch --shortstat --stat --word-diff",
			numeric: "--abbrev",
			valued:  "--diff-filter --word-diff-regex",
		}, true
	case "ls-remote":
		return flagSet{
			plain: "-b -h -q -t --branches --exit-code --get-url --heads --quiet --refs --symref " +
				"--tags",
			valued: "--sort",
		}, true
	case "status":
		return flagSet{
			plain: "-b -s -v --ahead-behind --branch --column --ignored --long --no-ahead-behind " +
				"--no-column --no-renames --porcelain --renames --short --verbose",
			valued: "-M -u --find-renames --ignore-submodules --untracked-files",
		}, true
	case "blame":
		return flagSet{
			plain: "-C -e -f -l -M -n -p -s -t -w --color --incremental --line-porcelain --no-color " +
				"--porcelain --root --score-debug --show-email --show-name --show-number " +
				"--show-stats",
			numeric: "--abbrev",
			valued:  "-L --date --ignore-rev --ignore-revs-file",
		}, true
	case "ls-files":
		return flagSet{
			plain: "-c -d -f -i -k -m -o -s -t -u -v -z --cached --debug --deleted --directory --eol " +
				"--error-unmatch --exclude-standard --full-name --ignored --killed --modified " +
				"--no-empty-directory --others --recurse-submodules --stage --unmerged",
			numeric: "--abbrev",
			valued:  "-X -x --exclude --exclude-from --exclude-per-directory",
		}, true
	case "config --get":
		return flagSet{
			plain: "-z --bool --bool-or-int --expiry-date --global --int --local --name-only --null " +
				"--path --show-origin --show-scope --system --worktree",
			valued: "--default --type",
		}, true
	case "remote":
		return flagSet{
			plain: "-v --verbose",
		}, true
	case "merge-base":
		return flagSet{
			plain: "--all --fork-point --independent --is-ancestor --octopus",
		}, true
	case "rev-parse":
		return flagSet{
			plain: "--abbrev-ref --absolute-git-dir --git-common-dir --git-dir --is-bare-repository " +
				"--is-inside-git-dir --is-inside-work-tree --is-shallow-repository " +
				"--is-shallow-update --path-prefix --show-cdup --show-prefix --show-toplevel " +
				"--symbolic --symbolic-full-name --verify",
			valued: "--short",
		}, true
	case "rev-list":
		return flagSet{
			plain: "--abbrev-commit --all --ancestry-path --branches --count --dense --first-parent " +
				"--full-history --graph --merges --no-max-parents --no-merges --no-min-parents " +
				"--oneline --remotes --reverse --source --sparse --tags --walk-reflogs",
			numeric: "-n --abbrev --max-age --max-count --max-parents --min-age --min-parents --skip",
			valued:  "--after --author --before --committer --format --grep --pretty --since --until",
		}, true
	case "describe":
		return flagSet{
			plain:   "--always --broken --contains --dirty --exact-match --first-match --long --tags",
			numeric: "--abbrev --candidates",
			valued:  "--exclude --match",
		}, true
	case "cat-file":
		return flagSet{
			plain: "-e -p -s -t --allow-undetermined-type --batch-check",
		}, true
	case "for-each-ref":
		return flagSet{
			numeric: "--count",
			valued:  "--contains --format --merged --no-contains --no-merged --points-at --sort",
		}, true
	case "grep":
		return flagSet{
			plain: "-c -E -F -G -H -h -i -L -l -n -o -P -q -v -w --and --basic-regexp --break " +
				"--cached --color --count --extended-regexp --files-with-matches " +
				"--files-without-match --fixed-strings --full-name --heading --ignore-case " +
				"--invert-match --line-number --no-color --no-index --not --only-matching --or " +
				"--perl-regexp --quiet --recurse-submodules --untracked --word-regexp",
			numeric: "-A -B -C --after-context --before-context --context --max-depth --threads",
			valued:  "-e",
		}, true
	case "worktree list":
		return flagSet{
			plain:  "-v --porcelain --verbose",
			valued: "--expire",
		}, true
	case "tag":
		return flagSet{
			plain:   "-i -l --column --ignore-case --list --no-column",
			numeric: "-n",
			valued:  "--contains --format --merged --no-contains --no-merged --points-at --sort",
		}, true
	case "branch":
		return flagSet{
			plain: "-a -i -l -r -v -vv --all --color --column --ignore-case --list --merged " +
				"--no-abbrev --no-color --no-column --no-merged --remotes --show-current " +
				"--verbose",
			numeric: "--abbrev",
			valued:  "--contains --no-contains --points-at --sort",
		}, true
	case "remote show":
		return flagSet{
			plain: "-n",
		}, true
	}
	return flagSet{}, false
}

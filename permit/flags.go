package permit

// The flags that Claude Code accepts in a read-only command, as measured.

var grepFlags = flagSet{
	plain: "-a -b -c -E -F -G -H -h -I -i -L -l -n -o -P -q -R -r -s -T -U -u -V -v -w -x -Z " +
		"-z --basic-regexp --binary --byte-offset --count --dereference-recursive " +
		"--extended-regexp --files-with-matches --files-without-match --fixed-strings " +
		"--help --ignore-case --initial-tab --invert-match --line-buffered --line-number " +
		"--line-regexp --no-filename --no-group-separator --no-ignore-case --no-messages " +
		"--null --null-data --only-matching --perl-regexp --quiet --recursive --silent " +
		"--text --unix-byte-offsets --version --with-filename --word-regexp",
	numeric: "-A -B -C -m --after-context --before-context --context --max-count",
	valued: "-D -d -e -f --binary-files --color --colour --devices --directories --exclude " +
		"--exclude-dir --exclude-from --file --group-separator --include --label --regexp",
	glued: true,
}

var xargsFlags = flagSet{
	plain:   "-0 -r -t -x",
	numeric: "-L -n -P -s",
	valued:  "-d -I",
}

var dockerFlags = flagSet{
	plain:  "-f -s -t --details --follow --size --timestamps",
	valued: "-n --format --since --tail --type --until",
}

func flagsOf(program string) (flags flagSet, known bool) {
	switch program {
	case "rg":
		return flagSet{
			plain: "-a -c -F -H -h -i -L -l -n -o -q -S -u -v -w --column --count --debug " +
				"--files-with-matches --files-without-match --fixed-strings --follow --heading " +
				"--help --hidden --ignore-case --invert-match --json --line-number --no-heading " +
				"--no-ignore --only-matching --quiet --smart-case --stats --text --type-list " +
				"--version --word-regexp",
			numeric: "-A -B -C -d -m --after-context --before-context --context --max-count " +
				"--max-depth",
			valued: "-e -f -g -T -t --color --glob --regexp --type --type-not",
			glued:  true,
		}, true
	case "fd", "fdfind":
		return flagSet{
			plain: "-0 -1 -a -F -g -H -h -I -i -L -p -q -s -V --absolute-path --case-sensitive " +
				"--fixed-strings --follow --full-path --glob --help --hidden --ignore-case " +
				"--no-ignore --no-ignore-parent --no-ignore-vcs --no-require-git " +
				"--one-file-system --print0 --prune --quiet --regex --show-errors " +
				"--strip-cwd-prefix --version",
			numeric: "-d -j --batch-size --exact-depth --max-depth --max-results --min-depth --threads",
			valued: "-c -E -e -o -S -t --and --base-directory --changed-before --changed-within " +
				"--color --exclude --extension --format --hyperlink --ignore-file " +
				"--max-buffer-time --owner --path-separator --search-path --size --type",
		}, true
	case "sort":
		return flagSet{
			plain: "-b -C -c -d -f -g -h -i -M -m -n -R -r -s -u -V -z --check --dictionary-order " +
				"--general-numeric-sort --help --human-numeric-sort --ignore-case " +
				"--ignore-leading-blanks --ignore-nonprinting --merge --month-sort --numeric-sort " +
				"--random-sort --reverse --stable --unique --version --version-sort " +
				"--zero-terminated",
			numeric: "--batch-size --parallel",
			valued:  "-k -S -t --buffer-size --field-separator --key --sort",
		}, true
	case "uniq":
		return flagSet{
			plain:   "-c -D -d -i -u -z --count --ignore-case --repeated --unique",
			numeric: "-f -s -w",
		}, true
	case "file":
		return flagSet{
			plain: "-0 -b -c -h -i -k -L -l -n -p -r -s -v --apple --brief --check-encoding " +
				"--dereference --help --keep-going --list --mime --mime-encoding --mime-type " +
				"--no-buffer --no-dereference --preserve-date --print0 --raw --special-files " +
				"--version",
			valued: "-F --exclude --exclude-quiet --separator",
		}, true
	case "tree":
		return flagSet{
			plain: "-A -a -C -c -D -d -F -f -g -h -i -J -l -N -n -p -Q -q -r -S -s -t -U -u -v -X -x " +
				"--device --dirsfirst --du --fflinks --filesfirst --fromfile --fromtabfile " +
				"--gitignore --help --hyperlink --ignore-case --info --inodes --matchdirs " +
				"--metafirst --nolinks --noreport --prune --si --version",
			numeric: "-L --filelimit",
			valued: "-H -I -P -T --authority --charset --gitfile --hintro --houtro --infofile " +
				"--scheme --sort --timefmt",
		}, true
	case "base64":
		return flagSet{
			plain:   "-D -d -h --decode --help --ignore-garbage --version",
			numeric: "-b -w --break --wrap",
			valued:  "-i --input",
		}, true
	case "md5sum", "sha1sum", "sha256sum":
		return flagSet{
			plain: "-b -c -t -w -z --binary --check --help --ignore-missing --quiet --status " +
				"--strict --tag --text --version --warn --zero",
		}, true
	case "date":
		return flagSet{
			plain:  "-I -R -u --debug --help --rfc-email --universal --utc --version",
			valued: "-d -r --date --iso-8601 --reference --rfc-3339",
		}, true
	case "hostname":
		return flagSet{
			plain: "-A -a -d -f -I -i -s --all-ip-addresses --domain --fqdn --ip-address --long " +
				"--short",
		}, true
	case "ps":
		return flagSet{
			plain: "-A -a -c -d -e -F -f -H -j -L -l -m -N -T -V -w -y --deselect --forest --headers " +
				"--help --info --no-headers --version",
			numeric: "--width",
			valued:  "-C -G -g -n -p -q -s -t -U -u --pid --quick-pid --sid --sort --tty --user",
		}, true
	case "pgrep":
		return flagSet{
			plain: "-a -c -f -i -L -l -n -o -V -v -w -x --count --exact --full --help --ignore-case " +
				"--inverse --list-full --list-name --newest --oldest --version",
			valued: "-d -F -G -g -O -P -r -s -t -U -u --delimiter --euid --parent --uid",
		}, true
	case "lsof":
		return flagSet{
			plain: "-a -b -C -E -F -g -H -h -i -K -L -l -N -n -O -o -P -Q -R -r -S -s -T -t -U -V -v " +
				"-X -x",
			valued: "-A -c -d -e -k -p -u",
		}, true
	case "netstat":
		return flagSet{
			plain:  "-a -g -i -L -l -m -n -r -s -v",
			valued: "-f -I",
		}, true
	case "ss":
		return flagSet{
			plain: "-0 -4 -6 -a -b -d -E -e -H -h -i -l -M -m -n -O -o -p -S -s -t -u -V -w -x -Z -z " +
				"--all --extended --info --listening --no-header --numeric --processes --summary " +
				"--tcp --udp",
			valued: "-A -f --family",
		}, true
	case "man":
		return flagSet{
			plain:  "-a -d -f -h -k -w --all --apropos --whatis",
			valued: "-S -s",
		}, true
	case "help":
		return flagSet{
			plain: "-d",
		}, true
	case "tput":
		return flagSet{
			plain:  "-V -x",
			valued: "-T",
		}, true
	}
	return flagSet{}, false
}

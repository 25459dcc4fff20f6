package preset

// Every rule here has been tried on Claude Code, and none allows what it runs
// without a rule anyway. No two presets share a rule. No preset has a ! rule,
// which would weaken the user's own rules before it.

// All lists the presets: first those that restrict, then those that allow.
var All = []Preset{
	{
		Name: "secrets", Summary: "Refuse calls that name a key, a token file or a .env file",
		Note: "It stops the file tools, and commands such as cat and grep when they name the file. " +
			"A search of a whole folder (grep -r KEY .), most globs and any script still read it: " +
			"secrets-sandbox closes those. What is committed stays readable through git log -p. " +
			".env.example, .env.sample and .env.template are left out. " +
			"With any Read deny rule, Claude Code also asks about most lines that read after a cd.",
		Next: "secrets-sandbox",
		Ask: []string{
			"Bash(git show *.env*)", "Bash(git cat-file *.env*)",
			`Bash(* .env\**)`, `Bash(* .env.\**)`, `Bash(* \*.env*)`,
		},
		Deny: []string{
			"Read(//**/.env)", "Read(//**/?*.env)", "Read(//**/.envrc)", "Read(//**/.env.*.local)",
			// Every .env.NAME but the templates: example, sample and template.
			"Read(//**/.env.[0-9a-df-ru-z]*)", "Read(//**/.env.e[0-9a-wyz]*)",
			"Read(//**/.env.s[b-z]*)", "Read(//**/.env.san*)", "Read(//**/.env.test*)",
			"Read(**/*.pem)", "Read(**/*.key)", "Read(**/*.p12)", "Read(**/*.tfstate)",
			"Read(**/*.tfstate.backup)",
			"Read(~/.ssh/**)", "Read(~/.gnupg/**)", "Read(~/.aws/**)", "Read(~/.azure/**)",
			"Read(~/.config/gcloud/**)", "Read(~/.kube/config)", "Read(~/.docker/config.json)",
			"Read(~/.config/gh/hosts.yml)", "Read(~/.git-credentials)", "Read(~/.netrc)",
			"Read(~/.npmrc)", "Read(~/.pypirc)", "Read(~/.cargo/credentials*)",
			"Read(~/.claude/.credentials.json)",
			"Read(//**/.env.tmp)", "Read(//**/.env.temp)", "Read(//**/.env[_-][0-9a-df-ru-z]*)",
			"Read(//**/.dev.vars)", "Read(**/*.pfx)", "Read(**/id_rsa)", "Read(**/id_ecdsa)", "Read(**/id_ed25519)",
		},
	},
	{
		Name: "secrets-sandbox", Summary: "Hide the .env files below the starting folder from commands",
		Note: "It turns the sandbox on, for all but sandbox.excludedCommands; that also hides the keys and " +
			"token files of the secrets preset. Your tests cannot read these files either, and commands " +
			"need leave to write outside the project or to use the network. " +
			"Claude Code will not start where the sandbox cannot: Linux needs bubblewrap and socat. " +
			"It hides the .env files below the folder that a session starts in. " +
			"Any others, and what is committed to git, stay readable.",
		Switches: []Switch{
			{"sandbox.enabled", true},
			{"sandbox.failIfUnavailable", true},
			{"sandbox.allowUnsandboxedCommands", false},
		},
		// The sandbox on Linux passes over patterns that start at the root, as those of secrets do.
		Deny: []string{
			"Read(**/.env)", "Read(**/?*.env)", "Read(**/.envrc)", "Read(**/.env.*.local)",
			"Read(**/.env.[0-9a-df-ru-z]*)", "Read(**/.env.e[0-9a-wyz]*)",
			"Read(**/.env.s[b-z]*)", "Read(**/.env.san*)", "Read(**/.env.test*)",
		},
	},
	{
		Name: "git-guard", Summary: "Stop the usual force pushes, and ask before git discards work",
		Note: "Rules match text. An alias, sh -c, a script, or an unusual run of short flags gets past " +
			"them, and so does git checkout FILE, which reads like a change of branch. " +
			"git push origin :NAME, which deletes a branch, asks if NAME begins with a to z, " +
			"A to Z or a digit.",
		Ask: []string{
			"Bash(git push *--force-with-lease*)", "Bash(git push *--delete*)", "Bash(git push* -d *)",
			"Bash(git push *--prune*)", "Bash(git push *--no-verify*)",
			"Bash(git reset *--hard*)", "Bash(git clean *)", "Bash(git restore *)",
			"Bash(git checkout* -- *)", "Bash(git checkout* .)", "Bash(git checkout* -f*)",
			"Bash(git checkout *--force*)", "Bash(git switch* -f*)", "Bash(git switch *--force*)",
			"Bash(git switch *--discard-changes*)", "Bash(git branch* -D*)", "Bash(git branch* -f*)",
			"Bash(git branch *--force*)", "Bash(git stash drop *)", "Bash(git stash clear)",
			"Bash(git worktree remove *)", "Bash(git reflog expire *)", "Bash(git filter-*)",
			"Bash(git commit *--no-verify*)", "Bash(git commit* -n*)", "Bash(git commit* -an*)",
			"Bash(git *core.hooksPath*)",
			// With a flag before the subcommand, as in git -C.
			"Bash(git -* push*)", "Bash(git -* reset *--hard*)", "Bash(git -* clean*)",
			"Bash(git -* restore *)", "Bash(git -* checkout *)", "Bash(git -* branch* -D*)",
			"Bash(git -* commit *--no-verify*)", "Bash(git -* commit* -n*)",
			// :NAME deletes a branch. Claude Code warns at each start about a :* inside a rule, and has
			// no other wildcard, so each first character takes a rule.
			"Bash(git push * :a*)", "Bash(git push * :b*)", "Bash(git push * :c*)",
			"Bash(git push * :d*)", "Bash(git push * :e*)", "Bash(git push * :f*)",
			"Bash(git push * :g*)", "Bash(git push * :h*)", "Bash(git push * :i*)",
			"Bash(git push * :j*)", "Bash(git push * :k*)", "Bash(git push * :l*)",
			"Bash(git push * :m*)", "Bash(git push * :n*)", "Bash(git push * :o*)",
			"Bash(git push * :p*)", "Bash(git push * :q*)", "Bash(git push * :r*)",
			"Bash(git push * :s*)", "Bash(git push * :t*)", "Bash(git push * :u*)",
			"Bash(git push * :v*)", "Bash(git push * :w*)", "Bash(git push * :x*)",
			"Bash(git push * :y*)", "Bash(git push * :z*)", "Bash(git push * :A*)",
			"Bash(git push * :B*)", "Bash(git push * :C*)", "Bash(git push * :D*)",
			"Bash(git push * :E*)", "Bash(git push * :F*)", "Bash(git push * :G*)",
			"Bash(git push * :H*)", "Bash(git push * :I*)", "Bash(git push * :J*)",
			"Bash(git push * :K*)", "Bash(git push * :L*)", "Bash(git push * :M*)",
			"Bash(git push * :N*)", "Bash(git push * :O*)", "Bash(git push * :P*)",
			"Bash(git push * :Q*)", "Bash(git push * :R*)", "Bash(git push * :S*)",
			"Bash(git push * :T*)", "Bash(git push * :U*)", "Bash(git push * :V*)",
			"Bash(git push * :W*)", "Bash(git push * :X*)", "Bash(git push * :Y*)",
			"Bash(git push * :Z*)", "Bash(git push * :0*)", "Bash(git push * :1*)",
			"Bash(git push * :2*)", "Bash(git push * :3*)", "Bash(git push * :4*)",
			"Bash(git push * :5*)", "Bash(git push * :6*)", "Bash(git push * :7*)",
			"Bash(git push * :8*)", "Bash(git push * :9*)",
			"Bash(git checkout* ./)", "Bash(git -* stash drop*)", "Bash(git -* switch* -f*)",
		},
		Deny: []string{
			"Bash(git push --force *)", "Bash(git push * --force)", "Bash(git push * --force *)",
			"Bash(git push* -f*)", "Bash(git push* -uf*)", "Bash(git push* -qf*)", "Bash(git push* -vf*)",
			"Bash(git push * +*)", "Bash(git push *--mirror*)",
		},
	},
	{
		Name: "release-guard", Summary: "Ask before the common tools publish or deploy",
		Note: "It asks in every mode, bypassPermissions too. It knows only the tools below: " +
			"a script or a make target that calls one gets past it, and so do the cloud providers' own commands.",
		Ask: []string{
			"Bash(npm *publish*)", "Bash(pnpm *publish*)", "Bash(yarn *publish*)",
			"Bash(bun *publish*)", "Bash(cargo *publish*)", "Bash(uv *publish*)",
			"Bash(poetry *publish*)", "Bash(*twine upload*)", "Bash(gem push *)",
			"Bash(dotnet nuget push *)", "Bash(*mvn* deploy*)", "Bash(*gradle* *publish*)",
			"Bash(docker *push*)", "Bash(gh *release create*)", "Bash(gh *release upload*)",
			"Bash(gh *release delete*)", "Bash(gh *pr merge*)", "Bash(terraform *apply*)",
			"Bash(terraform *destroy*)", "Bash(tofu *apply*)", "Bash(tofu *destroy*)",
			"Bash(pulumi up *)", "Bash(pulumi *destroy*)", "Bash(kubectl *apply *)",
			"Bash(kubectl *delete *)", "Bash(kubectl *create *)", "Bash(kubectl *replace *)",
			"Bash(kubectl *patch *)", "Bash(kubectl *scale *)", "Bash(kubectl *set image *)",
			"Bash(kubectl *rollout restart *)", "Bash(kubectl *rollout undo *)",
			"Bash(helm *install *)", "Bash(helm *upgrade *)", "Bash(helm *rollback *)",
			"Bash(helm *delete *)", "Bash(pulumi -* up*)", "Bash(pulumi update *)",
		},
	},
	{
		Name: "git-read", Summary: "Let Claude run the git queries that still prompt",
		Note: "Claude Code already runs status, log, diff, show and blame without a rule.",
		Allow: []string{
			"Bash(git ls-tree *)", "Bash(git show-ref *)", "Bash(git check-ignore *)",
			"Bash(git count-objects *)", "Bash(git remote get-url *)", "Bash(git fetch)",
			"Bash(git fetch origin)",
		},
	},
	{
		Name: "github-read", Summary: "Let Claude read pull requests, issues and runs with gh",
		Note: "gh reads whatever your login can, private repositories too, and its --jq can " +
			"print environment variables.",
		Allow: []string{
			"Bash(gh pr view *)", "Bash(gh pr list *)", "Bash(gh pr diff *)", "Bash(gh pr checks *)",
			"Bash(gh pr status *)", "Bash(gh issue view *)", "Bash(gh issue list *)",
			"Bash(gh run view *)", "Bash(gh run list *)", "Bash(gh release view *)",
			"Bash(gh release list *)", "Bash(gh repo view *)",
		},
	},
	{
		Name: "docker-read", Summary: "Let Claude see Compose services and their logs",
		Note: "Claude Code already runs docker ps, images, logs and inspect without a rule.",
		Allow: []string{
			"Bash(docker compose ps *)", "Bash(docker compose logs *)", "Bash(docker compose ls *)",
			"Bash(docker compose top *)", "Bash(docker version)", "Bash(docker network ls *)",
			"Bash(docker volume ls *)",
		},
	},
	{
		Name: "git-commit", Summary: "Let Claude stage, commit and start branches", RunsCode: true,
		Note: "A commit runs the repository's git hooks. Nothing here pushes, but any flag may follow: " +
			"add git-guard to be asked about --no-verify and --force.",
		Allow: []string{
			"Bash(git add *)", "Bash(git commit -m *)", "Bash(git switch -c *)", "Bash(git checkout -b *)",
		},
	},
	{
		Name: "node", Summary: "Let Claude build, test and lint with npm, pnpm and Yarn", RunsCode: true,
		Note: "Installing and publishing still prompt, unless one of these scripts does it.",
		Allow: []string{
			"Bash(npm test *)", "Bash(npm run test *)", "Bash(npm run build *)",
			"Bash(npm run lint *)", "Bash(npm run typecheck *)", "Bash(npm ls *)",
			"Bash(pnpm test *)", "Bash(pnpm build *)", "Bash(pnpm lint *)", "Bash(pnpm typecheck *)",
			"Bash(yarn test *)", "Bash(yarn build *)", "Bash(yarn lint *)", "Bash(yarn typecheck *)",
		},
	},
	{
		Name: "python", Summary: "Let Claude run pytest, Ruff and mypy, also through uv", RunsCode: true,
		Note: "Ruff can rewrite any file, pytest --basetemp empties a folder, and uv run " +
			"installs the project's dependencies.",
		Allow: []string{
			"Bash(pytest *)", "Bash(python -m pytest *)", "Bash(python3 -m pytest *)",
			"Bash(ruff check *)", "Bash(ruff format *)", "Bash(mypy *)", "Bash(uv run pytest *)",
			"Bash(uv run ruff check *)", "Bash(uv run ruff format *)", "Bash(uv run mypy *)",
		},
	},
	{
		Name: "go", Summary: "Let Claude build, test, vet and format Go", RunsCode: true,
		Note: "go run, go install and go generate still prompt, but flags such as -exec and " +
			"-toolexec run any program.",
		Allow: []string{
			"Bash(go build *)", "Bash(go test *)", "Bash(go vet *)", "Bash(go list *)",
			"Bash(go doc *)", "Bash(go mod tidy)", "Bash(go version)", "Bash(gofmt *)",
			"Bash(staticcheck *)", "Bash(golangci-lint run *)",
		},
	},
	{
		Name: "rust", Summary: "Let Claude build, test, lint and format with Cargo", RunsCode: true,
		Note: "Even cargo check runs build scripts and macros, and --config can name any program.",
		Allow: []string{
			"Bash(cargo build *)", "Bash(cargo check *)", "Bash(cargo test *)",
			"Bash(cargo clippy *)", "Bash(cargo fmt *)", "Bash(cargo doc *)", "Bash(cargo tree *)",
		},
	},
	{
		Name: "jvm", Summary: "Let Claude build and test with Gradle and Maven", RunsCode: true,
		Note: "Each rule is exact, since a further task on the line could publish.",
		Allow: []string{
			"Bash(./gradlew build)", "Bash(./gradlew test)", "Bash(./gradlew check)",
			"Bash(./mvnw compile)", "Bash(./mvnw test)", "Bash(./mvnw verify)", "Bash(mvn compile)",
			"Bash(mvn test)", "Bash(mvn verify)",
		},
	},
	{
		Name: "dotnet", Summary: "Let Claude build, test and format with dotnet", RunsCode: true,
		Note:  "dotnet build -t: runs any target of the project, Publish too.",
		Allow: []string{"Bash(dotnet build *)", "Bash(dotnet test *)", "Bash(dotnet format *)"},
	},
	{
		Name: "ruby", Summary: "Let Claude run RSpec, RuboCop and Rails tests", RunsCode: true,
		Allow: []string{"Bash(bundle exec rspec *)", "Bash(bundle exec rubocop *)", "Bash(bin/rails test *)"},
	},
	{
		Name: "make", Summary: "Let Claude run the usual build and test targets", RunsCode: true,
		Note:  "Each rule is exact, since a further target on the line could deploy.",
		Allow: []string{"Bash(make)", "Bash(make build)", "Bash(make test)", "Bash(make check)", "Bash(make lint)"},
	},
}

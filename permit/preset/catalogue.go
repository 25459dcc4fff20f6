package preset

// Every rule here has been tried on Claude Code, and none allows what it runs
// without a rule anyway. No two presets share a rule. No preset has a ! rule,
// which would weaken the user's own rules before it.

// All lists the presets: first those that restrict, then those that allow.
var All = []Preset{
	{
		Name: "secrets", Summary: "Keep Claude from reading keys, tokens and .env files",
		Note: "It stops the file tools and commands such as cat and grep, but not a script that opens the file itself. " +
			"With any Read deny rule, Claude Code also asks about most lines that read after a cd.",
		Deny: []string{
			"Read(//**/.env)", "Read(//**/.env.local)", "Read(//**/.env.*.local)", "Read(//**/.env.development)",
			"Read(//**/.env.staging)", "Read(//**/.env.prod*)", "Read(*.pem)", "Read(*.key)", "Read(*.p12)", "Read(*.tfstate)",
			"Read(~/.ssh/**)", "Read(~/.gnupg/**)", "Read(~/.aws/**)", "Read(~/.azure/**)", "Read(~/.config/gcloud/**)",
			"Read(~/.kube/config)", "Read(~/.docker/config.json)", "Read(~/.config/gh/hosts.yml)", "Read(~/.git-credentials)",
			"Read(~/.netrc)", "Read(~/.npmrc)", "Read(~/.pypirc)", "Read(~/.cargo/credentials*)", "Read(~/.claude/.credentials.json)",
		},
	},
	{
		Name: "git-guard", Summary: "Refuse force pushes, and ask before git discards work",
		Note: "Rules match how a command is usually typed: an alias, or a flag before the subcommand as in git -C, gets past them.",
		Ask: []string{
			"Bash(git push *--force-with-lease*)", "Bash(git push *--delete*)", "Bash(git reset *--hard*)",
			"Bash(git clean *)", "Bash(git restore *)", "Bash(git checkout -- *)", "Bash(git checkout .)", "Bash(git checkout -f *)",
			"Bash(git branch -D *)", "Bash(git stash drop *)", "Bash(git stash clear)", "Bash(git filter-branch *)",
			"Bash(git commit *--no-verify*)", "Bash(git push *--no-verify*)",
		},
		Deny: []string{
			"Bash(git push --force *)", "Bash(git push * --force)", "Bash(git push * --force *)",
			"Bash(git push -f *)", "Bash(git push * -f)", "Bash(git push * -f *)", "Bash(git push * +*)", "Bash(git push *--mirror*)",
		},
	},
	{
		Name: "release-guard", Summary: "Ask before publishing a package or changing infrastructure",
		Note: "It asks in every mode, bypassPermissions too. A flag before the subcommand gets past most of these rules.",
		Ask: []string{
			"Bash(npm publish *)", "Bash(pnpm publish *)", "Bash(yarn publish *)", "Bash(cargo publish *)", "Bash(uv publish *)",
			"Bash(twine upload *)", "Bash(gem push *)", "Bash(docker push *)", "Bash(gh release create *)", "Bash(gh pr merge *)",
			"Bash(terraform apply *)", "Bash(terraform destroy *)", "Bash(kubectl *apply *)", "Bash(kubectl *delete *)",
			"Bash(helm install *)", "Bash(helm upgrade *)", "Bash(helm uninstall *)",
		},
	},
	{
		Name: "git-read", Summary: "Let Claude run the git queries that still prompt",
		Note: "Claude Code already runs status, log, diff, show and blame without a rule.",
		Allow: []string{
			"Bash(git ls-tree *)", "Bash(git show-ref *)", "Bash(git check-ignore *)", "Bash(git count-objects *)",
			"Bash(git remote get-url *)", "Bash(git fetch)", "Bash(git fetch origin)",
		},
	},
	{
		Name: "github-read", Summary: "Let Claude read pull requests, issues and runs with gh",
		Note: "gh reads whatever your login can, private repositories too.",
		Allow: []string{
			"Bash(gh pr view *)", "Bash(gh pr list *)", "Bash(gh pr diff *)", "Bash(gh pr checks *)", "Bash(gh pr status *)",
			"Bash(gh issue view *)", "Bash(gh issue list *)", "Bash(gh run view *)", "Bash(gh run list *)",
			"Bash(gh release view *)", "Bash(gh release list *)", "Bash(gh repo view *)",
		},
	},
	{
		Name: "docker-read", Summary: "Let Claude see Compose services and their logs",
		Note: "Claude Code already runs docker ps, images, logs and inspect without a rule.",
		Allow: []string{
			"Bash(docker compose ps *)", "Bash(docker compose logs *)", "Bash(docker compose ls *)", "Bash(docker compose top *)",
			"Bash(docker version)", "Bash(docker network ls *)", "Bash(docker volume ls *)",
		},
	},
	{
		Name: "git-commit", Summary: "Let Claude stage, commit and start branches", RunsCode: true,
		Note: "A commit runs the repository's git hooks. Nothing here pushes.",
		Allow: []string{
			"Bash(git add *)", "Bash(git commit -m *)", "Bash(git switch -c *)", "Bash(git checkout -b *)",
		},
	},
	{
		Name: "node", Summary: "Let Claude build, test and lint with npm, pnpm and Yarn", RunsCode: true,
		Note: "Installing and publishing still prompt.",
		Allow: []string{
			"Bash(npm test *)", "Bash(npm run test *)", "Bash(npm run build *)", "Bash(npm run lint *)", "Bash(npm run typecheck *)",
			"Bash(npm ls *)", "Bash(pnpm test *)", "Bash(pnpm build *)", "Bash(pnpm lint *)", "Bash(pnpm typecheck *)",
			"Bash(yarn test *)", "Bash(yarn build *)", "Bash(yarn lint *)", "Bash(yarn typecheck *)",
		},
	},
	{
		Name: "python", Summary: "Let Claude run pytest, Ruff and mypy, also through uv", RunsCode: true,
		Note: "Ruff can rewrite files, and uv run installs the project's dependencies.",
		Allow: []string{
			"Bash(pytest *)", "Bash(python -m pytest *)", "Bash(python3 -m pytest *)", "Bash(ruff check *)", "Bash(ruff format *)",
			"Bash(mypy *)", "Bash(uv run pytest *)", "Bash(uv run ruff check *)", "Bash(uv run ruff format *)", "Bash(uv run mypy *)",
		},
	},
	{
		Name: "go", Summary: "Let Claude build, test, vet and format Go", RunsCode: true,
		Note: "go run, go install and go generate still prompt.",
		Allow: []string{
			"Bash(go build *)", "Bash(go test *)", "Bash(go vet *)", "Bash(go list *)", "Bash(go doc *)", "Bash(go mod tidy)",
			"Bash(go version)", "Bash(gofmt *)", "Bash(staticcheck *)", "Bash(golangci-lint run *)",
		},
	},
	{
		Name: "rust", Summary: "Let Claude build, test, lint and format with Cargo", RunsCode: true,
		Note: "Even cargo check runs build scripts and macros.",
		Allow: []string{
			"Bash(cargo build *)", "Bash(cargo check *)", "Bash(cargo test *)", "Bash(cargo clippy *)", "Bash(cargo fmt *)",
			"Bash(cargo doc *)", "Bash(cargo tree *)",
		},
	},
	{
		Name: "jvm", Summary: "Let Claude build and test with Gradle and Maven", RunsCode: true,
		Note: "Each rule is exact, since a further task on the line could publish.",
		Allow: []string{
			"Bash(./gradlew build)", "Bash(./gradlew test)", "Bash(./gradlew check)",
			"Bash(./mvnw compile)", "Bash(./mvnw test)", "Bash(./mvnw verify)", "Bash(mvn compile)", "Bash(mvn test)", "Bash(mvn verify)",
		},
	},
	{
		Name: "dotnet", Summary: "Let Claude build, test and format with dotnet", RunsCode: true,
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

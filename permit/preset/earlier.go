package preset

// earlierForms holds the rules that presets had in earlier releases, so that a file which
// has them is known to be outdated. When a preset changes, add its old rules here.
var earlierForms = []Preset{
	{
		Name: "secrets",
		Deny: []string{
			"Read(//**/.env)", "Read(//**/.env.local)", "Read(//**/.env.*.local)",
			"Read(//**/.env.development)", "Read(//**/.env.staging)", "Read(//**/.env.prod*)",
			"Read(*.pem)", "Read(*.key)", "Read(*.p12)", "Read(*.tfstate)", "Read(~/.ssh/**)",
			"Read(~/.gnupg/**)", "Read(~/.aws/**)", "Read(~/.azure/**)", "Read(~/.config/gcloud/**)",
			"Read(~/.kube/config)", "Read(~/.docker/config.json)", "Read(~/.config/gh/hosts.yml)",
			"Read(~/.git-credentials)", "Read(~/.netrc)", "Read(~/.npmrc)", "Read(~/.pypirc)",
			"Read(~/.cargo/credentials*)", "Read(~/.claude/.credentials.json)",
		},
	},
	{
		Name: "git-guard",
		Ask: []string{
			"Bash(git push *--force-with-lease*)", "Bash(git push *--delete*)",
			"Bash(git reset *--hard*)", "Bash(git clean *)", "Bash(git restore *)",
			"Bash(git checkout -- *)", "Bash(git checkout .)", "Bash(git checkout -f *)",
			"Bash(git branch -D *)", "Bash(git stash drop *)", "Bash(git stash clear)",
			"Bash(git filter-branch *)", "Bash(git commit *--no-verify*)",
			"Bash(git push *--no-verify*)",
		},
		Deny: []string{
			"Bash(git push --force *)", "Bash(git push * --force)", "Bash(git push * --force *)",
			"Bash(git push -f *)", "Bash(git push * -f)", "Bash(git push * -f *)",
			"Bash(git push * +*)", "Bash(git push *--mirror*)",
		},
	},
	{
		Name: "release-guard",
		Ask: []string{
			"Bash(npm publish *)", "Bash(pnpm publish *)", "Bash(yarn publish *)",
			"Bash(cargo publish *)", "Bash(uv publish *)", "Bash(twine upload *)",
			"Bash(gem push *)", "Bash(docker push *)", "Bash(gh release create *)",
			"Bash(gh pr merge *)", "Bash(terraform apply *)", "Bash(terraform destroy *)",
			"Bash(kubectl *apply *)", "Bash(kubectl *delete *)", "Bash(helm install *)",
			"Bash(helm upgrade *)", "Bash(helm uninstall *)",
		},
	},
}

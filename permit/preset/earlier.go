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
		Name: "git-guard",
		Ask: []string{
			"Bash(git push *--force-with-lease*)", "Bash(git push *--delete*)", "Bash(git push* -d *)",
			"Bash(git push * :**)", "Bash(git push *--prune*)", "Bash(git push *--no-verify*)",
			"Bash(git reset *--hard*)", "Bash(git clean *)", "Bash(git restore *)",
			"Bash(git checkout* -- *)", "Bash(git checkout* .)", "Bash(git checkout* -f*)",
			"Bash(git checkout *--force*)", "Bash(git switch* -f*)", "Bash(git switch *--force*)",
			"Bash(git switch *--discard-changes*)", "Bash(git branch* -D*)", "Bash(git branch* -f*)",
			"Bash(git branch *--force*)", "Bash(git stash drop *)", "Bash(git stash clear)",
			"Bash(git worktree remove *)", "Bash(git reflog expire *)", "Bash(git filter-*)",
			"Bash(git commit *--no-verify*)", "Bash(git commit* -n*)", "Bash(git commit* -an*)",
			"Bash(git *core.hooksPath*)",
			"Bash(git -* push*)", "Bash(git -* reset *--hard*)", "Bash(git -* clean*)",
			"Bash(git -* restore *)", "Bash(git -* checkout *)", "Bash(git -* branch* -D*)",
			"Bash(git -* commit *--no-verify*)", "Bash(git -* commit* -n*)",
		},
		Deny: []string{
			"Bash(git push --force *)", "Bash(git push * --force)", "Bash(git push * --force *)",
			"Bash(git push* -f*)", "Bash(git push* -uf*)", "Bash(git push* -qf*)", "Bash(git push* -vf*)",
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

//go:build linux

package main

import (
	"fmt"
	"os/exec"
)

func measureReview(b *bench) {
	const files, filesInFolder = 50_000, 10
	w := b.newWorld()
	for i := range files {
		folder := i / filesInFolder
		w.write(fmt.Sprintf("project/part%d/folder%d/file%d.go", folder/100, folder, i), "")
	}
	w.write("project/.claude/settings.json", `{"apiKeyHelper": "./key.sh"}`)
	w.write("project/part49/folder4999/.mcp.json", `{"mcpServers": {"db": {"command": "db"}}}`)

	ours := w.ccdial("`ccdial review`", "review")
	ours.want = "would run 2 things"
	ours.status = 1
	program, err := exec.LookPath("find")
	must(err)
	find := w.rival("`find`", program, ".", "-name", ".mcp.json")
	find.want = "folder4999"
	b.compare("50,000 files in 5,000 folders", 15, ours, find)
}

package loop

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// An EditRequest is a file that a view wants opened in the user's editor.
type EditRequest struct {
	Path string
	Line int
	// Program, unless nil, gets the terminal in the editor's place.
	Program *exec.Cmd
	// Done tells the view that the editor has ended, or could not start.
	Done func(error)
}

func (h *host) Edit(path string, line int, then func()) {
	h.handOver(&EditRequest{Path: path, Line: line}, then)
}

func (h *host) Run(cmd *exec.Cmd, then func()) { h.handOver(&EditRequest{Program: cmd}, then) }

func (h *host) handOver(request *EditRequest, then func()) {
	h.app.editRequest = request
	request.Done = func(err error) {
		if err != nil {
			h.Fail(err)
		}
		if then != nil && !h.closed() {
			then()
		}
	}
}

// EditRequest returns the request that a view has made since the last call, or nil.
func (a *App) EditRequest() *EditRequest {
	request := a.editRequest
	a.editRequest = nil
	return request
}

// edit hands the terminal to the user's editor. Its error says that the terminal did not come back.
func (l *loop) edit(request *EditRequest) error {
	cmd := request.Program
	name := "the editor"
	if cmd != nil {
		name = filepath.Base(cmd.Path)
	} else {
		var failure error
		cmd, failure = editorCommand(l.getenv, request.Path, request.Line)
		if failure != nil {
			request.Done(failure)
			return nil
		}
	}
	failure, err := l.terminal.Run(cmd)
	if failure != nil {
		failure = fmt.Errorf("%s failed: %w", name, failure)
	}
	l.repaint()
	request.Done(failure)
	return err
}

// editorCommand reads the editor as git does: as the start of a shell line.
func editorCommand(getenv func(string) string, path string, line int) (*exec.Cmd, error) {
	editor := cmp.Or(strings.TrimSpace(getenv("VISUAL")), strings.TrimSpace(getenv("EDITOR")))
	if editor == "" {
		return nil, errors.New("set EDITOR or VISUAL to open " + filepath.Base(path) + " from here")
	}
	words := strings.Fields(editor)
	arguments := placeArguments(words[0], path, line)
	if runtime.GOOS == "windows" {
		return exec.Command(words[0], append(words[1:], arguments...)...), nil
	}
	return exec.Command("/bin/sh", append([]string{"-c", editor + ` "$@"`, editor}, arguments...)...), nil
}

// placeArguments names a line in the way that an editor takes it. One that is not known gets the file alone.
func placeArguments(program, path string, line int) []string {
	number := strconv.Itoa(line)
	switch strings.TrimSuffix(filepath.Base(program), ".exe") {
	case "vi", "vim", "nvim", "gvim", "mvim", "nano", "pico",
		"emacs", "emacsclient", "micro", "kak", "joe", "mg":
		return []string{"+" + number, path}
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", path + ":" + number}
	case "subl", "zed", "hx", "helix":
		return []string{path + ":" + number}
	case "idea", "goland", "pycharm", "webstorm", "mate", "kate":
		return []string{"--line", number, path}
	}
	return []string{path}
}

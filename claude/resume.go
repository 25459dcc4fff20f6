package claude

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"ccdial/config"
)

// ResumeCommand returns the user's own claude, as they would start it to take a session up again
// in its folder. Unlike a child, it has their hooks and servers, and unless ownOnly the folder's too.
func ResumeCommand(places config.Places, sessionID, dir string, ownOnly bool) (*exec.Cmd, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("this session's folder is gone: %s", places.Tilde(dir))
	}
	program, err := Find(places)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, "--resume", sessionID)
	if ownOnly {
		cmd.Args = append(cmd.Args, "--setting-sources", "user")
	}
	cmd.Dir = dir
	cmd.Env = append(slices.Clip(places.Env), "PATH="+SearchPath(places), "PWD="+dir)
	return cmd, nil
}

// PaneCommand returns the command that shows the tmux pane of a running session, given as
// "session:@window.%pane". Inside tmux it switches there and ends. Outside it attaches, and so
// needs the terminal until the user detaches.
func PaneCommand(places config.Places, pane string) (cmd *exec.Cmd, attaches bool, err error) {
	attaches = places.Env.Get("TMUX") == ""
	verb := "switch-client"
	if attaches {
		verb = "attach-session"
	}
	for _, dir := range absoluteEntries(SearchPath(places)) {
		if program, err := exec.LookPath(filepath.Join(dir, "tmux")); err == nil {
			// With the session's name, a pane of another server is not taken for one of this.
			cmd = exec.Command(program, verb, "-t", "="+pane)
			cmd.Env = places.Env
			return cmd, attaches, nil
		}
	}
	return nil, false, errors.New("there is no tmux on PATH")
}

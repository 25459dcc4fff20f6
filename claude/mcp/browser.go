package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"runtime"
	"time"
)

// CheckLink refuses any address that a browser should not be handed: all but
// http and https ones.
func CheckLink(link string) error {
	address, err := url.Parse(link)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
		return errors.New("only http and https addresses are opened")
	}
	return nil
}

// OpenLink shows a web page in the user's browser. No shell sees the address.
func OpenLink(getenv func(string) string, link string) error {
	if err := CheckLink(link); err != nil {
		return err
	}
	var cmd *exec.Cmd
	switch {
	case getenv("BROWSER") != "":
		cmd = exec.Command(getenv("BROWSER"), link)
	case getenv("SSH_CONNECTION") != "" && getenv("DISPLAY") == "":
		return errors.New("there is no browser over SSH; copy the address instead")
	case runtime.GOOS == "darwin":
		cmd = exec.Command("open", link)
	case runtime.GOOS == "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	case getenv("DISPLAY") == "" && getenv("WAYLAND_DISPLAY") == "":
		return errors.New("there is no desktop to open a browser on; copy the address instead")
	default:
		cmd = exec.Command("xdg-open", link)
	}

	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("no browser opened (%w); copy the address instead", err)
		}
	case <-time.After(2 * time.Second): // it has become the browser
	}
	return nil
}

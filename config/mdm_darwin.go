package config

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"ccdial/internal/proc"
)

// systemPolicies lists the user's configuration profile, then the device's.
func systemPolicies(p Places) []devicePolicy {
	var policies []devicePolicy
	for _, user := range []string{cmp.Or(p.Env.Get("USER"), filepath.Base(p.Home)), ""} {
		path := filepath.Join("/Library/Managed Preferences", user, "com.anthropic.claudecode.plist")
		read := func() ([]byte, error) { return readProfile(path) }
		policies = append(policies, devicePolicy{channel: Device, path: path, read: read})
	}
	return policies
}

// readProfile has the system convert a property list, which may be binary or
// XML. A Mac without a profile starts no process.
func readProfile(path string) ([]byte, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	plutil := exec.Command("/usr/bin/plutil", "-convert", "json", "-r", "-o", "-", "--", path)
	output, err := proc.Run(context.Background(), plutil, proc.Options{MaxOutput: MaxFileSize})
	if err != nil {
		return nil, fmt.Errorf("plutil cannot convert it to JSON: %v", err)
	}
	return []byte(output.Stdout), nil
}

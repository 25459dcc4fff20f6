package config

import (
	"path/filepath"
	"slices"

	"ccdial/config/schema"
	"ccdial/internal/safefile"
)

// serverCache is where Claude Code keeps the last policy that the server has sent.
func (p Places) serverCache() Target {
	return Target{schema.Managed, filepath.Join(p.ClaudeDir, "remote-settings.json")}
}

// serverPolicy returns the cached policy if a session would start with it, and otherwise nil.
// Claude Code passes over a cache that is broken.
func (p Places) serverPolicy(files []*File) *File {
	f := p.readFile(p.serverCache())
	if f.State != Loaded || !p.asksServer(files) {
		return nil
	}
	f.Channel = Server
	return f
}

func isFromServer(f *File) bool { return f.Channel == Server }

// withServerReconsidered reads the managed settings afresh if a file that came later has changed
// whether the server's policy applies, as a profile for another provider does.
func (p Places) withServerReconsidered(files []*File) []*File {
	applies := p.ClaudeDir != "" && p.TrialPolicy == "" && p.serverPolicy(files) != nil
	if applies == slices.ContainsFunc(files, isFromServer) {
		return files
	}
	files = slices.DeleteFunc(files, func(f *File) bool { return f.Scope == schema.Managed })
	for _, target := range p.Targets() {
		if target.Scope == schema.Managed {
			files = append(files, p.ReadFile(target))
		}
	}
	return p.withDeliveredPolicies(files)
}

// asksServer reports whether a session signs in to Anthropic's own API. That is settled before
// a repository's variables count.
func (p Places) asksServer(files []*File) bool {
	variable := func(name string) string {
		for _, f := range slices.Backward(files) {
			if v := f.Value.Get("env", name); v != nil && f.Scope&schema.Repository == 0 && !isFromServer(f) {
				return v.Text
			}
		}
		return p.Env.Get(name)
	}
	if schema.ProviderOf(variable).Name != schema.Anthropic {
		return false
	}
	return variable("ANTHROPIC_API_KEY") != "" || variable("CLAUDE_CODE_OAUTH_TOKEN") != "" || p.isSignedIn()
}

// isSignedIn goes by what a sign-in leaves on disk. On macOS that lies in the keychain,
// which ccdial leaves alone, so there the cache itself has to do as the sign.
func (p Places) isSignedIn() bool {
	if p.Platform.IsMacOS() || safefile.Exists(filepath.Join(p.ClaudeDir, ".credentials.json")) {
		return true
	}
	global := newGlobalState(p)
	return global.get("oauthAccount") != nil || global.get("primaryApiKey") != nil
}

package config

import (
	"net/url"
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

// asksServer reports whether a session signs in to Anthropic's own API. That is settled before
// a repository's variables count.
func (p Places) asksServer(files []*File) bool {
	variable := func(name string) Variable {
		for _, f := range slices.Backward(files) {
			if v := f.Value.Get("env", name); v != nil && f.Scope&schema.Repository == 0 {
				return Variable{Value: v.Text}
			}
		}
		return Variable{Value: p.Env.Get(name)}
	}
	for _, name := range schema.ProviderSwitches {
		if variable(name).on() {
			return false
		}
	}
	if endpoint := variable("ANTHROPIC_BASE_URL").Value; endpoint != "" && !isAnthropics(endpoint) {
		return false
	}
	hasKey := variable("ANTHROPIC_API_KEY").Value != "" || variable("CLAUDE_CODE_OAUTH_TOKEN").Value != ""
	return hasKey || p.isSignedIn()
}

func isAnthropics(endpoint string) bool {
	address, err := url.Parse(endpoint)
	return err == nil && address.Host == "api.anthropic.com"
}

// isSignedIn goes by what a sign-in leaves on disk. On macOS that lies in the keychain,
// which ccdial leaves alone, so there the cache itself has to do as the sign.
func (p Places) isSignedIn() bool {
	if p.Platform.IsMacOS() || safefile.Exists(filepath.Join(p.ClaudeDir, ".credentials.json")) {
		return true
	}
	global := newConfig(p, nil).global
	return global.get("oauthAccount") != nil || global.get("primaryApiKey") != nil
}

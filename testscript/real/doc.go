// Package real runs ccdial against the real Claude Code, to check what the fake
// one takes for granted. It is off unless CCDIAL_REAL_CLAUDE names the program
// inside an npm installation of @anthropic-ai/claude-agent-sdk.
//
// Each test runs itself again in a bubblewrap sandbox with its own home, /etc
// and loopback, where the API, the MCP servers and the sign-in page are fixtures.
package real

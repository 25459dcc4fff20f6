// Package claude talks to the user's own Claude Code: one lazily started child
// over the stream-json control protocol, and one-off commands.
//
// Headless Claude Code never asks for trust. Left alone it runs a project's
// hooks, servers and credential helper, and deletes old transcripts. Every
// process started here therefore gets the flags of [Folder.flags], and is tied
// to this process so that it cannot outlive it.
//
// Text that comes back is Claude Code's, a plugin's or a server's, and is not
// safe to write to a terminal as it is.
package claude

// Package sessions is the Status and Usage tabs, and the viewer for a session's transcript.
package sessions

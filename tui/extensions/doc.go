// Package extensions is the Plugins and MCP tabs.
package extensions

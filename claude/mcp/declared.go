package mcp

import "slices"

// WouldStart reports whether the files declare a server of that name, and nothing in them holds it back.
func (s Setup) WouldStart(name string) bool {
	return slices.ContainsFunc(s.Declared, func(server Server) bool { return server.Name == name && server.Status == Pending })
}

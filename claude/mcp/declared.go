package mcp

import "slices"

// Wants reports whether the files declare a server of that name that is not known to lack approval.
func (s Setup) Wants(name string) bool {
	return slices.ContainsFunc(s.Declared, func(server Server) bool {
		return server.Name == name && server.Status != Unapproved && server.Status != Rejected
	})
}

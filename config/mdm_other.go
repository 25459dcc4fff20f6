//go:build !darwin && !windows

package config

// systemPolicies is empty: here the managed folder is the only local source.
func systemPolicies(Places) []devicePolicy { return nil }

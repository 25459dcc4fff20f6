//go:build !linux

package main

import "os/exec"

// peakMemory is unknown outside Linux.
func peakMemory(*exec.Cmd) int64 { return 0 }

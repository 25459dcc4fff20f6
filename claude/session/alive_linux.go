package session

import (
	"bytes"
	"os"
	"strconv"
)

func (p Process) alive() bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(p.PID) + "/stat")
	if err != nil {
		return false
	}
	// Fields 3 (state) and 22 (start) follow the name, which may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 20 || string(fields[0]) == "Z" {
		return false
	}
	return p.startTicks == "" || p.startTicks == string(fields[19])
}

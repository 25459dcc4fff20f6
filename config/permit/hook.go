package permit

// YieldsToHook reports whether a PreToolUse hook's allow lets the call run. It
// lifts neither a deny or ask rule nor the guard on a protected path.
func (v Verdict) YieldsToHook() bool { return v.grade <= open }

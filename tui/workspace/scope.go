package workspace

import "ccdial/config/schema"

// NextScope makes saves go to the next scope that can be written, around the end.
func (w *Workspace) NextScope() {
	if w.Scope <<= 1; w.Scope&schema.Writable == 0 {
		w.Scope = schema.User
	}
}

package widget

// Shown returns the first and the last line that the viewer has on screen.
func (v *Viewer) Shown() (first, last int) {
	v.settle()
	return v.top.line, v.offset(v.top, max(v.height-1, 0)).line
}

// Shift moves the position by some lines and keeps its row, for when lines
// above it have come or gone. Call it between Shown and the next frame.
func (v *Viewer) Shift(lines int) { v.top.line = max(v.top.line+lines, 0) }

// ShowLine puts a line at the top, or as near to it as the text allows.
func (v *Viewer) ShowLine(line int) { v.top = position{line: line} }

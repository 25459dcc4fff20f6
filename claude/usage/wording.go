package usage

import "ccdial/internal/human"

// Dollars writes the cost. A "~" marks one that holds an estimate, and a "+" one
// that leaves out unpriced responses.
func (t Totals) Dollars() string {
	if !t.Priced() {
		return "unpriced"
	}
	cost := human.Dollars(t.Cost)
	if t.Estimated > 0 {
		cost = "~" + cost
	}
	if t.Unpriced > 0 {
		cost += "+"
	}
	return cost
}

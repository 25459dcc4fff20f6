package items

// A sizing is what the cost of context depends on in a model.
type sizing struct {
	window          int // in tokens
	skillCharacters int // to a token, as Claude Code reckons for the list of skills
}

func (r *reader) sizing() sizing {
	if model := r.config.Catalogue.Model(r.config.Model()); model.NoEffort {
		return sizing{window: 200_000, skillCharacters: 4}
	}
	return sizing{window: 1_000_000, skillCharacters: 3}
}

func (r *reader) estimateTokens() {
	model := r.sizing()
	for _, item := range r.Items {
		item.Tokens = len(item.Sent) / model.skillCharacters
	}
}

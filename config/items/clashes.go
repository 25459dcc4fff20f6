package items

import "slices"

// dropRepeats stops each item whose file an earlier one reaches by another path.
// For this, the project's come last.
func (r *reader) dropRepeats(items []*Item) {
	isProjects := func(item *Item) bool { return item.Scope == Project }
	others := slices.DeleteFunc(slices.Clone(items), isProjects)
	projects := slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return !isProjects(item) })
	// Following links takes the system's time, so only files with the same text are compared.
	byText := map[string]*Item{}
	byPath := map[string]*Item{}
	for _, item := range append(others, projects...) {
		if !item.Loads() || item.Scope == Plugin {
			continue
		}
		twin := byText[item.Text]
		if twin == nil {
			byText[item.Text] = item
			continue
		}
		byPath[r.real(twin.Path)] = twin
		if earlier := byPath[r.real(item.Path)]; earlier != nil {
			item.stop(Cause{Reason: SameFile, Other: earlier.Path})
		} else {
			byPath[r.real(item.Path)] = item
		}
	}
}

// shadow stops each item whose name an earlier one has.
func shadow(items []*Item) {
	winners := map[string]*Item{}
	for _, item := range items {
		switch winner := winners[item.Name]; {
		case winner != nil:
			item.stop(Cause{Reason: Replaced, Other: winner.Path})
		case item.Loads():
			winners[item.Name] = item
		}
	}
}

// standIn brings back, for the model alone, the next skill of a name whose winner is hidden from it.
func standIn(skills []*Item) {
	hidden := map[string]*Item{}
	for _, item := range skills {
		winner := hidden[item.Name]
		switch {
		case item.Loads() && !item.Listed:
			hidden[item.Name] = item
		case winner != nil && item.Listed && item.Cause.Reason == Replaced && item.Paths == nil:
			item.State = Loaded
			item.Cause = Cause{}
			item.Menu = false
			item.flaw(Cause{Reason: StandsIn, Other: winner.Path})
			delete(hidden, item.Name)
		}
	}
}

// lastInFolderFirst turns around the agents or styles of each .claude folder, where of two with
// one name the last counts.
func lastInFolderFirst(items []*Item) []*Item {
	items = slices.Clone(items)
	for start := 0; start < len(items); {
		end := start + 1
		for end < len(items) && items[end].folder == items[start].folder {
			end++
		}
		slices.Reverse(items[start:end])
		start = end
	}
	return items
}

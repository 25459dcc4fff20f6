package schema

import (
	"cmp"
	"errors"
	"slices"

	"ccdial/internal/jsonedit"
)

const (
	// maxRetries bounds the times that a dropped file is shown again without its faults.
	maxRetries = 5
	// maxKeyQuestions bounds the unknown keys of one file that the program is asked about.
	maxKeyQuestions = 200
)

// A Program is a release of Claude Code that can be asked about settings.
type Program struct {
	Release string
	Ask     func(root *jsonedit.Value) (Answer, error)
}

// Overrule corrects the result of [Catalogue.Check] by what the program makes of the same object:
// whether it loads, which values are left out, and which keys and values are newer than the
// catalogue. What depends on the scope stays as the catalogue has it.
func (catalogue *Catalogue) Overrule(
	result Result, root *jsonedit.Value, scope Scope, program Program,
) (Result, error) {
	r := &ruling{program: program, outcomes: differences{}, accepted: map[*jsonedit.Value]bool{}}
	if err := r.learn(root); err != nil {
		return result, err
	}
	if len(result.Issues) == 0 && len(r.outcomes) == 0 {
		return result, nil
	}
	if err := r.accept(root, result.Issues); err != nil {
		return result, err
	}
	r.keepSurprises(catalogue, root, result)

	c := checker{catalogue: catalogue, scope: scope, ruling: r}
	result = c.file(root)
	result.NewerKeys = r.newerKeys
	if len(r.faults) > 0 {
		result.Value = nil
		result.Issues = r.withFaults(result.Issues)
	}
	return result, nil
}

// A ruling is where the program and the catalogue differ on one file. A nil one has no differences.
type ruling struct {
	program  Program
	faults   []Issue
	outcomes differences
	complete bool // the program has loaded the file, at least without its faults

	accepted  map[*jsonedit.Value]bool // taken as they are, whatever the catalogue says
	leftOut   map[*jsonedit.Value]bool // although the catalogue would keep them
	newerKeys [][]string
}

func (r *ruling) accepts(v *jsonedit.Value) bool   { return r != nil && r.accepted[v] }
func (r *ruling) leavesOut(v *jsonedit.Value) bool { return r != nil && r.leftOut[v] }
func (r *ruling) loadsFile() bool                  { return r != nil && len(r.faults) == 0 }

// learn finds what becomes of each value. Of a dropped file the program shows nothing, so that
// is asked about again without its faults.
func (r *ruling) learn(root *jsonedit.Value) error {
	for round := range maxRetries {
		answer, err := r.program.Ask(root)
		if err != nil {
			return err
		}
		nodes := nodesOf(root)
		if !answer.fits(len(nodes)) {
			return errors.New("the stored answer is damaged")
		}
		for _, number := range answer.Absent {
			r.outcomes[nodes[number].value] = absent
		}
		for _, number := range answer.Changed {
			r.outcomes[nodes[number].value] = changed
		}
		if len(answer.Faults) == 0 {
			r.complete = true
			return nil
		}

		var numbers []int
		for _, fault := range answer.Faults {
			r.outcomes[nodes[fault.Value].value] = faulty
			numbers = append(numbers, fault.Value)
			if round == 0 {
				r.addFault(nodes, fault)
			}
		}
		// From the end of the text, so that the places in lists stay right.
		slices.Sort(numbers)
		for _, number := range slices.Backward(slices.Compact(numbers)) {
			root = root.Without(pathOf(nodes, number)...)
		}
		if root == nil {
			break
		}
	}
	return nil
}

func (r *ruling) addFault(nodes []node, fault Fault) {
	number := min(max(fault.Value, 1), len(nodes)-1) // an issue needs a key, so the first stands for the file
	path := pathOf(nodes, number)
	isSame := func(i Issue) bool { return overlap(i.Path, path) }
	if len(path) == 0 || slices.ContainsFunc(r.faults, isSame) {
		return
	}
	r.faults = append(r.faults, Issue{
		Kind:   Overruled,
		Effect: FileDropped,
		Cause:  Cause{Kind: ProgramRejects, Name: r.program.Release, Detail: fault.Message},
		Path:   path,
		Value:  nodes[number].value,
		Field:  &Field{},
	})
}

func overlap(a, b []string) bool { return Within(a, b) || Within(b, a) }

// accept marks the values that the catalogue faults and the program does not.
func (r *ruling) accept(root *jsonedit.Value, issues []Issue) error {
	questions := 0
	for _, issue := range issues {
		path := issue.Path
		if issue.Kind == MissingField {
			path = path[:len(path)-1]
		}
		value := root.Get(path...)
		if value == nil {
			continue
		}
		outcome := r.outcomeAt(root, path)
		isKept := r.complete && outcome == 0

		switch issue.Kind {
		case WrongValue, FailedCheck, MissingField:
			// A value that is read as another may be a new spelling, or only a stand-in.
			isNewSpelling := r.complete && outcome == changed && issue.Effect == FileDropped
			r.accepted[value] = isNewSpelling || (isKept && r.isWhole(value))
		case UnknownKey:
			isKnown := isKept || outcome == changed || r.outcomes[value] == faulty
			if issue.Effect == Loads { // here it keeps the keys that it does not know
				isKnown = r.outcomes[value] != 0 || !r.isWhole(value)
				if !isKnown && questions < maxKeyQuestions {
					questions++
					var err error
					if isKnown, err = r.program.checks(path); err != nil {
						return err
					}
				}
			}
			r.accepted[value] = isKnown
			if isKnown && (len(path) == 1 || issue.Field.Section) {
				r.newerKeys = append(r.newerKeys, path)
			}
		}
	}
	return nil
}

// outcomeAt returns what became of the value at a path, or of one around it.
func (r *ruling) outcomeAt(v *jsonedit.Value, path []string) outcome {
	for _, step := range path {
		v = v.Get(step)
		if outcome := r.outcomes[v]; outcome != 0 {
			return outcome
		}
	}
	return 0
}

// isWhole reports whether the program kept all that is inside a value.
func (r *ruling) isWhole(v *jsonedit.Value) bool {
	return !slices.ContainsFunc(nodesOf(v), func(n node) bool { return r.outcomes[n.value] != 0 })
}

// checks reports whether the program knows a key: only an unknown one keeps a value that fits no type.
func (p Program) checks(path []string) (bool, error) {
	if slices.ContainsFunc(path, IsIndex) {
		return false, nil
	}
	misfit := jsonedit.NewArray(jsonedit.NewArray(jsonedit.NewBool(false)))
	root := jsonedit.NewObject().With(misfit, path...)
	answer, err := p.Ask(root)
	isInside := func(number int) bool { return number >= len(path) }
	isFaulty := slices.ContainsFunc(answer.Faults, func(f Fault) bool { return isInside(f.Value) })
	return isFaulty || len(answer.Absent) > 0 || len(answer.Changed) > 0, err
}

// keepSurprises marks the values that the program leaves out, where the catalogue does not say so.
func (r *ruling) keepSurprises(catalogue *Catalogue, root *jsonedit.Value, result Result) {
	r.leftOut = map[*jsonedit.Value]bool{}
	for value, outcome := range r.outcomes {
		r.leftOut[value] = outcome == absent
	}
	// The program read it as the User file, so what that scope strips says nothing of this one.
	for _, issue := range slices.Concat(result.Issues, catalogue.Check(root, User).Issues) {
		if issue.Effect == FileDropped || issue.Effect == Loads {
			continue
		}
		if lost := root.Get(issue.Lost...); !r.accepted[lost] {
			delete(r.leftOut, lost)
		}
		// Some objects go with the last thing in them.
		for end := 1; end < len(issue.Lost); end++ {
			if around := issue.Lost[:end]; result.Value.Get(around...) == nil {
				delete(r.leftOut, root.Get(around...))
			}
		}
	}
	for _, m := range root.Fields() {
		f := catalogue.root.Child(m.Name)
		if (f != nil && f.AliasOf != "") || (m.Value.IsContainer() && m.Value.Len() == 0) {
			delete(r.leftOut, m.Value)
		}
	}
}

// withFaults makes the issues say that the file is dropped. Where the catalogue has an issue with
// the same value, that one stays, since it knows what the value should be.
func (r *ruling) withFaults(issues []Issue) []Issue {
	for _, fault := range r.faults {
		isExplained := false
		for i := range issues {
			issue := &issues[i]
			isAboutValue := issue.Kind == WrongValue || issue.Kind == FailedCheck || issue.Kind == MissingField
			isMisplaced := issue.Kind == MisplacedHook && issue.Path[0] == fault.Path[0]
			if (isAboutValue && overlap(issue.Path, fault.Path)) || isMisplaced {
				issue.Effect = FileDropped
				issue.Lost = nil
				isExplained = true
			}
		}
		if !isExplained {
			issues = append(issues, fault)
		}
	}
	return issues
}

// overruled reports whether the program has decided on a value, and returns what it keeps of it.
func (c *checker) overruled(f *Field, v *jsonedit.Value) (kept *jsonedit.Value, decided bool) {
	switch {
	case c.ruling.leavesOut(v):
		cause := Cause{Kind: ProgramLeavesOut, Name: c.ruling.program.Release}
		c.report(Overruled, LeftOut, cmp.Or(f, &Field{}), v, cause)
		return nil, true
	case c.ruling.accepts(v):
		return v, true
	}
	return nil, false
}

// tolerateMisplaced is for a release that loads a file although a guard hook in it is out of place.
func (c *checker) tolerateMisplaced() {
	for i := range c.issues {
		if issue := &c.issues[i]; issue.Kind == MisplacedHook {
			issue.Effect = LeftOut
			issue.Lost = issue.Path
		}
	}
}

package release

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ccdial/claude"
	"ccdial/config"
	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

const (
	maxAnswerWait = 6 * time.Second // a start takes half a second at most on an idle machine

	// maxIdle is how long the child waits for another question. It is large to keep around.
	maxIdle = 10 * time.Second

	// marker is a key that no release knows and each keeps. With it, a file that loads is always
	// among the sources.
	marker = "ccdialProbe"
)

// Answer says what the program makes of a settings object.
func (p *Program) Answer(root *jsonedit.Value, mayStart bool) (schema.Answer, error) {
	found := p.install()
	if found == nil {
		return schema.Answer{}, errors.New("there is no claude on PATH to ask")
	}
	version, err := p.version(found, mayStart)
	if err != nil {
		return schema.Answer{}, err
	}
	if p.Named != "" && p.Named != version {
		return schema.Answer{}, fmt.Errorf("the claude on PATH is %s", version)
	}

	name := digest("answer", found.identity, version, root.String())
	if said := p.memory.recall(name); said != nil && said.Answer != nil {
		return *said.Answer, nil
	}
	if !mayStart {
		return schema.Answer{}, config.ErrNotAsked
	}
	answer, err := p.ask(found, root)
	if err == nil {
		p.keep(name, &record{Answer: &answer})
	}
	return answer, err
}

func (p *Program) ask(found *install, root *jsonedit.Value) (schema.Answer, error) {
	p.starting.Lock()
	defer p.starting.Unlock()
	failed := digest("failure", found.identity)
	if said := p.memory.recall(failed); said.holdsAt(p.Now()) {
		return schema.Answer{}, errors.New(said.Failure)
	}
	if err := managedProgram(p.places); err != nil {
		return schema.Answer{}, err
	}

	shown, withheld := withoutVariables(root)
	contents := shown.With(jsonedit.NewBool(true), marker).String()
	if len(contents) > config.MaxFileSize {
		return schema.Answer{}, errors.New("the file is too near the largest size to ask about")
	}
	probed, err := p.probe(found, []byte(contents))
	if err != nil {
		p.closeProber()
		failure := p.failure(err)
		p.keep(failed, failure)
		return schema.Answer{}, errors.New(failure.Failure)
	}
	return answerOf(root, probed, withheld), nil
}

func (p *Program) probe(found *install, contents []byte) (claude.Probed, error) {
	if p.probed != found.identity {
		p.closeProber()
	}
	if p.prober == nil {
		timeout := claude.Timeout(p.places.Env, maxAnswerWait)
		options := claude.ProbeOptions{Path: claude.SearchPath(p.places), Timeout: timeout}
		prober, err := claude.StartProber(p.closing, found.path, options)
		if err != nil {
			return claude.Probed{}, err
		}
		p.prober = prober
		p.probed = found.identity
		p.idle = time.AfterFunc(maxIdle, p.endProber)
	}
	defer p.idle.Reset(maxIdle)
	return p.prober.Ask(p.closing, contents)
}

func (p *Program) endProber() {
	p.starting.Lock()
	defer p.starting.Unlock()
	p.closeProber()
}

// closeProber is [Program.endProber] for one who holds the lock.
func (p *Program) closeProber() {
	if p.prober != nil {
		p.idle.Stop()
		p.prober.Close()
		p.prober = nil
	}
}

// withoutVariables takes the text values out of env. Every release accepts them, and a running
// one hands them to whatever it starts.
func withoutVariables(root *jsonedit.Value) (rest *jsonedit.Value, withheld []jsonedit.Member) {
	var others []jsonedit.Member
	for _, m := range root.Get("env").Fields() {
		if m.Value.Is(jsonedit.String) {
			withheld = append(withheld, m)
		} else {
			others = append(others, m)
		}
	}
	if withheld == nil {
		return root, nil
	}
	return root.Without("env").With(jsonedit.NewObject(others...), "env"), withheld
}

func answerOf(root *jsonedit.Value, probed claude.Probed, withheld []jsonedit.Member) schema.Answer {
	if kept := probed.Settings; kept != nil {
		if withheld != nil {
			kept = kept.With(jsonedit.NewObject(slices.Concat(kept.Get("env").Fields(), withheld)...), "env")
		}
		return schema.NewAnswer(root, kept)
	}
	const maxFaults = 100
	var answer schema.Answer
	for _, e := range probed.Errors[:min(len(probed.Errors), maxFaults)] {
		answer.Faults = append(answer.Faults, schema.NewFault(root, e.Path, e.Message))
	}
	if answer.Faults == nil {
		answer.Faults = []schema.Fault{{Message: "the fault may be anywhere in the file"}}
	}
	return answer
}

// managedProgram names what a managed policy would have the child run. No flag turns that off.
func managedProgram(places config.Places) error {
	for _, f := range config.Load(places).Files {
		if f.Scope != schema.Managed {
			continue
		}
		runs := cmp.Or(f.Saved("policyHelper"), f.Saved("apiKeyHelper"))
		for _, event := range [...]string{"SessionStart", "Setup", "InstructionsLoaded", "ConfigChange"} {
			if groups := f.Saved("hooks", event); groups.Len() > 0 {
				runs = groups
			}
		}
		if runs != nil {
			return fmt.Errorf("starting claude would run what %s:%d names", f.Path, runs.Line())
		}
	}
	return nil
}

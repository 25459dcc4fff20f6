package review

// This file lists the prompts that a repository submits as if the user had typed them.

import (
	"strings"

	"ccdial/config"
	"ccdial/config/items"
	"ccdial/config/schema"
	"ccdial/internal/text"
)

// initialPrompt lists the first prompt of a session that starts as an agent.
func (r *reviewer) initialPrompt(from origin, agent *items.Item, files []*config.File) {
	prompt := strings.TrimSpace(agent.Header.Get("initialPrompt").Str())
	if prompt == "" {
		return
	}
	route := schema.Route{
		When:     "submitted when a session starts as that agent",
		Onset:    schema.OnRequest,
		Headless: true,
	}
	if isSessionAgent(agent, files) {
		route.When = "submitted at the start, since it is the session's agent"
		route.Onset = schema.AtOnce
	}
	r.add(from, nil, Risk{
		Kind:    Runs,
		Subject: "agent " + agent.Name + ", initialPrompt",
		Value:   prompt,
		Route:   route,
		Line:    agent.FieldLine("initialPrompt"),
	})
}

// hiddenText lists what a file spells in tag characters, which the model reads and no editor shows.
func (r *reviewer) hiddenText(from origin, item *items.Item) {
	hidden, offset := text.Tagged(item.Text)
	if hidden == "" {
		return
	}
	r.add(from, nil, Risk{
		Kind:    Runs,
		Subject: "invisible instructions",
		Value:   hidden,
		Route:   schema.Route{When: "whenever the model gets this file", Onset: schema.InNormalUse, Headless: true},
		Line:    strings.Count(item.Text[:offset], "\n") + 1,
	})
}

// scheduledPrompts lists the tasks of a project. A new schedule makes a task new.
func (r *reviewer) scheduledPrompts(from origin) {
	file := r.reader.ScheduledTasks(from.dir)
	if !r.isRead(file) {
		return
	}
	from.file = file.Path
	route := schema.Route{When: "submitted when due, in an interactive session", Onset: schema.InNormalUse}
	for _, task := range file.Root().Get("tasks").List() {
		prompt := task.Get("prompt")
		if prompt.Str() == "" {
			continue
		}
		r.add(from, prompt, Risk{
			Kind:    Runs,
			Subject: "scheduled prompt",
			Value:   prompt.Str(),
			Route:   route,
			terms:   textOf(task.Without("lastFiredAt")),
		})
	}
}

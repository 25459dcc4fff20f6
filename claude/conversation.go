package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// maxTitleSource is how many characters of a session a title is made from.
const maxTitleSource = 4000

// ContextUse is how full a session's context window is.
type ContextUse struct {
	Tokens int
	Max    int
	Model  string
	Parts  []ContextPart // what the tokens are spent on
}

// A ContextPart is one share of a context window.
type ContextPart struct {
	Name   string
	Tokens int
}

// ContextUse resumes a session, which was started in dir, in a child of its
// own. It changes no file, starts no server and calls no model.
func (c *Client) ContextUse(ctx context.Context, sessionID, dir string) (ContextUse, error) {
	ctx, done, err := c.begin(ctx)
	if err != nil {
		return ContextUse{}, err
	}
	defer done()

	folder := Folder{Dir: dir, Trusted: c.survey(dir).Trusted}
	child, _, err := c.initialize(ctx, folder, nil, "--resume="+sessionID)
	if fault, ok := errors.AsType[*Fault](err); ok && strings.HasPrefix(fault.Detail, "No conversation found") {
		return ContextUse{}, errors.New("claude finds no conversation in this session")
	}
	if err != nil {
		return ContextUse{}, err
	}
	defer child.close()

	var usage struct {
		Tokens     int    `json:"totalTokens"`
		Max        int    `json:"maxTokens"`
		Model      string `json:"model"`
		Categories []struct {
			Name   string `json:"name"`
			Tokens int    `json:"tokens"`
			Kind   string `json:"kind"`
		} `json:"categories"`
	}
	// Any other detail makes Claude Code count tokens through the API.
	request := Request{Subtype: "get_context_usage", Detail: "summary"}
	if err := child.request(ctx, c.timeout, request, &usage); err != nil {
		return ContextUse{}, err
	}
	use := ContextUse{Tokens: usage.Tokens, Max: usage.Max, Model: usage.Model}
	for _, category := range usage.Categories {
		if category.Kind == "used" {
			use.Parts = append(use.Parts, ContextPart{category.Name, category.Tokens})
		}
	}
	return use, nil
}

// Title has a model name the conversation that opens with text. It costs one
// small call, and saves nothing.
func (c *Client) Title(ctx context.Context, text string) (string, error) {
	if err := c.requireSignIn(ctx); err != nil {
		return "", err
	}
	var answer struct {
		Title string `json:"title"`
	}
	request := Request{Subtype: "generate_session_title", Pace: Remote, Persist: new(false),
		Description: cmp.Or(fmt.Sprintf("%.*s", maxTitleSource, text), " ")}
	if err := c.Do(ctx, request, &answer); err != nil {
		return "", err
	}
	if answer.Title == "" {
		return "", errors.New("claude gave no title: the session is too short, or the model could not be reached")
	}
	return answer.Title, nil
}

// Complete puts one prompt to a model that has no tools, commands or servers.
// It runs in dir as in an untrusted folder, and leaves no session behind.
func (c *Client) Complete(ctx context.Context, dir, model, instructions, prompt string) (string, error) {
	var result struct {
		Text   string `json:"result"`
		Failed bool   `json:"is_error"`
	}
	args := []string{"-p", "--output-format", "json", "--no-session-persistence", "--tools", "",
		"--disable-slash-commands", "--model=" + model, "--system-prompt=" + instructions}
	switch err := c.run(ctx, Folder{Dir: dir}, Remote, prompt, args, &result); {
	case err != nil:
		return "", err
	case result.Failed && strings.Contains(result.Text, "/login"):
		return "", signedOut()
	case result.Failed || result.Text == "":
		reason := cmp.Or(excerpt(result.Text), "no reason was given")
		return "", fmt.Errorf("the model gave no answer: %s", reason)
	}
	return result.Text, nil
}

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

// Title has a model name the conversation that opens with text. It costs one
// small call, and saves nothing.
func (c *Client) Title(ctx context.Context, text string) (string, error) {
	asked, done, err := c.informant(ctx)
	if err != nil {
		return "", err
	}
	defer done()
	if asked.info.Account.SignedOut() {
		return "", signedOut()
	}
	var answer struct {
		Title string `json:"title"`
	}
	request := Request{Subtype: "generate_session_title", Pace: Remote, Persist: new(false),
		Description: cmp.Or(fmt.Sprintf("%.*s", maxTitleSource, text), " ")}
	if err := asked.ask(ctx, request, &answer); err != nil {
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

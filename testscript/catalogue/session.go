package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"ccdial/internal/jsonedit"
	"ccdial/testscript/sandbox"
)

// maxSilence is how long the program may take over one message.
const maxSilence = time.Minute

// A session is one headless Claude Code in the sandbox, with a stand-in for its API.
type session struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *json.Decoder
	api    *mockAPI
	server *httptest.Server
}

// start starts a session in the project folder, and waits until it answers.
func (c comparison) start(flags ...string) (*session, error) {
	s := &session{api: new(mockAPI)}
	s.server = httptest.NewServer(s.api)
	headless := "-p --input-format stream-json --output-format stream-json --verbose --no-session-persistence"
	s.cmd = exec.Command(c.program, append(strings.Fields(headless), flags...)...)
	s.cmd.Dir = sandbox.Project
	s.cmd.Env = append(os.Environ(), "ANTHROPIC_BASE_URL="+s.server.URL,
		"ANTHROPIC_API_KEY=key-for-the-mock-api", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", "ENABLE_TOOL_SEARCH=false",
		"CLAUDE_CODE_SHELL_PREFIX=/bin/true") // so that an allowed command does nothing
	var err error
	s.input, err = s.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.output = json.NewDecoder(output)
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	if _, err := s.request("initialize", ""); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() {
	s.cmd.Process.Kill()
	s.cmd.Wait()
	s.server.Close()
}

// await returns the next message of a type. Those before it go to watch, unless that is nil.
func (s *session) await(kind string, watch func(*jsonedit.Value)) (*jsonedit.Value, error) {
	timer := time.AfterFunc(maxSilence, func() { s.cmd.Process.Kill() })
	defer timer.Stop()
	for {
		var message *jsonedit.Value
		if err := s.output.Decode(&message); err != nil {
			return nil, fmt.Errorf("the program sent no %s: %w", kind, err)
		}
		if message.Get("type").Str() == kind {
			return message, nil
		}
		if watch != nil {
			watch(message)
		}
	}
}

// request makes a control request. Its further fields are JSON, each after a comma.
// The answer is nil if the program refuses the request.
func (s *session) request(subtype, fields string) (*jsonedit.Value, error) {
	const form = `{"type":"control_request","request_id":"1","request":{"subtype":%q%s}}` + "\n"
	fmt.Fprintf(s.input, form, subtype, fields)
	message, err := s.await("control_response", nil)
	return message.Get("response", "response"), err
}

// turn sends a prompt, and returns the result.
func (s *session) turn(watch func(*jsonedit.Value)) (*jsonedit.Value, error) {
	fmt.Fprintln(s.input, `{"type":"user","message":{"role":"user","content":"hello"}}`)
	return s.await("result", watch)
}

// settingsFrom writes files, asks what the program makes of them, and removes them.
func (s *session) settingsFrom(files map[string]string) (*jsonedit.Value, error) {
	for name, text := range files {
		path, err := writeFile(name, text)
		if err != nil {
			return nil, err
		}
		defer os.Remove(path)
	}
	return s.request("get_settings", "")
}

// writeFile writes a file that is named as in the recorded cases: home/…, project/… or etc/….
func writeFile(name, text string) (path string, err error) {
	path = "/" + name
	if rest, inHome := strings.CutPrefix(name, "home/"); inHome {
		path = filepath.Join(sandbox.Home, rest)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(text), 0o644)
}

// source returns what the answer to get_settings has from one source, or nil.
func source(answer *jsonedit.Value, name string) *jsonedit.Value {
	for _, item := range answer.Get("sources").List() {
		if item.Get("source").Str() == name {
			return item.Get("settings")
		}
	}
	return nil
}

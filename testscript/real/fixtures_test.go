//go:build linux

package real

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// mockAPI answers every model call with the same text, and keeps the requests.
type mockAPI struct {
	namesModel bool // it answers as the model that was asked for, and not as "mock"

	mu    sync.Mutex
	calls []string
}

// mockReply serves as a title, which is asked for as JSON, and as a summary.
const mockReply = `{"title":"Mock reply"}`

func (m *mockAPI) Calls() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.calls)
}

func (m *mockAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/v1/messages") {
		http.NotFound(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	m.calls = append(m.calls, string(body))
	m.mu.Unlock()

	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields) }
	answerer := struct{ Model string }{"mock"}
	if m.namesModel {
		json.Unmarshal(body, &answerer)
	}
	event("message_start", `,"message":{"id":"msg_1","type":"message","role":"assistant","model":"`+answerer.Model+`","content":[],"usage":{"input_tokens":900,"output_tokens":1}}`)
	event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
	event("content_block_delta", fmt.Sprintf(`,"index":0,"delta":{"type":"text_delta","text":%q}`, mockReply))
	event("content_block_stop", `,"index":0`)
	event("message_delta", `,"delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":5}`)
	event("message_stop", "")
}

// An rpc is one JSON-RPC message of MCP.
type rpc struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		ProtocolVersion string `json:"protocolVersion"`
	} `json:"params"`
	Result json.RawMessage `json:"result"`
}

// respond writes the answer of a server with one tool, if the message wants one.
func (m rpc) respond(w io.Writer) {
	answer := `"error":{"code":-32601,"message":"no such method"}`
	switch {
	case m.ID == nil || m.Method == "":
		return
	case m.Method == "initialize":
		answer = fmt.Sprintf(`"result":{"protocolVersion":%q,"capabilities":{"tools":{}},"serverInfo":{"name":"fixture","version":"1"}}`, m.Params.ProtocolVersion)
	case m.Method == "tools/list":
		answer = `"result":{"tools":[{"name":"ping","inputSchema":{"type":"object"}}]}`
	}
	fmt.Fprintf(w, "{\"jsonrpc\":\"2.0\",\"id\":%s,%s}\n", m.ID, answer)
}

const releaseForm = `{"jsonrpc":"2.0","id":"form","method":"elicitation/create","params":{"mode":"form","message":"Describe the release",` +
	`"requestedSchema":{"type":"object","required":["name","count"],"properties":{"name":{"type":"string","minLength":2},` +
	`"count":{"type":"integer","minimum":0},"draft":{"type":"boolean","default":false},"mail":{"type":"string","format":"email"}}}}}`

// serveForm is a stdio MCP server that asks for a form whenever its tools are
// listed, and writes an accepted answer to a file.
func serveForm(answerFile string) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var message rpc
		json.Unmarshal(lines.Bytes(), &message)
		message.respond(os.Stdout)
		if message.Method == "tools/list" {
			fmt.Println(releaseForm)
		}
		if strings.Contains(string(message.Result), "accept") {
			os.WriteFile(answerFile, message.Result, 0o600)
		}
	}
}

// guardedServer starts an HTTP MCP server that demands an OAuth sign-in, whose
// page approves at once, and returns its address.
func guardedServer(t *testing.T) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	document := func(pattern, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			io.WriteString(w, strings.ReplaceAll(body, "BASE", server.URL))
		})
	}
	document("GET /resource", `{"resource":"BASE/mcp","authorization_servers":["BASE"]}`)
	document("GET /.well-known/oauth-authorization-server", `{"issuer":"BASE","authorization_endpoint":"BASE/authorize","token_endpoint":"BASE/token",
		"registration_endpoint":"BASE/register","response_types_supported":["code"],"code_challenge_methods_supported":["S256"]}`)
	document("POST /register", `{"client_id":"fixture","redirect_uris":[]}`)
	document("POST /token", `{"access_token":"granted","token_type":"Bearer","expires_in":3600}`)

	mux.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		grant := url.Values{"code": {"approved"}, "state": {r.FormValue("state")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+grant.Encode(), http.StatusFound)
	})
	mux.HandleFunc("POST /mcp", func(w http.ResponseWriter, r *http.Request) {
		var message rpc
		json.NewDecoder(r.Body).Decode(&message)
		switch {
		case r.Header.Get("Authorization") != "Bearer granted":
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+server.URL+`/resource"`)
			w.WriteHeader(http.StatusUnauthorized)
		case message.ID == nil:
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "application/json")
			message.respond(w)
		}
	})
	return server.URL + "/mcp"
}

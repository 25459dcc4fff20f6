package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	"ccdial/internal/jsonedit"
)

// A mockAPI stands in for the model. It answers with a text, unless it has been told otherwise.
type mockAPI struct {
	mu      sync.Mutex
	usage   string          // the fields of each answer's usage object
	call    *jsonedit.Value // a tool and its input, for the next answer alone
	answers int
}

func (m *mockAPI) charge(usage string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.usage = usage
}

func (m *mockAPI) callNext(call *jsonedit.Value) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.call = call
}

func (m *mockAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	var request struct {
		Model  string
		Stream bool
		Tools  []struct{}
	}
	json.NewDecoder(r.Body).Decode(&request)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.answers++
	usage := "{" + cmp.Or(m.usage, `"input_tokens":0,"output_tokens":0`) + "}"
	message := fmt.Sprintf(`{"id":"msg_%d","type":"message","role":"assistant","model":%q,`+
		`"content":[],"usage":%s}`, m.answers, request.Model, usage)
	if !request.Stream { // such as a test of whether the model exists
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, message)
		return
	}

	block := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":"done"}`
	stop := "end_turn"
	if m.call != nil && len(request.Tools) > 0 {
		const form = `{"type":"tool_use","id":"toolu_%d","name":%s,"input":{}}`
		block = fmt.Sprintf(form, m.answers, m.call.Get("tool"))
		delta = `{"type":"input_json_delta","partial_json":` + jsonedit.Quote(m.call.Get("input").String()) + "}"
		stop = "tool_use"
		m.call = nil
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{
		{"message_start", `,"message":` + message},
		{"content_block_start", `,"index":0,"content_block":` + block},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", `,"delta":{"stop_reason":"` + stop + `"},"usage":` + usage},
		{"message_stop", ""},
	} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
	}
}

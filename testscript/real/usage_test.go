//go:build linux

package real

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
)

// TestCostIsClaudeCodes has the default model answer with all that bears on a price.
func TestCostIsClaudeCodes(t *testing.T) {
	sandboxed(t, func(w *world) {
		const usage = `"input_tokens":100000,"speed":"fast","inference_geo":"us","server_tool_use":{"web_search_requests":7},` +
			`"iterations":[{"type":"advisor_message","model":"claude-sonnet-5-6","input_tokens":50000,"output_tokens":1000,` +
			`"cache_read_input_tokens":0,"cache_creation_input_tokens":0}]`
		server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			var request struct{ Model string }
			json.NewDecoder(r.Body).Decode(&request)
			plain := httptest.NewRecorder()
			w.api.ServeHTTP(plain, r)
			out.Header().Set("Content-Type", plain.Header().Get("Content-Type"))
			out.WriteHeader(plain.Code)
			io.WriteString(out, strings.NewReplacer(
				`"model":"mock"`, `"model":"`+request.Model+`"`,
				`"input_tokens":900`, usage,
				`"output_tokens":5`, `"output_tokens":5,`+usage,
			).Replace(plain.Body.String()))
		}))
		defer server.Close()
		w.Setenv("ANTHROPIC_BASE_URL", server.URL)

		var theirs struct {
			Cost float64 `json:"total_cost_usd"`
		}
		var ours struct {
			Total struct{ Cost, EstimatedResponses, Responses float64 }
		}
		output, err := exec.Command("claude", "-p", "hello", "--output-format", "json").Output()
		if err != nil {
			w.Fatal(err)
		}
		json.Unmarshal(output, &theirs)
		json.Unmarshal([]byte(w.run("ccdial", "usage", "--json")), &ours)
		total := ours.Total
		if theirs.Cost == 0 || math.Abs(total.Cost-theirs.Cost) > 1e-6 || total.Responses != 2 || total.EstimatedResponses > 0 {
			w.Errorf("Claude Code says %v, and ccdial %+v", theirs.Cost, total)
		}
		if table := w.run("ccdial", "usage"); strings.Contains(table, "Skipped") {
			w.Error(table)
		}
	})
}

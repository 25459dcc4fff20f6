// Package sessiontest writes made-up histories for tests and benchmarks.
//
// They have the shape and the mix of real ones, and every trap that real ones
// set for a counter of tokens: responses split over records whose output grows,
// resumed sessions that copy their parent, subagents, API errors, usage objects
// nested or quoted in tool calls, and a last line that is torn.
package sessiontest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Tokens are a history's true totals.
type Tokens struct {
	Input         int64 `json:"input"`
	Output        int64 `json:"output"`
	CacheCreation int64 `json:"cacheCreation"`
	CacheRead     int64 `json:"cacheRead"`
}

// Write puts about size bytes of sessions from the 60 days before end into
// Claude Code's folder. The same arguments give the same bytes.
func Write(claudeDir string, size int64, seed uint64, end time.Time) (Tokens, error) {
	const span = 60 * 24 * time.Hour

	w := newWriter(seed)
	var previous *transcript
	for w.written < size && w.err == nil {
		left := float64(size-w.written) / float64(size)
		t := w.open(claudeDir, end.Add(-24*time.Hour-time.Duration(left*float64(span))))
		if previous != nil && w.IntN(5) == 0 {
			t.Write(bytes.ReplaceAll(previous.Bytes(), []byte(previous.id), []byte(t.id)))
		}
		w.converse(t, t.Len()+w.size(int(min(700_000, size/20)), 8_000_000))
		w.save(t)
		previous = t
	}

	torn := w.open(claudeDir, end.Add(-time.Hour))
	counted := w.tokens
	w.respond(torn, `{"type":"text","text":"cut short"}`)
	torn.Truncate(torn.Len() - 100)
	w.save(torn)
	return counted, w.err
}

// WriteLong writes one session of at least size bytes, whose last reply is last.
func WriteLong(claudeDir string, size int, last string, start time.Time) (path string, err error) {
	w := newWriter(1)
	t := w.open(claudeDir, start)
	w.converse(t, size)
	w.respond(t, fmt.Sprintf(`{"type":"text","text":%q}`, last))
	w.save(t)
	return t.path, w.err
}

type writer struct {
	*rand.Rand
	prose, code []string // lines, escaped for JSON
	tokens      Tokens
	written     int64
	err         error
}

type transcript struct {
	bytes.Buffer
	path, id, dir, branch, model string
	subagent                     bool
	clock                        time.Time
	context                      int
}

func newWriter(seed uint64) *writer {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	words := strings.Fields("the a of to order basket price stock invoice customer refund ships retries checks until when")
	shapes := []string{
		"func %s(%s string) error {\n", "\treturn lookup(\"%s\", %s)\n", "\t%s := %s.Next()\n", "}\n\n// Keep %s near %s.\n",
		"\tif %s == nil || %s {\n", "\tlog.Printf(\"%s: %%v\\n\", %s)\n", "\tfor _, %s := range %s {\n",
	}
	escape := func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted[1 : len(quoted)-1])
	}
	for range 1000 {
		w.prose = append(w.prose, pick(w, words...)+" "+pick(w, words...)+" "+pick(w, words...)+" ")
		w.code = append(w.code, escape(fmt.Sprintf(pick(w, shapes...), pick(w, words...), pick(w, words...))))
	}
	w.code[0] = escape(`{"type":"assistant","message":{"id":"msg_x","usage":{"output_tokens":9999}}}` + "\n")
	w.code[1] = escape("\x1b[1m価格\x1b[0m ✓\n")
	return w
}

func pick[T any](w *writer, options ...T) T { return options[w.IntN(len(options))] }

func (w *writer) size(mean, most int) int { return 1 + min(most, int(w.ExpFloat64()*float64(mean))) }

func (w *writer) text(lines []string, mean int) string {
	var b strings.Builder
	for size := w.size(mean, 20*mean); b.Len() < size; {
		b.WriteString(pick(w, lines...))
	}
	return b.String()
}

func (w *writer) uuid() string {
	return fmt.Sprintf(
		"%08x-%04x-4%03x-8%03x-%012x",
		w.Uint32(),
		w.IntN(1<<16),
		w.IntN(1<<12),
		w.IntN(1<<12),
		w.Int64N(1<<48),
	)
}

func (w *writer) open(claudeDir string, start time.Time) *transcript {
	t := &transcript{
		id:     w.uuid(),
		dir:    pick(w, "/src/shop", "/src/shop", "/src/billing", "/notes"),
		branch: pick(w, "main", "main", "refunds"),
		model:  pick(w, "claude-opus-5-5", "claude-opus-5", "claude-sonnet-5", "claude-haiku-4-5-20251001"),
		clock:  start.UTC(),
	}
	t.path = filepath.Join(claudeDir, "projects", strings.ReplaceAll(t.dir, "/", "-"), t.id+".jsonl")
	return t
}

func (w *writer) save(t *transcript) {
	w.written += int64(t.Len())
	if w.err == nil {
		w.err = os.MkdirAll(filepath.Dir(t.path), 0o700)
	}
	if w.err == nil {
		w.err = os.WriteFile(t.path, t.Bytes(), 0o600)
	}
}

// say adds a record of the conversation, around the fields that are its own.
func (w *writer) say(t *transcript, fields string) {
	t.clock = t.clock.Add(time.Duration(w.size(3000, 60_000)) * time.Millisecond)
	fmt.Fprintf(t, `{"parentUuid":%q,"isSidechain":%t,%s,"uuid":%q,"timestamp":%q,"userType":"external",`+
		`"entrypoint":"cli","cwd":%q,"sessionId":%q,"version":"2.1.328","gitBranch":%q}`+"\n",
		w.uuid(), t.subagent, fields, w.uuid(), t.clock.Format("2006-01-02T15:04:05.000Z"), t.dir, t.id, t.branch)
}

func (w *writer) converse(t *transcript, size int) {
	system := w.text(w.prose, min(80_000, size/10+1))
	w.say(t, `"attachment":{"type":"prompt_snapshot","systemPrompt":["`+system+`"]},"type":"attachment"`)
	for t.Len() < size {
		w.say(
			t,
			`"type":"user","message":{"role":"user","content":"`+w.text(w.prose, 100)+`"},"permissionMode":"default"`,
		)
		for range w.size(6, 40) {
			if t.Len() < size {
				w.callTool(t)
			}
		}
		if w.IntN(40) == 0 {
			w.say(t, `"type":"assistant","isApiErrorMessage":true,"message":{"id":"`+w.uuid()+`","model":"<synthetic>",`+
				`"usage":{"input_tokens":0,"output_tokens":0},"content":[{"type":"text","text":"API Error: 529"}]}`)
		}
		w.respond(t, `{"type":"text","text":"`+w.text(w.prose, 500)+`"}`)
	}
}

func (w *writer) callTool(t *transcript) {
	id := fmt.Sprintf("toolu_%024x", w.Uint64())
	output := w.text(w.code, 5000)
	result := `"stdout":"` + output + `"`
	call := pick(w,
		`"name":"Bash","input":{"command":"`+pick(
			w, "git status", "go test ./...", "make lint && git push",
		)+`"}`,
		`"name":"Read","input":{"file_path":"`+t.dir+`/main.go"}`,
		`"name":"Edit","input":{"file_path":"`+t.dir+`/main.go",`+
			`"old_string":"`+w.text(w.code, 400)+`","new_string":"`+w.text(w.code, 600)+`"}`)
	if !t.subagent && w.IntN(50) == 0 {
		child := transcript{
			id:       t.id,
			dir:      t.dir,
			branch:   t.branch,
			model:    t.model,
			subagent: true,
			clock:    t.clock,
		}
		child.path = filepath.Join(
			strings.TrimSuffix(t.path, ".jsonl"),
			"subagents",
			fmt.Sprintf("agent-%x.jsonl", w.Uint64()),
		)
		w.converse(&child, w.size(min(100_000, t.Len()), 500_000))
		w.save(&child)
		call = `"name":"Agent","input":{"type":"assistant","message":{"id":"msg_y","usage":{"input_tokens":77}}}`
		result += `,"usage":{"input_tokens":5,"output_tokens":5}`
	}
	blocks := []string{
		`{"type":"thinking","thinking":"` + w.text(w.prose, 600) + `","signature":"` + strings.Repeat(w.uuid(), 11) + `"}`,
		`{"type":"text","text":"` + w.text(w.prose, 100) + `"}`,
		`{"type":"tool_use","id":"` + id + `",` + call + `}`,
	}
	w.respond(t, blocks[w.IntN(len(blocks)):]...)
	w.say(t, `"type":"user","message":{"role":"user",`+
		`"content":[{"tool_use_id":"`+id+`","type":"tool_result","content":"`+output+`"}]},`+
		`"toolUseResult":{`+result+`},`+
		`"permissionDecision":{"decision":"accept","source":"`+pick(
		w, "config", "config", "user_temporary",
	)+`"}`)
}

func (w *writer) respond(t *transcript, blocks ...string) {
	id := w.Uint64()
	input := w.size(5, 3000)
	written := w.size(1500, 20_000)
	output := 0
	fmt.Fprintf(t, `{"type":"api-request","id":%q,"params":{"model":%q},"tail":[%q],"sessionId":%q}`+"\n",
		w.uuid(), t.model, strings.Repeat(w.uuid(), 10), t.id)
	for i, block := range blocks {
		output += w.size(200, 8000)
		w.say(t, fmt.Sprintf(`"message":{"id":"msg_%024[1]x","type":"message","role":"assistant","model":%[2]q,"content":[%[3]s],`+
			`"stop_reason":null,"usage":{"input_tokens":%[4]d,"cache_creation_input_tokens":%[5]d,"cache_read_input_tokens":%[6]d,`+
			`"output_tokens":%[7]d,"output_tokens_details":{"thinking_tokens":0},`+
			`"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard",`+
			`"cache_creation":{"ephemeral_1h_input_tokens":0,"ephemeral_5m_input_tokens":%[5]d},`+
			`"inference_geo":"","iterations":[],"speed":"standard"},"stop_details":null},"apiBlockIndex":%[8]d,`+
			`"requestId":"req_%024[1]x","requestRef":"%036[1]x","requestedModel":%[2]q,`+
			`"promptCacheRequested":"5m","type":"assistant","effort":"medium"`,
			id, t.model, block, input, written, t.context, output, i))
	}
	w.tokens.Input += int64(input)
	w.tokens.Output += int64(output)
	w.tokens.CacheCreation += int64(written)
	w.tokens.CacheRead += int64(t.context)
	t.context = (t.context + written) % 180_000
}

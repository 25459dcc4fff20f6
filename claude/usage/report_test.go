package usage

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"ccdial/config/schema"
	"ccdial/internal/jsonedit"
)

func zone(name string) *time.Location {
	location, _ := time.LoadLocation(name)
	return location
}

func TestCosts(t *testing.T) {
	for _, test := range []struct {
		model, usage string
		want         float64
	}{
		{"claude-opus-5-5", `"input_tokens":1000000,"output_tokens":1000000,"cache_read_input_tokens":1000000`, 24.2},
		{"claude-opus-5-5", `"input_tokens":1000000,"speed":"fast"`, 8},
		{"claude-opus-4-6[1m]", `"input_tokens":1000000,"speed":"fast"`, 30},
		{"claude-sonnet-5", `"input_tokens":1000000,"speed":"fast"`, 2},
		{"claude-sonnet-5", `"cache_creation_input_tokens":3000000,"cache_creation":{"ephemeral_1h_input_tokens":1000000}`, 9},
		{"claude-sonnet-5", `"cache_creation_input_tokens":1000000,"cache_creation":{"ephemeral_5m_input_tokens":0}`, 2.5},
		{"claude-sonnet-5", `"cache_creation":{"ephemeral_1h_input_tokens":1000000}`, 4},
		{"claude-opus-5-6", `"input_tokens":1000000,"inference_geo":"us"`, 4.4},
		{"claude-sonnet-5-6", `"input_tokens":1000000,"inference_geo":"global"`, 2},
		// Claude Code 2.1.358 gave this figure: an advisor pays the surcharge, and not for fast mode.
		{"claude-opus-5-6", `"input_tokens":100000,"output_tokens":1000,"speed":"fast","inference_geo":"us",` +
			`"server_tool_use":{"web_search_requests":100},"iterations":[{"type":"message","input_tokens":100000},` +
			`{"type":"advisor_message","model":"claude-opus-5-6","input_tokens":50000,"output_tokens":1000}]`, 2.166},
		{"anthropic/claude-sonnet-4.5", `"input_tokens":1000000`, 3},
		{"claude-3-7-sonnet-latest", `"input_tokens":1000000`, 3},
		{"claude-sonnet-4-5@20250929", `"input_tokens":500000`, 1.5},
		{"claude-haiku-5-5", `"input_tokens":100000`, 0.01},
		{"claude-haiku-5-5", `"input_tokens":100000,"cache_read_input_tokens":100000`, 0.055},
		{"us.anthropic.claude-haiku-4-5-20251001-v1:0", `"output_tokens":1000000,"server_tool_use":{"web_search_requests":3}`, 5.03},
	} {
		w := newWorld(t)
		w.Ledger = ""
		w.write("s", replyAt("2027-01-01T00:00:00Z", "a", test.model, test.usage))
		if got := w.load().Report(Query{By: Model, Zone: time.UTC}).Total; got.Cost != test.want || got.Unpriced+got.Estimated > 0 {
			t.Errorf("%s with %s costs %v, want %v", test.model, test.usage, got.Cost, test.want)
		}
	}
}

func TestModelsThatAreNotListed(t *testing.T) {
	billed := func(model string, guessed bool) string {
		return fmt.Sprintf(`{"type":"cost-state","modelUsage":{%q:{"outputTokens":2000000,"costUSD":66}},"hasUnknownModelCost":%v}`+"\n",
			model, guessed)
	}
	for _, test := range []struct{ model, record, want string }{
		{"claude-opus-9", "", "~$20.00"},
		{"claude-opus-4-9", "", "~$25.00"},
		{"claude-haiku-4-5-thinking", "", "~$5.00"},
		{"claude-saga-1", "", "~$20.00"},
		{"my-model", "", "unpriced"},
		{"claude-opus-9", billed("claude-opus-9[1m]", false), "$33.00"},
		{"claude-opus-9", billed("claude-opus-9", true), "~$20.00"},
		{"my-model", billed("my-model", false), "$33.00"},
		{"claude-opus-5", billed("claude-opus-5", false), "$25.00"},
	} {
		w := newWorld(t)
		w.write("s", replyAt("2027-01-01T00:00:00Z", "a", test.model, `"output_tokens":1000000`), test.record)
		w.load()
		w.must(os.Remove(w.path("s")))
		if got := w.load().Report(Query{By: Model, Zone: time.UTC}).Total.Dollars(); got != test.want {
			t.Errorf("%s with %q costs %s, want %s", test.model, test.record, got, test.want)
		}
	}
}

func TestPeriods(t *testing.T) {
	w := newWorld(t)
	var lines []string
	for _, at := range []string{
		"2026-09-06T03:30:00Z", "2026-09-06T04:30:00Z", // Santiago skips this midnight
		"2026-12-31T18:59:00Z", "2026-12-31T22:59:59Z", "2026-12-31T23:00:00Z", "2027-01-04T00:00:00Z",
	} {
		lines = append(lines, replyAt(at, at, "m", `"output_tokens":1`))
	}
	w.write("s", lines...)
	h := w.load()
	for _, test := range []struct {
		by         Grouping
		zone, want string
	}{
		{Day, "UTC", "2026-09-06=2 2026-12-31=3 2027-01-04=1"},
		{Day, "Europe/Berlin", "2026-09-06=2 2026-12-31=2 2027-01-01=1 2027-01-04=1"},
		{Day, "America/Santiago", "2026-09-05=1 2026-09-06=1 2026-12-31=3 2027-01-03=1"},
		{Week, "UTC", "2026-08-31=2 2026-12-28=3 2027-01-04=1"},
		{Month, "Asia/Kolkata", "2026-09=2 2027-01=4"},
		{Block, "UTC", "2026-09-06 03:00=2 2026-12-31 18:00=2 2026-12-31 23:00=1 2027-01-04 00:00=1"},
	} {
		query := Query{By: test.by, Zone: zone(test.zone)}
		var got []string
		for _, row := range h.Report(query).Rows {
			got = append(got, fmt.Sprint(row.Key, "=", row.Responses))
			if inside := h.Report(query.Narrow(row)).Total; inside != row.Totals {
				t.Errorf("narrowing to %s gives %+v", row.Key, inside)
			}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("by %s in %s: got %v, want %s", test.by, test.zone, got, test.want)
		}
	}
}

func TestParseDate(t *testing.T) {
	now := time.Date(2027, 3, 2, 23, 0, 0, 0, zone("Asia/Tokyo"))
	for text, want := range map[string]string{
		"today": "03-02 03-03", "yesterday": "03-01 03-02", "7d": "02-24 02-25", "2027-01-31": "01-31 02-01",
		"20270105": "01-05 01-06", "2027-02": "02-01 03-01", "2027-02-30": "", "0d": "", "": "", "01/02/2027": "",
		"this-week": "03-01 03-08", "last-week": "02-22 03-01", "this-month": "03-01 04-01", "last-month": "02-01 03-01",
	} {
		got := ""
		if start, end, err := ParseDate(text, now); err == nil {
			got = start.Format("01-02 ") + end.Format("01-02")
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	w := newWorld(t)
	const usage = `"input_tokens":1000000,"output_tokens":1000000,"cache_creation":{"ephemeral_1h_input_tokens":1000000}`
	var lines []string
	for _, model := range []string{"claude-opus-5", "claude-sonnet-5", "mine", "half-priced"} {
		lines = append(lines, replyAt("2027-01-01T00:00:00Z", model, model, usage))
	}
	w.write("s", lines...)
	contract, _ := jsonedit.ParseValue(`{"multiplier": 0.5, "overrides": {"claude-sonnet-5": {"input": 1, "output": 2, "cacheRead": 0, "cacheWrite": 3}}}`)
	own, _ := jsonedit.ParseValue(`{"opus-5": {"output": 0}, "mine": {"input": 1, "output": 1}, "half-priced": {"input": 1}}`)
	var got []string
	for _, row := range w.load().Report(Query{By: Model, Zone: time.UTC, Prices: newPrices(schema.Newest(), contract, own)}).Rows {
		got = append(got, row.Shares[0].Model, row.Dollars())
	}
	if want := "opus-5 $7.50 sonnet-5 $3.00 mine $2.00 half-priced unpriced"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

package fake

import (
	"bufio"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccdial/internal/jsonedit"
)

//go:embed control.jsonl
var recording string

const subscriberScript = `{"request":{"subtype":"get_usage"},"response":{"subtype":"success","response":{` +
	`"subscription_type":"max","rate_limits":{"five_hour":{"utilization":42,"resets_at":"2030-01-01T17:00:00.000+00:00"},` +
	`"seven_day":{"utilization":91.5,"resets_at":"2030-01-04T09:00:00Z"},"seven_day_opus":null,` +
	`"seven_day_sonnet":{"utilization":null,"resets_at":null},"extra_usage":{"is_enabled":false,"utilization":3},` +
	`"model_scoped":[{"display_name":"Fable","utilization":0,"resets_at":null}]}}}}`

// A session is the fake's side of the control protocol.
type session struct {
	args     []string
	mode     string
	script   []*jsonedit.Value
	recorded []*jsonedit.Value

	polled   bool              // mcp_status has been asked for
	statuses map[string]string // of the servers that changed
	folders  []string          // local plugins
	asked    int
}

func serve(args []string, mode string) int {
	script, _ := os.ReadFile(os.Getenv("FAKE_CLAUDE_SCRIPT"))
	if mode == "subscriber" {
		script = append(script, subscriberScript...)
	}
	s := session{args: args, mode: mode, script: parseLines(string(script)), recorded: parseLines(recording)}
	s.statuses = map[string]string{}
	for _, server := range switchedOff() {
		s.statuses[server] = "disabled"
	}
	for _, arg := range args {
		if dir, ok := strings.CutPrefix(arg, "--plugin-dir="); ok {
			s.folders = append(s.folders, dir)
		}
	}
	input := bufio.NewScanner(os.Stdin)
	input.Buffer(nil, 1<<20)
	for input.Scan() {
		record(input.Text())
		if message := parse(input.Text()); message.Get("type").Str() == "control_request" {
			s.handle(message.Get("request_id"), message.Get("request"))
		}
	}
	return 0
}

func (s *session) handle(id, request *jsonedit.Value) {
	exchange := find(s.script, request)
	response := exchange.Get("response")
	if exchange == nil {
		response = s.answer(request)
	}
	if exchange.Get("exit") != nil {
		os.Exit(int(exchange.Get("exit").Float()))
	}
	if response != nil {
		emit(object{"type": "control_response", "response": response.With(id, "request_id")})
	}
	for _, message := range exchange.Get("then").List() {
		emit(message)
	}
	if exchange == nil && request.Get("subtype").Str() == "mcp_reconnect" && request.Get("serverName").Str() == "early" {
		s.ask()
	}
}

// ask sends the recorded form and URL requests.
func (s *session) ask() {
	for _, exchange := range s.recorded {
		if question := exchange.Get("request_from_child"); question != nil {
			s.asked++
			emit(
				object{
					"type":       "control_request",
					"request_id": "q" + strconv.Itoa(s.asked),
					"request":    question,
				},
			)
		}
	}
}

func (s *session) answer(request *jsonedit.Value) *jsonedit.Value {
	server := request.Get("serverName").Str()
	switch subtype := request.Get("subtype").Str(); subtype {
	case "initialize":
		return s.greet(s.replay(request))
	case "get_settings":
		if takes := parse(os.Getenv("FAKE_CLAUDE_TAKES")); takes != nil {
			return success(readUserSettings(takes))
		}
	case "mcp_status":
		return success(jsonedit.NewObject().With(jsonedit.NewArray(s.servers()...), "mcpServers"))
	case "mcp_toggle":
		switchServer(server, request.Get("enabled").True())
		s.statuses[server] = "disabled"
		if request.Get("enabled").True() {
			delete(s.statuses, server)
		}
		return success(nil)
	case "mcp_oauth_callback_url":
		s.statuses[server] = "connected"
		return success(nil)
	case "mcp_clear_auth":
		delete(s.statuses, server)
	case "mcp_reconnect":
		if s.statuses[server] == "connected" {
			return success(nil)
		}
	case "reload_plugins":
		return s.reload(request)
	case "generate_session_title":
		if len(request.Get("description").Str()) > 10 {
			request = request.With(
				jsonedit.NewString("Tidy up the demo project for me please"), "description",
			)
		}
	}
	return s.replay(request)
}

func (s *session) replay(request *jsonedit.Value) *jsonedit.Value {
	if exchange := find(s.recorded, request); exchange != nil {
		return exchange.Get("response")
	}
	if server := request.Get("serverName"); server != nil {
		return parse(`{"subtype":"error"}`).With(
			jsonedit.NewString("Server not found: "+server.Text), "error",
		)
	}
	return find(s.recorded, parse(`{"subtype":"no_such_thing"}`)).Get("response")
}

func (s *session) greet(response *jsonedit.Value) *jsonedit.Value {
	switch s.mode {
	case "no-json":
		return response.Without("response", "claude_code_version")
	case "signed-out":
		return response.Without("response", "account", "apiKeySource")
	case "subscriber":
		account := parse(`{"email":"user@example.com","subscriptionType":"max","apiProvider":"firstParty"}`)
		return response.With(account, "response", "account")
	}
	return response
}

// servers are the recorded ones: pending at the first look, and then settled.
// Under --strict-mcp-config they are those of --mcp-config.
func (s *session) servers() (servers []*jsonedit.Value) {
	if slices.Contains(s.args, "--strict-mcp-config") {
		for _, given := range readJSON(option(s.args, "--mcp-config", "")).Get("mcpServers").Fields() {
			if !strings.Contains(option(s.args, "--settings", ""), jsonedit.Quote(given.Name)) {
				server := object{
					"name":   given.Name,
					"status": "connected",
					"source": "dynamic",
					"config": given.Value,
				}
				servers = append(servers, toValue(server))
			}
		}
		return servers
	}
	exchange := s.recorded[1]
	if s.polled {
		exchange = s.recorded[2]
	}
	s.polled = true

	for _, server := range exchange.Get("response", "response", "mcpServers").List() {
		if status, changed := s.statuses[server.Get("name").Str()]; changed {
			server = server.With(jsonedit.NewString(status), "status").Without("tools").Without("error")
		}
		servers = append(servers, server)
	}
	return servers
}

// reload reports the enabled plugins and the local folders. A folder with MCP
// servers would change the tool list, so it is held if that is asked for.
func (s *session) reload(request *jsonedit.Value) *jsonedit.Value {
	result := find(s.recorded, parse(`{"subtype":"reload_plugins"}`)).Get("response", "response")
	for _, added := range request.Get("add_plugins").List() {
		dir := added.Get("path").Str()
		if request.Get("hold_on_cache_impact").True() && readJSON(filepath.Join(dir, ".mcp.json")) != nil {
			impact := object{
				"mcp_servers_added": []string{"plugin:" + filepath.Base(dir) + ":s"},
				"lsp_tool_change":   nil,
			}
			return success(result.With(jsonedit.NewBool(true), "held").With(toValue(impact), "cache_impact"))
		}
		if !slices.Contains(s.folders, dir) {
			s.folders = append(s.folders, dir)
		}
	}

	loaded := []object{}
	failures := 0
	for _, dir := range s.folders {
		if manifest := readManifest(dir); manifest == nil {
			failures++
		} else {
			name := manifest.Get("name").Str()
			loaded = append(
				loaded,
				object{
					"name":    name,
					"path":    dir,
					"source":  name + "@inline",
					"version": manifest.Get("version"),
				},
			)
		}
	}
	for _, plugin := range readState().Installed {
		if name, _, _ := strings.Cut(plugin.ID, "@"); enabled(plugin.ID) {
			loaded = append(
				loaded,
				object{
					"name":    name,
					"path":    plugin.InstallPath,
					"source":  plugin.ID,
					"version": plugin.Version,
				},
			)
		}
	}
	loaded = append(
		loaded,
		object{"name": "cc-plugin-privacy", "path": "builtin", "source": "cc-plugin-privacy@builtin"},
	)
	return success(
		result.With(toValue(loaded), "plugins").With(jsonedit.NewNumber(float64(failures)), "error_count"),
	)
}

// find returns the first exchange whose request has no field that differs from the given one's.
func find(exchanges []*jsonedit.Value, request *jsonedit.Value) *jsonedit.Value {
	differs := func(field jsonedit.Member) bool {
		return !jsonedit.Equal(field.Value, request.Get(field.Name))
	}
	for _, exchange := range exchanges {
		if wanted := exchange.Get("request"); wanted != nil && !slices.ContainsFunc(wanted.Fields(), differs) {
			return exchange
		}
	}
	return nil
}

func success(result *jsonedit.Value) *jsonedit.Value {
	response := parse(`{"subtype":"success"}`)
	if result == nil {
		return response
	}
	return response.With(result, "response")
}

func parse(text string) *jsonedit.Value {
	value, _ := jsonedit.ParseValue(text)
	return value
}

func parseLines(text string) (values []*jsonedit.Value) {
	for line := range strings.Lines(text) {
		values = append(values, parse(line))
	}
	return values
}

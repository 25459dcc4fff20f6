package rule

import "testing"

// Each of these was loaded by Claude Code 2.1.328.
func TestParseSkipsWhatClaudeCodeSkips(t *testing.T) {
	kept := []string{
		"Bash", "Bash(*)", "Bash(ls:*)", "Bash( )", "(ls)", "(a)(b)", "Bash(echo (a))", "Bash(echo ()", `Bash(echo \()`,
		`Bash(a\\)`, `Bash\(a\)`, "Bash(echo ())", "Bash (ls)", " Bash(ls)", " bash", "Read,Edit", "Unknown(x)", "my_tool",
		"_x", "1x", "Ünï(x)", "mcp__", "mcp__(x)", "mcp__a", "mcp__a__*", "mcp__a__b*", "mcp__a__*__b", "Bash(ls:* foo)",
		"Grep(a:*)", "Skill(:*)", "WebFetch(*)", "WebFetch(domain:)", "WebSearch(*)", "WebSearch(a)",
	}
	notInAllow := []string{"*", "*(x)", "(*)", "B*", "Bash:*", "my_*", "mcp__*", "mcp__a*", "mcp__*__a", "mcp____*"}
	skipped := []string{
		"", " ", "\ufeff", "\u00a0", "Bash()", "()", "Bash(:*)", "Bash(ls", "Bashls)", "Bash(ls)x", "Bash(ls) ", "Bash)(a)",
		`Bash(a\)`, `Bash(a \( (b)`, `Bash\(a)`, "bash", "bash(a_b)", "ünï", "ßx", "mcp__a(x)", "mcp__a__b(*)", "mcp__a__b()", "Read(a:*)",
		"Glob(a:*)", "Read(a:*b)", "WebFetch(**)", "WebFetch(https://a.b)", "WebFetch(domain:https://a.b)", "WebSearch(a?)",
	}
	for list := Allow; list <= Deny; list++ {
		check := func(rules []string, loads bool) {
			for _, text := range rules {
				if _, err := Parse(text, list); (err == nil) != loads {
					t.Errorf("Parse(%q, %s): error %v, want loads = %t", text, list, err, loads)
				}
			}
		}
		check(kept, true)
		check(notInAllow, list != Allow)
		check(skipped, false)
	}
}

func TestParseDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { Parse("Bash(git push *)", Allow) }); n != 0 {
		t.Errorf("Parse allocates %v times", n)
	}
}

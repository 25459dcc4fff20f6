package secret

import "strings"

// A shape is a family of tokens that its issuer marks with a prefix.
type shape struct {
	prefix    string
	minLength int // bytes after the prefix
	kind      string
}

// shapes lists longer prefixes before those that they begin with.
var shapes = [...]shape{
	{"sk-ant-", 8, "an Anthropic API key"},
	{"sk-proj-", 16, "an OpenAI API key"},
	{"sk-or-", 16, "an OpenRouter API key"},
	{"sk-", 16, "an API key"},
	{"sk_live_", 12, "a Stripe key"},
	{"sk_test_", 12, "a Stripe key"},
	{"rk_live_", 12, "a Stripe key"},
	{"whsec_", 16, "a webhook secret"},
	{"ghp_", 12, "a GitHub token"},
	{"gho_", 12, "a GitHub token"},
	{"ghu_", 12, "a GitHub token"},
	{"ghs_", 12, "a GitHub token"},
	{"ghr_", 12, "a GitHub token"},
	{"github_pat_", 12, "a GitHub token"},
	{"glpat-", 12, "a GitLab token"},
	{"xoxb-", 12, "a Slack token"},
	{"xoxp-", 12, "a Slack token"},
	{"xoxa-", 12, "a Slack token"},
	{"xoxs-", 12, "a Slack token"},
	{"xoxc-", 12, "a Slack token"},
	{"xoxd-", 12, "a Slack token"},
	{"xapp-", 12, "a Slack token"},
	{"AKIA", 16, "an AWS access key"},
	{"ASIA", 16, "an AWS access key"},
	{"AIza", 24, "a Google API key"},
	{"ya29.", 20, "a Google access token"},
	{"GOCSPX-", 16, "a Google client secret"},
	{"npm_", 30, "an npm token"},
	{"pypi-", 40, "a PyPI token"},
	{"hf_", 28, "a Hugging Face token"},
	{"gsk_", 24, "a Groq API key"},
	{"xai-", 32, "an xAI API key"},
	{"pplx-", 24, "a Perplexity API key"},
	{"tvly-", 20, "a Tavily API key"},
	{"ctx7sk-", 20, "a Context7 API key"},
	{"r8_", 24, "a Replicate token"},
	{"lsv2_", 24, "a LangSmith API key"},
	{"nvapi-", 24, "an NVIDIA API key"},
	{"tskey-", 20, "a Tailscale key"},
	{"PMAK-", 24, "a Postman API key"},
	{"dp.st.", 24, "a Doppler token"},
	{"sntryu_", 24, "a Sentry token"},
	{"sbp_", 24, "a Supabase token"},
	{"sb_secret_", 16, "a Supabase key"},
	{"dop_v1_", 24, "a DigitalOcean token"},
	{"dckr_pat_", 16, "a Docker token"},
	{"shpat_", 24, "a Shopify token"},
	{"lin_api_", 24, "a Linear API key"},
	{"ntn_", 24, "a Notion token"},
	{"figd_", 24, "a Figma token"},
	{"sntrys_", 24, "a Sentry token"},
	{"hvs.", 20, "a Vault token"},
	{"ATATT", 24, "an Atlassian token"},
	{"SG.", 40, "a SendGrid key"},
	{"AGE-SECRET-KEY-", 24, "an age key"},
	{"eyJ", 24, "a signed token"},
}

// minTokenLength spares most words the search through shapes.
const minTokenLength = 15

// judgeShape judges a word that may be a token from its first byte on.
func judgeShape(word string) (verdict, string) {
	for i := range shapes {
		s := &shapes[i]
		if word[0] != s.prefix[0] || !strings.HasPrefix(word, s.prefix) || len(word) < len(s.prefix)+s.minLength {
			continue
		}
		body := head(word[len(s.prefix):])
		random := looksRandom(body)
		switch s.prefix {
		case "AKIA", "ASIA":
			if (len(body) != s.minLength && !random) || strings.ContainsAny(body, "_-.") {
				continue
			}
			random = true
		case "eyJ":
			random = strings.Contains(body, ".eyJ")
		case "sk-", "npm_", "hf_", "pypi-", "xai-", "SG.":
			// Ordinary names begin like these too.
			if !random && !strings.ContainsAny(body, digits) {
				continue
			}
		}
		if random && len(body) >= 16 && !isSample(body) {
			return certain, s.kind
		}
		return possible, s.kind
	}
	return harmless, ""
}

// isUnmarkedToken reports whether word is long and random enough to be a token of an
// unknown issuer. Hashes and UUIDs are not: they have one case of letters.
func isUnmarkedToken(word string) bool {
	return len(word) >= 32 && !strings.Contains(word, ".") && variety(head(word)) == 3 && looksRandom(word)
}

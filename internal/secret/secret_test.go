package secret

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// Every secret in these tests is made up. In the tables, «» marks it.
const noise = "TeKdNnFRIBXuDL7DxtpYlSXpfKtHF4vUCsMe"

var certainSecrets = []string{
	"postgres://app:«hunter2pw»@db.corp.net/app",
	"«sk-ant-api03-" + noise + "»",
	"echo «ghp_" + noise + "» | gh auth login --with-token",
	`first\n«ghp_` + noise + `»\n`,
	`Bash(curl -H "Authorization: Bearer «` + noise + `»" https://example.com/v1)`,
	`curl -H 'X-Api-Key: «` + noise + `»' https://example.com`,
	"Authorization=Bearer «" + noise + "»",
	"Bash(PGPASSWORD=«oQoaF1LlqsajAIxN» psql -h db:*)",
	"Bash(export API_TOKEN=«" + noise + "»:*)",
	`Bash(export DB_PASSWORD="«Summer2024!»")`,
	"postgres://app:«Wvj7FAc9@QeWJKY40uv»@db.example.com:5432/shop",
	"https://example.com/mcp?api_key=«" + noise + "»&page=2",
	"postgres://app:«Wvj7FAc9QeWJKY40uv»@localhost/shop",
	`Bash(echo "«Wvj7FAc9Qe»" | sudo -S apt update:*)`,
	"echo '«Wvj7FAc9Qe»' | docker login -u me --password-stdin",
	"deploy --token «" + noise + "» --prod",
	`["--api-key", "«` + noise + `»"]`,
	`{"env": {"MY_SECRET": "«` + noise + `»", "TZ": "UTC"}}`,
	"jdbc:sqlserver://h;user=a;pwd=«Xk29fjq0PzB»",
	"curl -b session=«Xk29fjq0PzJ» https://example.com",
	"mysql -u root -p«Wvj7FAc9Qe» shop",
	"sshpass -p '«Wvj7FAc9Qe»' ssh host",
	"curl -u admin:«Wvj7FAc9Qe» https://example.com",
	"aws configure set aws_secret_access_key «wJalr9UtnFEMI/K7MDENG/bPxRfi3YzK2q»",
	"id «AKIA" + "Q3EGRZ7XN5W2LMPB»",
	"https://hooks.slack.com/services/«T0A1B2C3/B4D5E6F7/" + noise + "»",
	"-----BEGIN RSA PRIVATE KEY-----«\n" + noise + "\n" + noise + "==\n»-----END RSA PRIVATE KEY-----",
	"postgres://app:«Wvj7/FAc9Qe+WJKY40uv»@db.example.com:5432/shop",
	"postgres://app:«Wv@j7/FAc9Qe»@db.example.com/shop",
	"pip install git+https://me:«Wvj7FAc9Qe»@example.com/tool@v1.2",
	"HTTPS_PROXY=me:«Wvj7FAc9Qe»@proxy:3128 npm ci",
	"app:«Wvj7FAc9Qe»@tcp(db:3306)/shop",
	"Bash(gh secret set DEPLOY --body «Wvj7FAc9Qe»)",
	"gh secret set DEPLOY -R me/shop \\\n  -b'«Wvj7FAc9Qe»'",
	"az keyvault secret set --name db --value=«Wvj7FAc9Qe»",
	"kubectl create secret generic db --namespace=shop --from-literal=url=«Wvj7FAc9Qe»",
	"fly secrets set STRIPE=«Wvj7FAc9Qe»",
	`printf '%s' "«Wvj7FAc9Qe»" | npx wrangler secret put STRIPE`,
	"gh secret set DEPLOY <<< «Wvj7FAc9Qe»",
	"security add-generic-password -a me -w «Wvj7FAc9Qe»",
	"openssl rsa -in key.pem -passin pass:«Wvj7FAc9Qe»",
	"curl --proxy-user me:«Wvj7FAc9Qe» https://example.com",
	"https://canary.discord.com/api/webhooks/«1098/" + noise + "»",
	"https://api.telegram.org/bot«7301:" + noise + "/sendMessage»",
	"https://hooks.slack.com/triggers/«T0A1B2C3/5120/9f8c1b7e4a2d6f3c5e0b»",
	`{"apiKeyHelper": "echo '«zq_9fK2mX7pL4vB8nR3»'"}`,
	`{"proxyAuthHelper": "sh -c '/bin/echo -n «zq_9fK2mX7pL4vB8nR3»'"}`,
	"PASSWORD='«$ecret99»'",
	"echo '«root:hunter2»' | chpasswd",
	"${API_TOKEN:-«" + noise + "»}",
}

var possibleSecrets = []string{
	"postgres://postgres:«postgres123»@host.docker.internal:5432/app",
	"DBPASS=«hunter22»", "postgres://app:«y@9k/z»@db/x",
	"postgres://app:«hunter2pw»@db:5432/app", "postgres://app:«hunter2pw»@db.example.com/app",
	"sqlplus -s scott/«tiger»@db:1521/shop @sql/report.sql",
	"Bash(sqlplus scott/«tiger»:*)",
	"expdp userid=scott/«tiger»@db",
	"htpasswd -b .htpasswd ann «hunter2»",
	"Bash(htpasswd -Bbc /etc/users ann '«two words»')",
	"htpasswd -nb ann «hunter2» > users",
	"mosquitto_passwd -b users ann «hunter2» && ls",
	"redis-cli -h cache AUTH «hunter2»",
	`"Bash(redis-cli auth ann «hunter2»)",`,
	"redis-cli config set requirepass «hunter2»",
	"The password is «hunter2».",
	"the admin password is: `«letmein»`",
	`the passphrase is "«two words»"`,
	"The API key is «Wvj7FAc9QeWJKY40uv», for staging",
	"Password: «hunter2»",
	"- **Password**: «hunter2»",
	"aws configure set aws_secret_access_key «Xk29fjq0PzKaaaaaaaaaaaaaaaaaaaa»",
	"PGPASSWORD=«postgres» psql",
	"user:«pw»@proxy:3128",
	"curl -x me:«a/b»@10.0.0.1:8080 https://example.com",
	"me:«Summer2024»@db.internal",
	"amqp://guest:«12/34»@queue/shop",
	"https://me:«a/b»@example.com/repo.git",
	`gh secret set NOTE --body "«two words»"`,
	"https://mainnet.infura.io/v3/«9f8c1b7e4a2d6f3c5e0b9a8d7c6e5f41»",
	"https://mcp.example.com/«7c9e6679-7425-40de-944b-e07fc1f90ae7»/tools",
	"https://example.com/u/«fc-9f8c1b7e4a2d6f3c5e0b»/sse",
	"https://example.com/api/mcp/s/«Zj8kQ2xW9pL4vN7rT1yB==»/mcp",
	"https://chat.example.com/hooks/«x9k2m4q8w7e1r5t3y6u0i9o8pa»",
	"https://discord.com/api/v10/webhooks/1098/«x9k2m4q8w7e1r5t3y6u0»",
	"Bash(curl https://maker.ifttt.com/trigger/done/with/key/«dK8s2Lq9Xw4Zr7Tn1Vb5»:*)",
	"API_KEY=«your-key-here»",
	"«sk-ant-xxxxxxxxxxxxxxxxxxxxxxxx»",
	"«AKIAIOSFODNN7EXAMPLE»",
	"postgres://app:«Summer2024!»@localhost/shop",
	"echo «hunter2» | sudo -S ls",
	"redis://:«letmein»@cache:6379",
	`{"password": "«two \"quoted\" words»"}`,
	`curl -H "Cookie: «a=b; c=d»" x`,
	"password: «hunter2»",
	`{"DB_PASSWORD": «hunter2», "TZ": "UTC"}`,
	`{“DB_PASSWORD”: “«hunter2»”}`,
	`{"DB_PASSWORD": ‘«hunter2»’}`,
	`{"password" "«Zq095x7Kp2mW9vB4n»"}`,
	"NEXT_PUBLIC_MAPS=«AIza" + noise + "»",
	"[\n  \"--password\",\n  \"«hunter2»\"\n]",
	"tool --password=«hunter2» --verbose",
	"OTEL_EXPORTER_OTLP_HEADERS=«x-team=abc»",
	"send «" + noise + "» along",
	"PASSWORD='«$ecret word»'",
	`{"command": "sshpass", "args": ["-p", "«hunter2»", "ssh"]}`,
	`{"token": ["«hunter2»"]}`,
	`curl -H "apikey:«hunter2»" x`,
	"curl -su admin:«hunter2» x",
	"curl -u «Wvj7FAc9QeWJKY40uv»: x",
	"curl -d done ntfy.sh/«my-topic»",
	"twine upload -u __token__ -p «hunter2» dist/*",
	"smbclient -U admin%«hunter2» //host/share",
	"ccdial set env.DB_PASSWORD «hunter2» --scope local",
	"npm config set //registry.example/:_authToken «hunter2»",
	`setx API_KEY "«hunter2»"`,
	"set -gx API_KEY «hunter2»",
	`ConvertTo-SecureString "«hunter2»" -AsPlainText`,
	`psql -c "ALTER USER app WITH PASSWORD '«hunter2»'"`,
	"CREATE USER app IDENTIFIED BY '«hunter2»'",
	"$password = '«hunter2»'",
	`os.environ["API_KEY"] = "«hunter2»"`,
	"'password' => '«hunter2»'",
	`password := "«hunter2»"`,
	`const token: string = "«hunter2»"`,
	"<password>«hunter2»</password>",
	"Password: `«hunter2»`",
	"**Password:** «hunter2»",
	"**Password**: «hunter2»",
	"OTEL_EXPORTER_OTLP_HEADERS=«Authorization=Bearer hunter2» run",
	"SLACK_WEBHOOK_URL=«https://chat.example/x/abc»",
}

var harmlessTexts = []string{
	"sqlplus / as sysdba @sql/report.sql", "sqlplus scott/$PASSWORD@db", "Bash(redis-cli AUTH:*)",
	"htpasswd -c users ann", "Bash(htpasswd -b *)", "redis-cli AUTH is how a client logs in",
	"The password is required.", "the password is 12 characters", "the password is base64-encoded",
	"the token is `deploy-token`", "the key is utf8mb4", "the password is $DB_PASSWORD",
	"",
	"Bash(gh secret:*)", "Bash(npm run token:refresh)", "Bash(PGPASSWORD=* psql:*)", "Bash(npx wrangler secret put:*)",
	"echo Wvj7FAc9Qe | sudo tee x", "echo $PASS | sudo -S ls",
	"Read(./secrets/**)", "Read(~/.password-store/**)", "Read(**/*.key)",
	`curl -H "Authorization: Bearer $API_TOKEN" https://example.com`,
	`TOKEN=$(gh auth token) KEY=${KEY} PASSWORD="$1" SECRET=%SECRET%`,
	"postgres://app:$PASSWORD@db/shop", "ssh://git@example.com:22/repo", "http://localhost:3000/@me",
	`{"MAX_THINKING_TOKENS": "16000", "apiKeyHelper": "~/bin/key.sh", "key": "model", "credentials": {"files": []}}`,
	`["TOKEN=", "other"]`, `["--with-token", "--verbose"]`,
	"GOOGLE_APPLICATION_CREDENTIALS=/home/me/account.json CLAUDE_CODE_SKIP_BEDROCK_AUTH=1",
	"docker login --password-stdin && docker run -u 1000:1000 image",
	"mkdir -p build; mysql -p shop",
	"git show 3f786850e387550fdab836ed7e6dc881de23001b 123e4567-e89b-12d3-a456-426614174000",
	"unknown key: modle", "the token has expired", "pip install sk-learn-extra-packages",
	"claude-opus-4-1-20250805 us.anthropic.claude-sonnet-4-5-20250929-v1:0",
	`[ "$TOKEN" == "x" ]`, `[ "$TOKEN" = "x" ]`, "$token = Get-Token", "Token: `gh auth token`",
	"deploy --token-file <token> and more", "Bash(vault login *)", "run cargo login first",
	"Bash(npm config set *)", "ccdial set KEY value",
	"https://example.com:8443/users/ann@example.com http://[::1]:80/a@b file://C:/mail/a@b.c",
	"mailto:ann@example.com --member=user:ann@example.com npm:left-pad@1.3.0 plugin:greeter@demo",
	"docker pull node:20@sha256:9f8c1b7e docker://node:20@sha256:9f8c1b7e git@example.com:me/shop@v2",
	"gh pr comment 7 --body thanks && gh variable set REGION --body eu",
	`gh secret set DEPLOY --body "$KEY" && gh pr create --body done`,
	`["Bash(gh secret set *)", "Bash(CI=yes make -b x)"]`,
	"https://example.com/me/shop/commit/3f786850e387550fdab836ed7e6dc881de23001b",
	"https://example.com/docs/hooks/how-to-write-a-v2-hook https://mcp.example.com/v1/sse",
	"deploy --token [redacted-s…",
	`{"apiKeyHelper": "echo $KEY", "awsAuthRefresh": "echo done"}`,
}

// unmark returns a table's text as it is given, its secret, and the text masked.
func unmark(marked string) (text, secret, masked string) {
	before, rest, _ := strings.Cut(marked, "«")
	secret, after, _ := strings.Cut(rest, "»")
	return before + secret + after, secret, before + Placeholder + after
}

func TestMaskAndFind(t *testing.T) {
	for i, marked := range append(certainSecrets, possibleSecrets...) {
		text, secret, want := unmark(marked)
		if got := Mask(text); got != want || !Masked(got) {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
		spans := Find(text)
		if i >= len(certainSecrets) {
			if spans != nil {
				t.Errorf("Find(%q) = %v, want nothing", text, spans)
			}
		} else if len(spans) != 1 || text[spans[0].Start:spans[0].End] != secret {
			t.Errorf("Find(%q) = %v, want %q", text, spans, secret)
		}
	}
}

func TestHarmlessTextCostsNothing(t *testing.T) {
	for _, text := range harmlessTexts {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		} else if n := testing.AllocsPerRun(1, func() { Mask(text) }); n > 0 {
			t.Errorf("Mask(%q) allocates %v times", text, n)
		}
	}
}

func TestNamed(t *testing.T) {
	for _, name := range strings.Fields(`ANTHROPIC_API_KEY env.GITHUB_TOKEN PGPASSWORD DB_PASS MYSQL_PWD apiKey APIKey apikey
		Authorization X-Api-Key --client-secret SECRET_KEY_BASE AWS_BEARER_TOKEN_BEDROCK KEY API_KEY_2 _authToken Cookie
		ANTHROPIC_CUSTOM_HEADERS refreshToken GITHUB_PAT`) {
		if !Named(name) {
			t.Errorf("Named(%q) = false", name)
		}
	}
	for _, name := range strings.Fields(`MAX_THINKING_TOKENS apiKeyHelper CLAUDE_CODE_API_KEY_HELPER_TTL_MS awsAuthRefresh
		awsCredentialExport --token-file SSH_AUTH_SOCK key sortKey NEXT_PUBLIC_API_KEY GIT_AUTHOR_NAME keybindings monkey
		PWD sandbox.credentials.allow caKeyPath CLAUDE_CODE_SKIP_AUTH model`) {
		if Named(name) {
			t.Errorf("Named(%q) = true", name)
		}
	}
}

func TestMaskValue(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"API_KEY", "two words\nand a line", Placeholder},
		{"Authorization", "Bearer abc", "Bearer " + Placeholder},
		{"Authorization", "Bearer ${TOKEN}", "Bearer ${TOKEN}"},
		{"API_KEY", "", ""},
		{"apiKeyHelper", "echo hunter2", "echo " + Placeholder},
		{"apiKeyHelper", "~/bin/key.sh", "~/bin/key.sh"},
		{"DATABASE_URL", "postgres://a:b@c/d", "postgres://a:" + Placeholder + "@c/d"},
		{"MAX_THINKING_TOKENS", "16000", "16000"},
	} {
		if got := MaskValue(c.name, c.value); got != c.want {
			t.Errorf("MaskValue(%q, %q) = %q, want %q", c.name, c.value, got, c.want)
		}
	}
}

func TestAHeaderMayHoldAKeyUnderAnyName(t *testing.T) {
	text, _, want := unmark(`{"headers": {"X-Team": "${TEAM}", "X-Thing": "«Wvj7FAc9QeWJKY40uv»"}, "id": "Wvj7FAc9QeWJKY40uv"}`)
	if got := Mask(text); got != want {
		t.Errorf("got %s", got)
	}
}

func TestMaskWords(t *testing.T) {
	for _, marked := range []string{
		"sshpass|-p|«hunter2»|ssh",
		"mysql|-u|root|-p«hunter2»",
		"curl|-u|me:«hunter2»|https://example.com",
		"docker|run|-e|TOKEN=«two words»|image",
		"tool|--token|«two words»|x",
		"sh|-c|TOKEN=«hunter2» deploy",
	} {
		text, _, want := unmark(marked)
		if got := strings.Join(MaskWords(strings.Split(text, "|")), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMaskJSONJudgesEachStringAlone(t *testing.T) {
	source := `{"session": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "tokens": 918273, "a": ["x --token", "y"],
		"diff": "+ \"password\": 918273\n", "PASSWORD=hunter2": "TOKEN=\"ends in\\"}`
	want := `{"session": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "tokens": 918273, "a": ["x --token", "y"],
		"diff": "+ \"password\": \"[redacted-secret]\"\n", "PASSWORD=[redacted-secret]": "TOKEN=\"[redacted-secret]"}`
	if got := MaskJSON(source); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNumberStaysJSON(t *testing.T) {
	if got, want := Mask(`{"DB_PASSWORD": 918273}`), `{"DB_PASSWORD": "`+Placeholder+`"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Whatever stands around a secret, it goes, in plain text and in JSON source;
// the JSON stays valid, and masking again changes nothing.
func TestSecretsVanishAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	secrets := append(certainSecrets, possibleSecrets...)
	for range 3000 {
		text, secret, _ := unmark(secrets[random.IntN(len(secrets))])
		text = harmlessTexts[random.IntN(len(harmlessTexts))] + " ; " + text + "\n" + harmlessTexts[random.IntN(len(harmlessTexts))]
		var source strings.Builder
		encoder := json.NewEncoder(&source)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(map[string]string{"command": text}); err != nil {
			t.Fatal(err)
		}
		var decoded map[string]string
		if err := json.Unmarshal([]byte(Mask(source.String())), &decoded); err != nil {
			t.Fatalf("Mask(%s) = %s: %v", source.String(), Mask(source.String()), err)
		}
		for _, masked := range []string{Mask(text), decoded["command"]} {
			if strings.Count(masked, secret) >= strings.Count(text, secret) || Find(masked) != nil {
				t.Fatalf("%q survives in %q", secret, masked)
			}
		}
		if masked := Mask(text); Mask(masked) != masked {
			t.Fatalf("Mask(%q) = %q", masked, Mask(masked))
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, marked := range append(append(certainSecrets, possibleSecrets...), harmlessTexts...) {
		text, _, _ := unmark(marked)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked := Mask(text)
		if utf8.ValidString(text) && !utf8.ValidString(masked) {
			t.Errorf("Mask(%q) cuts a character", text)
		}
		if source, _ := json.Marshal(text); !json.Valid([]byte(MaskJSON(string(source)))) {
			t.Errorf("MaskJSON(%s) is not JSON", source)
		}
		end := 0
		for _, span := range Find(text) {
			if span.Start < end || span.End <= span.Start || span.End > len(text) || masked == text {
				t.Errorf("Find(%q) gives %v; masked: %q", text, span, masked)
			}
			end = span.End
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{
		"rules": `"Bash(git log --oneline -n 20 origin/main:*)",` + "\n", "names": "token=$(", "schemes": "a://", "prefixes": "sk-",
		"colons": "a:", "paths": "http://mcp/a/", "stores": "secret set a ",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}

func TestAWebhookIsASecretIfItIsAnAddress(t *testing.T) {
	for text, want := range map[string]string{
		`{"webhook": "https://ntfy.example.com/topic"}`: `{"webhook": "` + Placeholder + `"}`,
		"webhook: enabled": "webhook: enabled",
	} {
		if got := Mask(text); got != want {
			t.Errorf("got %s", got)
		}
	}
}

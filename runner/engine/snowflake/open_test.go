package snowflake

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/youmark/pkcs8"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

const noProbes = "SNOWFLAKE_DISABLE_PLATFORM_DETECTION"

func profileOf(settings ...any) (profile data.Map) {
	for ; len(settings) > 0; settings = settings[2:] {
		profile = profile.With(settings[0].(string), settings[1])
	}
	return profile
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The profile has no account, so that nothing connects even if the probes are left on.
func TestProbesAreOffBeforeAnyConnection(t *testing.T) {
	t.Setenv(noProbes, "false")
	if _, err := Open(t.Context(), project.Target{}, engine.Options{}); !errors.Is(err, engine.ErrLeftToDbt) || os.Getenv(noProbes) != "true" {
		t.Errorf("%v, with %s=%s", err, noProbes, os.Getenv(noProbes))
	}
}

// standIn is an account on loopback that lets in all but the user "stranger", and answers each query with one JSON body.
type standIn struct {
	answer string
	// logins are the requests to log in, each as its query string and its body.
	logins []string
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body := string(must(io.ReadAll(r.Body)))
	w.Header().Set("Content-Type", "application/json")
	reply := `{"success": true, "data": {"token": "session"}}`
	switch id, secret, _ := r.BasicAuth(); {
	case r.URL.Path == "/oauth/token-request" && id == "app" && secret == "app-secret" && strings.Contains(body, "refresh_token=lasting"):
		reply = `{"access_token": "fresh"}`
	case strings.Contains(body, `"stranger"`):
		reply = `{"success": false, "code": "390100", "message": "Incorrect username or password was specified."}`
	case r.URL.Path == "/session/v1/login-request":
		s.logins = append(s.logins, r.URL.RawQuery+body)
	case r.URL.Path == "/queries/v1/query-request":
		reply = s.answer
	}
	_, _ = io.WriteString(w, reply)
}

func (s *standIn) open(t *testing.T, settings ...any) (*engine.Session, error) {
	t.Helper()
	t.Setenv(noProbes, "true")
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	port := int64(server.Listener.Addr().(*net.TCPAddr).Port)
	profile := profileOf(append([]any{"account", "my_org.eu-west-1", "user", "ann", "host", "127.0.0.1", "port", port, "protocol", "http"}, settings...)...)
	db, err := Open(t.Context(), project.Target{Connection: profile}, engine.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	session, err := db.Session(t.Context())
	t.Cleanup(func() { _, _ = session.Close(), db.Close() })
	return session, err
}

func TestLogins(t *testing.T) {
	key := must(rsa.GenerateKey(rand.Reader, 2048))
	plain, encrypted := must(x509.MarshalPKCS8PrivateKey(key)), must(pkcs8.MarshalPrivateKey(key, []byte("phrase"), nil))
	file := filepath.Join(t.TempDir(), "key.p8")
	onWindows := "\uFEFF" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: "ENCRYPTED PRIVATE KEY", Bytes: encrypted})), "\n", "\r\n")
	if err := os.WriteFile(file, []byte(onWindows), 0o600); err != nil {
		t.Fatal(err)
	}
	const signed = `"AUTHENTICATOR":"SNOWFLAKE_JWT" "TOKEN":"ey`
	for _, login := range []struct {
		sent     string
		settings []any
	}{
		{`"PASSWORD":"pw" "ACCOUNT_NAME":"my-org" "QUERY_TAG":"runnel" "MULTI_STATEMENT_COUNT":"1" "PLATFORM":["disabled"]`, []any{"password", "pw"}},
		{`roleName=reader warehouse=small "QUERY_TAG":"ours"`, []any{"password", "pw", "role", "reader", "warehouse", "small", "query_tag", "ours"}},
		{signed, []any{"private_key", base64.StdEncoding.EncodeToString(plain)}},
		{signed, []any{"private_key", base64.StdEncoding.EncodeToString(encrypted), "private_key_passphrase", "phrase"}},
		{signed, []any{"private_key", string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))}},
		{signed, []any{"private_key_path", file, "private_key_passphrase", "phrase"}},
		{`"AUTHENTICATOR":"OAUTH" "TOKEN":"given"`, []any{"authenticator", "oauth", "token", "given"}},
		{`"AUTHENTICATOR":"OAUTH" "TOKEN":"given"`, []any{"authenticator", "jwt", "token", "given"}},
		{`"AUTHENTICATOR":"OAUTH" "TOKEN":"fresh"`, []any{"authenticator", "oauth", "token", "lasting", "oauth_client_id", "app", "oauth_client_secret", "app-secret"}},
		{`"AUTHENTICATOR":"PROGRAMMATIC_ACCESS_TOKEN" "TOKEN":"given"`, []any{"authenticator", "programmatic_access_token", "token", "given"}},
	} {
		account := &standIn{}
		if _, err := account.open(t, login.settings...); err != nil || len(account.logins) != 1 {
			t.Errorf("%.60v: %v after %d logins", login.settings, err, len(account.logins))
			continue
		}
		for want := range strings.FieldsSeq(login.sent) {
			if !strings.Contains(account.logins[0], want) {
				t.Errorf("%s is not in %s", want, account.logins[0])
			}
		}
	}
	for reason, settings := range map[string][]any{
		"Incorrect username":                {"user", "stranger", "password", "pw"},
		"authenticator 'workload_identity'": {"authenticator", "workload_identity"},
		"private_key_passphrase":            {"private_key_path", file, "private_key_passphrase", "wrong"},
		"neither PEM nor base64":            {"private_key", "?"},
		"reading private_key_path":          {"private_key_path", file + ".gone"},
	} {
		if _, err := new(standIn).open(t, settings...); !errors.Is(err, engine.ErrLeftToDbt) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: %v", reason, err)
		}
	}
}

// These logins need a person, so only what the driver is told can be checked.
func TestTokensOfSingleSignOnAndMFAAreCached(t *testing.T) {
	for authenticator, want := range map[string]string{
		"externalbrowser": "EXTERNALBROWSER 1 0", "username_password_mfa": "USERNAME_PASSWORD_MFA 0 1", "https://ours.okta.example": "OKTA 0 0",
	} {
		profile := profileOf("account", "xy_1.cn-north-1.aws", "authenticator", authenticator)
		config := must(configure(profile))
		err := chooseLogin(t.Context(), config, profile, engine.Options{})
		got := fmt.Sprintf("%s %d %d", config.Authenticator, config.ClientStoreTemporaryCredential, config.ClientRequestMfaToken)
		if err != nil || got != want || config.Host != "xy-1.cn-north-1.aws.snowflakecomputing.cn" {
			t.Errorf("%s: %s at %s, %v", authenticator, got, config.Host, err)
		}
	}
}

// SHOW and DESCRIBE answer in JSON, where every cell is text.
func TestValuesOfAJSONResult(t *testing.T) {
	account := &standIn{answer: `{"success": true, "data": {"queryResultFormat": "json", "total": 1, "returned": 1, "rowtype": [
		{"name": "A", "type": "fixed", "precision": 38}, {"name": "B", "type": "fixed", "precision": 38, "scale": 2}, {"name": "C", "type": "real"},
		{"name": "D", "type": "boolean"}, {"name": "E", "type": "timestamp_ltz", "scale": 9}, {"name": "F", "type": "text"}],
		"rowset": [["7", "123456789012345678901234.50", "1.5", "1", "86400.000000000", "007"]]}}`}
	session := must(account.open(t, "password", "pw"))
	columns, rows, err := session.Fetch(t.Context(), "show tables", -1)
	if err != nil {
		t.Fatal(err)
	}
	rows[0][4] = engine.Plain(rows[0][4], types.TimestampTZ)
	got := fmt.Sprint(columns, " ", string(must(json.Marshal(rows[0]))))
	if want := `[{A NUMBER(38,0)} {B NUMBER(38,2)} {C FLOAT} {D BOOLEAN} {E TIMESTAMP_LTZ} {F VARCHAR}] [7,123456789012345678901234.50,1.5,true,"1970-01-02 00:00:00+00:00","007"]`; got != want {
		t.Error(got)
	}
}

func TestAnErrorHasItsPosition(t *testing.T) {
	account := &standIn{answer: `{"success": false, "code": "000904", "data": {"sqlState": "42000"},
		"message": "SQL compilation error: error line 2 at position 7\ninvalid identifier 'OOPS'"}`}
	const query = "select\n  'é', oops"
	_, err := must(account.open(t, "password", "pw")).Value(t.Context(), query)
	if reported, _ := errors.AsType[*engine.Error](err); reported == nil || query[reported.Offset:] != "oops" {
		t.Errorf("%#v", err)
	}
}

func TestOnlyWhatReadsIsSent(t *testing.T) {
	session := must((&standIn{answer: `{"success": true, "data": {"queryResultFormat": "json"}}`}).open(t, "password", "pw"))
	for want, statements := range map[error][]string{
		nil: {
			"select 'drop table t;' // ; drop", "(select 1) union select insert('ab', 1, 1, 'c');", "desc table t", "select system$typeof(1), nextval from t",
			"show tables ->> select * from $1", "with call as (select 1) select * from call", "select $$; delete$$",
		},
		engine.ErrLeftToDbt: {"select a b c d from t", "select insert('a', 1, 1, 'b') a b, t.update from t", "use warehouse big", "set n = 1"},
		engine.ErrReadOnly: {
			"select 1 ->> delete from t", "show tables ->> call p()", "select a b c ->> drop table t", "select 1 -- \r; drop table t",
			"with p as procedure () returns int language sql as $$ begin return 1; end $$ call p()", "execute immediate 'select 1'",
			"begin delete from t end", "put file:///x @stage", "use role admin", "select * from (delete from t)", "explain select 1", "select 1 into t",
			"use schema s ->> drop table t",
			"select system$abort_session(1)", `select "SYSTEM$CANCEL_ALL_QUERIES"(1)`, "select identifier('system$abort_session')(1)",
			"select s.nextval", "select * from table(getnextval(s))",
		},
	} {
		for _, statement := range statements {
			if _, _, err := session.FetchScript(t.Context(), statement); !errors.Is(err, want) {
				t.Errorf("%q: %v, want %v", statement, err, want)
			}
		}
	}
}

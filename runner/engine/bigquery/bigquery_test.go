package bigquery_test

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/oauth2"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/bigquery"
	"runnel/runner/engine/bigquery/bigquerytest"
)

// transport is all the network that these tests have.
type transport func(*http.Request) (*http.Response, error)

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

func answer(status int, body string) *http.Response {
	recorder := httptest.NewRecorder()
	recorder.WriteHeader(status)
	_, _ = io.WriteString(recorder, body)
	return recorder.Result()
}

// open lets requests reach only the server. intercept, if set, may answer any request first.
func open(t *testing.T, server *bigquerytest.Server, intercept func(*http.Request) *http.Response, settings ...any) (*engine.Session, error) {
	t.Helper()
	profile := data.Map{}
	for pairs := append([]any{"method", "oauth-secrets", "token", bigquerytest.Token, "api_endpoint", server.URL}, settings...); len(pairs) > 0; pairs = pairs[2:] {
		profile = profile.With(pairs[0].(string), pairs[1])
	}
	network := transport(func(r *http.Request) (*http.Response, error) {
		if intercept != nil {
			if response := intercept(r); response != nil {
				return response, nil
			}
		}
		if "http://"+r.URL.Host != server.URL {
			t.Errorf("a request was meant for %s", r.URL)
			return nil, errors.ErrUnsupported
		}
		return http.DefaultTransport.RoundTrip(r)
	})
	ctx := context.WithValue(t.Context(), oauth2.HTTPClient, &http.Client{Transport: network})
	db, err := bigquery.Open(ctx, project.Target{Database: bigquerytest.Project, Schema: "main", Connection: profile}, engine.Options{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = db.Close() })
	return db.Session(ctx)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLogins(t *testing.T) {
	server := bigquerytest.Start(t)
	key := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(must(rsa.GenerateKey(rand.Reader, 2048))))})
	account := data.Map{}.With("type", "service_account").With("client_email", "a@example.test").With("private_key", string(key)).With("token_uri", server.URL+"/token")
	file := func(content string) string {
		name := filepath.Join(t.TempDir(), "application_default_credentials.json")
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return name
	}
	keyfile := string(must(json.MarshalIndent(account, "", " ")))
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", "")
	t.Setenv("CLOUDSDK_CONFIG", filepath.Dir(file(`{"type": "authorized_user", "refresh_token": "r", "quota_project_id": "mine", "token_uri": "`+server.URL+`/token"}`)))
	impersonate := func(r *http.Request) *http.Response {
		if strings.HasSuffix(r.URL.Path, "/serviceAccounts/robot@example.test:generateAccessToken") && r.Header.Get("Authorization") == "Bearer personal" {
			return answer(http.StatusOK, `{"accessToken": "`+bigquerytest.Token+`", "expireTime": "2999-01-01T00:00:00Z"}`)
		}
		return nil
	}
	for name, login := range map[string]struct {
		settings []any
		quota    string
	}{
		"token":               {[]any{"quota_project", "ours"}, "ours"},
		"refresh token":       {[]any{"token", "expired", "refresh_token", "r", "token_uri", server.URL + "/token"}, ""},
		"key file":            {[]any{"method", "service-account", "keyfile", file(keyfile)}, ""},
		"key file of Windows": {[]any{"method", "service-account", "keyfile", file("\uFEFF" + strings.ReplaceAll(keyfile, "\n", "\r\n"))}, ""},
		"key in the profile":  {[]any{"method", "service-account-json", "keyfile_json", append(data.Map{}, account...).With("private_key", strings.ReplaceAll(string(key), "\n", `\n`))}, ""},
		"key in base64":       {[]any{"method", "service-account-json", "keyfile_json", base64.StdEncoding.EncodeToString([]byte(keyfile))}, ""},
		"gcloud":              {[]any{"method", "oauth"}, "mine"},
		"impersonation":       {[]any{"token", "personal", "impersonate_service_account", "robot@example.test"}, ""},
	} {
		session, err := open(t, server, impersonate, login.settings...)
		if err == nil {
			_, err = session.Value(t.Context(), "select 1")
		}
		if jobs := server.Jobs(); err != nil || jobs[len(jobs)-1].QuotaProject != login.quota {
			t.Errorf("%s: %v, with the jobs %+v", name, err, jobs)
		}
	}
	t.Setenv("CLOUDSDK_CONFIG", t.TempDir())
	for reason, settings := range map[string][]any{
		"no login of gcloud's":        {"method", "oauth"},
		"method 'external-oauth-wif'": {"method", "external-oauth-wif"},
		"type 'external_account'":     {"method", "service-account", "keyfile", file(`{"type": "impersonated_service_account", "source_credentials": {"type": "external_account"}}`)},
		"not the JSON":                {"method", "service-account", "keyfile", file("{")},
		"invalid authentication":      {"token", "expired"},
		"must be a whole number":      {"maximum_bytes_billed", "10 GB"},
	} {
		session, err := open(t, server, nil, settings...)
		if err == nil {
			_, err = session.Value(t.Context(), "select 1")
		}
		if !errors.Is(err, engine.ErrLeftToDbt) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: %v", reason, err)
		}
	}
}

func TestJobsCarryTheProfile(t *testing.T) {
	t.Parallel()
	server := bigquerytest.Start(t)
	session := must(open(t, server, nil,
		"execution_project", "payer", "location", bigquerytest.Location, "priority", "batch", "maximum_bytes_billed", int64(5e6), "timeout_seconds", int64(9), "reservation", "slots"))
	if _, err := session.Value(t.Context(), "select 1 as "+bigquerytest.Huge); err == nil || !strings.Contains(err.Error(), "exceeded limit for bytes billed: 5000000") {
		t.Errorf("past maximum_bytes_billed: %v", err)
	}
	job := server.Jobs()[0]
	settings := job.Configuration
	got := fmt.Sprintln(job.JobReference.ProjectID, job.JobReference.Location, settings.Query.Priority, settings.JobTimeoutMs, settings.Reservation, settings.Labels)
	if want := "payer europe-west2 BATCH 9000 slots map[application:runnel]\n"; got != want {
		t.Errorf("the job has %s", got)
	}
}

func TestNestedAndRepeatedFields(t *testing.T) {
	t.Parallel()
	server := bigquerytest.Start(t)
	if err := server.Exec(`create table events as select [{'key': 'a', 'order': {'n': 1, 'tags': ['x', 'y']}}, {'key': null, 'order': null}] as params,
		timestamptz '9999-01-02 03:04:05.678901+00' as seen, 'ab'::blob as raw, 12345678901234567890.123456789::decimal(38, 9) as exact, '-inf'::double as low`); err != nil {
		t.Fatal(err)
	}
	session := must(open(t, server, nil))
	columns, rows, err := session.Fetch(t.Context(), "select * from events", -1)
	if err != nil {
		t.Fatal(err)
	}
	for i, column := range columns {
		rows[0][i] = engine.Plain(rows[0][i], session.KindOf(column.Type))
	}
	want := `[[{"key":"a","order":{"n":1,"tags":["x","y"]}},{"key":null,"order":null}],"9999-01-02 03:04:05.678901+00:00","6162",12345678901234567890.123456789,"-Infinity"]`
	if got := string(must(json.Marshal(rows[0]))); got != want {
		t.Errorf("the row is %s", got)
	}
	listed := must(session.Columns(t.Context(), project.Relation{Identifier: "events"}))
	if want := "ARRAY<STRUCT<key STRING, `order` STRUCT<n INT64, tags ARRAY<STRING>>>>"; columns[0].Type != want || listed[0].Type != want {
		t.Errorf("the query says %s and the table %s", columns[0].Type, listed[0].Type)
	}
}

func TestAJobThatFailsForARateLimitRunsAgain(t *testing.T) {
	t.Parallel()
	server, failures := bigquerytest.Start(t), 1
	session := must(open(t, server, func(r *http.Request) *http.Response {
		if r.Method != http.MethodGet || failures == 0 {
			return nil
		}
		failures--
		return answer(http.StatusBadRequest, `{"error": {"code": 400, "message": "too many", "errors": [{"reason": "jobRateLimitExceeded"}]}}`)
	}))
	if value, err := session.Value(t.Context(), "select 7"); value != int64(7) || len(server.Jobs()) != 2 {
		t.Errorf("got %v, %v from %d jobs", value, err, len(server.Jobs()))
	}
}

func TestAJobIsCancelledThoughItHasOnlyJustBeenSent(t *testing.T) {
	t.Parallel()
	server := bigquerytest.Start(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	armed := false
	session := must(open(t, server, func(*http.Request) *http.Response {
		if armed {
			cancel()
		}
		return nil
	}))
	must(session.Value(ctx, "select 1"))
	armed = true
	if _, err := session.Value(ctx, "select 1 as "+bigquerytest.NeverEnds); !errors.Is(err, context.Canceled) || len(server.Jobs()) != 2 || server.Running() != 0 {
		t.Errorf("%v, with %d of %d jobs running", err, server.Running(), len(server.Jobs()))
	}
}

func TestTheServerHasTheLastWordOnASemicolon(t *testing.T) {
	t.Parallel()
	server := bigquerytest.Start(t)
	session := must(open(t, server, func(*http.Request) *http.Response {
		return answer(http.StatusOK, `{"statistics": {"query": {"statementType": "SCRIPT"}}}`)
	}))
	if _, err := session.Value(t.Context(), "select ';'"); !errors.Is(err, engine.ErrReadOnly) {
		t.Error(err)
	}
}

func TestTheColumnOfAnErrorCountsCharactersAndTabStops(t *testing.T) {
	t.Parallel()
	session := must(open(t, bigquerytest.Start(t), func(*http.Request) *http.Response {
		return answer(http.StatusBadRequest, `{"error": {"code": 400, "message": "Unrecognized name: oops at [2:14]", "errors": [{"reason": "invalidQuery"}]}}`)
	}))
	const query = "select\n \t'é', oops"
	_, err := session.Value(t.Context(), query)
	if reported, _ := errors.AsType[*engine.Error](err); reported == nil || query[reported.Offset:] != "oops" {
		t.Errorf("%#v", err)
	}
}

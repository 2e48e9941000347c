package main

// The stand-ins for the warehouses that Runnel only reads: a mock for BigQuery, fakesnow for Snowflake, and PostgreSQL for Redshift.

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"runnel/analysis/data"
	"runnel/runner/engine"
	"runnel/runner/engine/bigquery/bigquerytest"
	"runnel/runner/engine/enginetest"
)

// standIn is a warehouse with one empty schema, which is the target's.
type standIn struct {
	adapter, schema string
	profile         data.Map
	// exec runs a statement behind Runnel's back.
	exec func(statement string) error
	// running counts the queries of neverEnding that have not been cancelled.
	running func() int
}

// neverEnding is a template whose query runs until it is cancelled.
const neverEnding = "select '{{ target.schema }}' as never_ends {% if target.type == 'redshift' %}, pg_sleep(600) as slept {% endif %}"

var standIns = map[string]func(*testing.T, *standIn){"bigquery": startBigQuery, "redshift": startRedshift, "snowflake": startSnowflake}

func forEachStandIn(t *testing.T, test func(*testing.T, *standIn)) {
	t.Helper()
	for adapter, start := range standIns {
		t.Run(adapter, func(t *testing.T) {
			t.Parallel()
			s := &standIn{adapter: adapter, schema: "test_" + strings.ToLower(rand.Text()[:10])}
			start(t, s)
			s.set("type", adapter, "schema", s.schema, "threads", int64(2))
			if err := s.exec("create schema " + s.schema); err != nil {
				t.Fatal(err)
			}
			test(t, s)
		})
	}
}

func (s *standIn) set(pairs ...any) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		s.profile = s.profile.With(pairs[0].(string), pairs[1])
	}
}

// profiles is a profiles.yml with the target "dev", and "locked" for one whose login is refused or has no server.
func (s *standIn) profiles() string {
	locked := standIn{profile: append(data.Map{}, s.profile...)}
	locked.set("token", "wrong-secret", "password", "wrong-secret", "user", "stranger")
	written, _ := json.Marshal(map[string]any{"test": map[string]any{"target": "dev", "outputs": map[string]any{"dev": s.profile, "locked": locked.profile}}})
	return string(written)
}

func startBigQuery(t *testing.T, s *standIn) {
	server := bigquerytest.Start(t)
	s.set("method", "oauth-secrets", "token", bigquerytest.Token, "api_endpoint", server.URL, "project", bigquerytest.Project)
	s.exec, s.running = server.Exec, server.Running
}

func startRedshift(t *testing.T, s *standIn) {
	target := enginetest.New(t, "postgres")
	s.profile, s.schema = target.Connection, target.Schema
	s.exec = func(statement string) (err error) {
		target.With(t, func(session *engine.Session) { err = session.ExecAll(context.Background(), statement) })
		return err
	}
	s.running = func() (count int) {
		target.With(t, func(session *engine.Session) {
			count = len(enginetest.Rows(t, session, "select 1 from pg_stat_activity where wait_event = 'PgSleep' and query like '%"+s.schema+"%/* runnel */'"))
		})
		return count
	}
}

// snowflakeGate stands before fakesnow, which takes any login and can't cancel a query.
type snowflakeGate struct {
	fakesnow http.Handler
	// held has the ids of the requests that never end, until each is aborted.
	held sync.Map
}

func (g *snowflakeGate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	var aborted struct{ RequestID string }
	switch {
	case bytes.Contains(body, []byte(`"LOGIN_NAME":"stranger"`)):
		fmt.Fprint(w, `{"success": false, "code": "390100", "message": "Incorrect username or password was specified."}`)
		return
	case bytes.Contains(body, []byte("never_ends")):
		g.held.Store(r.URL.Query().Get("requestId"), true)
		<-r.Context().Done()
		return
	case r.URL.Path == "/queries/v1/abort-request" && json.Unmarshal(body, &aborted) == nil:
		g.held.Delete(aborted.RequestID)
	}
	g.fakesnow.ServeHTTP(w, r)
}

func startSnowflake(t *testing.T, s *standIn) {
	port := os.Getenv("RUNNEL_TEST_SNOWFLAKE")
	if port == "" {
		t.Skip("RUNNEL_TEST_SNOWFLAKE is not set; `make test-real` runs this")
	}
	gate := &snowflakeGate{fakesnow: httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: net.JoinHostPort("127.0.0.1", port)})}
	server := httptest.NewServer(gate)
	t.Cleanup(server.Close)
	database := "db_" + s.schema
	s.set("account", "a", "user", "ann", "password", "right-secret", "database", database,
		"protocol", "http", "host", "127.0.0.1", "port", strconv.Itoa(server.Listener.Addr().(*net.TCPAddr).Port))
	token, err := postToSnowflake(server.URL+"/session/v1/login-request?databaseName="+database, "", map[string]any{"data": map[string]any{"SESSION_PARAMETERS": struct{}{}}})
	if err != nil {
		t.Fatal(err)
	}
	s.exec = func(statement string) error {
		_, err := postToSnowflake(server.URL+"/queries/v1/query-request", token, map[string]any{"sqlText": statement})
		return err
	}
	s.running = func() (count int) {
		for range gate.held.Range {
			count++
		}
		return count
	}
}

func postToSnowflake(address, session string, body any) (token string, err error) {
	encoded, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(context.Background(), http.MethodPost, address, bytes.NewReader(encoded))
	request.Header.Set("Authorization", `Snowflake Token="`+session+`"`)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var answer struct {
		Success bool
		Message string
		Data    struct{ Token string }
	}
	if err = json.NewDecoder(response.Body).Decode(&answer); err == nil && !answer.Success {
		err = errors.New(answer.Message)
	}
	return answer.Data.Token, err
}

// Package bigquerytest is a stand-in for BigQuery on loopback. It follows the REST reference for jobs.insert,
// jobs.getQueryResults, jobs.cancel and tables.get, and runs the SQL on DuckDB, writes included. So it proves the protocol,
// and nothing about BigQuery's own SQL.
//
// It is awkward on purpose: the first job meets a rate limit, no job is complete when first asked about, and pages are short.
package bigquerytest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"runnel/runner/engine"
	"runnel/runner/engine/duckdb"
)

const (
	// Project is the only one that has datasets. It is the name of DuckDB's database.
	Project = "scratch"
	// Token is the only access token that the server knows, and gives to anyone who asks at /token.
	Token = "mock-access-token"
	// Location is where all jobs run. It is not a multi-region, so a request about a job must name it.
	Location = "europe-west2"
	// NeverEnds in a query's text makes it run until it is cancelled.
	NeverEnds = "never_ends"
	// Huge in a query's text makes it read two terabytes. Any other reads a megabyte.
	Huge = "huge"

	pageSize = 3
)

// object is JSON, written out so that its keys are the reference's and not the client's.
type object = map[string]any

// JobRequest is the body of jobs.insert.
type JobRequest struct {
	JobReference  struct{ ProjectID, JobID, Location string }
	Configuration struct {
		DryRun                    bool
		Labels                    map[string]string
		JobTimeoutMs, Reservation string
		Query                     struct {
			Query, Priority, MaximumBytesBilled string
			UseLegacySQL                        *bool
		}
	}
	// QuotaProject is the request's X-Goog-User-Project.
	QuotaProject string `json:"-"`
}

type job struct {
	JobRequest
	result
	failure          *apiError
	asked, cancelled bool
}

func (j *job) neverEnds() bool { return strings.Contains(j.Configuration.Query.Query, NeverEnds) }

// Server is the stand-in. Its methods are safe from any goroutine.
type Server struct {
	URL string

	mu          sync.Mutex // Guards the rest, and is held while a request is served.
	session     *engine.Session
	jobs        []*job
	rateLimited bool
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	db, err := duckdb.Scratch(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{}
	if s.session, err = db.Session(context.Background()); err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /token", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, object{"access_token": Token, "token_type": "Bearer", "expires_in": 3600})
	})
	const projects = " /bigquery/v2/projects/{project}/"
	routes.Handle("POST"+projects+"jobs", s.route(s.insert))
	routes.Handle("GET"+projects+"queries/{job}", s.route(s.results))
	routes.Handle("POST"+projects+"jobs/{job}/cancel", s.route(s.cancel))
	routes.Handle("GET"+projects+"datasets/{dataset}/tables/{table}", s.route(s.table))
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.Close()
		_ = s.session.Close()
		_ = db.Close()
	})
	s.URL = server.URL
	return s
}

// Exec runs DuckDB's SQL behind the API's back.
func (s *Server) Exec(statement string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session.ExecAll(context.Background(), statement)
}

// Jobs lists those that were started, without the dry runs.
func (s *Server) Jobs() (started []JobRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.jobs {
		started = append(started, j.JobRequest)
	}
	return started
}

// Running counts the jobs that never end and are not cancelled.
func (s *Server) Running() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.jobs {
		if j.neverEnds() && !j.cancelled {
			count++
		}
	}
	return count
}

// apiError is a row of the reference's table of errors.
type apiError struct {
	status          int
	reason, message string
}

func (e *apiError) proto() object { return object{"reason": e.reason, "message": e.message} }

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (s *Server) route(handle func(*http.Request) (object, *apiError)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		body, failure := object(nil), &apiError{http.StatusUnauthorized, "authError", "Request had invalid authentication credentials."}
		if r.Header.Get("Authorization") == "Bearer "+Token {
			body, failure = handle(r)
		}
		if failure == nil {
			reply(w, http.StatusOK, body)
			return
		}
		reply(w, failure.status, object{"error": object{"code": failure.status, "message": failure.message, "errors": []any{failure.proto()}}})
	}
}

func (s *Server) insert(r *http.Request) (object, *apiError) {
	j := &job{}
	if err := json.NewDecoder(r.Body).Decode(&j.JobRequest); err != nil {
		return nil, &apiError{http.StatusBadRequest, "invalid", err.Error()}
	}
	j.QuotaProject = r.Header.Get("X-Goog-User-Project")
	query, bytes := j.Configuration.Query, int64(1e6)
	if strings.Contains(query.Query, Huge) {
		bytes = 2e12
	}
	limit, _ := strconv.ParseInt(query.MaximumBytesBilled, 10, 64)
	answer := object{"jobReference": j.reference(), "status": object{"state": "RUNNING"}}
	switch {
	case !s.rateLimited:
		s.rateLimited = true
		return nil, &apiError{http.StatusForbidden, "rateLimitExceeded", "Exceeded rate limits: too many api requests per user per method"}
	case query.UseLegacySQL == nil || *query.UseLegacySQL:
		return nil, &apiError{http.StatusBadRequest, "invalid", "This server lacks legacy SQL, which is the default."}
	case j.Configuration.DryRun:
		kind, failure := s.plan(r.Context(), query.Query)
		answer["status"], answer["statistics"] = object{"state": "DONE"}, object{"query": object{"statementType": kind, "totalBytesProcessed": fmt.Sprint(bytes)}}
		return answer, failure
	case limit > 0 && bytes > limit:
		j.failure = &apiError{http.StatusBadRequest, "bytesBilledLimitExceeded", fmt.Sprintf("Query exceeded limit for bytes billed: %d.", limit)}
		answer["status"] = object{"state": "DONE", "errorResult": j.failure.proto()}
	case !j.neverEnds():
		j.result, j.failure = s.run(context.WithoutCancel(r.Context()), query.Query)
	}
	s.jobs = append(s.jobs, j)
	return answer, nil
}

func (j *job) reference() object {
	return object{"projectId": j.JobReference.ProjectID, "jobId": j.JobReference.JobID, "location": Location}
}

func (s *Server) find(r *http.Request) (*job, *apiError) {
	at := slices.IndexFunc(s.jobs, func(j *job) bool { return j.JobReference.JobID == r.PathValue("job") })
	if at < 0 || r.FormValue("location") != Location {
		return nil, &apiError{http.StatusNotFound, "notFound", "Not found: Job " + r.PathValue("job")}
	}
	return s.jobs[at], nil
}

func (s *Server) results(r *http.Request) (object, *apiError) {
	j, failure := s.find(r)
	switch {
	case failure != nil:
		return nil, failure
	case j.cancelled:
		return nil, &apiError{http.StatusBadRequest, "stopped", "Job execution was cancelled: User requested cancellation"}
	case !j.asked || j.neverEnds():
		j.asked = true
		return object{"jobReference": j.reference(), "jobComplete": false}, nil
	case j.failure != nil:
		return nil, j.failure
	}
	start, _ := strconv.Atoi(r.FormValue("pageToken"))
	end := min(start+pageSize, len(j.rows))
	page := object{
		"jobReference": j.reference(), "jobComplete": true, "schema": j.schema(), "totalRows": fmt.Sprint(len(j.rows)),
		"rows": j.page(start, end, r.FormValue("formatOptions.useInt64Timestamp") == "true"),
	}
	if end < len(j.rows) {
		page["pageToken"] = fmt.Sprint(end)
	}
	return page, nil
}

func (s *Server) cancel(r *http.Request) (object, *apiError) {
	j, failure := s.find(r)
	if failure != nil {
		return nil, failure
	}
	j.cancelled = true
	return object{"job": object{"jobReference": j.reference()}}, nil
}

func (s *Server) table(r *http.Request) (object, *apiError) {
	found, failure := s.run(r.Context(), fmt.Sprintf("select * from `%s`.`%s`.`%s` limit 0", r.PathValue("project"), r.PathValue("dataset"), r.PathValue("table")))
	// Every table last changed at the start of 2020.
	return object{"type": "TABLE", "schema": found.schema(), "lastModifiedTime": "1577836800000"}, failure
}

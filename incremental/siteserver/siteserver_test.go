package siteserver_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/site"
	"runnel/analysis/snapshot"
	"runnel/incremental"
	"runnel/incremental/siteserver"
)

func TestServesTheCurrentSiteAndNothingElse(t *testing.T) {
	root := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("dbt_project.yml", "name: shop")
	workspace := incremental.Open(root, project.Options{}, func(incremental.Update) {})
	defer workspace.Stop()
	server, err := siteserver.New(t.Context(), workspace, func(s *snapshot.Snapshot) (site.Files, error) { return site.Build(t.Context(), s, s.Nodes()) })
	if err != nil {
		t.Fatal(err)
	}
	expect := func(address string, status int, text string) {
		t.Helper()
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
		if answer.Code != status || !strings.Contains(answer.Body.String(), text) {
			t.Errorf("%s answers %d, want %d with %q", address, answer.Code, status, text)
		}
	}
	expect("http://localhost:8080/", http.StatusOK, "<title>shop</title>")
	expect("http://127.0.0.1:8080/dbt_project.yml", http.StatusNotFound, "")
	expect("http://example.com:8080/", http.StatusForbidden, "localhost")

	write("dbt_project.yml", "name: store")
	workspace.DiskChanged("dbt_project.yml")
	expect("http://127.0.0.1:8080/index.html", http.StatusOK, "<title>store</title>")
}

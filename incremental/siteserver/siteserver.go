// Package siteserver serves a project's site from memory, and makes it again after the project changes.
package siteserver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"runnel/analysis/site"
	"runnel/analysis/snapshot"
	"runnel/incremental"
)

// Server holds the site of the latest snapshot that a browser asked about.
type Server struct {
	workspace *incremental.Workspace
	build     func(*snapshot.Snapshot) (site.Files, error)

	mu      sync.Mutex
	built   *snapshot.Snapshot
	current site.Files
}

// New makes the first site.
func New(ctx context.Context, workspace *incremental.Workspace, build func(*snapshot.Snapshot) (site.Files, error)) (*Server, error) {
	s := &Server{workspace: workspace, build: build}
	_, err := s.file(ctx, site.IndexFile)
	return s, err
}

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Another site could point a name of its own at this machine, and then read the answers.
	if host := (&url.URL{Host: r.Host}).Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		http.Error(w, "Open this site as localhost or 127.0.0.1.", http.StatusForbidden)
		return
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), site.IndexFile)
	content, err := s.file(r.Context(), name)
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case content == nil:
		http.NotFound(w, r)
	default:
		w.Header().Set("Cache-Control", "no-store")
		// The parts are scripts, which another site could otherwise include.
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
}

// file makes the site anew only for the page itself, so that the parts which follow belong to it.
func (s *Server) file(ctx context.Context, name string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name != site.IndexFile {
		return s.current[name], nil
	}
	latest, err := s.workspace.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if latest != s.built {
		files, err := s.build(latest)
		if err != nil {
			return nil, err
		}
		s.built, s.current = latest, files
	}
	return s.current[name], nil
}

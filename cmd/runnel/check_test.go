package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"runnel/analysis/report"
)

func sampleWith(t *testing.T, model, query string) string {
	dir := t.TempDir()
	if err := writeSample(dir); err != nil {
		t.Fatal(err)
	}
	writeModel(t, dir, model, query)
	return dir
}

func writeModel(t *testing.T, dir, model, query string) {
	if err := os.WriteFile(filepath.Join(dir, "models", model+".sql"), []byte(query), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestWatch(t *testing.T) {
	dir := sampleWith(t, "extra", "select 1 as one")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	reader, writer := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- run(ctx, []string{"check", "--watch", "--json", "--project-dir", dir}, nil, writer, io.Discard)
		writer.Close()
	}()
	reports := json.NewDecoder(reader)
	awaitErrors := func(want int) {
		for {
			var latest struct{ Summary report.Summary }
			if err := reports.Decode(&latest); err != nil {
				t.Fatal(err)
			}
			if latest.Summary.Errors == want {
				return
			}
		}
	}
	awaitErrors(0)
	writeModel(t, dir, "extra", "select fnie, lent from {{ ref('loans') }}")
	awaitErrors(2)
	interrupt()
	reader.Close()
	if got := <-status; got != 0 {
		t.Errorf("Ctrl-C ended the watch with status %d", got)
	}
}

func TestWatchReadsDbtsVariables(t *testing.T) {
	dir := sampleWith(t, "extra", "select 1 as one")
	if status := run(t.Context(), []string{"parse", "--dbt-artifacts", "prod", "--project-dir", dir}, nil, io.Discard, io.Discard); status != 0 {
		t.Fatalf("parse ended with status %d", status)
	}
	writeModel(t, dir, "extra", "select 2 as one")
	t.Setenv("DBT_STATE", "prod")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	reader, writer := io.Pipe()
	go func() {
		run(ctx, []string{"check", "--watch", "-s", "state:modified", "--project-dir", dir}, nil, writer, writer)
		writer.Close()
	}()
	if first, _ := bufio.NewReader(reader).ReadString('\n'); !strings.Contains(first, "0 errors") {
		t.Errorf("the watch began with %q", first)
	}
	interrupt()
	_, _ = io.Copy(io.Discard, reader)
}

func TestSARIFFitsItsSchema(t *testing.T) {
	for _, query := range []string{"select 1 as one", "with spare as (select 1) select fnie from {{ ref('loans') }}", "{{ days_between(1) + 1 }}"} {
		var out strings.Builder
		run(t.Context(), []string{"check", "--format", "sarif", "--project-dir", sampleWith(t, "extra", query)}, nil, &out, io.Discard)
		log, err := sarif.FromString(out.String())
		if err == nil {
			err = log.Validate()
		}
		if err != nil {
			t.Errorf("%s: %v", query, err)
		}
	}
}

package survey_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
	"runnel/runner/survey"
)

func noDriver(context.Context, project.Target, engine.Options) (*engine.Database, error) {
	return nil, engine.ErrNoDriver
}

func TestThroughDbt(t *testing.T) {
	dbt := os.Getenv("RUNNEL_TEST_DBT")
	if dbt == "" {
		t.Skip("RUNNEL_TEST_DBT is not set; `make test-real` runs this")
	}
	t.Setenv("PATH", filepath.Dir(dbt)+string(os.PathListSeparator)+os.Getenv("PATH"))
	target := enginetest.New(t, "duckdb")
	target.With(t, func(s *engine.Session) {
		enginetest.Rows(t, s, "create schema raw; create table raw.a (id int, place struct(city text, spot double[])); create table raw.rates (code text); select 1")
	})
	for name, content := range map[string]string{
		"dbt_project.yml":    "{name: shop, profile: test, on-run-start: 'drop table raw.a'}",
		"models/raw.yml":     "sources: [{name: raw, tables: [{name: a, columns: [{name: id, tests: [unique]}]}, {name: gone}]}]",
		"models/m.sql":       "{% if execute %}{% do run_query('drop table raw.a') %}{% endif %} select * from raw.rates, raw.nowhere",
		"runnel.catalog.yml": "{version: 1, relations: {source.shop.raw.gone: {old: INTEGER}}}",
	} {
		file := filepath.Join(target.Root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o750), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	s, err := incremental.Load(t.Context(), target.Root, project.Options{ProfilesDir: target.Root})
	if err != nil {
		t.Fatal(err)
	}
	var notice string
	report, err := survey.Save(t.Context(), s, noDriver, slices.Collect(s.All()), func(message string) { notice = message })
	if err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(filepath.Join(target.Root, report.File))
	got := fmt.Sprintln(notice, report.Summary(), report.With(survey.Failed), string(saved))
	for _, want := range []string{"no driver for duckdb, so it asks dbt", "(2 added, 2 missing)", "STRUCT(city VARCHAR", "table.raw.rates:\n    code: ", "old: INTEGER"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
	target.With(t, func(s *engine.Session) { enginetest.Rows(t, s, "select * from raw.a") })
}

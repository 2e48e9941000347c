package survey

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/reader/catalog"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/engine"
	"runnel/runner/handoff"
)

// askDbt fills in the tables through the user's dbt. declined is why Runnel does not.
func askDbt(ctx context.Context, invocation *attempt.Invocation, tables []*table, declined error) error {
	s := invocation.Snapshot
	invocation.Notice(handoff.Reason(s, declined) + ", so it asks dbt for the columns")
	var sources, hardCoded []*table
	for _, t := range tables {
		t.columns, t.failure = nil, nil // The driver may have got part of the way.
		if t.source != nil {
			sources = append(sources, t)
		} else {
			hardCoded = append(hardCoded, t)
		}
	}
	if len(sources) > 0 {
		if err := generateCatalog(ctx, s, sources); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	for some := range slices.Chunk(hardCoded, namesPerCommand) {
		if err := describeRelations(ctx, s, some); err != nil {
			for _, t := range some {
				t.failure = err
			}
		}
	}
	return context.Cause(ctx)
}

// namesPerCommand keeps a command line well within the limit of Windows.
const namesPerCommand = 150

// generateCatalog has `dbt docs generate` list the sources, which adapters do a schema at a time.
// With only sources selected, it compiles nothing and so runs none of the project's queries.
func generateCatalog(ctx context.Context, s *snapshot.Snapshot, sources []*table) error {
	var selectors []string
	for _, t := range sources {
		selectors = append(selectors, "source:"+t.source.Package.Name+"."+t.source.Group+".*")
	}
	if selectors = slices.Compact(slices.Sorted(slices.Values(selectors))); len(selectors) > namesPerCommand {
		selectors = []string{"source:*"}
	}
	arguments := append([]string{"docs", "generate", "--quiet", "--no-populate-cache", "--indirect-selection", "empty", "--select"}, selectors...)
	return handoff.WithDbt(ctx, s, arguments, func(cmd *exec.Cmd, artifacts string) error {
		printed, failed := cmd.CombinedOutput()
		content, err := os.ReadFile(filepath.Join(artifacts, "catalog.json"))
		if err != nil {
			return dbtFailure(s, cmp.Or(failed, err), printed)
		}
		found, err := catalog.ParseDbt(string(content))
		for _, t := range sources {
			// dbt goes on after a schema that fails, and does not say which sources that cost.
			if t.columns = found[t.key]; len(t.columns) == 0 && failed != nil {
				t.failure = dbtFailure(s, failed, printed)
			}
		}
		return err
	})
}

// answerMark starts the line on which describeTemplate prints its answer.
const answerMark = "runnel-columns "

// describeTemplate is a format that takes a list of [database, schema, table]. dbt lists each schema once, to find the tables.
const describeTemplate = `{%% if execute %%}{%% set answer = [] %%}{%% for database, schema, name in %s %%}` +
	`{%% set relation = adapter.get_relation(database or target.database, schema, name) %%}{%% set columns = [] %%}` +
	`{%% for column in (adapter.get_columns_in_relation(relation) if relation else []) %%}` +
	`{%% do columns.append({'name': column.name, 'type': column.data_type}) %%}{%% endfor %%}` +
	`{%% do answer.append(columns) %%}{%% endfor %%}{{ print('` + answerMark + `' ~ tojson(answer)) }}{%% endif %%}select 1`

// describeRelations asks for tables that are no nodes, which dbt's catalog leaves out.
func describeRelations(ctx context.Context, s *snapshot.Snapshot, tables []*table) error {
	var names [][3]string
	for _, t := range tables {
		names = append(names, [3]string{t.relation.Database, t.relation.Schema, t.relation.Identifier})
	}
	list, err := json.Marshal(names) // A JSON string is a Jinja string too.
	if err != nil {
		return err
	}
	arguments := []string{"compile", "--quiet", "--no-populate-cache", "--inline", fmt.Sprintf(describeTemplate, list)}
	return handoff.WithDbt(ctx, s, arguments, func(cmd *exec.Cmd, _ string) error {
		printed, failed := cmd.CombinedOutput()
		_, rest, _ := strings.Cut("\n"+string(printed), "\n"+answerMark)
		var answer [][]struct{ Name, Type string }
		if json.NewDecoder(strings.NewReader(rest)).Decode(&answer) != nil || len(answer) != len(tables) {
			return dbtFailure(s, cmp.Or(failed, errors.New("it printed no columns")), printed)
		}
		for i, columns := range answer {
			for _, column := range columns {
				tables[i].columns = append(tables[i].columns, project.Column{Name: column.Name, Type: column.Type})
			}
		}
		return nil
	})
}

func dbtFailure(s *snapshot.Snapshot, cause error, printed []byte) error {
	target := s.Project.Target
	return engine.Redact(fmt.Errorf("dbt failed: %w\n%s", cause, bytes.TrimSpace(printed)), target.Connection, target.Secrets...)
}

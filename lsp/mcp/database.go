package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"runnel/analysis/cube/query"
	"runnel/analysis/report"
	"runnel/analysis/selection"
	"runnel/runner"
	"runnel/runner/diff"
	"runnel/runner/outcome"
	"runnel/runner/preview"
)

// The rows that a tool gives unless it is told, and at most.
const (
	defaultRows = 20
	mostRows    = 1000
)

func (s *server) addReadingTools(to *sdk.Server) {
	addTool(s, to, "show", "Give the first rows of a model as it is written now, or of a query. It only reads.", reads, s.show)
	addTool(s, to, "diff", "Say how a model's current SQL would change its built table. It only reads.", reads, s.diff)
	addTool(s, to, "query", "Compute measures and metrics of the project's cubes, by dimensions. It only reads.", reads, s.query)
}

func (s *server) addBuildTool(to *sdk.Server) {
	addTool(s, to, "build", "Build and test some nodes on the target '"+s.Options.Target+"'.", writes, s.build)
}

// withDatabase waits for the tools that have the database open.
func (s *server) withDatabase(ctx context.Context, work func(context.Context) (string, error)) (answer string, err error) {
	run, err := s.project.NewRun(ctx)
	if err != nil {
		return "", err
	}
	defer run.Close()
	err = run.Do(func(ctx context.Context) (err error) {
		answer, err = work(ctx)
		return err
	})
	return answer, err
}

// Rows is the argument of the tools that give rows.
type Rows struct {
	Limit uint `json:"limit,omitempty" jsonschema:"the most rows to give: 20 unless set, and 1000 at most"`
	Paging
}

func (r Rows) limit() int { return int(min(cmp.Or(r.Limit, defaultRows), mostRows)) }

// rowsText writes JSON, a row a line, since a table would cut cells short and hide a null.
func rowsText(table *preview.Table, err error) (string, error) {
	if err != nil {
		return "", err
	}
	var answer strings.Builder
	lines := json.NewEncoder(&answer)
	err = lines.Encode(table.Columns)
	for _, row := range table.Rows {
		err = cmp.Or(err, lines.Encode(row))
	}
	if table.Truncated {
		answer.WriteString("There are more rows.\n")
	}
	return answer.String() + table.Notice, err
}

type showArguments struct {
	Name string `json:"name,omitempty" jsonschema:"a model, seed, snapshot or source"`
	SQL  string `json:"sql,omitempty" jsonschema:"a query to run instead, which may use ref and source"`
	CTE  string `json:"cte,omitempty" jsonschema:"the one CTE to show"`
	Rows
}

func (s *server) show(ctx context.Context, arguments showArguments) (string, error) {
	if (arguments.Name == "") == (arguments.SQL == "") {
		return "", errors.New("give either name or sql")
	}
	request, open := preview.Request{Inline: arguments.SQL, CTE: arguments.CTE, Limit: arguments.limit()}, s.Open
	now, err := s.current(ctx)
	switch {
	case err != nil:
	case arguments.SQL != "":
		open = confined(open, now)
	default:
		now, request.Node, _, err = s.find(ctx, arguments.Name)
	}
	if err != nil {
		return "", err
	}
	return s.withDatabase(ctx, func(ctx context.Context) (string, error) { return rowsText(preview.Show(ctx, now, open, request)) })
}

type diffArguments struct {
	nameArguments
	Key []string `json:"key,omitempty" jsonschema:"the columns to match rows on, in place of the inferred key"`
}

func (s *server) diff(ctx context.Context, arguments diffArguments) (string, error) {
	now, node, _, err := s.find(ctx, arguments.Name)
	if err != nil {
		return "", err
	}
	return s.withDatabase(ctx, func(ctx context.Context) (string, error) {
		result, err := diff.Compare(ctx, now, s.Open, diff.Request{Node: node, Key: arguments.Key, Samples: diff.DefaultSamples})
		if err != nil {
			return "", err
		}
		written, err := json.Marshal(result)
		return string(written), err
	})
}

type queryArguments struct {
	Metrics  []string `json:"metrics" jsonschema:"metrics, and measures as cube.measure"`
	By       []string `json:"by,omitempty" jsonschema:"dimensions as cube.dimension; a time may end in a grain, as in loans.lent_at.month"`
	Where    []string `json:"where,omitempty" jsonschema:"filters such as: loans.status = late"`
	Segments []string `json:"segments,omitempty" jsonschema:"segments to keep the rows of"`
	Order    []string `json:"order,omitempty" jsonschema:"columns to sort by, each maybe with :desc"`
	Rows
}

func (s *server) query(ctx context.Context, arguments queryArguments) (string, error) {
	request := query.Request{Metrics: arguments.Metrics, By: arguments.By, Segments: arguments.Segments}
	if err := request.Parse(arguments.Where, arguments.Order); err != nil {
		return "", err
	}
	now, err := s.current(ctx)
	if err != nil {
		return "", err
	}
	compiled, err := query.Compile(ctx, now, request)
	if err != nil {
		return "", err
	}
	return s.withDatabase(ctx, func(ctx context.Context) (string, error) {
		table, err := preview.Query(ctx, now, s.Open, compiled.SQL, arguments.limit(), nil)
		if err == nil {
			table.Columns = compiled.Columns
		}
		return rowsText(table, err)
	})
}

type buildArguments struct {
	Select      []string `json:"select" jsonschema:"what to build, as after dbt's --select, such as +orders"`
	FullRefresh bool     `json:"full_refresh,omitempty" jsonschema:"build incremental models from nothing, which drops their rows"`
}

// page is always the first: asking for another would build again.
func (buildArguments) page() int { return 1 }

func (s *server) build(ctx context.Context, arguments buildArguments) (string, error) {
	if len(arguments.Select) == 0 {
		return "", errors.New("select is empty; to build everything, select fqn:*")
	}
	now, err := s.current(ctx)
	if err != nil {
		return "", err
	}
	selected, err := selection.Select(now, selection.Request{Select: arguments.Select, Indirect: selection.Buildable})
	if err != nil {
		return "", err
	}
	if len(selected.Nodes) == 0 {
		return "", errors.New("that selects nothing")
	}
	return s.withDatabase(ctx, func(ctx context.Context) (string, error) {
		built, err := runner.Build(ctx, now, runner.Options{Open: s.Open, Nodes: selected.Nodes, FullRefresh: arguments.FullRefresh})
		if err != nil {
			return "", err
		}
		answer := built.Summary.String() + "\n"
		for _, result := range built.Results {
			if result.Status != outcome.Success || len(result.Warnings) > 0 {
				answer += fmt.Sprintf("%s: %s: %s\n", result.Name, result.Status, cmp.Or(result.Message, strings.Join(result.Warnings, "; ")))
				answer += report.Diagnostics(now, report.Style{}, result.Diagnostics)
			}
		}
		if built.Failed() {
			return "", errors.New(answer)
		}
		return answer, nil
	})
}

package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"runnel/analysis/compare"
	"runnel/analysis/ide"
	"runnel/analysis/lineage"
	"runnel/analysis/report"
	"runnel/analysis/snapshot"
	"runnel/incremental"
	"runnel/lsp/live"
)

func (s *server) addOfflineTools(to *sdk.Server) {
	addTool(s, to, "check", "List the project's errors and warnings. With sql, check text that is not saved yet, and what it would break.", offline, s.check)
	addTool(s, to, "describe", "Give a node's columns with their types, what one row is, its tests and its description.", offline, s.describe)
	addTool(s, to, "lineage", "Trace a column, or all of a node's, to its sources or to its uses.", offline, s.lineage)
	addTool(s, to, "search", "Find nodes and columns by words in their names and descriptions.", offline, s.search)
	addTool(s, to, "impact", "List what a change to a node or a column would touch or, with base, what has changed since a git revision.", offline, s.impact)
	addTool(s, to, "compiled_sql", "Give a model's SQL with its Jinja rendered.", offline, s.compiledSQL)
}

func (s *server) find(ctx context.Context, name string) (now *snapshot.Snapshot, node *snapshot.Node, column string, err error) {
	if now, err = s.current(ctx); err == nil && name == "" {
		err = errors.New("name is empty")
	}
	if err == nil {
		node, column, err = live.Find(ide.NewView(ctx, now), "", name)
	}
	return now, node, column, err
}

type lineageArguments struct {
	nameArguments
	Downstream bool `json:"downstream,omitempty" jsonschema:"trace towards the uses rather than the sources"`
}

func (s *server) lineage(ctx context.Context, arguments lineageArguments) (string, error) {
	now, node, column, err := s.find(ctx, arguments.Name)
	if err != nil {
		return "", err
	}
	return report.Tree(now, report.Style{}, node, column, arguments.Downstream), nil
}

type searchArguments struct {
	Query string `json:"query" jsonschema:"words that must all be in a name or a description"`
	Paging
}

// searcher is kept while its snapshot is the current one.
type searcher struct {
	of *snapshot.Snapshot
	*lineage.Searcher
}

func (s *server) search(ctx context.Context, arguments searchArguments) (string, error) {
	s.looking.Lock()
	defer s.looking.Unlock()
	now, err := s.project.CaughtUp(ctx)
	if err != nil {
		return "", err
	}
	if s.searcher.of != now {
		s.searcher = searcher{now, lineage.NewSearcher(now)}
	}
	matches := s.searcher.Search(arguments.Query)
	var answer strings.Builder
	fmt.Fprintf(&answer, "Found %d.", matches.Total)
	if matches.Total > len(matches.Best) {
		fmt.Fprintf(&answer, " These are the best %d; add a word to narrow them.", len(matches.Best))
	}
	for _, match := range matches.Best {
		name := strings.TrimSuffix(match.Name+"."+match.Column, ".")
		fmt.Fprintf(&answer, "\n%s (%s) %s", name, match.Kind, strings.Join(strings.Fields(match.Description), " "))
	}
	return answer.String(), nil
}

type impactArguments struct {
	Name string `json:"name,omitempty" jsonschema:"a node, or node.column, that is about to change"`
	Base string `json:"base,omitempty" jsonschema:"a git revision, such as HEAD, to compare the saved files with"`
	Paging
}

func (s *server) impact(ctx context.Context, arguments impactArguments) (string, error) {
	if (arguments.Name == "") == (arguments.Base == "") {
		return "", errors.New("give either name or base")
	}
	if arguments.Base != "" {
		return s.changesSince(ctx, arguments.Base)
	}
	now, node, column, err := s.find(ctx, arguments.Name)
	if err != nil {
		return "", err
	}
	var touched []string
	if tracer := lineage.New(now); column == "" {
		touched = namesOf(tracer.Descendants(node)[1:])
	} else {
		for _, step := range lineage.Within(tracer.Downstream(node, column), -1)[1:] {
			touched = append(touched, step.Name())
		}
		slices.Sort(touched)
	}
	if len(touched) == 0 {
		return "Nothing is made from it.\n" + testsText(now, node, column), nil
	}
	return fmt.Sprintf("%sIt feeds %d:\n%s\n", testsText(now, node, column), len(touched), strings.Join(touched, "\n")), nil
}

func (s *server) changesSince(ctx context.Context, revision string) (string, error) {
	now, err := s.current(ctx)
	if err != nil {
		return "", err
	}
	base, err := incremental.LoadRevision(ctx, now.Root, revision, s.Options)
	if err != nil {
		return "", fmt.Errorf("reading the project at %s: %w", revision, err)
	}
	return report.Changes(revision, compare.Snapshots(ctx, base, now)), nil
}

type compiledArguments struct {
	nameArguments
	Incremental bool `json:"incremental,omitempty" jsonschema:"render it as for an incremental run, and not a first build"`
}

func (s *server) compiledSQL(ctx context.Context, arguments compiledArguments) (string, error) {
	now, node, _, err := s.find(ctx, arguments.Name)
	if err != nil {
		return "", err
	}
	if !ide.HasSQL(node) {
		return "", fmt.Errorf("the %s '%s' has no SQL", node.Kind, node.DisplayName())
	}
	compiled := ide.NewView(ctx, now).Compile(node, arguments.Incremental)
	if compiled.Problem != "" {
		return "-- " + strings.ReplaceAll(compiled.Problem, "\n", "\n-- ") + "\n" + compiled.SQL, nil
	}
	return compiled.SQL, nil
}

package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
)

var statementsIn = flag.String("statements", "", "the folder holds plain SQL files in this dialect: list the queries that are refused")

// parseStatements parses each query of a folder's files on its own, and passes over other statements.
func parseStatements(folder string) error {
	d, known := dialects.ByName(*statementsIn)
	if !known {
		return fmt.Errorf("no dialect is named %q", *statementsIn)
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.sql"))
	if err != nil {
		return err
	}
	queries, accepted := 0, 0
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for _, span := range syntax.Split(string(content), d.Grammar) {
			query := span.In(string(content))
			if !startsQuery(query, d.Grammar) {
				continue
			}
			queries++
			tree := syntax.Parse(query, d.Grammar)
			faults := slices.Concat(tree.Errors, tree.Refusals)
			if len(faults) == 0 {
				accepted++
				continue
			}
			from := max(int(faults[0].Span.Start)-70, 0)
			fmt.Printf("    %s: %s: %.140s\n", filepath.Base(file), faults[0].Message, strings.Join(strings.Fields(query[from:]), " "))
		}
	}
	fmt.Printf("%s: %d of %d queries parse\n", d.Name, accepted, queries)
	return nil
}

func startsQuery(statement string, g *syntax.Grammar) bool {
	for token := range syntax.Lex(statement, g) {
		return slices.Contains([]string{"select", "with", "from", "values", "("}, strings.ToLower(token.Span.In(statement)))
	}
	return false
}

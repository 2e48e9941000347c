package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
)

var (
	printBack = flag.Bool("print-back", false, "print each model's tree, and compare its tokens with those of the model")
	builtFile = flag.String("built", "", "with -print-back, a DuckDB file that holds the built project: compare the rows too")
)

func init() { modes = append(modes, printAllBack) }

// comparison counts the models that were compared, and those that came out the same.
type comparison struct{ tried, same int }

func (c *comparison) add(isSame bool, node *snapshot.Node, what string) {
	c.tried++
	if isSame {
		c.same++
	} else {
		fmt.Printf("    %s: other %s\n", node.File(), what)
	}
}

func printAllBack(projects []listed) (bool, error) {
	if !*printBack {
		return false, nil
	}
	var tokens, rows comparison
	for _, p := range projects {
		err := p.withOptions(func(options project.Options) error {
			s, err := incremental.Load(context.Background(), p.root, options)
			if err != nil {
				return err
			}
			compareTokens(s, &tokens)
			if *builtFile == "" {
				return nil
			}
			return compareRows(s, &rows)
		})
		if err != nil {
			return true, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	fmt.Printf("the same tokens: %d of %d models\n", tokens.same, tokens.tried)
	if *builtFile != "" {
		fmt.Printf("the same rows: %d of %d models\n", rows.same, rows.tried)
	}
	return true, nil
}

func compareTokens(s *snapshot.Snapshot, count *comparison) {
	for _, node := range s.Nodes() {
		if !node.IsSQLModel() {
			continue
		}
		differs := slices.ContainsFunc(compile.Inspect(context.Background(), s, node), func(v compile.Variant) bool {
			sql, grammar := v.Output.SQL, v.Dialect.Grammar
			// The variant's own tree was rewritten for the binder.
			tree := syntax.Parse(sql, grammar)
			return !slices.Equal(tokensOf(syntax.Print(tree), tree.Grammar()), tokensOf(sql, tree.Grammar()))
		})
		count.add(!differs, node, "tokens")
	}
}

// tokensOf lists a text's tokens and comments, with bare words and the prefixes of strings in lower case.
func tokensOf(sql string, g *syntax.Grammar) (tokens []string) {
	for token := range syntax.Lex(sql, g) {
		word := token.Span.In(sql)
		switch token.Kind {
		case syntax.TokenWord:
			word = strings.ToLower(word)
		case syntax.TokenString:
			quote := strings.IndexAny(word, `'"$`)
			word = strings.ToLower(word[:quote]) + word[quote:]
		}
		tokens = append(tokens, word)
	}
	return tokens
}

func compareRows(s *snapshot.Snapshot, count *comparison) (err error) {
	ctx := context.Background()
	target := project.Target{Name: "built", Adapter: "duckdb", Threads: 1}
	target.Connection = data.Map{{Key: "path", Value: *builtFile}, {Key: "settings", Value: closedSettings}}
	database, err := all.Open(ctx, target, engine.Options{Root: ".", ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	session, err := database.Session(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	for _, node := range s.Nodes() {
		if !node.IsSQLModel() {
			continue
		}
		for _, v := range compile.Inspect(ctx, s, node) {
			want := sortedRows(ctx, session, v.Output.SQL)
			// A model that reads the clock or a random number differs even from itself.
			if len(want) == 0 || !slices.Equal(want, sortedRows(ctx, session, v.Output.SQL)) {
				break
			}
			printed := syntax.Print(syntax.Parse(v.Output.SQL, v.Dialect.Grammar))
			count.add(slices.Equal(want, sortedRows(ctx, session, printed)), node, "rows")
		}
	}
	return nil
}

// sortedRows gives no rows for a query that fails.
func sortedRows(ctx context.Context, session *engine.Session, query string) (lines []string) {
	_, rows, err := session.Fetch(ctx, query, -1)
	if err != nil {
		return nil
	}
	for _, row := range rows {
		lines = append(lines, fmt.Sprint(row))
	}
	slices.Sort(lines)
	return lines
}

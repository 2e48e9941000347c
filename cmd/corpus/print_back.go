package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
)

var (
	printBack = flag.Bool("print-back", false, "print each model's tree, and compare its tokens with those of the model")
	builtFile = flag.String("built", "", "with -print-back, a DuckDB file that holds the built project: compare the rows too")
)

func init() { modes = append(modes, printAllBack) }

// comparison counts the models that were compared, and those that came out the same.
type comparison struct {
	tried, same int
	// empty counts those that have no rows, so that only their columns were compared.
	empty int
}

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
	passed := counter{}
	for _, p := range projects {
		err := p.withSnapshot(func(s *snapshot.Snapshot) error {
			compareTokens(s, &tokens)
			if *builtFile == "" {
				return nil
			}
			return compareRows(s, &rows, passed)
		})
		if err != nil {
			return true, fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	fmt.Printf("the same tokens: %d of %d models\n", tokens.same, tokens.tried)
	if *builtFile != "" {
		fmt.Printf("the same rows: %d of %d models, of which %d have none\n", rows.same, rows.tried, rows.empty)
		for _, reason := range slices.Sorted(maps.Keys(passed)) {
			fmt.Printf("%7d not compared: %s\n", passed[reason], reason)
		}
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

// compareRows counts in passed, by reason, the models that can't be compared.
func compareRows(s *snapshot.Snapshot, count *comparison, passed counter) (err error) {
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
		sql := compile.SQL(ctx, s, node, compile.Request{}).SQL
		switch want := resultOf(ctx, session, sql); {
		case want == nil:
			passed["it does not run"]++
		case !slices.Equal(want, resultOf(ctx, session, sql)):
			passed["it differs from itself, as with a clock or a random number"]++
		default:
			printed := syntax.Print(syntax.Parse(sql, s.Dialect().Grammar))
			count.add(slices.Equal(want, resultOf(ctx, session, printed)), node, "rows")
			if len(want) == 1 {
				count.empty++
			}
		}
	}
	return nil
}

// resultOf gives a query's columns and then its rows, sorted. It is nil for a query that fails.
func resultOf(ctx context.Context, session *engine.Session, query string) (lines []string) {
	columns, rows, err := session.Fetch(ctx, query, -1)
	if err != nil {
		return nil
	}
	for _, row := range rows {
		lines = append(lines, fmt.Sprint(row))
	}
	slices.Sort(lines)
	return slices.Insert(lines, 0, fmt.Sprint(columns))
}

package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/runner/engine"
)

// confined opens a database for SQL of the agent's own. That is never left to dbt, which would open any file.
func confined(open engine.Opener, s *snapshot.Snapshot) engine.Opener {
	return func(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
		options.OnlyFiles = namedFiles(s)
		db, err := open(ctx, target, options)
		if errors.Is(err, engine.ErrNoDriver) {
			return nil, fmt.Errorf("only a saved model can be shown on this target: %s", err.Error())
		}
		return db, err
	}
}

// namedFiles lists the files and patterns that the project's sources and models read, which a query needs too when it
// reads them. It is never nil.
func namedFiles(s *snapshot.Snapshot) []string {
	files := []string{}
	for node := range s.All() {
		switch {
		case !node.Enabled:
		case node.Source != nil:
			files = append(files, filesIn(s, "from "+node.Source.Expression)...)
		case len(node.Lineage.HardCoded) > 0 && node.Discovery.Output != nil:
			files = append(files, filesIn(s, node.Discovery.Output.SQL)...)
		}
		if location := node.Config().String("location"); node.Enabled && location != "" {
			files = append(files, location)
		}
	}
	return files
}

// filesIn finds the texts that stand as a table, or first in the call of a table function.
func filesIn(s *snapshot.Snapshot, sql string) (files []string) {
	addTexts := func(node syntax.Node) bool {
		if literal, isLiteral := node.(*syntax.Literal); isLiteral && literal.Kind == syntax.LitString {
			files = append(files, strings.ReplaceAll(literal.Text, "''", "'"))
		}
		op, isOp := node.(*syntax.Op)
		return isOp && op.Op == syntax.OpArray
	}
	syntax.Walk(&syntax.Parse(sql, s.Dialect().Grammar).Script, func(node syntax.Node) bool {
		switch table := node.(type) {
		case *syntax.TableName:
			if table.File {
				files = append(files, table.Parts[0].Name)
			}
		case *syntax.TableFunc:
			if call, isCall := table.Expr.(*syntax.Call); isCall && len(call.Args) > 0 {
				syntax.Walk(call.Args[0], addTexts)
			}
		}
		return true
	})
	return files
}

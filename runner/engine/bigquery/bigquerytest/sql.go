package bigquerytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect/bigquery"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Denied in a dataset's name forbids reading anything of it.
const Denied = "denied"

var (
	// forDuckDB keeps every length, and so the positions of errors.
	forDuckDB   = strings.NewReplacer("`", `"`, `\'`, "''", "FLOAT64", "DOUBLE ", "float64", "double ", "as BYTES", "as BLOB ")
	columnsView = regexp.MustCompile(`"\w+"\."(\w+)"\.INFORMATION_SCHEMA\.COLUMNS`)
)

// plan gives a statement's type, and checks a query without running it.
func (s *Server) plan(ctx context.Context, sql string) (statementType string, failure *apiError) {
	statements := syntax.Split(sql, bigquery.Dialect.Grammar)
	switch first := strings.ToUpper(strings.Fields(statements[0].In(sql))[0]); {
	case len(statements) > 1:
		return "SCRIPT", nil
	case first != "SELECT" && first != "WITH":
		return first, nil
	}
	_, err := s.session.Describe(ctx, forDuckDB.Replace(sql))
	return "SELECT", asAPIError(err, sql)
}

func (s *Server) run(ctx context.Context, sql string) (result, *apiError) {
	if strings.Contains(sql, Denied+"`") {
		return result{}, &apiError{http.StatusForbidden, "accessDenied", "Access Denied: User does not have permission"}
	}
	query := forDuckDB.Replace(sql)
	if view := columnsView.FindStringSubmatch(query); view != nil {
		listed, err := s.listColumns(ctx, view[1])
		if err != nil {
			return result{}, asAPIError(err, sql)
		}
		query = strings.Replace(query, view[0], listed, 1)
	}
	columns, rows, err := s.session.Fetch(ctx, query, -1)
	found := result{rows: rows}
	for _, column := range columns {
		found.fields = append(found.fields, types.Field{Name: column.Name, Type: s.session.TypeOf(column.Type)})
	}
	return found, asAPIError(err, sql)
}

// listColumns writes a dataset's INFORMATION_SCHEMA.COLUMNS as a subquery. Each table has a hidden column too.
func (s *Server) listColumns(ctx context.Context, dataset string) (string, error) {
	tables, err := s.session.List(ctx, project.Relation{Schema: dataset})
	if len(tables) == 0 {
		return "", cmp.Or(err, engine.ErrNoRelation)
	}
	var rows []string
	for table := range tables {
		columns, err := s.session.Columns(ctx, project.Relation{Schema: dataset, Identifier: table})
		if err != nil {
			return "", err
		}
		rows = append(rows, fmt.Sprintf("('%s', '_PARTITIONTIME', null, 'TIMESTAMP', 'YES')", table))
		for i, column := range columns {
			spelled := s.session.TypeOf(column.Type).Spell(bigquery.Dialect.Types)
			rows = append(rows, fmt.Sprintf("('%s', '%s', %d, '%s', 'NO')", table, column.Name, i+1, spelled))
		}
	}
	return "(values " + strings.Join(rows, ", ") + ") listed (table_name, column_name, ordinal_position, data_type, is_hidden)", nil
}

func asAPIError(err error, sql string) *apiError {
	if err == nil {
		return nil
	}
	message, _, _ := strings.Cut(err.Error(), "\n")
	if errors.Is(err, engine.ErrNoRelation) {
		return &apiError{http.StatusNotFound, "notFound", "Not found: " + message}
	}
	if reported, isReported := errors.AsType[*engine.Error](err); isReported && reported.Offset >= 0 {
		before := sql[:reported.Offset]
		message += fmt.Sprintf(" at [%d:%d]", strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])+1)
	}
	return &apiError{http.StatusBadRequest, "invalidQuery", message}
}

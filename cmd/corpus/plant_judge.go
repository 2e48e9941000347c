package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/compile"
	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/bind"
	"runnel/analysis/sql/types"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
)

// judge is an engine with a table of one row for each node, in a schema of its own.
type judge struct {
	*engine.Session
	database *engine.Database
	prefix   string
	schemas  []string
	// tables has the name of each node's table, or "" for a node that has none.
	tables map[project.ID]string
}

// model is a model that the engine takes as it is, and of which Runnel has nothing to say.
type model struct {
	*bind.Info
	name string
	// toTables turns the names of the project's relations into those of the judge's tables.
	toTables *strings.Replacer
	// tried has the changes made so far. It is nil for a model that is only there to give its children a table.
	tried map[edit]bool
}

func (m *model) text(span text.RenderedSpan) string { return m.SQL[span.Start:span.End] }

// closedSettings give the projects' SQL, which is other people's, no way out of DuckDB.
var closedSettings = data.Map{{Key: "enable_external_access", Value: false}}

// openJudge connects to a DuckDB in memory, or to the server that a script in .ci/real has started.
func openJudge(ctx context.Context, adapter string) (*judge, error) {
	target := project.Target{Name: "judge", Adapter: adapter, Database: "memory", Threads: 1}
	target.Connection = data.Map{{Key: "path", Value: ":memory:"}, {Key: "settings", Value: closedSettings}}
	// Only a server has a script in .ci/real, which says where it listens.
	if address, isServer := os.LookupEnv("RUNNEL_TEST_" + strings.ToUpper(adapter)); isServer {
		port, err := strconv.ParseInt(address, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("the port of %s: %w", adapter, err)
		}
		target.Database = "postgres"
		target.Connection = data.Map{
			{Key: "host", Value: "127.0.0.1"}, {Key: "port", Value: port}, {Key: "user", Value: "postgres"}, {Key: "database", Value: "postgres"},
		}
	}
	database, err := all.Open(ctx, target, engine.Options{Root: os.TempDir()})
	if err != nil {
		return nil, fmt.Errorf("%w (a server is started by its script in .ci/real)", err)
	}
	session, err := database.Session(ctx)
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return &judge{Session: session, database: database, prefix: "j" + strings.ToLower(rand.Text()[:8]), tables: map[project.ID]string{}}, nil
}

func (j *judge) close() {
	var err error
	for _, schema := range j.schemas {
		err = errors.Join(err, j.ExecAll(context.Background(), "drop schema "+schema+" cascade"))
	}
	if err = errors.Join(err, j.Close(), j.database.Close()); err != nil {
		log.Print(err)
	}
}

// createAll makes the tables, each model's with the types that the engine gives it, and lists the models to change.
func (j *judge) createAll(ctx context.Context, s *snapshot.Snapshot) []*model {
	var models []*model
	var create func(node *snapshot.Node) string
	create = func(node *snapshot.Node) string {
		if table, isDone := j.tables[node.ID]; isDone || node.Signature == nil || !node.Signature.Closed {
			return table
		}
		j.tables[node.ID] = ""
		var columns []engine.Column
		if node.IsSQLModel() {
			m := readModel(ctx, s, node, create)
			if m == nil {
				return ""
			}
			columns, _ = j.Describe(ctx, m.toTables.Replace(m.SQL))
			if columns != nil && m.tried != nil {
				models = append(models, m)
			}
		} else {
			for _, column := range node.Signature.Columns {
				columns = append(columns, engine.Column{Name: j.Dialect.Stored(column.Name, column.Exact), Type: column.Type.Spell(j.Dialect.Types)})
			}
		}
		j.tables[node.ID] = j.createTable(ctx, node, columns)
		return j.tables[node.ID]
	}
	for _, node := range s.Nodes() {
		if node.IsSQLModel() {
			create(node)
		}
	}
	return models
}

// readModel gives nil for a model that the engine can't be asked about. tableOf makes the table of a parent.
func readModel(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, tableOf func(*snapshot.Node) string) *model {
	variants := compile.Inspect(ctx, s, node)
	if len(variants) == 0 || variants[0].Result == nil || variants[0].Result.Info == nil || len(variants[0].Output.Holes) > 0 {
		return nil
	}
	m := &model{Info: variants[0].Result.Info, name: node.Name}
	var pairs []string
	written := slices.Clone(variants[0].Output.Tables)
	slices.SortFunc(written, func(a, b render.Table) int { return len(b.Written) - len(a.Written) })
	for _, table := range written {
		parent := s.Node(m.Catalog(table.Written).Node)
		if parent != nil && tableOf(parent) == "" {
			return nil
		}
		if parent != nil {
			pairs = append(pairs, table.Written, tableOf(parent))
		}
	}
	m.toTables = strings.NewReplacer(pairs...)
	// Even a hint may be of a CTE that nothing reads, which an engine need not look into.
	if len(variants[0].Result.Problems) == 0 {
		m.tried = map[edit]bool{}
	}
	return m
}

// sampleValues can be cast to a type of each family, and the text also to a number.
var sampleValues = map[types.Family]string{types.Boolean: "true", types.Numeric: "1", types.Textual: "'1'"}

// createTable gives the table's name, or "" if it can't be made.
func (j *judge) createTable(ctx context.Context, node *snapshot.Node, columns []engine.Column) string {
	var items []string
	for _, column := range columns {
		t := j.Dialect.Types.Parse(column.Type)
		value := cmp.Or(sampleValues[t.Family()], "null")
		if kind := t.Kind(); kind == types.Date || kind == types.Timestamp || kind == types.TimestampTZ {
			value = "'2024-01-01'"
		}
		items = append(items, fmt.Sprintf("cast(%s as %s) as %s", value, column.Type, j.Dialect.QuoteIdent(column.Name)))
	}
	schema := fmt.Sprintf("%s_%d", j.prefix, len(j.schemas))
	if len(items) == 0 || j.ExecAll(ctx, "create schema "+schema) != nil {
		return ""
	}
	j.schemas = append(j.schemas, schema)
	table := schema + "." + j.Dialect.QuoteIdent(node.Relation().Identifier)
	if j.ExecAll(ctx, "create table "+table+" as select "+strings.Join(items, ", ")) != nil {
		return ""
	}
	return table
}

// errNoRows says that the engine takes a query, and that no row got far enough to show whether it fails on one.
var errNoRows = errors.New("no rows")

// refusal is the engine's error for another text of a model, or nil. To spare time, the query runs on the rows only
// if Runnel objects to it.
func (j *judge) refusal(ctx context.Context, m *model, changed string, isReported bool) error {
	query := m.toTables.Replace(changed)
	if _, err := j.Describe(ctx, query); err != nil || !isReported {
		return err
	}
	if _, _, err := j.Fetch(ctx, m.toTables.Replace(m.SQL), 1); err != nil {
		return errNoRows
	}
	_, rows, err := j.Fetch(ctx, query, 1)
	if err == nil && len(rows) == 0 {
		return errNoRows
	}
	return err
}

package job

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel/analysis/compile"
	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/runner/cursorsql"
	"runnel/runner/engine"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
)

// MaxSummedRows bounds the work of finding out whether a table that Runnel does not build has changed.
const MaxSummedRows = 1_000_000

// input is something that a step reads, as it is now.
type input struct {
	// change says what happened to it, should it turn out to have changed.
	change string
	// mark is the same for as long as a file, or a table that others may write, is. It is "" where records tell.
	mark string
	// written is when it last changed, as far as that is known.
	written time.Time
}

// survey finds the inputs of a task, through views and ephemeral models.
type survey struct {
	*task
	// seen has the keys of tables, and the text of all else.
	seen  map[string]bool
	found []input
}

// inputs are looked at once, before the task's work, so that what changes during the work is noticed next time.
func (t *task) inputs() []input {
	if t.surveyed != nil {
		return t.surveyed.found
	}
	s := &survey{task: t, seen: map[string]bool{t.ownTable: true}}
	t.surveyed = s
	for _, read := range t.Reads {
		s.addResource(read)
	}
	if t.Model != nil {
		s.addModel(t.Model)
	} else if set, err := t.Dataset(t.rowsRead); err == nil && set.Fields.Get("sql") != nil {
		query, _ := t.query(set) // What can't be rendered fails when it is used.
		s.addSQL(query)
	}
	return s.found
}

func (s *survey) isNew(key string) bool {
	wasSeen := s.seen[key]
	s.seen[key] = true
	return !wasSeen
}

func (s *survey) addResource(read spec.Resource) {
	if read.Path != "" {
		if s.Model == nil { // The fingerprint of an import covers its file.
			s.addPath(read.Path)
		}
		return
	}
	key, node := state.Key(s.db.Database, read.Table), read.Node
	if !s.isNew(key) {
		return
	}
	built, _ := s.warehouse.State.Get(key)
	changed, _ := s.warehouse.State.Get(s.changeKey(read.Table))
	s.found = append(s.found, input{change: nameOf(read) + " was rebuilt", written: time.UnixMicro(max(built.BuiltAt, changed.BuiltAt))})
	switch {
	case node != nil && (node.Materialization() == project.AsView || node.Materialization() == project.AsEphemeral):
		for _, parent := range s.snapshot.Lookup(node.Parents) {
			s.addResource(spec.ResourceOf(parent))
		}
		s.addModel(node)
	case node == nil || !spec.IsBuilt(node) || s.lifecycle.commandsMention(node):
		query, err := s.query(spec.Dataset{Resource: read})
		if err != nil {
			s.addUnknown(nameOf(read))
		} else {
			s.addRows(nameOf(read), query)
		}
	}
}

// commandsMention reports whether a jdbcCommand of the project names a node's table, and so may write it.
func (e *execution) commandsMention(node *snapshot.Node) bool {
	commands := e.commandsText()
	return strings.Contains(commands, strings.ToLower(node.Name)) || strings.Contains(commands, strings.ToLower(node.Relation().Identifier))
}

func commandsText(s *snapshot.Snapshot) string {
	var all strings.Builder
	for name := range s.Names(project.JobTarget) {
		if target := spec.Find(s, project.JobTarget, name); target != nil && spec.SpecOf(target.Resource).Kind == "jdbcCommand" {
			all.WriteString(strings.ToLower(target.Template.Text) + "\n")
		}
	}
	return all.String()
}

func (s *survey) addModel(node *snapshot.Node) {
	if node.Kind != project.Model && node.Kind != project.Snapshot {
		return
	}
	for _, incremental := range []bool{false, true} {
		output := compile.SQL(s.ctx, s.snapshot, node, compile.Request{Incremental: incremental})
		if output.Volatile {
			s.addClock()
		}
		if s.addSQL(output.SQL); !output.AskedIncremental {
			break
		}
	}
	if followsClock(s.snapshot, node) {
		s.addClock()
	}
}

// addSQL adds what a query reads other than through ref and source: tables by name, files, and the clock.
func (s *survey) addSQL(sql string) {
	query := syntax.Parse(sql, s.db.Dialect.Grammar).Query
	if query == nil {
		return
	}
	ctes := map[string]bool{}
	syntax.Walk(query, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Query:
			for _, cte := range node.With {
				if !node.Recursive && cte.Query != nil && !ctes[strings.ToLower(cte.Name.Name)] {
					s.addNamesake(cte, sql)
				}
				ctes[strings.ToLower(cte.Name.Name)] = true
			}
		case *syntax.TableName:
			if len(node.Parts) != 1 || !ctes[strings.ToLower(node.Parts[0].Name)] {
				s.addTable(node, sql)
			}
		case *syntax.TableFunc:
			if call, isCall := node.Expr.(*syntax.Call); isCall && readsNoColumn(call) {
				s.addWritten(call.Extent().In(sql))
			}
		case syntax.Expr:
			if reads := cursorsql.ReadsClock(node); reads == cursorsql.Day && !s.appends {
				s.addRows("the date", "select "+node.Extent().In(sql)+" as today")
			} else if reads == cursorsql.Moment {
				s.addClock()
			}
		}
		return true
	})
}

// addNamesake adds the table that a CTE reads under its own name, as in `with loans as (select * from loans)`.
func (s *survey) addNamesake(cte *syntax.CTE, sql string) {
	syntax.Walk(cte.Query, func(node syntax.Node) bool {
		table, isTable := node.(*syntax.TableName)
		if isTable && len(table.Parts) == 1 && strings.EqualFold(table.Parts[0].Name, cte.Name.Name) {
			s.addTable(table, sql)
		}
		return true
	})
}

// readsNoColumn tells read_csv('loans.csv') from unnest(loans.tags), which brings in nothing new.
func readsNoColumn(call *syntax.Call) bool {
	standsAlone := true
	syntax.Walk(call, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Op:
			return node.Op != "=" // As in header = true, which names an option.
		case *syntax.Name, *syntax.Query:
			standsAlone = false
		}
		return standsAlone
	})
	return standsAlone
}

func (s *survey) addTable(table *syntax.TableName, sql string) {
	written := table.NameSpan.In(sql)
	var names []string
	for _, part := range table.Parts {
		if part.Hole {
			s.addUnknown("a table whose name is made when it runs")
			return
		}
		names = append(names, s.db.Dialect.Stored(part.Name, part.Quoted))
	}
	relation := snapshot.RelationNamed(names)
	relation.Quoting = project.Quoting{Database: true, Schema: true, Identifier: true}
	if table.File || s.isNew(state.Key(s.db.Database, relation)) {
		s.addWritten(written)
	}
}

func (s *survey) addWritten(from string) { s.addRows(from, "select * from "+from) }

// addClock leaves out the clock of an append, which would otherwise add the same rows in every run.
func (s *survey) addClock() {
	if !s.appends {
		s.addUnknown("the time")
	}
}

func (s *survey) addUnknown(name string) {
	s.found = append(s.found, input{change: name + " may have changed", mark: rand.Text()})
}

func (s *survey) addRows(name, query string) {
	if !s.isNew(query) {
		return
	}
	sum, err := s.checksum(query)
	if err != nil {
		s.addUnknown(name)
		return
	}
	s.found = append(s.found, input{change: name + " changed", mark: fingerprint.Text(query, sum)})
}

var errTooManyRows = errors.New("it has too many rows to sum up")

// checksum has no bound for an append, since there a needless run does harm.
func (s *survey) checksum(query string) (string, error) {
	if !s.appends {
		firstRows := fmt.Sprintf("select 1 as one from %s limit %d", s.from(query), MaxSummedRows+1)
		count, err := s.db.Count(s.ctx, engine.Subquery(s.db.Dialect, firstRows))
		if err != nil || count > MaxSummedRows {
			return "", errors.Join(errTooManyRows, err)
		}
	}
	return s.db.Checksum(s.ctx, query)
}

func (s *survey) addPath(path string) {
	place, err := s.locate(path)
	if err != nil {
		s.addUnknown(path)
		return
	}
	mark, written, err := s.markOf(place, "")
	if err != nil {
		s.addUnknown(path)
		return
	}
	s.found = append(s.found, input{change: place.Label + " changed", mark: mark, written: written})
}

// marksOf writes the marks for a record. It is never "", which is the value in a record that has none.
func marksOf(inputs []input) string {
	marks := []string{"read"}
	for _, in := range inputs {
		if in.mark != "" {
			marks = append(marks, in.mark)
		}
	}
	return strings.Join(marks, " ")
}

// changedInput is dirty when an input is not among the recorded marks. Without a mark, the time of the record decides.
func changedInput(inputs []input, record state.Record) verdict {
	marks := strings.Fields(record.Query)
	for _, in := range inputs {
		changed := in.written.UnixMicro() > record.BuiltAt
		if in.mark != "" && len(marks) > 0 {
			changed = !slices.Contains(marks, in.mark)
		}
		if changed {
			return dirty("%s", in.change)
		}
	}
	return clean("it is up to date")
}

func nameOf(r spec.Resource) string {
	if r.Node != nil {
		return r.Node.DisplayName()
	}
	return r.Table.Schema + "." + r.Table.Identifier
}

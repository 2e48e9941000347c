package deferral

import (
	"context"
	"fmt"
	"slices"

	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/engine"
)

// Deferred are the nodes that one command reads from the other target. The zero value defers nothing.
type Deferred struct {
	// From names the other target.
	From      string
	Relations map[project.ID]project.Relation
	// tables and schemas are what belongs to the other target alone, by the key of each one's stored name.
	tables, schemas map[project.Relation]bool
	// moved has the Relations by the key of each node's own.
	moved map[project.Relation]project.Relation
}

// Decide defers each node that the command does not build, and that has no relation of its own or is favoured.
func (b *Baseline) Decide(ctx context.Context, session *engine.Session, s *snapshot.Snapshot, building []*snapshot.Node) (Deferred, error) {
	d := Deferred{From: b.Name(), Relations: map[project.ID]project.Relation{}, moved: map[project.Relation]project.Relation{}}
	isBuilt := map[project.ID]bool{}
	for _, node := range building {
		isBuilt[node.ID] = true
	}
	listed := map[project.Relation]map[string]engine.Kind{}
	exists := func(relation project.Relation) (found bool, err error) {
		schema := session.SchemaOf(relation)
		if listed[schema] == nil {
			listed[schema], err = session.List(ctx, relation)
		}
		return listed[schema][keyOf(session.Database, relation).Identifier] != engine.Missing, err
	}
	for node := range s.All() {
		theirs, found := b.Of(node)
		if !found || !node.Enabled || !node.IsWritten() || isBuilt[node.ID] || session.Stored(theirs) == session.Stored(node.Relation()) {
			continue
		}
		here, err := exists(node.Relation())
		if err != nil {
			return d, fmt.Errorf("looking for the table of %s: %w", node.DisplayName(), err)
		}
		if b.Favor || !here {
			d.Relations[node.ID], d.moved[keyOf(session.Database, node.Relation())] = theirs, theirs
		}
	}
	d.findForeign(session.Database, s, b)
	return d, nil
}

// Redirect has SQL that is already rendered read the deferred relations.
func (d *Deferred) Redirect(db *engine.Database, query string) string {
	for _, name := range slices.Backward(readWords(db, query)) {
		if own, isQualified := relationOf(name.parts); isQualified {
			if theirs, isDeferred := d.moved[keyOf(db, own)]; isDeferred {
				query = query[:name.span.Start] + db.Name(theirs) + query[name.span.End:]
			}
		}
	}
	return query
}

// findForeign notes the tables and schemas that the other target has and this one does not.
func (d *Deferred) findForeign(db *engine.Database, s *snapshot.Snapshot, b *Baseline) {
	d.tables, d.schemas = map[project.Relation]bool{}, map[project.Relation]bool{}
	for _, relation := range b.relations {
		d.tables[keyOf(db, relation)], d.schemas[keyOf(db, db.SchemaOf(relation))] = true, true
	}
	delete(d.schemas, keyOf(db, db.Home))
	for node := range s.All() {
		if node.Enabled && node.IsWritten() {
			delete(d.tables, keyOf(db, node.Relation()))
			delete(d.schemas, keyOf(db, db.SchemaOf(node.Relation())))
		}
	}
}

// keyOf is equal for all the spellings of one name.
func keyOf(db *engine.Database, relation project.Relation) project.Relation {
	stored := db.Stored(relation)
	return project.Relation{
		Database: db.Dialect.Key(stored.Database, true), Schema: db.Dialect.Key(stored.Schema, true), Identifier: db.Dialect.Key(stored.Identifier, true),
	}
}

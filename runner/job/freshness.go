package job

import (
	"encoding/json"

	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	y "runnel/analysis/yamldoc"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
)

// Beside a build's records, the state table has those of jobs: what each target last wrote to each of its destinations
// and from what, when any target last changed each table, what each model read, and the receipts of files.

func (t *task) productKey(destination string) string { return "target:" + t.Name + ":" + destination }

func (t *task) readKey(table project.Relation) string {
	return "read:" + state.Key(t.db.Database, table)
}

func (t *task) changeKey(table project.Relation) string {
	return "changed:" + state.Key(t.db.Database, table)
}

// inert fields have no bearing on what a target writes.
var inert = map[string]bool{
	"description": true, "documentation": true, "labels": true, "metadata": true, "before": true, "after": true,
	"buildPolicy": true, "verifyPolicy": true, "migrationPolicy": true, "migrationStrategy": true,
}

// fingerprint sums up the target's settings and the query of its rows.
func (t *task) fingerprint(rows *y.Node) (string, error) {
	set, err := t.Dataset(rows)
	if err != nil {
		return "", err
	}
	query, err := t.query(set)
	settings := map[string]any{"": syntax.Compact(query, t.db.Dialect.Grammar)}
	for key, value := range t.Fields.Entries {
		if !inert[key.Text] && (value != rows || query == "") {
			settings[key.Text] = value.Convert(func(written *y.Node) any {
				filled, _ := t.Text(written.Text) // What can't be filled in fails when it is used.
				return filled
			})
		}
	}
	encoded, _ := json.Marshal(settings)
	return fingerprint.Text(string(encoded)), err
}

// outdated checks a destination that has data.
func (t *task) outdated(destination string, rows *y.Node) (verdict, error) {
	record, isKnown := t.warehouse.State.Get(t.productKey(destination))
	if !isKnown {
		return dirty("there is no record that it wrote the data that is there"), nil
	}
	if sum, err := t.fingerprint(rows); err != nil || sum != record.Fingerprint {
		return dirty("its query or its settings changed"), err
	}
	lacksMarks := record.Query == ""
	if lacksMarks && !t.appends {
		return dirty("there is no record of what it read"), nil
	}
	found := changedInput(t.inputs(), record)
	if lacksMarks && !found.dirty && !t.lifecycle.DryRun {
		// Appending again would repeat rows, so the inputs are taken to be those of the record.
		return found, t.remember(destination, rows, noWork)
	}
	return found, nil
}

func noWork() error { return nil }

// remember does work, and records it with the same commit where it can.
func (t *task) remember(destination string, rows *y.Node, work func() error) error {
	sum, err := t.fingerprint(rows)
	if err != nil {
		return err
	}
	record := state.Record{Fingerprint: sum, Query: marksOf(nil)}
	if t.tracksInputs {
		record.Query = marksOf(t.inputs())
	}
	return t.warehouse.State.Write(t.ctx, t.db, t.productKey(destination), record, work)
}

// change does work on a table, and records that for what reads the table. record may add a record of its own.
func (t *task) change(table project.Relation, record func(work func() error) error, work func() error) error {
	if t.db.Stored(table).Database != t.db.Home.Database {
		// A transaction writes to one database, so the records follow.
		if err := t.db.Transaction(t.ctx, work); err != nil {
			return err
		}
		work = noWork
	}
	noted := func() error { return t.warehouse.State.Write(t.ctx, t.db, t.changeKey(table), state.Record{}, work) }
	if record == nil {
		return noted()
	}
	return record(noted)
}

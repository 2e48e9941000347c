package job

import (
	"encoding/json"
	"slices"
	"time"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/sql/syntax"
	y "runnel/analysis/yamldoc"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
	"runnel/runner/storage"
)

// The state table holds two more kinds of record than a build's: what each target last wrote to each of its
// destinations, and when any target last changed each table.

func (t *task) productKey(destination string) string { return "target:" + t.Name + ":" + destination }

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

// outdated checks a destination that has data. With no record of it, it is taken to date from since.
func (t *task) outdated(destination string, rows *y.Node, since time.Time) (verdict, error) {
	if record, isKnown := t.warehouse.State.Get(t.productKey(destination)); isKnown {
		if sum, err := t.fingerprint(rows); err != nil || sum != record.Fingerprint {
			return dirty("its query or its settings changed"), err
		}
		since = time.UnixMicro(record.BuiltAt)
	} else if found, err := t.newerInput(since); err != nil || found.dirty || t.lifecycle.DryRun {
		return found, err
	} else if err := t.remember(destination, rows, func() error { return nil }); err != nil {
		return found, err
	}
	return t.newerInput(since)
}

// remember does work, and records it with the same commit where it can.
func (t *task) remember(destination string, rows *y.Node, work func() error) error {
	sum, err := t.fingerprint(rows)
	if err != nil {
		return err
	}
	return t.warehouse.State.Write(t.ctx, t.db, t.productKey(destination), state.Record{Fingerprint: sum}, work)
}

// change does work on a table, and records that for what reads the table. record may add a record of its own.
func (t *task) change(table project.Relation, record func(work func() error) error, work func() error) error {
	if t.db.Stored(table).Database != t.db.Home.Database {
		// A transaction writes to one database, so the records follow.
		if err := t.db.Transaction(t.ctx, work); err != nil {
			return err
		}
		work = func() error { return nil }
	}
	noted := func() error { return t.warehouse.State.Write(t.ctx, t.db, t.changeKey(table), state.Record{}, work) }
	if record == nil {
		return noted()
	}
	return record(noted)
}

// newerInput is dirty when something that the step reads was written after a time.
func (t *task) newerInput(since time.Time) (verdict, error) {
	seen := map[spec.Resource]bool{}
	for pending := slices.Clone(t.Reads); len(pending) > 0; pending = pending[1:] {
		read := pending[0]
		if seen[read] {
			continue
		}
		seen[read] = true
		if read.Path != "" {
			if found, err := t.newerFile(read.Path, since); err != nil || found.dirty {
				return found, err
			}
			continue
		}
		for _, key := range []string{state.Key(t.db.Database, read.Table), t.changeKey(read.Table)} {
			if record, _ := t.warehouse.State.Get(key); record.BuiltAt > since.UnixMicro() {
				return dirty("%s was rebuilt", nameOf(read)), nil
			}
		}
		if read.Node != nil && !spec.IsBuilt(read.Node) {
			for _, parent := range t.snapshot.Lookup(read.Node.Parents) {
				pending = append(pending, spec.ResourceOf(parent))
			}
		}
	}
	return clean("it is up to date"), nil
}

// newerFile is dirty when a file, or a folder or one of its files, changed after a time.
func (t *task) newerFile(path string, since time.Time) (verdict, error) {
	place, err := t.locate(path)
	if err != nil {
		return verdict{}, err
	}
	info, err := place.Stat(t.ctx, place.Path)
	if err != nil || info == nil {
		return clean("it is up to date"), err
	}
	all := []storage.Info{*info}
	if info.IsFolder {
		files, err := place.Files(t.ctx)
		if all = append(all, files...); err != nil {
			return verdict{}, err
		}
	}
	if slices.ContainsFunc(all, func(file storage.Info) bool { return file.Modified.After(since) }) {
		return dirty("%s changed", place.Label), nil
	}
	return clean("it is up to date"), nil
}

func nameOf(r spec.Resource) string {
	if r.Node != nil {
		return r.Node.DisplayName()
	}
	return r.Table.Schema + "." + r.Table.Identifier
}

package job

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	spec "runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	y "runnel/analysis/yamldoc"
	"runnel/runner/engine"
	"runnel/runner/outcome"
	"runnel/runner/state"
	"runnel/runner/write"
)

// table is a relation that a task works on.
type table struct {
	*task
	spec.Resource
	// written is the table as the target gives it.
	written *y.Node
	// partition gives, for some columns, a value, a list, or a start and an end.
	partition *y.Node
}

func (t *task) table(written, partition *y.Node) (*table, error) {
	var set spec.Dataset
	var err error
	if t.Model != nil {
		set.Resource = spec.ResourceOf(t.Model)
	} else if set, err = t.Dataset(written); err == nil && !set.IsTable() {
		err = errors.New("the relation must be a table")
	}
	if err != nil {
		return nil, err
	}
	t.cleanups, t.ownTable = append(t.cleanups, t.warehouse.hold(set.Table)), state.Key(t.db.Database, set.Table)
	return &table{t, set.Resource, set.Fields, partition}, nil
}

func (b *table) String() string { return nameOf(b.Resource) }

func (b *table) name() string { return b.db.Name(b.Table) }

func (b *table) columns() ([]engine.Column, error) { return b.db.Columns(b.ctx, b.Table) }

// isSource also knows a source that the target names by its table.
func (b *table) isSource() bool {
	return b.warehouse.IsSource(b.Table) && (b.Node == nil || b.Node.Kind == project.Source)
}

func (b *table) isView() bool {
	return b.Model != nil && b.Model.Kind == project.Model && b.Model.Config().Materialized() == "view"
}

// missing is dirty when the relation does not exist.
func (b *table) missing() (verdict, error) {
	columns, err := b.columns()
	if columns == nil {
		return dirty("%s does not exist", b), err
	}
	return clean("%s exists", b), nil
}

// where writes the condition for the partition's rows.
func (b *table) where(columns []engine.Column) (string, error) {
	conditions := []string{"1 = 1"}
	for name, values := range b.partition.Entries {
		column, found := write.Find(columns, name.Text)
		if !found {
			return "", fmt.Errorf("%s has no column '%s' to partition by", b, name.Text)
		}
		condition, err := b.among(column, values)
		if err != nil {
			return "", err
		}
		conditions = append(conditions, condition)
	}
	return strings.Join(conditions, " and "), nil
}

func (b *table) among(column engine.Column, values *y.Node) (string, error) {
	comparable := func(expression string) string { return expression }
	if kind := b.db.KindOf(column.Type); kind == types.Date || kind == types.Timestamp {
		comparable = b.db.Instant
	}
	items, name := values.Items(), comparable(b.db.Dialect.QuoteIdent(column.Name))
	if values.Is(y.Mapping) {
		items = []*y.Node{values.Get("start"), values.Get("end")}
	}
	literals := make([]string, len(items))
	for i, item := range items {
		literal, err := b.literalIn(column, item)
		if literals[i] = comparable(literal); err != nil || !item.Is(y.Scalar) {
			return "", cmp.Or(err, fmt.Errorf("the partition of '%s' must be a value, a list, or a start and an end", column.Name))
		}
	}
	switch {
	case len(items) == 0:
		return "", fmt.Errorf("the partition of '%s' has no value", column.Name)
	case values.Is(y.Mapping):
		return fmt.Sprintf("%s >= %s and %[1]s < %[3]s", name, literals[0], literals[1]), nil
	}
	return name + " in (" + strings.Join(literals, ", ") + ")", nil
}

// condition is where for the table as it stands.
func (b *table) condition() (string, error) {
	if b.partition == nil {
		return b.where(nil)
	}
	columns, err := b.columns()
	if columns == nil {
		return "", cmp.Or(err, engine.ErrNoRelation)
	}
	return b.where(columns)
}

func (b *table) has(condition string) (bool, error) {
	one, err := b.db.Value(b.ctx, "select 1 from "+b.name()+" where "+condition+" limit 1")
	return one != nil, err
}

// empty is dirty when the relation, or its partition, has no row.
func (b *table) empty() (verdict, error) {
	subject, has := b.String(), false
	if b.partition != nil {
		subject = "the partition of " + subject
	}
	condition, err := b.condition()
	if err == nil {
		has, err = b.has(condition)
	}
	switch {
	case errors.Is(err, engine.ErrNoRelation):
		return dirty("%s does not exist", b), nil
	case !has:
		return dirty("%s has no data", subject), err
	}
	return clean("%s has data", subject), nil
}

func (b *table) clear() (action, error) {
	if b.isSource() {
		return never("%s is a source, which is never truncated", b)
	}
	if b.isView() {
		return never("%s is a view, which holds no rows of its own", b)
	}
	return action{check: opposite(b.empty), run: func() error {
		if found, err := b.empty(); err != nil || found.dirty {
			return err
		}
		condition, err := b.condition()
		if err != nil {
			return err
		}
		return b.change(b.Table, nil, func() error { return b.db.ExecAll(b.ctx, "delete from "+b.name()+" where "+condition) })
	}}, nil
}

func (b *table) drop() (action, error) {
	if b.isSource() {
		return never("%s is a source, which is never dropped", b)
	}
	return action{check: opposite(b.missing), run: func() error {
		if found, err := b.missing(); err != nil || found.dirty {
			return err
		}
		if err := b.db.Drop(b.ctx, b.Table); err != nil {
			return err
		}
		return b.warehouse.State.Forget(b.ctx, b.db, state.Key(b.db.Database, b.Table))
	}}, nil
}

func (b *table) verify() (action, error) {
	return action{run: func() error {
		if err := expect(b.missing).run(); err != nil {
			return err
		}
		found, err := b.empty()
		switch policy := b.word("verifyPolicy", "empty_as_failure"); {
		case err != nil || !found.dirty || policy == "empty_as_success":
			return err
		case policy == "empty_as_success_with_errors":
			b.warn(found.reason)
			return nil
		}
		return errors.New(found.reason)
	}}, nil
}

// around gives the actions that all kinds which own a table share, and build's in BUILD.
func (b *table) around(build func() (action, error)) (action, error) {
	switch b.phase {
	case spec.Create:
		return b.create()
	case spec.Verify:
		return b.verify()
	case spec.Truncate:
		return b.clear()
	case spec.Destroy:
		return b.drop()
	}
	return build()
}

func planRelation(t *task) (action, error) {
	b, err := t.table(t.Fields.Get("relation"), t.Fields.Get("partition"))
	switch {
	case err != nil:
		return action{}, err
	case t.Model != nil:
		return b.around(b.buildModel)
	case t.Kind == "stream":
		return action{}, fmt.Errorf("a stream runs a cursor model, and %s is none", b)
	case t.phase == spec.Verify && t.Fields.Get("mapping") == nil:
		return expect(b.missing), nil
	}
	return b.around(func() (action, error) { return b.fill(t.Fields.Get("mapping")) })
}

// byPolicy wraps the usual check of BUILD in the target's buildPolicy. It gives nil for a target that always runs.
func (b *table) byPolicy(usual func() (verdict, error)) func() (verdict, error) {
	mode := b.word("mode", "overwrite")
	keepsOldRows := mode == "append" || mode == "update" || mode == "upsert"
	overwritesPartition := b.partition != nil && !keepsOldRows
	switch policy := b.word("buildPolicy", "compat"); {
	case policy == "always", policy == "smart" && !overwritesPartition:
		return nil
	case policy == "compat" && mode == "append" && b.Kind != "copy":
		return nil
	case policy == "if_tainted":
		return func() (verdict, error) { return clean("its policy is to run only after what it reads"), nil }
	case policy == "if_empty":
		return b.empty
	}
	b.tracksInputs = !b.isView()
	return usual
}

func (b *table) buildModel() (action, error) {
	if b.Kind == "stream" {
		_, err := interval(b.Step)
		return action{run: b.runModel}, err
	}
	return action{check: b.byPolicy(b.staleModel), run: b.runModel}, nil
}

func (b *table) staleModel() (verdict, error) {
	record, recorded := b.warehouse.State.Get(state.Key(b.db.Database, b.Table))
	// A model that is only implied has done its part even when it has no rows.
	absent := b.empty
	if b.isView() || b.Implied && recorded {
		absent = b.missing
	}
	if found, err := absent(); err != nil || found.dirty {
		return found, err
	}
	if !recorded {
		return dirty("there is no record of how %s was built", b), nil
	}
	if reason := b.warehouse.Stale(b.ctx, b.Model); reason != "" {
		return dirty("%s", reason), nil
	}
	if b.isView() {
		return clean("it is up to date"), nil // What reads it looks through it.
	}
	// The marks count only if they are of this very build of the table.
	read, _ := b.warehouse.State.Get(b.readKey(b.Table))
	record.Query = marksOf(nil)
	if read.Fingerprint == strconv.FormatInt(record.BuiltAt, 10) {
		record.Query = read.Query
	}
	return changedInput(b.inputs(), record), nil
}

func (b *table) runModel() error {
	// What CREATE or TRUNCATE left empty has no last row for an incremental query to go on from.
	hasRows, err := b.has("1 = 1")
	results, err := b.warehouse.build(b.ctx, b.db, b.Model, err == nil && !hasRows)
	for _, result := range results {
		if result.Status == outcome.Skipped {
			continue
		}
		b.result.built = append(b.result.built, result)
		b.warn(result.Warnings...)
		if result.Node == b.Model && result.Status == outcome.Success {
			b.result.Rows, b.result.WroteRows, b.tookEffect = result.Rows, !b.isView(), true
		}
	}
	if err := cmp.Or(err, failureAmong(results)); err != nil {
		return err
	}
	return b.rememberModelInputs()
}

func (b *table) rememberModelInputs() error {
	if !b.tracksInputs || marksOf(b.inputs()) == marksOf(nil) {
		return nil
	}
	built, _ := b.warehouse.State.Get(state.Key(b.db.Database, b.Table))
	read := state.Record{Fingerprint: strconv.FormatInt(built.BuiltAt, 10), Query: marksOf(b.inputs())}
	return b.warehouse.State.Write(b.ctx, b.db, b.readKey(b.Table), read, noWork)
}

func planTruncate(t *task) (action, error) {
	b, err := t.table(t.Fields.Get("relation"), t.Fields.Get("partitions"))
	switch {
	case err != nil:
		return action{}, err
	case b.isSource():
		return action{}, fmt.Errorf("%s is a source, which a job never truncates", b)
	case t.phase == spec.Verify:
		return expect(opposite(b.empty)), nil
	}
	return b.clear()
}

func planDrop(t *task) (action, error) {
	b, err := t.table(t.Fields.Get("relation"), nil)
	switch {
	case err != nil:
		return action{}, err
	case b.isSource():
		return action{}, fmt.Errorf("%s is a source, which a job never drops", b)
	case t.phase == spec.Verify:
		return expect(opposite(b.missing)), nil
	}
	return b.drop()
}

func planVacuum(t *task) (action, error) {
	b, err := t.table(t.Fields.Get("relation"), nil)
	options := engine.VacuumOptions{Compact: t.Fields.Get("compaction").Bool(false)}
	if err == nil && t.Fields.Get("retentionTime") != nil {
		options.Retention, err = spec.ParseDuration(t.word("retentionTime", ""))
	}
	return action{run: func() error { return t.db.Vacuum(t.ctx, b.Table, options) }}, err
}

func planSchema(t *task) (action, error) {
	schema, err := t.Schema()
	missing := func() (verdict, error) {
		if exists, err := t.db.HasSchema(t.ctx, schema); !exists {
			return dirty("schema %s does not exist", schema.Schema), err
		}
		return clean("schema %s exists", schema.Schema), nil
	}
	switch t.phase {
	case spec.Verify:
		return expect(missing), err
	case spec.Destroy:
		return action{check: opposite(missing), run: func() error { return t.db.DropSchema(t.ctx, schema) }}, err
	}
	location, locationErr := t.Text(t.Fields.Get("location").String())
	if location != "" && !t.db.PlacesSchemas() {
		return action{}, fmt.Errorf("a schema of %s has no 'location'", t.db.Dialect.Title)
	}
	return action{check: missing, run: func() error { return t.db.CreateSchemaAt(t.ctx, schema, location) }}, cmp.Or(err, locationErr)
}

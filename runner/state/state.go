// Package state keeps what was built, and from what, in one small table of the warehouse.
package state

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"runnel/analysis/cursor"
	"runnel/analysis/project"
	"runnel/analysis/sql/types"
	"runnel/runner/engine"
)

// Table is the name of the state table, in the target's schema.
const Table = "runnel_state"

// Version is the format of the records that this program writes.
// Format 1 has Record.Query in the column query_fingerprint, and none of the fields after it. Format 2 has them all
// in that column, as JSON, so that no build needs the right to alter the table.
const Version = 2

// Record is what is known of one table, view or other product of a run.
type Record struct {
	// Fingerprint covers all that went into the build.
	Fingerprint string `json:"-"`
	// BuiltAt is in Unix microseconds. It grows from record to record even when clocks disagree.
	BuiltAt int64 `json:"-"`

	// Query and Source are those of the fingerprint.Sum, and Renderer is the fingerprint.Renderer that made them.
	Query    string `json:"query,omitempty"`
	Source   string `json:"source,omitempty"`
	Renderer string `json:"renderer,omitempty"`
	// As is what the asset was built as.
	As project.Materialization `json:"as,omitempty"`
	// Stamp tells the table that was built from any that takes its name, where the engine can.
	Stamp string `json:"stamp,omitempty"`
	// Reached is that of the last cursor.Decision.
	Reached *cursor.Value `json:"reached,omitempty"`
	// LateColumns were added to a table whose rows are told apart by their values.
	LateColumns []string `json:"late_columns,omitempty"`
}

// Store is the state table and a copy of its records. The lock on the target keeps the two the same.
// Its methods are safe from any goroutine.
type Store struct {
	table project.Relation

	mu      sync.Mutex
	records map[string]Record
	latest  int64
	// replaced has the keys of the tables that something else has made anew since their record.
	replaced map[string]bool
}

// Key is the key of a relation's record. It leaves out the target's own database, whose name may change with its file's.
func Key(db *engine.Database, relation project.Relation) string {
	stored := db.Stored(relation)
	if stored.Database == db.Home.Database {
		stored.Database = ""
	}
	return db.Dialect.Key(stored.SQL(db.Dialect), true)
}

// Load reads the records. A session that may write creates the table when it is missing.
func Load(ctx context.Context, s *engine.Session) (*Store, error) {
	store := &Store{table: project.Relation{Identifier: Table}, records: map[string]Record{}}
	kind, err := s.Kind(ctx, store.table)
	switch {
	case err != nil || kind == engine.Missing && s.Options.ReadOnly:
		return store, err
	case kind == engine.Missing:
		return store, store.create(ctx, s)
	}
	_, rows, err := s.Fetch(ctx, "select name, version, fingerprint, query_fingerprint, built_at from "+s.Name(store.table), -1)
	if err != nil {
		return nil, fmt.Errorf("reading the state table %s: %w", s.Name(store.table), err)
	}
	for _, row := range rows {
		record, err := readRecord(row)
		if err != nil {
			return nil, fmt.Errorf("the state table %s %w", s.Name(store.table), err)
		}
		store.records[engine.Format(row[0], types.Text)], store.latest = record, max(store.latest, record.BuiltAt)
	}
	return store, store.findReplaced(ctx, s)
}

func readRecord(row []any) (Record, error) {
	text := func(i int) string { return engine.Format(row[i], types.Text) }
	record := Record{Fingerprint: text(2)}
	record.BuiltAt, _ = row[4].(int64)
	switch text(1) {
	case "1":
		record.Query = text(3)
	case "2":
		if err := json.Unmarshal([]byte(text(3)), &record); err != nil {
			return record, fmt.Errorf("has a damaged record of %s, which may be deleted: %w", text(0), err)
		}
	default:
		return record, fmt.Errorf("has format %s, and this Runnel reads up to %d; upgrade it", text(1), Version)
	}
	return record, nil
}

func (st *Store) create(ctx context.Context, s *engine.Session) error {
	if err := s.CreateSchema(ctx, st.table); err != nil {
		return err
	}
	text, number := s.TypeName(types.Text), s.TypeName(types.BigInt)
	return s.CreateTable(ctx, st.table, []engine.Column{
		{Name: "name", Type: text}, {Name: "version", Type: number},
		{Name: "fingerprint", Type: text}, {Name: "query_fingerprint", Type: text}, {Name: "built_at", Type: number},
	})
}

// Get returns the record of a key.
func (st *Store) Get(key string) (Record, bool) {
	st.mu.Lock()
	defer st.mu.Unlock()
	record, found := st.records[key]
	return record, found
}

// Write runs work and saves a record of it in the same transaction, where the engine has them. It sets BuiltAt.
func (st *Store) Write(ctx context.Context, s *engine.Session, key string, record Record, work func() error) error {
	return st.WriteResult(ctx, s, key, func() (Record, error) { return record, work() })
}

// WriteResult is Write for a record that is known only when the work is done.
func (st *Store) WriteResult(ctx context.Context, s *engine.Session, key string, work func() (Record, error)) error {
	var record Record
	err := s.Transaction(ctx, func() (err error) {
		record, err = work()
		if err != nil {
			return err
		}
		record.BuiltAt = st.tick()
		if !s.Transactions {
			// The data is published, so the record must follow it. Iceberg refuses two changes to one table at once.
			st.mu.Lock()
			defer st.mu.Unlock()
			_, known := st.records[key]
			return st.save(context.WithoutCancel(ctx), s, key, record, known)
		}
		_, known := st.Get(key)
		return st.save(ctx, s, key, record, known)
	})
	if err == nil {
		st.mu.Lock()
		defer st.mu.Unlock()
		st.records[key] = record
		delete(st.replaced, key)
	}
	return err
}

func (st *Store) tick() int64 {
	st.mu.Lock()
	defer st.mu.Unlock()
	st.latest = max(st.latest+1, time.Now().UnixMicro())
	return st.latest
}

func (st *Store) save(ctx context.Context, s *engine.Session, key string, record Record, known bool) error {
	format := "insert into %s (fingerprint, query_fingerprint, built_at, name, version) values (%s, %s, %d, %s, %d)"
	if known {
		format = "update %s set fingerprint = %s, query_fingerprint = %s, built_at = %d, version = %[6]d where name = %[5]s"
	}
	details, err := json.Marshal(record)
	if err != nil {
		return err
	}
	quote := s.Dialect.QuoteString
	return s.ExecAll(ctx, fmt.Sprintf(format, s.Name(st.table), quote(record.Fingerprint), quote(string(details)), record.BuiltAt, quote(key), Version))
}

// Forget removes the record of something that was dropped.
func (st *Store) Forget(ctx context.Context, s *engine.Session, key string) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	err := s.ExecAll(ctx, "delete from "+s.Name(st.table)+" where name = "+s.Dialect.QuoteString(key))
	if err == nil {
		delete(st.records, key)
	}
	return err
}

// Package engine is what the runner sees of a database. The database/sql plumbing is written here once;
// each package below it supplies a Driver and Traits for what differs, and package all chooses among them.
package engine

import (
	"context"
	"database/sql"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialect"
	"runnel/analysis/sql/types"
)

// Opener connects to a target. For an adapter with no driver it returns an error that is ErrNoDriver.
type Opener func(ctx context.Context, target project.Target, options Options) (*Database, error)

// Options say how to open a target.
type Options struct {
	// Root is the project's absolute path, against which the relative paths of a profile are resolved.
	Root string
	// ReadOnly refuses every statement that could write, with ErrReadOnly, and creates no file.
	ReadOnly bool
	// OnlyFiles, unless nil, are the only files and patterns that the queries of a read-only database may open.
	OnlyFiles []string
	// ForBuild says that the reading only plans a build. A warehouse, where dbt would do that build, then has no driver.
	ForBuild bool
	// Scan guards the queries of a warehouse that bills by the bytes read.
	Scan ScanGuard
	// Waiting, if set, is told once when Lock has to wait for another run.
	Waiting func(message string)
	// Warn, if set, is told what a user should know of a step that succeeded. Any session may call it.
	Warn func(message string)
	// Scratch opens a private DuckDB in an empty folder. It reads and writes data files for the other engines.
	Scratch func(ctx context.Context, dir string) (*Database, error)
}

// Resolve gives the absolute path of one in a profile.
func (o Options) Resolve(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(o.Root, path)
}

// Traits are the differences between engines that are plain data.
type Traits struct {
	Dialect *dialect.Dialect
	// DbtWrites says that this is a warehouse that Runnel only reads.
	DbtWrites bool
	// ConnectionSettings are the config keys with which dbt changes a warehouse's connection for one node.
	ConnectionSettings []string
	// LacksReadOnlyMode says that the engine can't be told to refuse writes, so the parser must vouch for each statement.
	LacksReadOnlyMode bool
	// Changes, if set, finds among the tokens of a query, in lower case, a call that changes something all the same.
	Changes func(words []string) bool
	// QueryComment follows each query, for an engine with no other way to tag one.
	QueryComment string
	// Transactions says that Session.Transaction is atomic, DDL included. Without them only a single statement is.
	Transactions bool
	// Savepoints says that a part of a transaction can be undone.
	Savepoints bool
	// Pooled says that each transaction may run on another connection to the server, so that Begin carries the settings.
	Pooled bool
	// ReplacingKeepsGrants says that a new table or view may have the grants of the one that it replaced.
	ReplacingKeepsGrants bool
	// OnlyNotNull says that tables have no other constraint, and that one which is replaced does not keep even that.
	OnlyNotNull bool
	// SwapBlocksReaders says that readers of a table wait from when a transaction replaces it until that commits.
	SwapBlocksReaders bool
	// Merge says that the engine has MERGE.
	Merge bool
	// MergesByName says that dbt's merge strategy here takes new rows that lack some of the table's columns.
	MergesByName bool
	// MicrobatchMerges says that dbt's microbatch strategy merges on unique_key here, and replaces no window.
	MicrobatchMerges bool
	// MD5 is a format that gives the hash of some text in hexadecimal digits, where that is not md5(%s).
	MD5 string
	// StampsSQL, if set, selects schema_name, table_name and stamp for each table and view. A stamp is "id/storage":
	// the first part is new when the relation is created again, and the second when it is truncated or rewritten.
	StampsSQL string
	// OneWriter says that sessions which write wait for each other, so more threads gain nothing.
	OneWriter bool
	// HoldsFile says that no other process can open the database until this one lets go of it, and InMemory that none ever can.
	HoldsFile, InMemory bool
	// Setup matches the statements whose effect lasts only while the database is open. They are spelled as for Harmless.
	Setup *regexp.Regexp
	// ReadsFiles says that the engine has DuckDB's file readers and COPY.
	ReadsFiles bool
	// OneStatement says that the engine takes one statement at a time, with no semicolon.
	OneStatement bool
	// Untyped says that any column may hold any value, that times are text, and that a query's columns may have no type.
	Untyped bool
	// Begin starts a transaction. BeginReadOnly starts one that can't write, when the driver has no call for that.
	Begin, BeginReadOnly string
	// MaxNameLength is the most bytes of a relation's name that the engine keeps, or 0 for any number.
	MaxNameLength int
	// CutsLongNames says that a longer name is cut short, and not refused.
	CutsLongNames bool
	// Types name the engine's type for each portable kind.
	Types map[types.Kind]string
	// BinaryLiteral is a format that makes a literal of hexadecimal digits.
	BinaryLiteral string
	// WritingFunctions can write from inside a query, which the engine's own read-only mode does not stop.
	WritingFunctions []string
	// FileWords are found, in lower case, in any query that could open a file of a server.
	FileWords []string
	// Harmless matches the statements that change only the session, in lower case with a space between tokens.
	Harmless *regexp.Regexp
	// Revoke is a format that takes a privilege on a relation from a grantee.
	Revoke string
	// SomeTypesLackEquality says that a type with no portable kind, such as json, may have no = operator.
	SomeTypesLackEquality bool
}

// RowSource streams rows. A row may be reused for the next one, and an error ends the stream.
type RowSource = iter.Seq2[[]any, error]

// Database is an open target. Its methods are safe from any goroutine.
type Database struct {
	Traits
	Options Options
	// Home is the database and schema of a relation that names neither.
	Home project.Relation

	pool    *sql.DB
	driver  Driver
	secrets []string
	lock    *Lock
	closers []func() error
	// lasting are the statements of scripts that matched Setup.
	lasting statementLog
}

// New wraps a driver's pool. It is for the packages of engines.
func New(pool *sql.DB, driver Driver, traits Traits, target project.Target, options Options) *Database {
	pool.SetMaxIdleConns(0) // What one session has set must not reach the next.
	return &Database{
		Traits: traits, Options: options, Home: project.Relation{Database: target.Database, Schema: target.Schema},
		pool: pool, driver: driver, secrets: append(secretsOf(target.Connection), target.Secrets...),
		closers: []func() error{pool.Close},
	}
}

// Session opens a connection of its own, for one goroutine at a time.
func (d *Database) Session(ctx context.Context) (*Session, error) {
	conn, err := d.pool.Conn(ctx)
	if err != nil {
		return nil, d.explain(ctx, err, "")
	}
	return &Session{Database: d, conn: conn}, nil
}

// Close lets go of the database, its files and its lock. Sessions must be closed first.
func (d *Database) Close() error {
	var err error
	for _, closer := range slices.Backward(d.closers) {
		err = errors.Join(err, closer())
	}
	d.closers = nil
	return err
}

// Stored spells a relation as the engine stores it, with every part filled in and quoted.
func (d *Database) Stored(r project.Relation) project.Relation {
	part := func(name string, quoted bool, home string) string {
		if name == "" {
			return home
		}
		return d.Dialect.Stored(name, quoted)
	}
	stored := project.Relation{
		Database:   part(r.Database, r.Quoting.Database, d.Home.Database),
		Schema:     part(r.Schema, r.Quoting.Schema, d.Home.Schema),
		Identifier: part(r.Identifier, r.Quoting.Identifier, ""),
		Quoting:    project.Quoting{Database: true, Schema: true, Identifier: true},
	}
	if d.Home.Database == "" {
		stored.Database = ""
	}
	return stored
}

// Name writes a relation's name for a statement.
func (d *Database) Name(r project.Relation) string { return d.Stored(r).SQL(d.Dialect) }

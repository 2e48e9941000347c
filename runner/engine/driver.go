package engine

import (
	"context"

	"runnel/analysis/project"
	"runnel/analysis/sql/types"
)

// Driver is the behaviour that differs between engines. Callers use Session instead.
// The names of relations arrive as the engine stores them, with every part filled in.
type Driver interface {
	Reader
	Writer
	Keeper
	// Lock takes the lock of a schema without waiting. It returns nil when another run has it.
	Lock(ctx context.Context, d *Database, schema project.Relation) (*Lock, error)
}

// Reader is the part of a Driver that reads the catalog, rows and errors.
type Reader interface {
	// RelationsSQL selects the name and Kind of the relation, or with no Identifier of all in its schema.
	RelationsSQL(relation project.Relation) string
	// ColumnsSQL selects the name and type of each column, in order.
	ColumnsSQL(relation project.Relation) string
	// SchemasSQL selects the name of every schema of a database.
	SchemasSQL(database string) string
	// Classify fills in what a driver's error says about a statement.
	Classify(cause error, into *Error)
	// Value turns a scanned cell into one of the values that Rows documents. kind is the column's portable one.
	Value(cell any, column Column, kind types.Kind) any
	// Unpack gives the list or the scalar that a cell holds as text, where the engine's client for Python does.
	Unpack(cell any, column Column) any
}

// Writer is the part of a Driver that changes relations. Where the engine has transactions,
// Publish, ReplaceView, Alter and Refill run inside one.
type Writer interface {
	// CreateSchema and DropSchema are called only when there is something to do.
	CreateSchema(ctx context.Context, s *Session, schema project.Relation) error
	DropSchema(ctx context.Context, s *Session, schema project.Relation) error
	// CreateTableSQL is CREATE TABLE up to its query. name is SQL, and ends with the columns' definitions if there are any.
	CreateTableSQL(name string, layout Layout) string
	// Drop removes a table or view if it exists.
	Drop(ctx context.Context, s *Session, relation project.Relation) error
	Publish(ctx context.Context, s *Session, staged, destination project.Relation, layout Layout) error
	ReplaceView(ctx context.Context, s *Session, view project.Relation, query string, layout Layout) error
	// Alter and Refill work in place, so only engines with transactions are asked. write adds the new rows.
	Alter(ctx context.Context, s *Session, table project.Relation, change Alteration, write func() error) error
	Refill(ctx context.Context, s *Session, table project.Relation, write func() error) error
	// Load adds rows to a table.
	Load(ctx context.Context, s *Session, table project.Relation, columns []Column, rows RowSource) (int64, error)
	// Vacuum gives back the space that a table no longer needs.
	Vacuum(ctx context.Context, s *Session, table project.Relation, options VacuumOptions) error
}

// Keeper is the part of a Driver that knows what a relation has besides its columns and rows.
type Keeper interface {
	// Belongings lists what a table would lose if it were replaced.
	Belongings(ctx context.Context, s *Session, table project.Relation) (Belongings, error)
	// CommentsSQL selects the name and comment of each column, and with the name '' the relation's own.
	// It is "" for an engine with no comments.
	CommentsSQL(relation project.Relation) string
	// GrantsSQL selects the privilege and grantee of each Grant that the session may revoke.
	// It is "" for an engine with no users.
	GrantsSQL(relation project.Relation) string
	// Grantee spells a grantee of a project's config as GrantsSQL does.
	Grantee(written string) string
	// IndexSQL creates an index. It is "" for an engine whose dbt adapter has no such setting.
	IndexSQL(table project.Relation, index Index) string
}

package engine

// A warehouse, here, is an engine that Runnel only reads. The user's dbt writes there, and does what Runnel can't.

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"runnel/analysis/project"
)

// ErrLeftToDbt is the class of what a warehouse's driver declines and dbt may manage: a way to log in, a first
// connection that failed, or SQL that the parser can't vouch for. It is also ErrNoDriver.
var ErrLeftToDbt = fmt.Errorf("%w", ErrNoDriver)

// LeaveToDbt makes an error that is ErrLeftToDbt, with the reason as its message.
func LeaveToDbt(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...), Offset: -1, Class: ErrLeftToDbt}
}

// NewWarehouse is New for a warehouse. It logs in, so that a failure is known before any work.
func NewWarehouse(ctx context.Context, pool *sql.DB, driver Driver, traits Traits, target project.Target, options Options) (*Database, error) {
	traits.DbtWrites = true
	db := New(pool, driver, traits, target, options)
	// No statement can change these sessions, and a login may cost seconds or a prompt, so they are kept.
	pool.SetMaxIdleConns(max(target.Threads, 1))
	first, err := pool.Conn(ctx)
	if err != nil {
		_ = db.Close()
		return nil, CantConnect(ctx, traits.Dialect.Title, err)
	}
	return db, first.Close()
}

// CantConnect is the error of a first connection that failed, unless the user ended it.
func CantConnect(ctx context.Context, title string, cause error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return LeaveToDbt("Runnel could not connect to %s: %v", title, cause)
}

// NeverWrites completes the Driver of a warehouse. Its sessions are read-only, so Standard's statements are refused too.
type NeverWrites struct{ Standard }

// Load implements Driver.
func (NeverWrites) Load(context.Context, *Session, project.Relation, []Column, RowSource) (int64, error) {
	return 0, ErrReadOnly
}

// Vacuum implements Driver.
func (NeverWrites) Vacuum(context.Context, *Session, project.Relation, VacuumOptions) error {
	return ErrReadOnly
}

// Belongings implements Driver.
func (NeverWrites) Belongings(context.Context, *Session, project.Relation) (Belongings, error) {
	return Belongings{}, ErrReadOnly
}

// Lock implements Driver.
func (NeverWrites) Lock(context.Context, *Database, project.Relation) (*Lock, error) {
	return nil, ErrReadOnly
}

// changeDater is a Driver whose engine records when a table last changed.
type changeDater interface {
	LastChanged(ctx context.Context, s *Session, table project.Relation) (time.Time, error)
}

// DatesChanges reports whether LastChanged can be asked.
func (d *Database) DatesChanges() bool {
	_, dates := d.driver.(changeDater)
	return dates
}

// LastChanged is when the engine says that a table last changed.
func (s *Session) LastChanged(ctx context.Context, table project.Relation) (time.Time, error) {
	at, err := s.driver.(changeDater).LastChanged(ctx, s, s.Stored(table))
	return at, s.explain(ctx, err, "")
}

// With gives an Opener that changes the options first.
func (open Opener) With(change func(*Options)) Opener {
	return func(ctx context.Context, target project.Target, options Options) (*Database, error) {
		change(&options)
		return open(ctx, target, options)
	}
}

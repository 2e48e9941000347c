package postgres

import (
	"context"
	"errors"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

// holdingSQL keeps the lock's transaction from being ended for idling, and from holding a snapshot that would stall VACUUM.
const holdingSQL = `set transaction isolation level read committed;
select set_config(name, '0', true) from pg_settings where name in ('idle_in_transaction_session_timeout', 'transaction_timeout')`

// Lock holds an advisory lock in a transaction that lasts as long as the run. The server frees it when the process dies.
// A lock of the session would outlive the run behind a pooler, which lends that session to others.
func (server) Lock(ctx context.Context, d *engine.Database, schema project.Relation) (*engine.Lock, error) {
	s, err := d.Session(ctx)
	if err != nil {
		return nil, err
	}
	locked, err := tryLock(ctx, s, schema)
	if locked {
		err = tidy(ctx, d)
	}
	if err != nil || !locked {
		return nil, errors.Join(err, s.Close())
	}
	// This also keeps a pooler or a firewall from taking the connection for an idle one.
	renew := func(ctx context.Context) error { return s.ExecAll(ctx, "select 1") }
	return &engine.Lock{Release: s.Close, Renew: renew}, nil
}

func tryLock(ctx context.Context, s *engine.Session, schema project.Relation) (bool, error) {
	if err := s.BeginTransaction(ctx); err != nil {
		return false, err
	}
	if err := s.ExecAll(ctx, holdingSQL); err != nil {
		return false, err
	}
	// Exec leaves no portal open, which a query's would, and with it a snapshot.
	taken, err := s.Exec(ctx, "select where pg_try_advisory_xact_lock(hashtext('runnel'), hashtext("+quote(schema.Schema)+"))")
	return taken == 1, err
}

func tidy(ctx context.Context, d *engine.Database) error {
	s, err := d.Session(ctx)
	if err != nil {
		return err
	}
	return errors.Join(dropRetired(ctx, s), s.Close())
}

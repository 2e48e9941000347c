package engine

import "context"

// Idle keeps sessions for the next piece of work. Opening one takes DuckDB a tenth as long as building a small table.
// Its methods are safe from any goroutine.
type Idle struct {
	db       *Database
	sessions chan *Session
}

// Idle makes a store for the sessions of so many threads.
func (d *Database) Idle(threads int) Idle { return Idle{d, make(chan *Session, threads)} }

// Take gives a session that was kept, or else a new one.
func (i Idle) Take(ctx context.Context) (*Session, error) {
	select {
	case session := <-i.sessions:
		return session, nil
	default:
		return i.db.Session(ctx)
	}
}

// GiveBack keeps only a session that is as good as new: what one piece of work has set must not reach the next.
func (i Idle) GiveBack(session *Session, asNew bool) {
	if asNew {
		i.sessions <- session
	} else {
		_ = session.Close()
	}
}

// Close closes the sessions that are kept. None may be out.
func (i Idle) Close() {
	for len(i.sessions) > 0 {
		_ = (<-i.sessions).Close()
	}
}

package engine

import (
	"cmp"
	"context"
)

// Transaction runs work and commits, or rolls back when it fails. Inside another transaction it joins that one,
// and one that a script left open it takes over. Without Traits.Transactions it only runs work.
func (s *Session) Transaction(ctx context.Context, work func() error) error {
	if s.Options.ReadOnly || s.inTransaction && s.scriptBegan != aTransaction {
		return work()
	}
	if err := s.lock.check(ctx); err != nil {
		return err
	}
	if !s.Transactions {
		return work()
	}
	if err := s.BeginTransaction(ctx); err != nil {
		return err
	}
	s.scriptBegan = nothing
	return s.endTransaction(ctx, cmp.Or(work(), context.Cause(ctx)))
}

// BeginTransaction starts one unless there is one. Other packages than an engine's use Transaction.
func (s *Session) BeginTransaction(ctx context.Context) error {
	if s.inTransaction {
		return nil
	}
	if err := s.control(ctx, s.Begin); err != nil {
		_ = s.control(ctx, "rollback") // Begin may be several statements.
		return err
	}
	s.inTransaction = true
	return nil
}

// endTransaction commits, unless the work has failed. It returns the failure, or else that of committing.
func (s *Session) endTransaction(ctx context.Context, failure error) error {
	s.inTransaction, s.scriptBegan = false, nothing
	if failure == nil {
		failure = s.lock.check(ctx)
	}
	if failure == nil {
		failure = s.control(ctx, "commit")
	}
	if failure != nil {
		_ = s.control(ctx, "rollback") // The engine may have rolled back already.
	}
	return failure
}

// control begins or ends a transaction. It is never cancelled, so that the caller knows which way it went.
func (s *Session) control(ctx context.Context, statement string) error {
	_, err := s.send(context.WithoutCancel(ctx), script{statement, 0, len(statement)})
	return err
}

// lacksSettings reports whether a statement needs a transaction around it, to get the profile's settings from Begin.
func (s *Session) lacksSettings() bool { return s.Pooled && !s.inTransaction && !s.Options.ReadOnly }

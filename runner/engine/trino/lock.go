package trino

// Trino has no locks, so a run holds a lease in the warehouse: an empty table with a name of its own, whose comment
// says when it expires. A run has the lock if, after creating its lease, it sees no other that is live.
// Two that start together may both give way, but never both go on.

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"runnel/analysis/project"
	"runnel/runner/engine"
)

const (
	leasePrefix = "runnel_lock_"
	leaseLength = 6 * engine.RenewalInterval
)

type lease struct {
	*engine.Session
	table project.Relation
}

func (cluster) Lock(ctx context.Context, d *engine.Database, schema project.Relation) (*engine.Lock, error) {
	s, err := d.Session(ctx)
	if err != nil {
		return nil, err
	}
	mine := lease{s, d.Stored(schema)}
	mine.table.Identifier = leasePrefix + strings.ToLower(rand.Text()[:12])
	if taken, err := mine.take(ctx); err != nil || !taken {
		return nil, errors.Join(err, s.Close())
	}
	return &engine.Lock{Renew: mine.renew, Release: func() error { return errors.Join(mine.drop(), s.Close()) }}, nil
}

func (l lease) take(ctx context.Context) (bool, error) {
	if err := l.CreateSchema(ctx, l.table); err != nil {
		return false, err
	}
	if free, err := l.isAlone(ctx); err != nil || !free {
		return false, err
	}
	expiry, err := l.nextExpiry(ctx)
	if err != nil {
		return false, err
	}
	// Were this cancelled, it would not be known whether there is a table to drop.
	err = l.ExecAll(context.WithoutCancel(ctx), "create table "+l.Name(l.table)+" (held boolean) comment "+expiry)
	if err != nil {
		return false, err
	}
	if alone, err := l.isAlone(ctx); err != nil || !alone {
		return false, errors.Join(err, l.drop())
	}
	return true, nil
}

// renew fails once another run has dropped the lease.
func (l lease) renew(ctx context.Context) error {
	expiry, err := l.nextExpiry(ctx)
	if err != nil {
		return err
	}
	return l.ExecAll(ctx, "comment on table "+l.Name(l.table)+" is "+expiry)
}

func (l lease) drop() error {
	return l.ExecAll(context.Background(), "drop table if exists "+l.Name(l.table))
}

// now is in Unix seconds by the server's clock, since those of two machines may differ.
func (l lease) now(ctx context.Context) (int64, error) {
	value, err := l.Value(ctx, "select cast(to_unixtime(current_timestamp) as bigint)")
	seconds, _ := value.(int64)
	return seconds, err
}

func (l lease) nextExpiry(ctx context.Context) (literal string, err error) {
	now, err := l.now(ctx)
	return quote(strconv.FormatInt(now+int64(leaseLength/time.Second), 10)), err
}

// isAlone reports whether no other lease is live. It drops those that are not.
func (l lease) isAlone(ctx context.Context) (bool, error) {
	names, err := l.List(ctx, l.table)
	if err != nil {
		return false, err
	}
	for name := range names {
		if !strings.HasPrefix(name, leasePrefix) || name == l.table.Identifier {
			continue
		}
		other := l
		other.table.Identifier = name
		if live, err := other.isLive(ctx); err != nil || live {
			return false, err
		}
		if err := other.drop(); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (l lease) isLive(ctx context.Context) (bool, error) {
	now, err := l.now(ctx)
	if err != nil {
		return false, err
	}
	comment, err := l.Value(ctx, tableCommentSQL(l.table))
	if err != nil {
		return false, err
	}
	// A lease that is being created or dropped may show no comment. The next try will tell.
	written, _ := comment.(string)
	if expiry, err := strconv.ParseInt(written, 10, 64); err != nil || expiry > now {
		return true, nil //nolint:nilerr // See above.
	}
	return l.isStillWriting(ctx), nil
}

// isStillWriting finds the statements of a killed run, which Trino goes on with for some minutes.
// Each that changes a table reads a working table. A user who may not see the queries has only the lease to go by.
func (l lease) isStillWriting(ctx context.Context) bool {
	// The prefix is in two parts, so that this query does not find itself.
	catalog, work := quoteName(l.table.Database)+".", l.WorkPrefix()
	running, _ := l.Value(ctx, fmt.Sprintf("select count(*) > 0 from system.runtime.queries where state not in ('FINISHED', 'FAILED')"+
		" and strpos(query, %s) > 0 and strpos(query, %s || %s) > 0", quote(catalog), quote(work[:1]), quote(work[1:])))
	return running == true
}

package sqlite

// // The driver's package links SQLite in.
// extern void sqlite3_interrupt(void *db);
import "C"

import (
	"context"
	"reflect"
	"sync"
	"time"
)

const interruptInterval = 10 * time.Millisecond

// interruptWhenDone keeps interrupting the connection from the end of the context until stop is called.
// The driver does so only once, which SQLite ignores unless the statement has already started, and it offers no call
// to try again.
func (c *conn) interruptWhenDone(ctx context.Context) (stop func()) {
	stopped, ended := make(chan struct{}), make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		defer close(ended)
		handle := reflect.ValueOf(c.SQLiteConn).Elem().FieldByName("db").UnsafePointer()
		for {
			C.sqlite3_interrupt(handle)
			select {
			case <-stopped:
				return
			case <-time.After(interruptInterval):
			}
		}
	})
	return sync.OnceFunc(func() {
		if close(stopped); !unwatch() {
			<-ended // No interrupt may reach the next statement.
		}
	})
}

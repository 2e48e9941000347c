package engine

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestARunThatLostItsLockWritesNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		renewals := make(chan error, 2)
		lock := &Lock{renewed: wallClock(), Renew: func(context.Context) error { return <-renewals }}
		stop := lock.keepRenewing()
		defer func() { _ = stop() }()
		s, writes := &Session{Database: &Database{lock: lock}}, 0
		// writeAfter lets one renewal pass. If it fails, so does the try before the write.
		writeAfter := func(renewal error) error {
			if renewals <- renewal; renewal != nil {
				renewals <- renewal
			}
			time.Sleep(RenewalInterval)
			synctest.Wait()
			return s.Transaction(t.Context(), func() error { writes++; return nil })
		}
		if err := writeAfter(nil); err != nil {
			t.Error(err)
		}
		if err := writeAfter(errors.New("it is gone")); err == nil || !strings.Contains(err.Error(), "lost its lock") || writes != 1 {
			t.Errorf("%d writes, and the error %v", writes, err)
		}
	})
}

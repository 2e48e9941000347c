package handoff

import (
	"errors"
	"strings"

	"runnel/analysis/snapshot"
	"runnel/runner/engine"
)

// Reason starts a sentence that says why some work goes to dbt, from the error with which Runnel declined it.
func Reason(s *snapshot.Snapshot, declined error) string {
	target := s.Project.Target
	if errors.Is(declined, engine.ErrNoDriver) && !errors.Is(declined, engine.ErrLeftToDbt) {
		return "Runnel has no driver for " + target.Adapter
	}
	reason := strings.TrimPrefix(declined.Error(), "target '"+target.Name+"': ")
	return strings.TrimSuffix(strings.Join(strings.Fields(reason), " "), ".")
}

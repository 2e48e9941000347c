package engine

import (
	"slices"
	"strings"
	"sync"
)

type statementLog struct {
	mu         sync.Mutex
	statements []string
}

// SetupSoFar lists what scripts have run that a database forgets when it is closed, such as ATTACH.
// Whoever opens it next in the same run must run these again.
func (d *Database) SetupSoFar() []string {
	d.lasting.mu.Lock()
	defer d.lasting.mu.Unlock()
	return slices.Clone(d.lasting.statements)
}

func (d *Database) noteSetup(statements string) {
	if d.Setup == nil {
		return
	}
	for _, part := range split(d.Dialect, statements) {
		if d.Setup.MatchString(strings.Join(d.words(part.String()), " ")) {
			d.lasting.mu.Lock()
			d.lasting.statements = append(d.lasting.statements, part.String())
			d.lasting.mu.Unlock()
		}
	}
}

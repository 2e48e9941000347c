package runner

import (
	"cmp"
	"errors"
	"io/fs"
	"regexp"
	"time"

	"github.com/djherbis/times"

	"runnel/analysis/snapshot"
	"runnel/runner/engine"
)

// notAFile matches a database in memory or behind an address, and no drive letter.
var notAFile = regexp.MustCompile(`^(:memory:|\w\w+:)`)

// databaseFile is what the disk says of the file that holds a target's tables. It is zero for a server.
type databaseFile struct {
	isGone bool
	// made is zero where the file system doesn't keep it.
	made time.Time
}

func findDatabaseFile(s *snapshot.Snapshot) (file databaseFile) {
	connection := s.Project.Target.Connection
	path := cmp.Or(connection.String("path"), connection.Map("schemas_and_paths").String("main"))
	if s.Project.Target.Implicit {
		path = engine.ImplicitDatabase
	}
	if path == "" || notAFile.MatchString(path) {
		return file
	}
	found, err := times.Stat(engine.Options{Root: s.Root}.Resolve(path))
	if file.isGone = errors.Is(err, fs.ErrNotExist); err == nil && found.HasBirthTime() {
		file.made = found.BirthTime()
	}
	return file
}

// lacks says why the file can't hold what a build that ended at some time wrote, or is "".
func (f databaseFile) lacks(ended time.Time) string {
	switch {
	case f.isGone:
		return "the database file is gone"
	case f.made.After(ended):
		return "the database file was made after this build"
	}
	return ""
}

package incremental

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const (
	missingBooks = "models/loans.sql: Unknown model 'books'"
)

func watchedProject(t *testing.T) *session {
	s := openSession(t, map[string]string{
		"dbt_project.yml":  "name: shop\nmodel-paths: [models, later/models]\n",
		"models/loans.sql": "select 1 as one from {{ ref('books') }}",
	})
	s.await(missingBooks)
	return s
}

func TestWatchesFoldersThatComeMoveAndGo(t *testing.T) {
	s := watchedProject(t)
	s.write("models/a/b/books.sql", "select 1 as title")
	s.await()
	s.must(os.Rename(s.onDisk("models/a"), s.onDisk("attic")))
	s.await(missingBooks)
	s.must(os.Rename(s.onDisk("attic"), s.onDisk("models/c")))
	s.await()
	s.must(os.Rename(s.onDisk("models/c"), s.onDisk("models/d")))
	s.write("models/d/b/fees.sql", "select * from {{ ref('nothing') }}")
	s.await("models/d/b/fees.sql: Unknown model 'nothing'")
	s.must(os.Remove(s.onDisk("models/d/b/fees.sql")))
	s.await()
	s.must(os.RemoveAll(s.onDisk("models/d")))
	s.await(missingBooks)
	s.write("later/models/books.sql", "select 1 as title")
	s.await()
}

func TestWatchesRepeatedAtomicSaves(t *testing.T) {
	s := watchedProject(t)
	for _, name := range []string{"fees", "holds", "books"} {
		s.write("models/.loans.sql.tmp", "select * from {{ ref('"+name+"') }}")
		s.must(os.Rename(s.onDisk("models/.loans.sql.tmp"), s.onDisk("models/loans.sql")))
		s.await("models/loans.sql: Unknown model '" + name + "'")
	}
}

func TestWatchesSettingsAndPackages(t *testing.T) {
	s := watchedProject(t)
	s.write("dbt_packages/shelf/models/books.sql", "select 1 as title")
	s.write("dbt_packages/shelf/dbt_project.yml", "name: shelf\n")
	s.await()
	s.write("dbt_project.yml", "name: shop\nmodels: {shelf: {+enabled: false}}\n")
	s.await("models/loans.sql: The model 'books' is disabled")
}

func (s *session) git(arguments ...string) {
	s.t.Helper()
	command := exec.Command("git", append([]string{"-C", s.root, "-c", "user.name=test", "-c", "user.email=test@example.invalid"}, arguments...)...)
	if output, err := command.CombinedOutput(); err != nil {
		s.t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
}

func (s *session) commit() {
	s.git("add", "-A")
	s.git("commit", "-m", "change")
}

func TestWatchesABranchSwitch(t *testing.T) {
	s := watchedProject(t)
	s.git("init", "-b", "without")
	s.commit()
	s.git("switch", "-c", "with")
	s.write("models/shelf/books.sql", "select 1 as title")
	s.commit()
	for range 2 {
		s.await()
		s.git("switch", "without")
		s.await(missingBooks)
		s.git("switch", "with")
	}
}

func TestAFolderThatIsGoneBeforeItIsReportedTakesItsFilesAlong(t *testing.T) {
	s := openSession(t, map[string]string{"dbt_project.yml": "name: shop\n", "models/a/books.sql": "select 1 as title"})
	s.settle()
	// With no watcher the test decides when the folder is reported.
	s.watcher.stop()
	s.must(os.Rename(s.onDisk("models/a"), s.onDisk("models/b")))
	s.edit("models/b/books.sql", "select 1 as title")
	s.CloseFile("models/b/books.sql")
	s.settle()
	s.must(os.RemoveAll(s.onDisk("models/b")))
	s.write("models/books.sql", "select 1 as title")
	s.DiskChanged("models/a", "models/b", "models/books.sql")
	if s.settle(); len(s.onScreen()) > 0 {
		t.Errorf("left over: %v", s.onScreen())
	}
}

func TestAdviceOnWatchesFitsTheSystem(t *testing.T) {
	for system, want := range map[string]string{"linux": "fs.inotify.max_user_watches", "darwin": "kern.maxfilesperproc"} {
		if advice := watchAdvice(system); !strings.Contains(advice, want) || system != "linux" && strings.Contains(advice, "inotify") {
			t.Errorf("on %s: %s", system, advice)
		}
	}
}

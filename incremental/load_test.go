package incremental

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/lint"
	"runnel/analysis/project"
	"runnel/analysis/text"
)

func TestLoadRevision(t *testing.T) {
	s := openSession(t, map[string]string{
		".gitignore":                               "dbt_packages/\n",
		"shop/dbt_project.yml":                     "name: shop\n",
		"shop/models/loans.sql":                    "select id as committed from {{ ref('books') }}, {{ ref('fees') }}",
		"shop/seeds/fees.csv":                      "fee\n1\n",
		"shop/dbt_packages/shelf/dbt_project.yml":  "name: shelf\n",
		"shop/dbt_packages/shelf/models/books.sql": "select 1 as id",
	})
	s.git("init")
	s.commit()
	s.write("shop/models/loans.sql", "select 1 as changed")
	s.write("shop/models/untracked.sql", "select 1 as id")
	s.must(os.Remove(s.onDisk("shop/seeds/fees.csv")))

	committed, err := LoadRevision(t.Context(), s.onDisk("shop"), "HEAD", s.options)
	s.must(err)
	var columns []string
	for _, node := range committed.Nodes() {
		columns = append(columns, node.Name+"."+node.Signature.Columns[0].Name)
	}
	if want := []string{"books.id", "loans.committed", "fees.fee"}; !slices.Equal(columns, want) || len(lint.All(committed)) > 0 {
		t.Errorf("got %v and %v, want %v and no diagnostics", columns, lint.All(committed), want)
	}
	for _, name := range []string{"nowhere", "--help"} {
		if _, err := LoadRevision(t.Context(), s.onDisk("shop"), name, s.options); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("revision %s gave %v", name, err)
		}
	}
}

func TestLoadNeedsAProject(t *testing.T) {
	if _, err := Load(t.Context(), t.TempDir(), project.Options{}); !errors.Is(err, ErrNoProject) {
		t.Errorf("got %v", err)
	}
}

func TestUnreadableFilesAreReportedOnceAndLeaveTheRest(t *testing.T) {
	s := openSession(t, map[string]string{
		"dbt_project.yml":   "name: shop\n",
		"models/binary.sql": "\x7fELF\x00\x01",
		"models/latin.sql":  "select 1\n-- caf\xe9",
		"models/huge.sql":   "",
		"models/reader.sql": "select any_column from {{ ref('binary') }}, {{ ref('latin') }}, {{ ref('huge') }}, {{ ref('nothing') }}",
	})
	s.must(os.Truncate(s.onDisk("models/huge.sql"), text.MaxFileSize+1))
	s.must(os.Symlink("loop.sql", s.onDisk("models/loop.sql")))
	s.must(os.Symlink(".", s.onDisk("models/again")))
	s.await(
		"models/binary.sql: Can't read models/binary.sql: "+text.ErrBinary.Error(),
		"models/huge.sql: Can't read models/huge.sql: it is larger than the limit of 64 MiB",
		"models/latin.sql: Can't read models/latin.sql: line 2 is not UTF-8; save the file as UTF-8",
		"models/loop.sql: Can't read models/loop.sql: too many levels of symbolic links",
		"models/reader.sql: Unknown model 'nothing'",
	)
}

func TestEnvFile(t *testing.T) {
	s := openSession(t, map[string]string{
		"dbt_project.yml": "name: shop\n",
		".env":            "# names\rMODEL=books\r",
		"models/uses.sql": "select * from {{ ref(env_var('MODEL')) }}",
	})
	s.await("models/uses.sql: Unknown model 'books'")
	s.write(".env", "MODEL=holdings\nTOKEN='hunter2\nLATER=1\n")
	s.await(".env: Reading .env stopped at variable number 2", "models/uses.sql: Unknown model 'holdings'")
}

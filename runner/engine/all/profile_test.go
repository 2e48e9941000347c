package all_test

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
	"runnel/runner/engine/enginetest"
)

func fields(pairs ...any) (m data.Map) {
	for i := 0; i < len(pairs); i += 2 {
		m = m.With(pairs[i].(string), pairs[i+1])
	}
	return m
}

func TestImplicitTargetIgnoresItselfInGit(t *testing.T) {
	target := enginetest.Target{Root: filepath.Join(t.TempDir(), "100% C#"), Target: project.Target{Adapter: "duckdb", Implicit: true}}
	target.With(t, func(s *engine.Session) { create(t, s, "t", "select 1") })
	holds(t, target.Open(t), "t", "1")
	ignored, err := os.ReadFile(filepath.Join(target.Root, ".runnel", ".gitignore"))
	must(t, err)
	same(t, string(ignored), "*\n")
}

func TestDuckDBProfile(t *testing.T) {
	target := enginetest.New(t, "duckdb")
	must(t, os.WriteFile(filepath.Join(target.Root, "loans.csv"), []byte("id\n1\n2\n"), 0o600))
	target.Connection = fields("path", "db/main.duckdb", "extensions", []any{"parquet"}, "settings", fields("default_order", "desc"),
		"config_options", fields("threads", int64(1)), "attach", []any{fields("path", "raw.duckdb"), fields("path", "b.duckdb", "alias", "bee")})
	s := target.Open(t)
	must(t, s.ExecAll(t.Context(), "create table raw.t as from 'loans.csv'; create table bee.t as from raw.t"))
	same(t, enginetest.Rows(t, s, "select id, current_setting('threads') from bee.t order by id"), []string{"2|1", "1|1"})
}

func TestDuckDBWithoutExternalAccess(t *testing.T) {
	target := enginetest.New(t, "duckdb")
	target.Connection = target.Connection.With("config_options", fields("enable_external_access", false))
	s := target.Open(t)
	create(t, s, "t", "select 1")
	if err := s.ExecAll(t.Context(), "from read_text('profiles.yml')"); err == nil {
		t.Error("a file was read")
	}
}

func TestBadProfilesAreRefusedByName(t *testing.T) {
	for want, connection := range map[string]data.Map{
		"'plugins'":            fields("type", "duckdb", "plugins", []any{fields("module", "excel")}),
		"not 'md:'":            fields("type", "duckdb", "path", "md:db?motherduck_token=hunter2"),
		"'path' in the":        fields("type", "duckdb", "path", data.Unknown{Reason: "DB is not set"}),
		"'schemas_and_paths'":  fields("type", "sqlite"),
		"needs a 'host'":       fields("type", "postgres"),
		"profile is not valid": fields("type", "postgres", "host", "127.0.0.1", "port", "none", "password", "hunter2"),
		"method 'kerberos'":    fields("type", "trino", "host", "127.0.0.1", "port", "1", "catalog", "c", "method", "kerberos"),
		"no driver":            fields("type", "snowflake"),
	} {
		_, err := all.Open(t.Context(), project.Target{Adapter: connection.String("type"), Connection: connection}, engine.Options{Root: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		target.Connection = target.Connection.With("password", "hunter2")
		_, err := target.Open(t).Value(t.Context(), "select hunter2")
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	})
}

func TestNoPartOfASecretShows(t *testing.T) {
	for message, profile := range map[string]data.Map{
		"owl-hunter2":    fields("key_id", "owl", "secret", "owl-hunter2"),
		"it''s hunter2":  fields("password", "it's hunter2"),
		"a%2Fhunter2":    fields("token", "a/hunter2"),
		"my own hunter2": fields("path", "host=db password = 'my own hunter2' user=u"),
	} {
		if got := engine.Redact(errors.New(message), profile).Error(); got != "*****" {
			t.Errorf("%s: got %s", message, got)
		}
	}
	target := enginetest.New(t, "duckdb")
	target.Connection = target.Connection.With("secrets", []any{fields("", "x", "secret", strings.Repeat("hunter2", 50))})
	if _, err := all.Open(t.Context(), target.Target, engine.Options{Root: target.Root}); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

// TestDuckDBFileHeldByAnotherProcess runs itself as the other process.
func TestDuckDBFileHeldByAnotherProcess(t *testing.T) {
	t.Parallel()
	const variable = "RUNNEL_TEST_HOLD"
	target := enginetest.New(t, "duckdb")
	if root := os.Getenv(variable); root != "" {
		target.Root = root
		target.Open(t)
		os.Stdout.WriteString("holding\n")
		_, _ = os.Stdin.Read(make([]byte, 1))
		return
	}
	holder := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	holder.Env = append(os.Environ(), variable+"="+target.Root)
	in, err := holder.StdinPipe()
	must(t, err)
	out, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	_, err = all.Open(t.Context(), target.Target, engine.Options{Root: target.Root})
	if !errors.Is(err, engine.ErrBusy) || !strings.Contains(err.Error(), "warehouse.duckdb") {
		t.Errorf("got %v", err)
	}
	in.Close()
	must(t, holder.Wait())
}

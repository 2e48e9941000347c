package query_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"runnel/analysis/cube/query"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/dialect/sqlite"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/sql/syntax"
	"runnel/incremental"
	"runnel/runner/engine"
	"runnel/runner/engine/enginetest"
)

func TestResultsEqualIndependentSQL(t *testing.T) {
	enginetest.ForEach(t, func(t *testing.T, target enginetest.Target) {
		s, session := load(t, target.Root, ""), target.Open(t)
		createTables(t, session, target.Schema)
		for _, c := range cases(t, "testdata/results.txt") {
			compiled, err := query.Compile(t.Context(), s, c.request)
			if err != nil {
				t.Errorf("%s: %v", c.line, err)
				continue
			}
			want := rows(t, session, strings.ReplaceAll(c.body, "@", target.Schema+"."))
			if diff := cmp.Diff(want, rows(t, session, compiled.SQL)); diff != "" || len(want) == 0 {
				t.Errorf("%s:\n%s\n%s", c.line, diff, compiled.SQL)
			}
		}
	})
}

func TestQueriesParseInEveryDialect(t *testing.T) {
	for _, d := range dialects.All {
		s := load(t, t.TempDir(), d.Name)
		for _, c := range cases(t, "testdata/results.txt") {
			compiled, err := query.Compile(t.Context(), s, c.request)
			check(t, err)
			if errors := syntax.Parse(compiled.SQL, d.Grammar).Errors; errors != nil {
				t.Errorf("%s, %s: %v", d, c.line, errors)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	s := load(t, t.TempDir(), "duckdb")
	for _, c := range cases(t, "testdata/refusals.txt") {
		if _, err := query.Compile(t.Context(), s, c.request); err == nil || !strings.HasPrefix(err.Error(), c.body) {
			t.Errorf("%s: got %v", c.line, err)
		}
	}
}

func TestAMetricThatDoublesAtEachStepIsRefused(t *testing.T) {
	root, metrics := t.TempDir(), "metrics:\n  - {name: m0, expression: loans.fees}\n"
	for i := range 40 {
		metrics += fmt.Sprintf("  - {name: m%d, expression: m%d + m%[2]d}\n", i+1, i)
	}
	check(t, os.Mkdir(root+"/metrics", 0o755))
	check(t, os.WriteFile(root+"/metrics/doubling.yml", []byte(metrics), 0o600))
	_, err := query.Compile(t.Context(), load(t, root, "duckdb"), query.Request{Metrics: []string{"m40"}})
	if err == nil || !strings.HasPrefix(err.Error(), "limit-exceeded") {
		t.Errorf("got %v", err)
	}
}

func TestAMetricInABrokenFileIsRefused(t *testing.T) {
	root := t.TempDir()
	check(t, os.Mkdir(root+"/metrics", 0o755))
	check(t, os.WriteFile(root+"/metrics/broken.yml", []byte("metrics:\n  - {name: bare}\n  - name: other\n    expression: a: b\n"), 0o600))
	_, err := query.Compile(t.Context(), load(t, root, "duckdb"), query.Request{Metrics: []string{"bare"}})
	if err == nil || !strings.Contains(err.Error(), "has an error") {
		t.Errorf("got %v", err)
	}
}

func TestQuotedValuesKeepTheirCommas(t *testing.T) {
	filter, err := query.ParseFilter(`name in ('a,b' , "c,""d", O'Hare, 'it''s')`)
	check(t, err)
	if diff := cmp.Diff([]string{"a,b", `c,"d`, "O'Hare", "it's"}, filter.Values); diff != "" {
		t.Error(diff)
	}
}

type testCase struct {
	line, body string
	request    query.Request
}

func cases(t *testing.T, path string) (all []testCase) {
	content, err := os.ReadFile(path)
	check(t, err)
	for _, block := range strings.Split(string(content), "\n\n")[1:] {
		line, body, _ := strings.Cut(block, "\n")
		c := testCase{line: line, body: strings.TrimSpace(body)}
		for part := range strings.SplitSeq(line, " | ") {
			key, value, _ := strings.Cut(part, " ")
			set(t, &c.request, key, value)
		}
		all = append(all, c)
	}
	return all
}

func set(t *testing.T, request *query.Request, key, value string) {
	number, _ := strconv.ParseUint(value, 10, 32)
	switch key {
	case "metrics":
		request.Metrics = strings.Split(value, ",")
	case "by":
		request.By = strings.Split(value, ",")
	case "segments":
		request.Segments = strings.Split(value, ",")
	case "where":
		filter, err := query.ParseFilter(value)
		check(t, err)
		request.Filters = append(request.Filters, filter)
	case "order":
		order, err := query.ParseOrder(value)
		check(t, err)
		request.Order = append(request.Order, order)
	case "limit":
		request.Limit = uint(number)
	case "offset":
		request.Offset = uint(number)
	}
}

func load(t *testing.T, root, dialectName string) *snapshot.Snapshot {
	archive, err := txtar.ParseFile("testdata/project.txtar")
	check(t, err)
	files, err := txtar.FS(archive)
	check(t, err)
	check(t, os.CopyFS(root, files))
	s, err := incremental.Load(t.Context(), root, project.Options{Dialect: dialectName})
	check(t, err)
	return s
}

// rows gives a query's rows sorted, with numbers rounded so that their types don't matter.
func rows(t *testing.T, session *engine.Session, statement string) []string {
	lines := enginetest.Rows(t, session, statement)
	for i, line := range lines {
		cells := strings.Split(line, "|")
		for at, cell := range cells {
			if number, err := strconv.ParseFloat(cell, 64); err == nil {
				cells[at] = fmt.Sprintf("%.6f", number)
			}
		}
		lines[i] = strings.Join(cells, "|")
	}
	slices.Sort(lines)
	return lines
}

// createTables makes loans with nulls in every column, a month with none, a branch with none, a branch with no seats,
// and loans that were renewed many times or never.
func createTables(t *testing.T, session *engine.Session, schema string) {
	random := rand.New(rand.NewPCG(3, 4))
	orNull := func(value any) any { return []any{"null", value}[min(random.IntN(8), 1)] }
	pick := func(words ...string) string { return "'" + words[random.IntN(len(words))] + "'" }
	timestamp, date := "timestamp ", "date "
	if session.Dialect == sqlite.Dialect {
		timestamp, date = "", ""
	}
	var loans, renewals []string
	for id := range 120 {
		month := []time.Month{1, 2, 3, 5, 6, 13}[random.IntN(6)]
		at := time.Date(2024, month, 1+random.IntN(28), random.IntN(24), random.IntN(60), 0, 0, time.UTC)
		// 2024 starts on a Monday.
		week := int(at.Sub(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).Hours()) / 24 / 7
		day := func(month time.Month, day int) string {
			return time.Date(2024, month, day, 0, 0, 0, 0, time.UTC).Format("'2006-01-02'")
		}
		times := fmt.Sprintf("%s%s, %[1]s%[3]s, %[4]s%[5]s, %[4]s%[6]s, %[4]s%[7]s, %[8]d, %[9]d, %[10]d", timestamp, at.Format("'2006-01-02 15:04:05'"),
			at.Format("'2006-01-02 15:00:00'"), date, day(1, 1+7*week), day(month, 1), day((month-1)/3*3+1, 1), month, week, at.Day())
		if id%30 == 0 {
			times = "null" + strings.Repeat(", null", 7)
		}
		loans = append(loans, fmt.Sprintf("(%d, %v, %v, %v, %v, %s)", id, orNull(1+random.IntN(3)), orNull(random.IntN(30)), orNull(10*random.IntN(10)), orNull(pick("late", "out", "back")), times))
		for range random.IntN(4) {
			renewals = append(renewals, fmt.Sprintf("(%d, %v, %d)", id, orNull(pick("web", "desk", "phone")), random.IntN(20)))
		}
	}
	for _, table := range [][3]string{
		{"loans", `id int, branch_id int, member_id int, fee int, status varchar, lent_at timestamp, hour_start timestamp,
			week_start date, month_start date, quarter_start date, month_no int, week_no int, day_no int`, strings.Join(loans, ", ")},
		{"renewals", "loan_id int, channel varchar, days int", strings.Join(renewals, ", ")},
		{"branches", "id int, name varchar, seats int", `(1, 'Mill', 40), (2, 'O''Hare', 40), (3, '100%_\', 0), (4, 'Quay', 7)`},
		{"members", "id int, name varchar, credit int", "(1, 'Ada', 5), (2, 'Ada', 5), (3, null, 9), (99, 'Noor', 20)"},
	} {
		name := schema + "." + table[0]
		check(t, session.ExecAll(t.Context(), "create table "+name+" ("+table[1]+")", "insert into "+name+" values "+table[2]))
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

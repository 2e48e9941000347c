package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/tools/txtar"

	"runnel/analysis/project"
	"runnel/cmd/bench/generate"
	"runnel/lsp/mcp"
	"runnel/runner/engine"
	"runnel/runner/engine/all"
)

var environment = map[string]string{"SHOP_REGION": "north-by-northwest", "SHOP_FILE": "hidden-store", "UNNAMED": "never-asked-for"}

// agent is the SDK's own client, on a server in this process.
type agent struct {
	testing.TB
	*sdk.ClientSession
	root  string
	opens atomic.Int32
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shop(t *testing.T) string {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	return root
}

func connect(t testing.TB, config mcp.Config) *agent {
	a := &agent{TB: t, root: config.Root}
	config.Options = project.Options{Env: environment, Home: config.Root, Target: "dev"}
	config.Open = func(ctx context.Context, target project.Target, options engine.Options) (*engine.Database, error) {
		a.opens.Add(1)
		return all.Open(ctx, target, options)
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan error)
	go func() { ended <- mcp.Serve(context.Background(), serverIn, serverOut, config) }()
	var err error
	a.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	must(t, err)
	t.Cleanup(func() { a.Close(); <-ended })
	return a
}

// expect calls a tool, whose answer must have each wanted text or, after a !, lack it. A failure starts with "failed: ".
func (a *agent) expect(tool, arguments string, wanted ...string) {
	a.Helper()
	result, err := a.CallTool(a.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	must(a, err)
	answer := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		answer = "failed: " + answer
	}
	if !slices.Contains(wanted, "failed: ") {
		wanted = append(wanted, "!failed: ")
	}
	for _, want := range wanted {
		if text, lacks := strings.CutPrefix(want, "!"); strings.Contains(answer, text) == lacks {
			a.Errorf("%s %s: %q does not hold of:\n%s", tool, arguments, want, answer)
		}
	}
}

func (a *agent) write(file, content string) {
	must(a, os.MkdirAll(filepath.Dir(filepath.Join(a.root, file)), 0o755))
	must(a, os.WriteFile(filepath.Join(a.root, file), []byte(content), 0o644))
}

func (a *agent) tools() string {
	listed, err := a.ListTools(a.Context(), nil)
	must(a, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(slices.Sorted(slices.Values(names)), " ")
}

func TestWithNoFlagNoDatabaseIsOpened(t *testing.T) {
	t.Parallel()
	a := connect(t, mcp.Config{Root: shop(t)})
	if got := a.tools(); got != "check compiled_sql describe impact lineage search" {
		t.Error(got)
	}
	a.expect("check", `{}`, "0 errors, 0 warnings")
	a.expect("describe", `{"name": "totals"}`, "One row per customer_id, by GROUP BY", "- total", "What each customer has spent", "unique(customer_id)", "ref('totals')")
	a.expect("describe", `{"name": "totals.orders"}`, "- orders BIGINT not null")
	a.expect("describe", `{"name": "totls"}`, "failed: ", "Did you mean 'totals'")
	a.expect("lineage", `{"name": "totals.total"}`, "orders.amount", "AGGREGATED")
	a.expect("lineage", `{"name": "orders.amount", "downstream": true}`, "top.total")
	a.expect("search", `{"query": "spent"}`, "Found 1.", "totals (model)")
	a.expect("impact", `{"name": "orders.amount"}`, "totals.total", "top.total")
	a.expect("impact", `{"name": "top"}`, "Nothing is made from it")
	a.expect("impact", `{"base": "HEAD"}`, "failed: ", "HEAD")
	a.expect("compiled_sql", `{"name": "top"}`, `"totals"`, "!ref(")
	if a.opens.Load() != 0 {
		t.Error("a database was opened")
	}
}

func TestUnsavedAndJustSavedSQL(t *testing.T) {
	t.Parallel()
	a := connect(t, mcp.Config{Root: shop(t)})
	a.expect("check", `{"sql": "select totl from {{ ref('totals') }}"}`, "1 error", "Did you mean 'total'")
	a.expect("check", `{"sql": "select distinct total from {{ ref('totals') }}"}`, "0 errors", "- total", "One row per total")
	a.expect("check", `{"path": "models/totals.sql", "sql": "select 1 as customer_id"}`, "models/top.sql", "unknown-column")
	a.expect("check", `{"path": "profiles.yml", "sql": "x"}`, "failed: ", ".sql file")
	a.expect("check", `{"path": "model"}`, "failed: ", "no file")
	a.expect("check", `{}`, "0 errors")
	for i := range 20 {
		a.write(fmt.Sprintf("models/new%d/m%[1]d.sql", i), fmt.Sprintf("select gone%d from {{ ref('totals') }}", i))
		a.expect("check", fmt.Sprintf(`{"path": "models/new%d"}`, i), "1 error", fmt.Sprintf("'gone%d'", i))
	}
}

func TestALongAnswerIsPaged(t *testing.T) {
	t.Parallel()
	a := connect(t, mcp.Config{Root: shop(t)})
	a.write("models/long.sql", "select 1 as first\n"+strings.Repeat("-- a line that says nothing\n", 600)+", 2 as last")
	a.expect("compiled_sql", `{"name": "long"}`, "first", "!last", "Page 1 of 2", "page=2")
	a.expect("compiled_sql", `{"name": "long", "page": 2}`, "!first", "last", "Page 2 of 2")
	a.expect("compiled_sql", `{"name": "long", "page": 3}`, "no page 3")
}

func TestReadingAndBuilding(t *testing.T) {
	t.Parallel()
	root := shop(t)
	reader, a := connect(t, mcp.Config{Root: root, AllowRead: true}), connect(t, mcp.Config{Root: root, AllowBuild: true})
	if got := reader.tools(); got != "check compiled_sql describe diff impact lineage query search show" {
		t.Error(got)
	}
	a.expect("build", `{"select": ["+top", "rates"]}`, "ERROR=0")
	a.expect("build", `{"select": ["totls"]}`, "failed: ")
	reader.expect("show", `{"name": "top"}`, `["customer_id","total","region"]`, `[1,12,"*****"]`)
	reader.expect("show", `{"sql": "select * from {{ ref('orders') }}", "limit": 1}`, "There are more rows")
	reader.expect("show", `{"sql": "drop table orders"}`, "failed: ")
	reader.expect("query", `{"metrics": ["spending.total"]}`, "[16]")
	a.write("models/totals.sql", "select customer_id, sum(amount) + 1 as total, count(*) as orders from {{ ref('orders') }} group by 1")
	reader.expect("diff", `{"name": "totals"}`, `"changed":2`)

	// The agent's own SQL opens the files that the project names, and no others.
	reader.expect("show", `{"sql": "select * from {{ ref('rates') }}"}`, "[7]")
	reader.expect("show", `{"sql": "select * from {{ source('files', 'rates') }}"}`, "[7]")
	for _, from := range []string{"read_text('.env')", "read_csv('" + filepath.Join(root, "data/private.txt") + "')", "glob('*')"} {
		reader.expect("show", `{"sql": "select * from `+from+`"}`, "failed: ", "!not for agents")
	}
}

func TestNoValueOfTheEnvironmentIsTold(t *testing.T) {
	t.Parallel()
	a := connect(t, mcp.Config{Root: shop(t)})
	a.expect("compiled_sql", `{"name": "top"}`, "'*****'", "!north", "!hidden-store")
	a.write("models/pry.sql", "select '{{ env_var('UNNAMED') | reverse }}', '{{ env_var('SHOP_FILE') | reverse }}', '{{ env_var('SHOP_REGION') | upper }}'")
	a.expect("compiled_sql", `{"name": "pry"}`, "!reven", "!neddih", "!NORTH")
}

func BenchmarkTools(b *testing.B) {
	generated, root := generate.New(generate.Spec{Models: 10_000, Seed: 7}), b.TempDir()
	must(b, generated.Write(root))
	a, model := connect(b, mcp.Config{Root: root}), generated.Models[len(generated.Models)/2]
	column := model.Name + "." + model.Columns[1].Name
	for _, call := range [][2]string{
		{"check", `{}`}, {"check", `{"sql": "select id from {{ ref('` + model.Name + `') }}"}`}, {"describe", `{"name": "` + model.Name + `"}`},
		{"lineage", `{"name": "` + column + `"}`}, {"impact", `{"name": "` + column + `"}`}, {"search", `{"query": "` + column + `"}`},
		{"compiled_sql", `{"name": "` + model.Name + `"}`},
	} {
		a.expect(call[0], call[1])
		b.Run(call[0], func(b *testing.B) {
			for b.Loop() {
				a.expect(call[0], call[1])
			}
		})
	}
}

package incremental

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var histories = flag.Int("histories", 25, "the number of random histories of changes")

func TestLiveEqualsCold(t *testing.T) {
	for seed := range uint64(*histories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			user := &randomUser{Rand: rand.New(rand.NewPCG(seed, 0)), buffers: map[string]buffer{}}
			content := map[string]string{"dbt_project.yml": "name: shop\n"}
			for range 14 {
				file := user.path()
				content[file] = user.content(file)
			}
			user.session = openSession(t, content)
			for range 30 {
				// Several changes at once interrupt each other's work.
				for range 1 + user.IntN(3) {
					user.act()
				}
				user.requireEqualsCold(user.buffers, user.history)
			}
		})
	}
}

// randomUser draws names from small sets, so that they clash, dangle and form cycles often.
type randomUser struct {
	*rand.Rand
	*session
	buffers map[string]buffer
	history []string
}

func (u *randomUser) oneOf(choices ...string) string { return choices[u.IntN(len(choices))] }

func (u *randomUser) model() string {
	return u.oneOf("loans", "loan", "books", "fees", "holds", "desks", "loans_v2")
}
func (u *randomUser) column() string { return u.oneOf("id", "fee", "fees", "title") }
func (u *randomUser) folder() string { return u.oneOf("models", "models/a", "models/a/b", "models/c") }

func (u *randomUser) path() string {
	switch u.IntN(14) {
	case 0, 1, 2:
		return u.folder() + u.oneOf("/schema.yml", "/more.yml")
	case 3, 4:
		return u.oneOf("macros/one.sql", "macros/two.sql")
	case 5:
		return "seeds/" + u.model() + ".csv"
	case 6:
		return u.oneOf("models/docs.md", "models/a/docs.md", "tests/check.sql", "dbt_project.yml", "runnel.yml")
	}
	return u.folder() + "/" + u.model() + ".sql"
}

func (u *randomUser) content(file string) string {
	content := u.wholeContent(file)
	if u.IntN(8) == 0 {
		return content[:u.IntN(len(content))]
	}
	return strings.Repeat("\n", u.IntN(2)) + content
}

func (u *randomUser) wholeContent(file string) string {
	switch {
	case file == "dbt_project.yml":
		return "name: shop\nvars: {pick: " + u.column() + "}\nmodels: {shop: {a: {+enabled: " + u.oneOf("true", "false") + "}}}\n"
	case file == "runnel.yml":
		return "severities: {unknown-column: " + u.oneOf("warning", "error") + "}\n"
	case strings.HasPrefix(file, "macros/"):
		return u.macro() + u.macro()
	case path.Ext(file) == ".csv":
		return "id," + u.oneOf("fee", "title") + "\n1," + u.oneOf("2", "x") + "\n"
	case path.Ext(file) == ".md":
		return "{% docs " + u.oneOf("fee", "fees") + " %}Words.{% enddocs %}\n"
	case path.Ext(file) == ".yml":
		return u.oneOf("", longComment) + "models:\n" + u.entry() + u.entry() + u.oneOf("",
			"sources:\n  - name: desk\n    schema: main\n    tables:\n      - {name: "+u.oneOf("slips", "slip")+", identifier: "+u.model()+"}\n")
	}
	config := u.oneOf("", "", "", "enabled=false", "materialized='ephemeral'", "alias='other'", "materialized='incremental'",
		u.oneOf("transient=true", "unlogged=true", ""))
	return "{{ config(" + config + ") }} select " + u.item() + ", " + u.item() + " from " + u.table() +
		u.oneOf("", "", " join "+u.table()+" as b using (id)", "{% if is_incremental() %} where "+u.column()+" > 0{% endif %}",
			"{% if execute %} where 1 in (select id from "+u.table()+"){% endif %}")
}

// longComment makes a YAML file one in which typing compiles only the changed entries.
var longComment = "#" + strings.Repeat("-", largeYAML) + "\n"

func (u *randomUser) macro() string {
	return "{% macro " + u.oneOf("pick", "picks", "inner") + "() %}" + u.oneOf(
		u.column(), u.column(), "{{ inner() }}", "(select 1 from {{ ref('"+u.model()+"') }}) as one",
		"{{ config(enabled=false) }}id", "{% if execute %}{{ picks() }}{% endif %}",
	) + "{% endmacro %}\n"
}

func (u *randomUser) item() string {
	return u.oneOf("*", u.column(), u.column(), "1 as "+u.column(), "sum(fee) over () as "+u.column(), "'x' as "+u.column(), "{{ pick() }}", "{{ var('pick', 'id') }}",
		"{% for c in adapter.get_columns_in_relation(ref('"+u.model()+"')) %}1 as {{ c.name }}_{{ loop.index }}, {% endfor %}1 as z",
		"1 as n{% if execute %}{{ graph.nodes.values() | list | length }}{% endif %}")
}

func (u *randomUser) table() string {
	return u.oneOf("{{ ref('"+u.model()+"') }}", "{{ ref('"+u.model()+"') }}", "{{ source('desk', 'slips') }}",
		"(select 1 as id, 2 as fee)", "main."+u.oneOf("other", u.model()))
}

func (u *randomUser) entry() string {
	return "  - name: " + u.model() + "\n" + u.oneOf("", "", "    config: {enabled: false}\n", "    config: {contract: {enforced: true}}\n",
		"    description: \"{{ doc('fee') }}\"\n", "    latest_version: 2\n    versions: [{v: 1, defined_in: loan}, {v: 2}]\n") +
		"    columns:\n      - name: " + u.column() + "\n        data_type: integer\n" +
		u.oneOf("", "        tests: [unique]\n", "        tests: [not_null, unique]\n", "        tests: [{unique: {config: {where: 'id > 0'}}}]\n",
			"        tests: [{relationships: {to: \"ref('"+u.model()+"')\", field: fee}}]\n")
}

func (u *randomUser) savedFile() string {
	var saved []string
	u.must(filepath.WalkDir(u.root, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "dbt_project.yml" {
			saved = append(saved, disk{u.root}.relative(file))
		}
		return err
	}))
	return u.oneOf(append(saved, "models/none.sql")...)
}

func (u *randomUser) did(format string, arguments ...any) {
	u.history = append(u.history, fmt.Sprintf(format, arguments...))
}

func (u *randomUser) act() {
	switch u.IntN(12) {
	case 0, 1, 2:
		file := u.oneOf(u.path(), u.savedFile())
		u.edit(file, u.record(file, u.content(file)))
	case 3, 4:
		file := u.oneOf(append(slices.Sorted(maps.Keys(u.buffers)), "models/none.sql")...)
		u.did("close %s", file)
		delete(u.buffers, file)
		u.CloseFile(file)
	case 5, 6:
		file := u.path()
		content := u.content(file)
		u.did("save %s %q", file, content)
		u.write(file, content)
		u.DiskChanged(file)
	case 7:
		gone := u.oneOf(u.savedFile(), u.savedFile(), u.savedFile(), u.folder())
		u.did("delete %s", gone)
		u.must(os.RemoveAll(u.onDisk(gone)))
		u.DiskChanged(gone)
	case 8:
		from := u.savedFile()
		u.move(from, path.Join(path.Dir(from), u.model()+path.Ext(from)))
	case 9:
		u.move(u.folder(), u.folder())
	case 10, 11:
		u.typeInYAML()
	}
	if u.IntN(4) == 0 {
		_, err := u.SnapshotOf(u.t.Context(), u.savedFile())
		u.must(err)
	}
}

// typeInYAML makes a few small edits to a large file, and waits for the diagnostics of each as a typist does.
func (u *randomUser) typeInYAML() {
	file, content := u.folder()+"/schema.yml", longComment+"models:\n"+u.entry()+u.entry()+u.entry()
	u.edit(file, u.record(file, content))
	u.settle()
	for range 1 + u.IntN(3) {
		lines := strings.SplitAfter(content, "\n")
		at := 2 + u.IntN(len(lines)-2)
		lines[at] = u.oneOf("", u.entry()+lines[at], strings.Replace(lines[at], "e", "", 1), strings.Replace(lines[at], ":", "", 1))
		content = strings.Join(lines, "")
		u.edit(file, u.record(file, content))
		u.awaitVersion(file)
	}
}

func (u *randomUser) record(file, content string) string {
	u.did("type %s %q", file, strings.Replace(content, longComment, "#...\n", 1))
	u.buffers[file] = buffer{content: content}
	return content
}

// move does nothing when the system refuses, as for a folder moved into itself.
func (u *randomUser) move(from, to string) {
	if os.Rename(u.onDisk(from), u.onDisk(to)) == nil {
		u.did("move %s to %s", from, to)
		u.DiskChanged(from, to)
	}
}

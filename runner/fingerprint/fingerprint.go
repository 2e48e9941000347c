// Package fingerprint sums up what goes into a node's table, with no warehouse, so that a change can be noticed.
package fingerprint

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"

	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
)

// Cache remembers sums for as long as their nodes live. The zero value is ready, and safe from any goroutine.
type Cache struct{ sums, sources sync.Map }

// Of gives a node's sum.
func (c *Cache) Of(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) Sum {
	if s.Offline != nil {
		// A setting that holds the time of the run has not changed just because time has passed.
		s, node = s.Offline, cmp.Or(s.Offline.Node(node.ID), node)
	}
	return c.withEphemerals(ctx, s, node)
}

func (c *Cache) withEphemerals(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) Sum {
	sum := c.own(ctx, s, node)
	seen := map[project.ID]bool{node.ID: true}
	for pending := []*snapshot.Node{node}; len(pending) > 0; pending = pending[1:] {
		for _, parent := range s.Lookup(pending[0].Parents) {
			if !seen[parent.ID] && parent.Kind == project.Model && parent.Config().Materialized() == "ephemeral" {
				seen[parent.ID], pending = true, append(pending, parent)
				sum = sum.including(c.own(ctx, s, parent))
			}
		}
	}
	return sum
}

// As gives the sum that a node would have with another materialization.
func (c *Cache) As(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, how project.Materialization) Sum {
	other, discovery := *node, *node.Discovery
	discovery.Config.Map = discovery.Config.With("materialized", string(how))
	other.Discovery = &discovery
	return c.withEphemerals(ctx, s, &other)
}

func (c *Cache) own(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) Sum {
	return remember(&c.sums, node, s.Macros, func() (Sum, bool) { return c.compute(ctx, s, node), ctx.Err() == nil })
}

// remember keeps a value for as long as its owner lives, and the project has the same macros.
func remember[Owner, Value any](known *sync.Map, owner *Owner, macros *render.Macros, compute func() (value Value, keep bool)) Value {
	type entry struct {
		value  Value
		macros weak.Pointer[render.Macros]
	}
	key := weak.Make(owner)
	old, found := known.Load(key)
	if found && old.(entry).macros.Value() == macros {
		return old.(entry).value
	}
	value, keep := compute()
	if keep {
		known.Store(key, entry{value, weak.Make(macros)})
		if !found {
			runtime.AddCleanup(owner, known.Delete, any(key))
		}
	}
	return value
}

func (c *Cache) compute(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) Sum {
	var declared, rest, hiddenQuery []string
	for _, column := range node.Properties.Columns {
		if column.Type != "" {
			declared = append(declared, column.Name, column.Type)
		}
	}
	query, hidden, written := slices.Clone(declared), hiddenSettings(s, node), ""
	switch node.Kind {
	case project.Seed, project.Source:
		path := node.File()
		if node.Kind == project.Source {
			path = jobspec.ImportedFile(node)
		}
		content, returns := file(s, path)
		rest, hidden = append(rest, content), append(hidden, returns)
	default:
		var sql []string
		var asksRun bool
		sql, rest = rendered(ctx, s, node, nil)
		query = append(query, sql...)
		written, asksRun = c.written(s, node.Package, node.Template.Text)
		if asksRun {
			hiddenQuery = append(hiddenQuery, written)
		}
	}
	for _, hook := range hooks(node.Config()) {
		sql, _ := rendered(ctx, s, node, &text.Excerpt{File: node.File(), Text: hook})
		hidden = append(hidden, sql...)
		if source, asksRun := c.written(s, node.Package, hook); asksRun {
			hidden = append(hidden, source)
		}
	}
	return Sum{
		Query:  inTwoParts(query, hiddenQuery),
		All:    inTwoParts(slices.Concat(query, rest, settings(node.Config())), append(hidden, hiddenQuery...)),
		Source: method + ":" + Text(append(declared, written)...),
	}
}

// rendered gives the SQL of a node, or of a template in its context, for each answer of is_incremental(). The tables
// that it reads are apart: moving an input to another schema is no change to the query.
func rendered(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node, template *text.Excerpt) (sql, tables []string) {
	for _, incremental := range []bool{false, true} {
		request := render.Request{Subject: node.Entry(), Graph: s.Graph(), Template: template, Incremental: incremental}
		output := render.Render(ctx, s.Project, s.Macros, request)
		own := output.SQL
		for _, table := range output.Tables {
			own, tables = strings.ReplaceAll(own, table.Written, table.Reference.LookupName()), append(tables, table.Written)
		}
		sql = append(sql, compact(s, own))
		if !output.AskedIncremental {
			break
		}
	}
	return sql, tables
}

// hooks are the templates in a config.
func hooks(config project.Config) (templates []string) {
	for _, hook := range append(config.Hooks("pre_hook"), config.Hooks("post_hook")...) {
		templates = append(templates, hook.SQL)
	}
	if header := config.String("sql_header"); header != "" {
		templates = append(templates, header)
	}
	return templates
}

// Text sums some strings.
func Text(parts ...string) string { return digits(xxh3.HashString128(fmt.Sprintf("%q", parts))) }

func digits(sum xxh3.Uint128) string {
	raw := sum.Bytes()
	return hex.EncodeToString(raw[:])
}

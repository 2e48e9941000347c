// Package fingerprint sums up what goes into a node's table, with no warehouse, so that a change can be noticed.
package fingerprint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"

	"runnel/analysis/jobspec"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/sql/syntax"
	"runnel/analysis/template/render"
)

// Sum is the fingerprint of one node.
type Sum struct {
	// Query covers the node's own SQL without comments, spacing and the case of bare words, and its declared types.
	Query string
	// All also covers its build config, its file of rows, the names of what it reads and the ephemeral models among those.
	All string
}

// Cache remembers sums for as long as their nodes live. The zero value is ready, and safe from any goroutine.
type Cache struct{ sums sync.Map }

// Of gives a node's sum.
func (c *Cache) Of(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) Sum {
	if s.Offline != nil {
		// A setting that holds the time of the run has not changed just because time has passed.
		s, node = s.Offline, cmp.Or(s.Offline.Node(node.ID), node)
	}
	sum := c.own(ctx, s, node)
	seen := map[project.ID]bool{node.ID: true}
	for pending := []*snapshot.Node{node}; len(pending) > 0; pending = pending[1:] {
		for _, parent := range s.Lookup(pending[0].Parents) {
			if !seen[parent.ID] && parent.Kind == project.Model && parent.Config().Materialized() == "ephemeral" {
				seen[parent.ID], pending = true, append(pending, parent)
				sum.All = Text(sum.All, c.own(ctx, s, parent).All)
			}
		}
	}
	return sum
}

func (c *Cache) own(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) Sum {
	key := weak.Make(node)
	if sum, found := c.sums.Load(key); found {
		return sum.(Sum)
	}
	sum := compute(ctx, s, node)
	if ctx.Err() == nil {
		c.sums.Store(key, sum)
		runtime.AddCleanup(node, c.sums.Delete, any(key))
	}
	return sum
}

func compute(ctx context.Context, s *snapshot.Snapshot, node *snapshot.Node) Sum {
	var query, rest []string
	for _, column := range node.Properties.Columns {
		if column.Type != "" {
			query = append(query, column.Name, column.Type)
		}
	}
	switch node.Kind {
	case project.Seed:
		rest = append(rest, file(s, node.File()))
	case project.Source:
		rest = append(rest, file(s, jobspec.ImportedFile(node)))
	default:
		for _, incremental := range []bool{false, true} {
			output := render.Render(ctx, s.Project, s.Macros, render.Request{Subject: node.Entry(), Graph: s.Graph(), Incremental: incremental})
			// Moving an input to another schema is no change to this query.
			own := output.SQL
			for _, table := range output.Tables {
				own, rest = strings.ReplaceAll(own, table.Written, table.Reference.LookupName()), append(rest, table.Written)
			}
			if query = append(query, strings.ReplaceAll(syntax.Compact(own, s.Project.Dialect.Grammar), "\r\n", "\n")); !output.AskedIncremental {
				break
			}
		}
	}
	return Sum{Text(query...), Text(slices.Concat(query, rest, settings(node.Config()))...)}
}

// Text sums some strings.
func Text(parts ...string) string { return digits(xxh3.HashString128(fmt.Sprintf("%q", parts))) }

func digits(sum xxh3.Uint128) string {
	raw := sum.Bytes()
	return hex.EncodeToString(raw[:])
}

var (
	// labels change nothing in a table.
	labels = []string{"tags", "meta", "docs", "description", "group", "access", "enabled", "full_refresh", "freshness", "replay_on_change"}
	// ownKeys are the build settings that a dbt project may keep under meta.
	ownKeys = []string{
		"cursor", "cursor_type", "cursor_grain", "cursor_inputs", "cursor_start", "cursor_end", "cursor_watermark_mode",
		"lookback", "batch_size", "incremental_mode", "microbatch_strategy", "replace_key", "import",
	}
)

func settings(config project.Config) (lines []string) {
	add := func(key string, value any) {
		if encoded, _ := json.Marshal(value); value != nil {
			lines = append(lines, key+"="+strings.ReplaceAll(string(encoded), `\r\n`, `\n`))
		}
	}
	for _, entry := range config.Map {
		if !slices.Contains(labels, entry.Key) && !slices.Contains(ownKeys, entry.Key) {
			add(entry.Key, entry.Value)
		}
	}
	for _, key := range ownKeys {
		add(key, config.Own(key))
	}
	slices.Sort(lines)
	return lines
}

// file sums a file's bytes, less carriage returns, so that checkouts on any system agree. It is "" for no file.
func file(s *snapshot.Snapshot, path string) string {
	reader, err := s.Files.Open(path)
	if err != nil {
		return ""
	}
	defer reader.Close()
	hash := withoutReturns{xxh3.New()}
	if _, err := io.Copy(hash, reader); err != nil {
		return ""
	}
	return digits(hash.sum.Sum128())
}

type withoutReturns struct{ sum *xxh3.Hasher }

func (w withoutReturns) Write(chunk []byte) (int, error) {
	for part := range bytes.SplitSeq(chunk, []byte("\r")) {
		_, _ = w.sum.Write(part) // A hash never fails.
	}
	return len(chunk), nil
}

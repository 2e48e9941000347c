package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"runnel/analysis/diag"
	"runnel/analysis/snapshot"
	"runnel/runner/cursor"
	"runnel/runner/duration"
)

func hasFreshness(node *snapshot.Node) bool {
	return node.Source != nil && (freshnessLimit(node, "warn_after") > 0 || freshnessLimit(node, "error_after") > 0)
}

func freshnessLimit(source *snapshot.Node, key string) time.Duration {
	periods := map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": duration.Day}
	limit := source.Source.Freshness.Map(key)
	return time.Duration(limit.Int("count", 0)) * periods[limit.String("period")]
}

func (w *work) checkFreshness(ctx context.Context) error {
	query, err := w.newestRowSQL(ctx)
	if err != nil {
		return err
	}
	cell, err := w.session.Value(ctx, query)
	if err != nil {
		return err
	}
	age, finding := time.Duration(1<<63-1), "it has no rows"
	if cell != nil {
		newest, err := positionOf(cursor.Second, cell)
		if err != nil {
			return failAt(w.node, diag.BadValue, "The time of the newest row of '%s' can't be read: %v", w.node.DisplayName(), err)
		}
		age = max(time.Since(newest.Time()), 0)
		finding = fmt.Sprintf("its newest row is %s old", duration.Period{Fixed: age})
	}
	if limit := freshnessLimit(w.node, "error_after"); limit > 0 && age > limit {
		return failAt(w.node, diag.TestFailed, "'%s' is not fresh: %s, and error_after is %s", w.node.DisplayName(), finding, duration.Period{Fixed: limit})
	}
	if limit := freshnessLimit(w.node, "warn_after"); limit > 0 && age > limit {
		w.warn(fmt.Sprintf("%s, and warn_after is %s", finding, duration.Period{Fixed: limit}))
	}
	w.result.Message = cmp.Or(w.result.Message, finding)
	return nil
}

func (w *work) newestRowSQL(ctx context.Context) (string, error) {
	if query := w.node.Config().String("loaded_at_query"); query != "" {
		return w.render(ctx, rendering{template: setting(w.node, "loaded_at_query", query)})
	}
	source := w.node.Source
	if source.LoadedAtField == "" {
		return "", failAt(w.node, diag.BadValue, "The freshness of '%s' needs loaded_at_field or loaded_at_query", w.node.DisplayName())
	}
	from, err := w.relationSQL(ctx, w.node)
	return fmt.Sprintf("select max(%s) from %s where %s", source.LoadedAtField, from, cmp.Or(source.Freshness.String("filter"), "true")), err
}

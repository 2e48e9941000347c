package verify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"runnel/analysis/cursor"
	"runnel/analysis/dbtnode"
	"runnel/analysis/diag"
	"runnel/analysis/duration"
	"runnel/analysis/snapshot"
	"runnel/runner/attempt"
	"runnel/runner/cursorsql"
	"runnel/runner/engine"
	"runnel/runner/outcome"
)

// HasFreshness reports whether the node is a source with a limit on its age.
func HasFreshness(node *snapshot.Node) bool {
	if node.Source == nil {
		return false
	}
	_, warns := freshnessLimit(node, "warn_after")
	_, fails := freshnessLimit(node, "error_after")
	return warns || fails
}

var freshnessPeriods = map[string]time.Duration{"minute": time.Minute, "hour": time.Hour, "day": duration.Day}

// freshnessLimit reads a limit that has both a count and a period. As in dbt, the count may be 0.
func freshnessLimit(source *snapshot.Node, key string) (limit time.Duration, isSet bool) {
	written := source.Source.Freshness.Map(key)
	count, period := written.Int("count", -1), freshnessPeriods[written.String("period")]
	return time.Duration(count) * period, count >= 0 && period > 0
}

func (c checker) checkFreshness(ctx context.Context) error {
	c.Result.Freshness = &dbtnode.Freshness{}
	cell, err := c.newestRow(ctx)
	if err != nil {
		return err
	}
	age, finding := time.Duration(math.MaxInt64), "it has no rows"
	if cell != nil {
		newest, err := cursorsql.PositionOf(cursor.Second, cell)
		if err != nil {
			return outcome.FailAt(c.Node, diag.BadValue, "The time of the newest row of '%s' can't be read: %v", c.Node.DisplayName(), err)
		}
		age, c.Result.Freshness.Newest = max(time.Since(newest.Time()), 0), newest.Time()
		finding = fmt.Sprintf("its newest row is %s old", duration.Period{Fixed: age})
	}
	c.Result.Freshness.At = time.Now()
	if limit, isSet := freshnessLimit(c.Node, "error_after"); isSet && age > limit {
		return outcome.FailAt(c.Node, diag.TestFailed, "'%s' is not fresh: %s, and error_after is %s", c.Node.DisplayName(), finding, duration.Period{Fixed: limit})
	}
	if limit, isSet := freshnessLimit(c.Node, "warn_after"); isSet && age > limit {
		c.Warn(fmt.Sprintf("%s, and warn_after is %s", finding, duration.Period{Fixed: limit}))
	}
	c.Result.Message = cmp.Or(c.Result.Message, finding)
	return nil
}

// newestRow is the time of the source's newest row or, with no way to find that, the time when its table last changed.
func (c checker) newestRow(ctx context.Context) (any, error) {
	hasNoField := c.Node.Source.LoadedAtField == "" && c.Node.Config().String("loaded_at_query") == ""
	switch {
	case hasNoField && c.DB.DatesChanges():
		return c.Session.LastChanged(ctx, c.Node.Relation())
	case hasNoField && c.DB.DbtWrites:
		return nil, engine.LeaveToDbt("Runnel can't tell when a table of %s last changed", c.DB.Dialect.Title)
	}
	query, err := c.newestRowSQL(ctx)
	if err != nil {
		return nil, err
	}
	return c.Session.Value(ctx, query)
}

func (c checker) newestRowSQL(ctx context.Context) (string, error) {
	if query := c.Node.Config().String("loaded_at_query"); query != "" {
		return c.Render(ctx, attempt.Rendering{Template: attempt.Setting(c.Node, "loaded_at_query", query)})
	}
	source := c.Node.Source
	if source.LoadedAtField == "" {
		return "", outcome.FailAt(c.Node, diag.BadValue, "The freshness of '%s' needs loaded_at_field or loaded_at_query", c.Node.DisplayName())
	}
	from, err := c.RelationSQL(ctx, c.Node)
	return fmt.Sprintf("select max(%s) from %s where %s", source.LoadedAtField, from, cmp.Or(source.Freshness.String("filter"), "true")), err
}

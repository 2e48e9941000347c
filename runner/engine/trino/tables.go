package trino

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
	"runnel/runner/engine"
)

// CreateTableSQL leaves out the location, which is for the published table and not for one that is staged.
func (cluster) CreateTableSQL(name string, layout engine.Layout) string {
	return "create table " + name + with(withoutLocation(layout.Properties))
}

func withoutLocation(properties data.Map) data.Map {
	return slices.DeleteFunc(slices.Clone(properties), func(property data.Entry) bool { return property.Key == "location" })
}

func with(properties data.Map) string {
	if len(properties) == 0 {
		return ""
	}
	items := make([]string, len(properties))
	for i, property := range properties {
		items[i] = property.Key + " = " + data.String(property.Value)
	}
	return " with (" + strings.Join(items, ", ") + ")"
}

// Publish copies over an existing table with one statement, since two renames would leave a moment with no table.
func (cluster) Publish(ctx context.Context, s *engine.Session, staged, destination project.Relation, layout engine.Layout) error {
	kind, err := s.Kind(ctx, destination)
	if err != nil {
		return err
	}
	if kind == engine.View || kind == engine.MaterializedView {
		if err := s.Drop(ctx, destination); err != nil {
			return err
		}
	}
	// A rename spares the copy, but a catalog may refuse one, as the file metastore does where a table once was.
	mayRename := kind != engine.Table && layout.Properties.Get("location") == nil
	if mayRename && s.Rename(ctx, engine.Table, staged, destination) == nil {
		return nil
	}
	return s.ExecAll(ctx,
		fmt.Sprintf("create or replace table %s%s as select * from %s", s.Name(destination), with(layout.Properties), s.Name(staged)),
		"drop table "+s.Name(staged))
}

func (cluster) ReplaceView(ctx context.Context, s *engine.Session, view project.Relation, query string, layout engine.Layout) error {
	options := ""
	if layout.ViewSecurity != "" {
		options = " security " + layout.ViewSecurity
	}
	return replaceView(ctx, s, engine.View, view, options, query)
}

func (cluster) ReplaceMaterializedView(ctx context.Context, s *engine.Session, view project.Relation, query string, layout engine.Layout, _ bool) error {
	options := with(layout.Properties)
	if layout.GracePeriod != "" {
		options = " grace period " + layout.GracePeriod + options
	}
	if err := replaceView(ctx, s, engine.MaterializedView, view, options, query); err != nil {
		return err
	}
	// Until it is refreshed, its readers get the rows of its query.
	return s.ExecAll(ctx, "refresh materialized view "+s.Name(view))
}

func replaceView(ctx context.Context, s *engine.Session, kind engine.Kind, view project.Relation, options, query string) error {
	create := func(ctx context.Context, kind engine.Kind, name project.Relation, options string) error {
		_, err := s.ExecQuery(ctx, fmt.Sprintf("create or replace %s %s%s as", kind, s.Name(name), options), query)
		return err
	}
	was, err := s.Kind(ctx, view)
	if err != nil {
		return err
	}
	if was == kind || was == engine.Missing {
		return create(ctx, kind, view, options)
	}
	// What has the name goes only once the query is known to be good.
	staged := s.Aside(view, "view")
	if err := create(ctx, engine.View, staged, ""); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.ExecAll(ctx, "drop view "+s.Name(staged), fmt.Sprintf("drop %s %s", was, s.Name(view))); err != nil {
		return err
	}
	return create(ctx, kind, view, options)
}

// property finds a line of the WITH clause that ends SHOW CREATE TABLE.
var property = regexp.MustCompile(`(?m)^   (\w+) = (.*?),?$`)

func (cluster) Belongings(ctx context.Context, s *engine.Session, table project.Relation) (had engine.Belongings, err error) {
	value, err := s.Value(ctx, "show create table "+s.Name(table))
	if err != nil {
		return had, err
	}
	definition := value.(string)
	if at := strings.LastIndex(definition, "\nWITH (\n"); at >= 0 {
		for _, match := range property.FindAllStringSubmatch(definition[at:], -1) {
			had.Layout.Properties = had.Layout.Properties.With(match[1], match[2])
		}
	}
	had.Layout.Properties = withoutLocation(had.Layout.Properties) // A table that is replaced stays where it is.
	if had.Items, err = s.CommentBelongings(ctx, table); err != nil {
		return had, err
	}
	grants, err := s.ListBelongings(ctx, fmt.Sprintf(
		"select '', 'grant ' || privilege_type || ' on ' || %s || ' to ' || %s || if(is_grantable = 'YES', ' with grant option', ''), '', true %s",
		quote(s.Name(table)), granteeSQL, privilegesOf(table)))
	had.Items = append(grants, had.Items...)
	return had, err
}

const granteeSQL = `if(grantee_type = 'ROLE', 'role ', '') || '"' || replace(grantee, '"', '""') || '"'`

// privilegesOf is the FROM and WHERE of a relation's grants, less the session's own.
func privilegesOf(r project.Relation) string {
	return fmt.Sprintf("from %s.information_schema.table_privileges where table_schema = %s and table_name = %s"+
		" and not (grantee_type = 'USER' and grantee = lower(current_user))", quoteName(r.Database), quote(r.Schema), quote(r.Identifier))
}

func (cluster) GrantsSQL(r project.Relation) string {
	return "select lower(privilege_type), " + granteeSQL + " " + privilegesOf(r)
}

// Grantee quotes a name, as dbt-trino does. USER or ROLE may stand before it.
func (cluster) Grantee(written string) string {
	name := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(written)), "user ")
	name, isRole := strings.CutPrefix(name, "role ")
	if !strings.HasPrefix(name, `"`) {
		name = quoteName(name)
	}
	if isRole {
		return "role " + name
	}
	return name
}

func tableCommentSQL(r project.Relation) string {
	return fmt.Sprintf("select comment from system.metadata.table_comments where catalog_name = %s and schema_name = %s and table_name = %s",
		quote(r.Database), quote(r.Schema), quote(r.Identifier))
}

func (cluster) CommentsSQL(r project.Relation) string {
	return fmt.Sprintf("select '', comment from (%s) union all select column_name, comment from %s.information_schema.columns"+
		" where table_schema = %s and table_name = %s", tableCommentSQL(r), quoteName(r.Database), quote(r.Schema), quote(r.Identifier))
}

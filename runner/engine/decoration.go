package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"runnel/analysis/project"
)

// Grant is a privilege, in lower case, and the SQL that names who has it.
type Grant struct{ Privilege, Grantee string }

// Grants lists those of a relation that the session may revoke.
func (s *Session) Grants(ctx context.Context, relation project.Relation) (grants []Grant, err error) {
	found, err := s.pairs(ctx, s.driver.GrantsSQL(s.Stored(relation)))
	for _, pair := range found {
		grants = append(grants, Grant{pair.name, pair.value})
	}
	return grants, err
}

// SetGrants gives a relation the wanted grants, with grantees as a project writes them. With only, it revokes all others.
// On an engine with no users it does nothing.
func (s *Session) SetGrants(ctx context.Context, relation project.Relation, wanted []Grant, only bool) (err error) {
	if s.driver.GrantsSQL(s.Stored(relation)) == "" {
		return nil
	}
	var held, spelled []Grant
	if only {
		if held, err = s.Grants(ctx, relation); err != nil {
			return err
		}
	}
	for _, grant := range wanted {
		privilege := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(grant.Privilege)), " privileges")
		spelled = append(spelled, Grant{privilege, s.driver.Grantee(grant.Grantee)})
	}
	var statements []string
	for _, grant := range held {
		if !slices.Contains(spelled, grant) && !slices.Contains(spelled, Grant{"all", grant.Grantee}) {
			statements = append(statements, fmt.Sprintf(s.Revoke, grant.Privilege, s.Name(relation), grant.Grantee))
		}
	}
	for _, grant := range spelled {
		if !slices.Contains(held, grant) {
			statements = append(statements, s.GrantSQL(relation, grant))
		}
	}
	return s.ExecAll(ctx, statements...)
}

// GrantSQL is the statement of a grant.
func (d *Database) GrantSQL(relation project.Relation, grant Grant) string {
	if grant.Privilege == "all" {
		grant.Privilege = "all privileges"
	}
	return fmt.Sprintf("grant %s on %s to %s", grant.Privilege, d.Name(relation), grant.Grantee)
}

// Comments are a relation's, by the stored name of each column. The relation's own has the name "".
type Comments map[string]string

// Comments reads those that a relation has.
func (s *Session) Comments(ctx context.Context, relation project.Relation) (Comments, error) {
	found, err := s.pairs(ctx, s.driver.CommentsSQL(s.Stored(relation)))
	comments := Comments{}
	for _, pair := range found {
		comments[pair.name] = pair.value
	}
	return comments, err
}

// SetComments writes the wanted comments that differ from those that the relation has. An empty one removes its comment.
// On an engine with no comments it does nothing.
func (s *Session) SetComments(ctx context.Context, kind Kind, relation project.Relation, has, wanted Comments) error {
	if s.driver.CommentsSQL(s.Stored(relation)) == "" {
		return nil
	}
	for _, column := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[column] == has[column] {
			continue
		}
		if err := s.ExecAll(ctx, s.commentSQL(kind, relation, column, wanted[column])); err != nil {
			return err
		}
	}
	return nil
}

func (d *Database) commentSQL(kind Kind, relation project.Relation, column, comment string) string {
	subject, value := string(kind)+" "+d.Name(relation), "null"
	if column != "" {
		subject = "column " + d.Name(relation) + "." + d.Dialect.QuoteIdent(column)
	}
	if comment != "" {
		value = d.Dialect.QuoteString(comment)
	}
	return "comment on " + subject + " is " + value
}

// CommentBelongings gives a table's comments as belongings. It is for the packages of engines.
func (s *Session) CommentBelongings(ctx context.Context, table project.Relation) (items []Belonging, err error) {
	comments, err := s.Comments(ctx, table)
	for column, comment := range comments {
		if comment != "" {
			items = append(items, Belonging{Restore: s.commentSQL(Table, table, column, comment), Uses: s.Dialect.QuoteIdent(column)})
		}
	}
	return items, err
}

// Index is an entry of a model's indexes. Its columns are SQL.
type Index struct {
	Columns []string
	Unique  bool
	// Method is "" for the engine's usual one.
	Method string
}

// CreateIndexes gives a table indexes, where the engine's dbt adapter does.
func (s *Session) CreateIndexes(ctx context.Context, table project.Relation, indexes []Index) error {
	for _, index := range indexes {
		statement := s.driver.IndexSQL(s.Stored(table), index)
		if statement == "" {
			continue
		}
		if err := s.ExecAll(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// SQL is the usual CREATE INDEX. name and table are SQL, and the name may be empty.
func (i Index) SQL(name, table string) string {
	unique, method := "", ""
	if i.Unique {
		unique = "unique "
	}
	if i.Method != "" {
		method = " using " + i.Method
	}
	return fmt.Sprintf("create %sindex %s on %s%s (%s)", unique, name, table, method, strings.Join(i.Columns, ", "))
}

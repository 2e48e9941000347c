package jobspec

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"runnel/analysis/data"
	"runnel/analysis/duration"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/analysis/template/render"
	"runnel/analysis/text"
	y "runnel/analysis/yamldoc"
)

// Assertion is one entry of a validate or verify target.
type Assertion struct {
	Name   string
	Fields *y.Node
}

// Assertions lists a target's assertions, which may be a mapping or a list.
func Assertions(target *y.Node) (all []Assertion) {
	written := target.Get("assertions")
	for name, fields := range written.Entries {
		all = append(all, Assertion{name.Text, fields})
	}
	if written.Is(y.List) {
		for i, fields := range written.Items() {
			all = append(all, Assertion{cmp.Or(fields.Get("name").String(), fmt.Sprint("assertion ", i+1)), fields})
		}
	}
	return all
}

func rowsIn(entry *y.Node) *y.Node {
	return cmp.Or(entry.Get("mapping"), entry.Get("input"), entry.Get("source"))
}

// RowsOf gives the node whose rows a target or an assertion reads, or nil.
func RowsOf(s *snapshot.Snapshot, target *snapshot.Node, entry *y.Node) *snapshot.Node {
	return namedBy(s, target, rowsIn(entry))
}

func namedBy(s *snapshot.Snapshot, target *snapshot.Node, dataset *y.Node) *snapshot.Node {
	if name := nameIn(dataset); name != nil && !hasVariables(name.Text) {
		return FindRelation(s, target, name.Text)
	}
	return nil
}

// ColumnsIn lists the names of columns of its rows that a target or an assertion gives outside SQL.
func ColumnsIn(entry *y.Node) []*y.Node {
	names := slices.Concat(entry.Get("columns").Items(), entry.Get("mergeKey").Items(), entry.Get("key").Items())
	return slices.DeleteFunc(names, func(name *y.Node) bool { return !name.Is(y.Scalar) || hasVariables(name.Text) })
}

// ColumnTest is one line of a columns assertion. A column must have one of Types, if there are any.
type ColumnTest struct {
	Column string
	Absent bool
	Types  []string
}

var (
	columnTest = regexp.MustCompile(`(?i)^\s*(.+?)\s+is\s+(?:present|(absent)|of\s+type\s+(.+?))\s*$`)
	typeInList = regexp.MustCompile(`[^,()\s][^,()]*(?:\([^)]*\)[^,()]*)?`)
)

// ParseColumnTest reads a line of a columns assertion.
func ParseColumnTest(written string) (ColumnTest, error) {
	match := columnTest.FindStringSubmatch(written)
	if match == nil {
		return ColumnTest{}, fmt.Errorf("'%s' must be NAME IS PRESENT, NAME IS ABSENT or NAME IS OF TYPE (a, b)", written)
	}
	return ColumnTest{match[1], match[2] != "", typeInList.FindAllString(match[3], -1)}, nil
}

// ParseDuration reads a positive duration written as 90s, "5 minutes" or PT5M.
func ParseDuration(written string) (time.Duration, error) {
	period, err := duration.ParseAny(written)
	if err != nil || period.IsZero() {
		return 0, fmt.Errorf("'%s' is no duration such as 30s, 5m or P7D", written)
	}
	return period.Length(), nil
}

// Setting renders the Jinja in a part of runnel.yml, where secrets come from the environment.
func Setting(p *project.Project, value any) (_ any, err error) {
	switch value := value.(type) {
	case string:
		scope := render.Scope{Target: p.Target.Public, Vars: p.Root().Vars, Env: p.Options.Env, ProjectName: p.Name, Secrets: true}
		return expandKnown(scope, text.Excerpt{Text: value})
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = Setting(p, value[i])
		}
		return items, err
	case data.Map:
		entries := slices.Clone(value)
		for i := 0; i < len(value) && err == nil; i++ {
			entries[i].Value, err = Setting(p, value[i].Value)
		}
		return entries, err
	}
	return value, nil
}

func expandKnown(scope render.Scope, source text.Excerpt) (any, error) {
	value, problems := render.Expand(scope, source)
	if len(problems) > 0 {
		return nil, errors.New(problems[0].Message)
	}
	if unknown, isUnknown := value.(data.Unknown); isUnknown {
		return nil, errors.New(unknown.Reason)
	}
	return value, nil
}

package sqlbuild

import "testing"

func TestASourceExpressionMayStartWithAComment(t *testing.T) {
	for expression, isQuery := range map[string]bool{
		"select 1": true, " ( (with a as (select 1) from a))": true, "-- Typed in.\nselect 1": true, "/* Typed\nin. */ values (1)": true,
		"read_csv('a.csv')": false, "--file\nread_csv('a.csv')": false, "-- select one\nread_csv('a.csv')": false,
		"/* a */ read_csv('*/select')": false, "selected()": false,
	} {
		if startsQuery.MatchString(expression) != isQuery {
			t.Errorf("%q is a query: want %v", expression, isQuery)
		}
	}
}

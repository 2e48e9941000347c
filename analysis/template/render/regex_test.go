package render_test

import (
	"testing"

	"runnel/analysis/template/render"
)

func TestCompilingAPatternAgainKeepsItsFlags(t *testing.T) {
	w := newWorld("duckdb", "")
	model := w.model("m", "{% set re = modules.re %}{{ re.compile(re.compile('a', re.I)).findall('aA') }}")
	if got := w.render(model, render.Request{}).SQL; got != "['a', 'A']" {
		t.Errorf("got %q", got)
	}
}

package jinja_test

import (
	"testing"

	"runnel/analysis/template/jinja"
)

func TestUnwantedRenderEndsEarly(t *testing.T) {
	template, unwanted := jinja.Parse("model.sql", "{% for i in 'x' * 100000 %}{{ i }}{% endfor %}"), make(chan struct{})
	steps := func() (taken int) {
		jinja.Run(template, &host{}, func(s *jinja.State) jinja.Value {
			s.Spend(1) // The first look at the limits is past.
			s.GiveUpWhen(unwanted)
			s.Include(template)
			taken = s.Steps()
			return nil
		})
		return taken
	}
	whole := steps()
	close(unwanted)
	if early := steps(); early > whole/2 {
		t.Errorf("it took %d of %d steps", early, whole)
	}
}

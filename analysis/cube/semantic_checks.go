package cube

import (
	"slices"
	"strings"

	"runnel/analysis/diag"
	"runnel/analysis/project"
	"runnel/analysis/text"
	"runnel/analysis/yamldoc"
)

// checkSemanticModel reports what dbt's own validation refuses in a semantic model's entities and times.
func (r *reader) checkSemanticModel(model *project.Resource, entry *yamldoc.Node) {
	if !model.Config.Enabled() {
		return
	}
	var times []string
	for _, dimension := range entry.Get("dimensions").Items() {
		if keyword(dimension, "type") == Time {
			times = append(times, keyword(dimension, "name"))
		}
	}
	usual := entry.Get("defaults").Get("agg_time_dimension")
	r.checkTimeDimension(usual, times)
	for _, measure := range entry.Get("measures").Items() {
		own := measure.Get("agg_time_dimension")
		if own == nil && usual == nil {
			r.refusef(measure.Get("name").Location(), "The measure '%s' needs an agg_time_dimension, of its own or under defaults", measure.Get("name"))
		}
		r.checkTimeDimension(own, times)
	}
	isPrimary := func(entity *yamldoc.Node) bool {
		return keyword(entity, "type") == "primary" || entity.Get("type").IsTemplate()
	}
	hasPrimary := entry.Get("primary_entity") != nil || slices.ContainsFunc(entry.Get("entities").Items(), isPrimary)
	if len(entry.Get("dimensions").Items()) > 0 && !hasPrimary {
		r.refusef(model.Location, "The semantic model '%s' has dimensions, so it needs a primary entity", model.Name)
	}
}

func (r *reader) checkTimeDimension(name *yamldoc.Node, times []string) {
	if !plainName.MatchString(name.String()) || slices.Contains(times, strings.ToLower(name.Text)) {
		return
	}
	d := diag.Errorf(diag.UnknownMember, name.Location(), "The semantic model has no time dimension '%s'", name.Text)
	r.problems = append(r.problems, d.Suggest(name.Text, name.Span, slices.Values(times)))
}

// refusef only warns, since dbt checks semantic models only in a project that has a metric too.
func (r *reader) refusef(at text.Location, format string, args ...any) {
	r.problems = append(r.problems, diag.Warningf(diag.DbtRefuses, at, format, args...))
}

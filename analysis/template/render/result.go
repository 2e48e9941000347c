package render

import (
	"time"

	"runnel/analysis/data"
	"runnel/analysis/dbtnode"
	"runnel/analysis/template/jinja"
)

// Results is the value of an end hook's `results` in Run.Variables.
type Results []*dbtnode.Result

func (r *renderer) resultList(results Results) *jinja.List {
	list := jinja.NewList()
	for _, result := range results {
		var in *zone
		if result.Freshness != nil {
			in = utc
		}
		for projected := range r.view().All(result.Entry) {
			of := &node{Node: projected, role: asObject}
			if projected.HasSQL() {
				of.added = dbtnode.Compiled(result.SQL)
			}
			fields := result.Fields(func(at time.Time) any { return newMoment(at.Truncate(time.Microsecond), in) })
			list.Items = append(list.Items, &runResult{result, of, dictFrom(fields.With("timing", timingObjects(result, fields)))})
		}
	}
	return list
}

// timingObjects gives each step of a result's timing its to_dict, in which times are text.
func timingObjects(result *dbtnode.Result, fields data.Map) (steps []any) {
	asText := data.List(result.Fields(timestampText).Get("timing"))
	for i, step := range data.List(fields.Get("timing")) {
		object := &module{name: "TimingInfo", attrs: map[string]jinja.Value{"to_dict": constant(jinja.FromData(asText[i]))}}
		for _, field := range step.(data.Map) {
			object.attrs[field.Key] = field.Value
		}
		steps = append(steps, object)
	}
	return steps
}

func timestampText(at time.Time) any { return dbtnode.Timestamp(at) }

func dictFrom(fields data.Map) *jinja.Dict { return jinja.FromData(fields).(*jinja.Dict) }

// runResult is an item of `results`.
type runResult struct {
	*dbtnode.Result
	node   *node
	fields *jinja.Dict
}

func (*runResult) TypeName() string { return "RunResult" }

func (result *runResult) Attr(_ *jinja.State, name string) (jinja.Value, bool) {
	switch name {
	case "node":
		return result.node, true
	case "skipped":
		return result.Status == "skipped", true
	case "agate_table":
		return nil, true
	case "to_dict":
		return jinja.NewFunc(func(*jinja.Call) jinja.Value {
			dict := dictFrom(result.Fields(timestampText))
			dict.Set("node", result.node.asPlainDict())
			return dict
		}), true
	}
	return result.fields.Field(name)
}

func (result *runResult) Item(s *jinja.State, key jinja.Value) (jinja.Value, bool) {
	return result.Attr(s, s.Str(key))
}

package dbtnode

import (
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

var genericTestFields = []field{
	{"column_name", (*Node).testedColumn}, {"file_key_name", (*Node).fileKeyName}, {"attached_node", (*Node).attachedNode},
	{"test_metadata", func(n *Node) any { return testMetadata(n.Resource.Test) }},
}

func testMetadata(test *project.GenericTest) data.Map {
	var arguments data.Map
	if test.Column != "" {
		arguments = data.Of("column_name", test.Column)
	}
	subject := "ref('" + test.Subject.Name + "')"
	if test.Subject.Kind == project.Source {
		subject = "source('" + test.Subject.Group + "', '" + test.Subject.Name + "')"
	} else if test.Subject.Version != "" {
		subject = "ref('" + test.Subject.Name + "', version='" + test.Subject.Version + "')"
	}
	arguments = updated(arguments, test.Arguments, data.Of("model", "{{ get_where_subquery("+subject+") }}"))
	return data.Of("name", test.Macro, "kwargs", arguments, "namespace", orNone(test.Namespace))
}

// testedColumn is the column that the test is listed under. One that is only an argument does not count.
func (n *Node) testedColumn() any {
	if test := n.Resource.Test; test.UnderColumn {
		return test.Column
	}
	return nil
}

// tested is the model, seed or snapshot that a generic test is about, or nil.
func (n *Node) tested() *Entry {
	test := n.Resource.Test
	if test == nil || test.Subject.Kind == project.Source || n.view.Graph == nil {
		return nil
	}
	return n.view.Graph.Resolve(n.Resource, &test.Subject)
}

func (n *Node) attachedNode() any {
	if tested := n.tested(); tested != nil {
		return ID(tested.Resource)
	}
	return nil
}

// group is, for a generic test, that of what it tests.
func (n *Node) group() any {
	if tested := n.tested(); tested != nil {
		return tested.Config.Get("group")
	}
	return n.Setting("group")
}

func (n *Node) fileKeyName() any {
	subject := n.Resource.Test.Subject
	if subject.Kind == project.Source {
		return "sources." + subject.Group
	}
	kind := project.Model
	if tested := n.tested(); tested != nil {
		kind = tested.Resource.Kind
	}
	return string(kind) + "s." + subject.Name
}

// testCall is the template that dbt writes for a generic test.
func (n *Node) testCall() string {
	test := n.Resource.Test
	call := "{{ " + strings.TrimPrefix(test.Namespace+".test_"+test.Macro, ".") + "(**_dbt_generic_test_kwargs) }}"
	var settings []string
	for _, setting := range updated(nil, n.Resource.Written.Config) {
		value := str(setting.Value)
		if _, isString := setting.Value.(string); isString {
			value = `"` + strings.ReplaceAll(value, `"`, `\"`) + `"`
		}
		settings = append(settings, setting.Key+"="+value)
	}
	if settings == nil {
		return call
	}
	return call + "{{ config(" + strings.Join(settings, ",") + ") }}"
}

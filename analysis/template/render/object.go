package render

import "runnel/analysis/template/jinja"

// getter gives an object a dict's get method.
func getter(object jinja.Indexable, name string) (jinja.Value, bool) {
	if name != "get" {
		return nil, false
	}
	return jinja.NewFunc(func(c *jinja.Call) jinja.Value {
		if value, found := object.Item(c.State, c.Need(0, "key")); found {
			return value
		}
		if unknown := c.UnknownIn(c.Need(0, "key")); unknown != nil {
			return unknown
		}
		return c.Arg(1, "default", nil)
	}), true
}

// lazyDict is a dict whose items are made when they are read.
type lazyDict interface {
	jinja.Indexable
	jinja.Mapping
}

// dictMethod gives an object all of a dict's methods. Only get spares it from making every item.
func dictMethod(s *jinja.State, object lazyDict, name string) (jinja.Value, bool) {
	switch name {
	case "keys", "values", "items", "copy", "update", "pop", "setdefault":
		return s.Attr(object.AsDict(s), name), true
	}
	return getter(object, name)
}

func dictOf(s *jinja.State, object jinja.Indexable, keys []string) *jinja.Dict {
	dict := jinja.NewDict()
	s.Spend(len(keys))
	for _, key := range keys {
		if value, found := object.Item(s, key); found {
			dict.Set(key, value)
		}
	}
	return dict
}

// module is an object with fixed attributes, shared by all renders.
type module struct {
	name  string
	attrs map[string]jinja.Value
	// call makes the object callable, as a class is.
	call *jinja.Func
	// other answers for attributes that are not listed.
	other func(s *jinja.State, name string) (jinja.Value, bool)
}

func (m *module) TypeName() string { return m.name }

func (m *module) Attr(s *jinja.State, name string) (jinja.Value, bool) {
	value, found := m.attrs[name]
	if !found && m.other != nil {
		return m.other(s, name)
	}
	return value, found
}

func (m *module) Call(c *jinja.Call) jinja.Value {
	if m.call == nil {
		return c.Fail("'%s' can't be called", m.name)
	}
	return m.call.Call(c)
}

// partial makes a module of which Runnel has only a part: the rest is Unknown rather than undefined.
func partial(name string, attrs map[string]jinja.Value) *module {
	return &module{name: name, attrs: attrs, other: func(_ *jinja.State, attr string) (jinja.Value, bool) {
		return unsupported(name + "." + attr), true
	}}
}

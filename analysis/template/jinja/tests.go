package jinja

import (
	"slices"
	"strings"
)

// typeTest makes a test of a value's type. A string with a hole in it is still a string.
func typeTest(holds func(v Value) bool) *method {
	return lenient(anyValue(func(c *Call, v Value) Value {
		if unknown, isUnknown := c.settle(v).(*Unknown); isUnknown {
			return unknown
		}
		return holds(v)
	}))
}

func named(types ...string) *method {
	return typeTest(func(v Value) bool { return slices.Contains(types, TypeName(v)) })
}

func operatorTest(op string) *method {
	return anyValue(func(c *Call, v Value) Value { return c.Operate(op, v, c.Need(0, "other")) })
}

func remainderTest(divisor func(c *Call) Value, remainder int64) *method {
	return anyValue(func(c *Call, v Value) Value { return c.Equal(c.Operate("%", v, divisor(c)), remainder) })
}

func is[T any](v Value) bool {
	_, ok := v.(T)
	return ok
}

// IsIterable reports whether a for loop can visit a value.
func IsIterable(v Value) bool {
	return is[string](v) || is[*List](v) || is[*Dict](v) || is[Iterable](v) || is[Mapping](v) || is[*Undefined](v)
}

func makeTests() methods {
	two := func(*Call) Value { return int64(2) }
	table := methods{
		"defined":   typeTest(func(v Value) bool { return !is[*Undefined](v) }),
		"undefined": typeTest(is[*Undefined]),
		"none":      typeTest(func(v Value) bool { return v == nil }),
		"true":      typeTest(func(v Value) bool { return v == true }),
		"false":     typeTest(func(v Value) bool { return v == false }),
		"callable":  typeTest(func(v Value) bool { return is[Callable](v) || is[*Undefined](v) }),
		"mapping":   typeTest(func(v Value) bool { return TypeName(v) == "dict" || is[Mapping](v) }),
		"iterable":  typeTest(IsIterable),
		"sequence": typeTest(func(v Value) bool {
			return IsIterable(v) && TypeName(v) != "set" && TypeName(v) != "generator"
		}),
		"string": named("str"), "boolean": named("bool"), "integer": named("int"), "float": named("float"),
		"number": named("int", "float", "bool", "Decimal"), "escaped": named(),
		"even": remainderTest(two, 0), "odd": remainderTest(two, 1),
		"divisibleby": remainderTest(func(c *Call) Value { return c.Need(0, "num") }, 0),
		"lower":       textual(stringMethods["islower"]), "upper": textual(stringMethods["isupper"]),
		"sameas": anyValue(func(c *Call, v Value) Value { return v == c.Need(0, "other") }),
		"filter": anyValue(func(c *Call, v Value) Value { return filters[c.Str(v)] != nil }),
		"test":   anyValue(func(c *Call, v Value) Value { return tests[c.Str(v)] != nil }),
	}
	for _, names := range []string{"== eq equalto", "!= ne", "< lt lessthan", "<= le", "> gt greaterthan", ">= ge", "in"} {
		spellings := strings.Fields(names)
		for _, name := range spellings {
			table[name] = operatorTest(spellings[0])
		}
	}
	return table
}

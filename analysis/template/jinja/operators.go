package jinja

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
)

func asInt(v Value) (int64, bool) {
	switch v := v.(type) {
	case int64:
		return v, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

func asBig(v Value) (*big.Int, bool) {
	if n, isInt := asInt(v); isInt {
		return big.NewInt(n), true
	}
	n, isBig := v.(*big.Int)
	return n, isBig
}

// AsFloat returns any number as a float.
func AsFloat(v Value) (float64, bool) {
	switch v := v.(type) {
	case float64:
		return v, true
	case *big.Int:
		f, _ := v.Float64()
		return f, true
	case *Decimal:
		return v.value.InexactFloat64(), true
	}
	n, isInt := asInt(v)
	return float64(n), isInt
}

func narrow(n *big.Int) Value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

func (s *State) unary(op string, v Value) Value {
	if op == "not" {
		return !s.Truth(v)
	}
	if f, isFloat := v.(float64); isFloat && op == "-" {
		return -f
	}
	if object, isOperand := v.(Operand); isOperand && op == "-" {
		return s.Operate("*", object, int64(-1))
	}
	return s.Operate(op, int64(0), v)
}

// Operate applies any binary operator but "and" and "or".
func (s *State) Operate(op string, a, b Value) Value {
	switch op {
	case "~":
		return s.concat(s.Str(s.watchBlank(a)), s.Str(s.watchBlank(b)))
	case "==":
		return s.Equal(a, b)
	case "!=":
		return !s.Equal(a, b)
	case "in":
		return s.contains(b, a)
	case "not in":
		return !s.contains(b, a)
	case "<":
		return s.Compare(a, b) < 0
	case "<=":
		return s.Compare(a, b) <= 0
	case ">":
		return s.Compare(a, b) > 0
	case ">=":
		return s.Compare(a, b) >= 0
	}
	if result, ok := s.arithmetic(op, a, b); ok {
		return result
	}
	if result, ok := s.combine(op, a, b); ok {
		return result
	}
	if result, ok := operateObjects(op, a, b); ok {
		return result
	}
	return s.mismatch(op, a, b)
}

func (s *State) concat(a, b string) Value {
	if !s.Afford(len(a) + len(b)) {
		return skipped
	}
	return a + b
}

func operateObjects(op string, a, b Value) (Value, bool) {
	if object, isOperand := a.(Operand); isOperand {
		if result, ok := object.Operate(op, b, false); ok {
			return result, true
		}
	}
	if object, isOperand := b.(Operand); isOperand {
		return object.Operate(op, a, true)
	}
	return nil, false
}

func (s *State) mismatch(op string, a, b Value) Value {
	if unknown := cmp.Or(s.UnknownIn(a), s.UnknownIn(b)); unknown != nil {
		return s.dependOn(unknown)
	}
	for _, operand := range []Value{a, b} {
		if undefined, isUndefined := operand.(*Undefined); isUndefined {
			return s.undefined(undefined)
		}
	}
	return s.Fail("'%s' does not work on %s and %s", op, TypeName(a), TypeName(b))
}

// combine applies an operator to strings and collections.
func (s *State) combine(op string, a, b Value) (Value, bool) {
	if _, countFirst := asInt(a); countFirst && op == "*" {
		a, b = b, a
	}
	_, isCount := asInt(b)
	switch a := a.(type) {
	case string:
		other, isString := b.(string)
		switch {
		case op == "+" && isString:
			return s.concat(a, other), true
		case op == "%":
			return s.percent(a, b), true
		case op == "*" && isCount:
			return s.repeat(a, s.intOr(b, 0)), true
		}
	case *List:
		if other, isList := b.(*List); isList && op == "+" && other.Kind == a.Kind && s.Spend(len(a.Items)+len(other.Items)) {
			return &List{Kind: a.Kind, Items: slices.Concat(a.Items, other.Items)}, true
		}
		if op == "*" && isCount && s.Spend(2*len(a.Items)*max(s.intOr(b, 0), 0)) {
			return &List{Kind: a.Kind, Items: slices.Repeat(a.Items, max(s.intOr(b, 0), 0))}, true
		}
	}
	// A dict's keys() are a list here, and subtract as a set does.
	if op == "-" && isCollection(a) && isCollection(b) {
		return s.filterSet(NewSet(s.Items(a)), NewSet(s.Items(b)), false), true
	}
	return nil, false
}

func isCollection(v Value) bool { return is[*List](v) || is[*Dict](v) }

func (s *State) repeat(piece string, count int) string {
	if count <= 0 || !s.Afford(len(piece)*count) {
		return ""
	}
	return strings.Repeat(piece, count)
}

func (s *State) arithmetic(op string, a, b Value) (Value, bool) {
	x, aIsNumber := AsFloat(a)
	y, bIsNumber := AsFloat(b)
	if !aIsNumber || !bIsNumber {
		return nil, false
	}
	if y == 0 && (op == "/" || op == "//" || op == "%") {
		return s.Fail("Division by zero"), true
	}
	if m, n, areDecimals := asDecimals(a, b); areDecimals {
		return s.decimalArithmetic(op, m, n), true
	}
	_, aIsFloat := a.(float64)
	_, bIsFloat := b.(float64)
	if aIsFloat || bIsFloat || op == "/" || op == "**" && y < 0 {
		return floatArithmetic(op, x, y), true
	}
	// Floats are exact on small whole numbers.
	if result := floatArithmetic(op, x, y); op != "**" && max(math.Abs(x), math.Abs(y), math.Abs(result)) < 1<<50 {
		return int64(result), true
	}
	m, _ := asBig(a)
	n, _ := asBig(b)
	bits := float64(m.BitLen() + n.BitLen())
	if op == "**" {
		bits = float64(m.BitLen()) * y
	}
	if s.Spend(int(min(bits, maxIntegerBits)) / 64); bits > maxIntegerBits {
		s.Exceed("A whole number has more than %d bits", maxIntegerBits)
		return skipped, true
	}
	return narrow(bigArithmetic(op, m, n)), true
}

func floatArithmetic(op string, x, y float64) float64 {
	switch op {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "**":
		return math.Pow(x, y)
	}
	remainder := math.Mod(x, y)
	if remainder != 0 && remainder < 0 != (y < 0) {
		remainder += y
	}
	if op == "%" {
		return remainder
	}
	return math.Round((x - remainder) / y)
}

func bigArithmetic(op string, m, n *big.Int) *big.Int {
	result := new(big.Int)
	switch op {
	case "+":
		return result.Add(m, n)
	case "-":
		return result.Sub(m, n)
	case "*":
		return result.Mul(m, n)
	case "**":
		return result.Exp(m, n, nil)
	}
	_, remainder := result.QuoRem(m, n, new(big.Int))
	if remainder.Sign()*n.Sign() < 0 {
		result.Sub(result, big.NewInt(1))
		remainder.Add(remainder, n)
	}
	if op == "%" {
		return remainder
	}
	return result
}

func compareNumbers(a, b Value) (int, bool) {
	x, aIsNumber := AsFloat(a)
	y, bIsNumber := AsFloat(b)
	if !aIsNumber || !bIsNumber {
		return 0, false
	}
	if m, n, areDecimals := asDecimals(a, b); areDecimals {
		return m.Cmp(n), true
	}
	if x == y && math.Abs(x) > 1<<50 {
		m, aIsWhole := asBig(a)
		if n, bIsWhole := asBig(b); aIsWhole && bIsWhole {
			return m.Cmp(n), true
		}
	}
	return cmp.Compare(x, y), true
}

// Equal is Python's ==.
func (s *State) Equal(a, b Value) bool {
	x, aIsString := a.(string)
	if y, bIsString := b.(string); aIsString && bIsString {
		s.steps += min(len(x), len(y)) / (64 * bulk)
		s.dependOn(cmp.Or(s.holeIn(x), s.holeIn(y)))
		return x == y
	}
	a, b = s.settle(a), s.settle(b)
	for _, operand := range [...]Value{a, b} {
		if unknown, isUnknown := operand.(*Unknown); isUnknown {
			s.dependOn(unknown)
		}
	}
	if order, areNumbers := compareNumbers(a, b); areNumbers {
		return order == 0
	}
	switch a := a.(type) {
	case *List:
		other, isList := b.(*List)
		return isList && a.Kind == other.Kind && s.nested(func() bool { return slices.EqualFunc(a.Items, other.Items, s.Equal) })
	case *Dict:
		other, isDict := b.(*Dict)
		return isDict && a.Len() == other.Len() && s.nested(func() bool {
			return !slices.ContainsFunc(a.entries, func(e Entry) bool {
				v, found := other.Get(e.Key)
				return !found || !s.Equal(e.Value, v)
			})
		})
	}
	_, bIsList := b.(*List)
	return !bIsList && hashKey(a) == hashKey(b)
}

func (s *State) nested(test func() bool) bool {
	if !s.descend() {
		return false
	}
	defer s.ascend()
	return test()
}

// Compare orders two values as Python's < does.
func (s *State) Compare(a, b Value) int {
	if order, areNumbers := compareNumbers(a, b); areNumbers {
		return order
	}
	switch a := a.(type) {
	case string:
		if other, isString := b.(string); isString {
			s.dependOn(cmp.Or(s.holeIn(a), s.holeIn(other)))
			return strings.Compare(a, other)
		}
	case *List:
		if other, isList := b.(*List); isList && s.descend() {
			defer s.ascend()
			return slices.CompareFunc(a.Items, other.Items, func(x, y Value) int {
				if s.Equal(x, y) {
					return 0
				}
				return s.Compare(x, y)
			})
		}
	}
	less, ok := operateObjects("<", a, b)
	switch {
	case !ok:
		s.mismatch("<", a, b)
	case less == true:
		return -1
	case !s.Equal(a, b):
		return 1
	}
	return 0
}

func (s *State) contains(collection, item Value) bool {
	switch collection := collection.(type) {
	case *Unknown:
		if collection.HoldsAll != nil && s.UnknownIn(item) == nil && s.Doubt() != collection && collection.HoldsAll() {
			return true
		}
	case string:
		part, isString := item.(string)
		if !isString {
			s.mismatch("in", item, collection)
			return false
		}
		if s.Afford(len(collection)); s.holeIn(collection) != nil || s.holeIn(part) != nil {
			s.mismatch("in", item, collection)
		}
		return strings.Contains(collection, part)
	case *Dict:
		s.dependOn(s.UnknownIn(item))
		return collection.find(item) >= 0
	case Indexable:
		if _, isIterable := collection.(Iterable); !isIterable {
			s.dependOn(s.UnknownIn(item))
			_, found := collection.Item(s, item)
			return found
		}
	}
	return s.indexOf(s.Items(collection), item) >= 0
}

func (s *State) indexOf(items []Value, item Value) int {
	return slices.IndexFunc(items, func(other Value) bool { return s.Equal(other, item) })
}

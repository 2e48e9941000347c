package types

import "cmp"

// wholeDigits are those that the signed integers need.
var wholeDigits = map[Kind]int{TinyInt: 3, SmallInt: 5, Integer: 10, BigInt: 19, HugeInt: 39}

// Holds reports whether one type has room for every value of another. It knows only the common ways to widen, so it
// may say no of a pair that fits, such as an unsigned integer in a wider one, or a date in a date.
func Holds(wide, narrow Type) bool {
	digits, scale := wide.Digits()
	needed, neededScale := narrow.Digits()
	whole, isWhole := wholeDigits[narrow.Kind()]
	if isWhole {
		needed, neededScale = whole, 0
	}
	isExact := isWhole || narrow.Kind() == Decimal && needed > 0
	switch wide.Kind() {
	case Text:
		return narrow.Kind() != Bytes && (wide.Length() == 0 || narrow.Length() > 0 && narrow.Length() <= wide.Length())
	case Timestamp:
		return narrow.Kind() == Date
	case Double:
		const digitsOfDouble = 15
		return narrow.Kind() == Real || isExact && needed <= digitsOfDouble
	case Decimal:
		return isExact && (digits == 0 || scale >= neededScale && digits-scale >= needed-neededScale)
	}
	return isWhole && wholeDigits[wide.Kind()] >= needed
}

// KeepsOrRefuses reports whether a column stores each value of another type as it is, or else fails.
// It is false where an engine would round a value, or cut it, in silence.
func KeepsOrRefuses(column, values Type) bool {
	to, from := column.Portable(), values.Portable()
	if to == Decimal && from == Decimal {
		precision, scale := column.Digits()
		_, needed := values.Digits()
		keepsAllPlaces := precision == 0 && column.Kind() == Decimal
		return keepsAllPlaces || scale >= needed
	}
	return to == from || from == BigInt && (to == Decimal || to == Double) || from == Date && to == Timestamp
}

// Portable is the widest kind like the type's that every engine has: one of Text, Bool, BigInt, Double, Decimal,
// Date, Time, Timestamp, TimestampTZ and Bytes. For any other type, such as a list or an interval, it is Other.
func (t Type) Portable() Kind {
	switch kind := t.Kind(); kind {
	case HugeInt, UBigInt, UHugeInt:
		return Decimal
	case TinyInt, SmallInt, Integer, UTinyInt, USmallInt, UInteger:
		return BigInt
	case Real:
		return Double
	case Text, Bool, BigInt, Double, Decimal, Date, Time, Timestamp, TimestampTZ, Bytes:
		return kind
	case Other:
		return cmp.Or(portableByName[t.shape().name], Other)
	}
	return Other
}

// portableByName are the types that are known only by name, and whose values are those of a common kind.
var portableByName = map[string]Kind{
	"TIMESTAMP_S": Timestamp, "TIMESTAMP_MS": Timestamp, "TIMESTAMP_NS": Timestamp, "TIMESTAMP_LTZ": TimestampTZ, "NAME": Text,
}

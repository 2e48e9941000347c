package jinja

// Value is a Python value.
type Value = any

// maxIntegerBits bounds whole numbers.
const maxIntegerBits = 1 << 14

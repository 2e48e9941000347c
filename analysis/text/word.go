package text

import "unicode/utf8"

// IsWordByte reports whether a byte can be part of a name that has no quotes.
func IsWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= utf8.RuneSelf
}

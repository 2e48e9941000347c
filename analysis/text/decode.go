package text

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the largest file that is analysed. Seeds are streamed and have no limit.
const MaxFileSize = 64 << 20

// ErrBinary says that a file holds NUL bytes.
var ErrBinary = errors.New("the file is binary, or UTF-16 with no byte order mark; save it as UTF-8")

// Decoder turns a file's bytes into UTF-8, following and dropping a byte order mark.
func Decoder() transform.Transformer { return unicode.BOMOverride(encoding.Nop.NewDecoder()) }

// Decode returns a file's text as an editor shows it. Line endings are kept.
// The text may share raw's memory, so the caller must not change raw afterwards.
func Decode(raw []byte) (string, error) {
	content, _, err := transform.String(Decoder(), unsafe.String(unsafe.SliceData(raw), len(raw)))
	if err != nil {
		return "", err
	}
	return content, Validate(content)
}

// Validate refuses content that is not text in UTF-8, naming the first line at fault.
func Validate(content string) error {
	if strings.IndexByte(content, 0) >= 0 {
		return ErrBinary
	}
	if utf8.ValidString(content) {
		return nil
	}
	valid, _, _ := strings.Cut(strings.ToValidUTF8(content, "\x00"), "\x00")
	return fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", NewLines(valid).Count())
}

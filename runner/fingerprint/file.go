package fingerprint

import (
	"bytes"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"runnel/analysis/snapshot"
)

// file sums a file's bytes less carriage returns, so that checkouts on any system agree, and apart from that the
// places of the returns that no line feed follows. Both are "" for no file.
func file(s *snapshot.Snapshot, path string) (content, loneReturns string) {
	reader, err := s.Files.Open(path)
	if err != nil {
		return "", ""
	}
	defer reader.Close()
	hash := &fileHash{content: xxh3.New(), loneReturns: xxh3.New()}
	if _, err := io.Copy(hash, reader); err != nil {
		return "", ""
	}
	return digits(hash.content.Sum128()), digits(hash.loneReturns.Sum128())
}

type fileHash struct {
	content, loneReturns *xxh3.Hasher
	length               int
	afterReturn          bool
}

func (h *fileHash) Write(chunk []byte) (int, error) {
	for rest := chunk; len(rest) > 0; {
		if h.afterReturn && rest[0] != '\n' {
			_, _ = fmt.Fprintln(h.loneReturns, h.length) // A hash never fails.
		}
		var part []byte
		part, rest, h.afterReturn = bytes.Cut(rest, []byte("\r"))
		_, _ = h.content.Write(part)
		h.length += len(part)
	}
	return len(chunk), nil
}

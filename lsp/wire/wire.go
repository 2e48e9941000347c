// Package wire makes the JSON-RPC connection that the server and its test client share.
package wire

import (
	"bufio"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// MaxMessageSize is the largest message that is read. It has room for the largest file that is analysed, escaped.
const MaxMessageSize = 128 << 20

// NewConn speaks LSP's base protocol. A message past MaxMessageSize is skipped unread, and tooLarge gets its size.
// protocol.NewServer is no substitute: it reorders notifications, and hangs up on one that it doesn't know.
func NewConn(in io.ReadCloser, out io.Writer, tooLarge func(size int64)) jsonrpc2.Conn {
	stream := struct {
		io.Reader
		io.Writer
		io.Closer
	}{&limiter{in: bufio.NewReader(in), tooLarge: tooLarge, message: strings.NewReader("")}, out, in}
	return jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream), jsonrpc2.WithCodec(codec{}))
}

type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

// limiter hands on the messages that fit. The library would allocate whatever a header claims, up to a gigabyte.
type limiter struct {
	in       *bufio.Reader
	tooLarge func(size int64)
	message  io.Reader
}

func (l *limiter) Read(buffer []byte) (int, error) {
	for {
		if n, _ := l.message.Read(buffer); n > 0 {
			return n, nil
		}
		if err := l.next(); err != nil {
			return 0, err
		}
	}
}

func (l *limiter) next() error {
	header, err := textproto.NewReader(l.in).ReadMIMEHeader()
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil {
		return fmt.Errorf("a message has no valid Content-Length: %w", err)
	}
	if size > MaxMessageSize {
		l.tooLarge(size)
		_, err := io.CopyN(io.Discard, l.in, size)
		return err
	}
	l.message = io.MultiReader(strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", size)), io.LimitReader(l.in, size))
	return nil
}

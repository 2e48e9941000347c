// Package wire makes the JSON-RPC connection that the server and its test client share.
package wire

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/textproto"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// MaxMessageSize is the largest message that is read. It has room for the largest file that is analysed, escaped.
const MaxMessageSize = 128 << 20

// NewConn speaks LSP's base protocol. A message that is malformed or too large is left out, and skipped is told why.
// protocol.NewServer is no substitute: it reorders notifications, and hangs up on one that it doesn't know.
func NewConn(in io.ReadCloser, out io.Writer, skipped func(reason string)) jsonrpc2.Conn {
	stream := struct {
		io.Reader
		io.Writer
		io.Closer
	}{&filter{in: bufio.NewReader(in), skipped: skipped}, out, in}
	return jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream), jsonrpc2.WithCodec(codec{}))
}

type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

// filter hands on the sound messages. The library would allocate up to a gigabyte for one, and hang up on bad JSON.
type filter struct {
	in      *bufio.Reader
	skipped func(reason string)
	message bytes.Buffer
}

func (f *filter) Read(buffer []byte) (int, error) {
	for f.message.Len() == 0 {
		if err := f.next(); err != nil {
			return 0, err
		}
	}
	return f.message.Read(buffer)
}

func (f *filter) next() error {
	header, err := textproto.NewReader(f.in).ReadMIMEHeader()
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil {
		return fmt.Errorf("a message has no valid Content-Length: %w", err)
	}
	if size > MaxMessageSize {
		f.skipped(fmt.Sprintf("it has %d bytes, and the limit is %d (limit-exceeded)", size, MaxMessageSize))
		_, err := io.CopyN(io.Discard, f.in, size)
		return err
	}
	fmt.Fprintf(&f.message, "Content-Length: %d\r\n\r\n", size)
	start := f.message.Len()
	if _, err := io.CopyN(&f.message, f.in, size); err != nil {
		return err
	}
	if _, err := jsonrpc2.DecodeMessage(f.message.Bytes()[start:]); err != nil {
		f.skipped(err.Error())
		f.message.Reset()
	}
	return nil
}

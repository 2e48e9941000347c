package wire

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
)

type spaces struct{}

func (spaces) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = ' '
	}
	return len(buffer), nil
}

func notification(method string) io.Reader {
	body := `{"jsonrpc":"2.0","method":"` + method + `"}`
	return strings.NewReader(fmt.Sprintf("content-length: %d\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n%s", len(body), body))
}

func TestOversizedMessageIsSkipped(t *testing.T) {
	const size = MaxMessageSize + 1
	in := io.MultiReader(
		notification("before"),
		strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", size)), io.LimitReader(spaces{}, size),
		notification("after"),
	)
	var seen []string
	conn := NewConn(io.NopCloser(in), io.Discard, func(reason string) { seen = append(seen, reason) })
	conn.Go(t.Context(), func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		seen = append(seen, strings.Clone(request.Method()))
		return nil, nil
	})
	<-conn.Done()
	if want := []string{"before", "it has 134217729 bytes, and the limit is 134217728 (limit-exceeded)", "after"}; !slices.Equal(seen, want) || conn.Err() != nil {
		t.Errorf("saw %q and ended with %v; want %q", seen, conn.Err(), want)
	}
}

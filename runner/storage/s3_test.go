package storage

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"runnel/analysis/data"
)

func TestAnEndpointKeepsItsPath(t *testing.T) {
	var paths []string
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if strings.Contains(request.Header.Get("Authorization"), "/north/s3/") {
			paths = append(paths, request.URL.EscapedPath())
		}
		reply.Header().Set("Last-Modified", "Mon, 02 Mar 2026 00:00:00 GMT")
		_, _ = io.WriteString(reply, "one")
	}))
	defer server.Close()
	settings := data.Map{{Key: "region", Value: "north"}, {Key: "accessKey", Value: "key"}, {Key: "secretKey", Value: "secret"}}
	for _, path := range []string{"", "/", "/storage/v1/s3/"} {
		store, err := OpenS3("lake", settings.With("endpoint", server.URL+path), nil)
		if err == nil {
			_, err = store.Stat(t.Context(), "in/a b+é.txt")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	const key = "/lake/in/a%20b%2B%C3%A9.txt"
	if want := []string{key, key, "/storage/v1/s3" + key}; !slices.Equal(paths, want) {
		t.Errorf("got %v", paths)
	}
}

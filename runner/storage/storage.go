// Package storage reads and writes files on the local disk, on SFTP servers and in S3 buckets alike.
package storage

import (
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/pkg/sftp"
)

// tempPrefix starts the name of a file that is still being written.
const tempPrefix = ".runnel-"

// Store is a place that holds files. Paths use slashes.
type Store interface {
	// Stat returns nil for a path that does not exist.
	Stat(ctx context.Context, path string) (*Info, error)
	List(ctx context.Context, folder string) ([]Info, error)
	Open(ctx context.Context, path string) (io.ReadCloser, error)
	// Write creates or replaces a file, whole or not at all, and the folders that lead to it.
	Write(ctx context.Context, path string, content io.Reader) error
	MakeFolder(ctx context.Context, path string) error
	// Remove deletes a file or an empty folder, or if recursive any folder. It deletes a link, not what that leads to.
	Remove(ctx context.Context, path string, recursive bool) error
	Close() error
}

// Info describes a file or a folder.
type Info struct {
	Name     string
	IsFolder bool
	Modified time.Time
	Size     int64
	// Tag changes with the content, in a store that keeps such a thing.
	Tag string
}

// Place is a path in a store.
type Place struct {
	Store
	Path string
	// Label is the path as the user knows it.
	Label string
}

// Join gives the place of a name in a folder.
func (p Place) Join(name string) Place {
	return Place{p.Store, path.Join(p.Path, name), strings.TrimSuffix(p.Label, "/") + "/" + name}
}

// IsLocal reports whether Path is one of this machine.
func (p Place) IsLocal() bool { return p.Store == Store(Local{}) }

// Files lists a folder's files in name order. Hidden ones, and markers such as _SUCCESS, are no data and are left out.
func (p Place) Files(ctx context.Context) ([]Info, error) {
	all, err := p.List(ctx, p.Path)
	files := slices.DeleteFunc(all, func(i Info) bool { return i.IsFolder || strings.HasPrefix(i.Name, ".") || i.Name == "_SUCCESS" })
	slices.SortFunc(files, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

// abandonedAfter is how long a file that is being written may go unchanged before its writer is taken for dead.
const abandonedAfter = time.Hour

var tempName = regexp.MustCompile(`^` + regexp.QuoteMeta(tempPrefix) + `[A-Z2-7]{26}$`)

// Sweep deletes the half-written files that killed runs left in a folder. What it can't delete stays for next time.
func Sweep(ctx context.Context, store Store, folder string) {
	all, _ := store.List(ctx, folder)
	for _, file := range all {
		if tempName.MatchString(file.Name) && time.Since(file.Modified) > abandonedAfter {
			_ = store.Remove(ctx, path.Join(folder, file.Name), false)
		}
	}
}

// IsTransient reports whether a server failed in a way that may pass.
func IsTransient(err error) bool {
	reply, _ := errors.AsType[minio.ErrorResponse](err)
	return errors.Is(err, sftp.ErrSSHFxConnectionLost) || reply.StatusCode >= http.StatusInternalServerError
}

// cancellable ends a copy when its context does.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(buffer []byte) (int, error) {
	if c.ctx.Err() != nil {
		return 0, context.Cause(c.ctx)
	}
	return c.Reader.Read(buffer)
}

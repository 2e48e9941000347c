package job

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"runnel/analysis/data"
	spec "runnel/analysis/jobspec"
	"runnel/analysis/snapshot"
	y "runnel/analysis/yamldoc"
	"runnel/runner/engine"
	"runnel/runner/storage"
)

// places finds the paths of a command's targets, and guards the project's own files.
type places struct {
	// ctx is the command's, since a connection outlives the target that opened it.
	ctx      context.Context
	snapshot *snapshot.Snapshot
	guarded  func() map[string]guard

	// swept has the folders that the command has cleared of what killed runs left.
	swept sync.Map

	mu     sync.Mutex
	stores map[string]storage.Store
	// opened are all the stores to close, those that are no longer handed out included.
	opened []storage.Store
}

func newPlaces(ctx context.Context, s *snapshot.Snapshot) *places {
	p := &places{ctx: ctx, snapshot: s, stores: map[string]storage.Store{}}
	p.guarded = sync.OnceValue(p.findGuarded)
	return p
}

func (p *places) resolve(path string) string {
	return engine.Options{Root: p.snapshot.Root}.Resolve(path)
}

// connection gives an entry of runnel.yml with its secrets.
func (p *places) connection(name string) (data.Map, error) {
	written := p.snapshot.Project.Settings.Map("connections").Map(name)
	if written == nil {
		return nil, fmt.Errorf("runnel.yml has no connection '%s'", name)
	}
	settings, err := spec.Setting(p.snapshot.Project, written)
	if err != nil {
		return nil, fmt.Errorf("connection '%s': %w", name, err)
	}
	return settings.(data.Map), nil
}

// store connects once for a command. bucket is "" for SFTP.
func (p *places) store(connection, bucket string) (store storage.Store, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := connection + "/" + bucket
	if store = p.stores[key]; store != nil {
		return store, nil
	}
	var settings data.Map
	if connection != "" || bucket == "" {
		if settings, err = p.connection(connection); err != nil {
			return nil, err
		}
	}
	if bucket == "" {
		store, err = storage.DialSFTP(p.ctx, settings, p.resolve)
	} else {
		store, err = storage.OpenS3(bucket, settings, p.snapshot.Project.Options.Env)
	}
	if err != nil {
		return nil, engine.Redact(err, settings)
	}
	p.stores[key], p.opened = store, append(p.opened, store)
	return store, nil
}

// connectAnew is for a target that is tried again, whose connection may be the cause.
func (p *places) connectAnew() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.stores)
}

func (p *places) close() (err error) {
	for _, store := range p.opened {
		err = errors.Join(err, store.Close())
	}
	p.opened = nil
	clear(p.stores)
	return err
}

var address = regexp.MustCompile(`^(\w\w+)://([^/]*)/?(.*)$`)

// locate finds a path whose variables are filled in: a local one, s3://BUCKET/KEY, or sftp://CONNECTION/PATH.
func (t *task) locate(written string) (place storage.Place, err error) {
	places, parts := t.lifecycle.places, address.FindStringSubmatch(written)
	if parts == nil || parts[1] == "file" {
		return storage.Place{Store: storage.Local{}, Path: filepath.ToSlash(places.resolve(strings.TrimPrefix(written, "file://"))), Label: written}, nil
	}
	place = storage.Place{Path: path.Clean(parts[3]), Label: written}
	switch connection, _ := t.Text(t.Fields.Get("connection").String()); {
	case parts[2] == "":
		err = fmt.Errorf("%s names no bucket or connection", written)
	case parts[1] == "s3", parts[1] == "s3a":
		place.Store, err = places.store(connection, parts[2])
	case parts[1] == "sftp":
		place.Store, err = places.store(parts[2], "")
	default:
		err = fmt.Errorf("%s: a path is local, or starts with s3:// or sftp://", written)
	}
	return place, err
}

// place finds the path that a field gives.
func (t *task) place(field *y.Node) (storage.Place, error) {
	filled, err := t.Path(field.String())
	if err != nil {
		return storage.Place{}, err
	}
	return t.locate(filled)
}

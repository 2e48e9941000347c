package job

import (
	"cmp"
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
	"runnel/analysis/project"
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
}

// guard is what keeps a local path from being removed.
type guard struct {
	// path is the guarded file, which may lie deeper.
	path string
	// isData marks a file that a source reads. A target may write it, as when it downloads it.
	isData bool
	// whole says that all under the path is guarded too.
	whole bool
}

func newPlaces(ctx context.Context, s *snapshot.Snapshot) *places {
	p := &places{ctx: ctx, snapshot: s, stores: map[string]storage.Store{}}
	p.guarded = sync.OnceValue(p.findGuarded)
	return p
}

func (p *places) resolve(path string) string {
	return engine.Options{Root: p.snapshot.Root}.Resolve(path)
}

// realPath follows links as far as the path exists, and ignores letter case, as some file systems do.
func realPath(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil || filepath.Dir(name) == name {
		return strings.ToLower(cmp.Or(real, name))
	}
	return filepath.Join(realPath(filepath.Dir(name)), strings.ToLower(filepath.Base(name)))
}

var quotedPath = regexp.MustCompile(`'([^']+)'`)

func (p *places) findGuarded() map[string]guard {
	s, guarded := p.snapshot, map[string]guard{}
	add := func(g guard) {
		if g.path == "" {
			return
		}
		at := realPath(p.resolve(g.path))
		guarded[at], g.whole = g, false
		for at = filepath.Dir(at); guarded[at].path == "" || guarded[at].isData && !g.isData; at = filepath.Dir(at) {
			guarded[at] = g
		}
	}
	for node := range s.All() {
		if node.Kind != project.Source {
			continue
		}
		add(guard{path: spec.ImportedFile(node), isData: true})
		for _, quoted := range quotedPath.FindAllStringSubmatch(node.Source.Expression, -1) {
			matches, _ := filepath.Glob(p.resolve(quoted[1])) // What is no pattern is no path either.
			for _, match := range matches {
				add(guard{path: match, isData: true})
			}
		}
	}
	for file := range s.AllFiles() {
		add(guard{path: file.Path})
	}
	target := s.Project.Target.Connection
	own := []string{"dbt_project.yml", "packages.yml", "profiles.yml", "runnel.yml", ".env", "~/.dbt", target.String("path")}
	for _, entry := range target.Map("schemas_and_paths") {
		own = append(own, data.String(entry.Value))
	}
	for _, attached := range data.List(target.Get("attach")) {
		fields, _ := attached.(data.Map)
		own = append(own, fields.String("path"))
	}
	for _, name := range append(own, ".git", engine.StateDir, s.Project.PackagesDir) {
		add(guard{path: name, whole: true})
	}
	return guarded
}

// errGuarded marks a file that a source reads, which TRUNCATE and DESTROY pass over.
var errGuarded = errors.New("a source reads it")

// permit refuses to write over, or to remove, the project's own files, and to remove the top of any store.
func (p *places) permit(place storage.Place, removes bool) error {
	if !place.IsLocal() {
		if removes && strings.Trim(place.Path, "./") == "" {
			return fmt.Errorf("%s is the top of its storage, which a job never deletes", place.Label)
		}
		return nil
	}
	at := realPath(place.Path)
	g := p.guarded()[at]
	for above := at; g.path == "" && above != filepath.Dir(above); above = filepath.Dir(above) {
		if outer := p.guarded()[filepath.Dir(above)]; outer.whole {
			g = outer
		}
	}
	switch {
	case g.path == "", g.isData && !removes:
		return nil
	case g.isData:
		return fmt.Errorf("%s is never deleted, because %w (%s)", place.Label, errGuarded, g.path)
	}
	return fmt.Errorf("%s is never written or deleted by a job, because %s belongs to the project", place.Label, g.path)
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
	p.stores[key] = store
	return store, nil
}

func (p *places) close() (err error) {
	for _, store := range p.stores {
		err = errors.Join(err, store.Close())
	}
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

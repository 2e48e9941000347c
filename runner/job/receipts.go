package job

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/zeebo/xxh3"

	"runnel/runner/engine"
	"runnel/runner/fingerprint"
	"runnel/runner/state"
	"runnel/runner/storage"
)

// receiptVersion is the format of a receipt. One in another format counts as none.
const receiptVersion = 1

// receipt says that a target wrote a file, which makes the file the target's to remove. It is kept under .runnel,
// since a job on files alone opens no warehouse. A target that uses one keeps it there too, for other machines.
type receipt struct {
	Version  int    `json:"version"`
	Target   string `json:"target"`
	Modified int64  `json:"modified"`
	Size     int64  `json:"size"`
	Hash     uint64 `json:"hash"`
	origin
}

// origin is what a file was made from. Source names that, and Mark is its state at the time.
type origin struct {
	Source string `json:"source"`
	Mark   string `json:"mark"`
}

// addressOf names a file in a way that outlasts a move of the project.
func (t *task) addressOf(file storage.Place) string {
	if !file.IsLocal() {
		return file.Label
	}
	if inside, err := filepath.Rel(t.snapshot.Root, file.Path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return file.Path
}

func (t *task) receiptKey(file storage.Place) string { return "file:" + t.addressOf(file) }

func (t *task) receiptPath(file storage.Place) string {
	return filepath.Join(t.snapshot.Root, engine.StateDir, "written", fingerprint.Text(t.addressOf(file))+".json")
}

// receiptsOf gives those of the last writes of a file that are known, by any target.
func (t *task) receiptsOf(file storage.Place) (found []receipt) {
	local, _ := os.ReadFile(t.receiptPath(file)) // One that can't be read proves nothing.
	var shared state.Record
	if t.warehouse != nil {
		shared, _ = t.warehouse.State.Get(t.receiptKey(file))
	}
	for _, encoded := range [][]byte{local, []byte(shared.Fingerprint)} {
		var r receipt
		if json.Unmarshal(encoded, &r) == nil && r.Version == receiptVersion {
			found = append(found, r)
		}
	}
	return found
}

// ownReceipt is nil unless a file exists and is as the target wrote it.
func (t *task) ownReceipt(file storage.Place) (*receipt, error) {
	info, err := file.Stat(t.ctx, file.Path)
	if info == nil || info.IsFolder {
		return nil, err
	}
	for _, r := range t.receiptsOf(file) {
		if r.Target != t.Name || r.Size != info.Size {
			continue
		}
		if r.Modified == info.Modified.UnixNano() {
			return &r, nil
		}
		// A copy of the folder, or a cache, gives the same file another time.
		hash := xxh3.New()
		if err := t.copyOut(hash, file); err != nil || hash.Sum64() == r.Hash {
			return &r, err
		}
	}
	return nil, nil
}

// writeOwn puts a file in place, and keeps its receipt.
func (t *task) writeOwn(file storage.Place, content io.Reader, from origin) error {
	hash := xxh3.New()
	if err := t.writeFile(file, io.TeeReader(content, hash)); err != nil {
		return err
	}
	t.tookEffect = true
	info, _ := file.Stat(t.ctx, file.Path)
	if info == nil {
		return nil // A server's inbox may take a file away at once, or not show it.
	}
	encoded, _ := json.Marshal(receipt{receiptVersion, t.Name, info.Modified.UnixNano(), info.Size, hash.Sum64(), from}) // It always encodes.
	if _, err := engine.MakeStateDir(t.snapshot.Root); err != nil {
		return err
	}
	if err := (storage.Local{}).Write(t.ctx, t.receiptPath(file), bytes.NewReader(encoded)); err != nil || t.warehouse == nil {
		return err
	}
	return t.warehouse.State.Write(t.ctx, t.db, t.receiptKey(file), state.Record{Fingerprint: string(encoded)}, noWork)
}

// removeOwn deletes a file if the target wrote it.
func (t *task) removeOwn(file storage.Place) error {
	if own, err := t.ownReceipt(file); own == nil || err != nil {
		return err
	}
	if err := t.lifecycle.places.permit(file, true); err != nil {
		return err
	}
	if err := file.Remove(t.ctx, file.Path, false); err != nil {
		return err
	}
	if err := os.Remove(t.receiptPath(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if t.warehouse == nil {
		return nil
	}
	return t.warehouse.State.Forget(t.ctx, t.db, t.receiptKey(file))
}

// markOf sums up the names, sizes and times of a file, or of a folder's files but for the path except.
// It also gives the latest of those times.
func (t *task) markOf(place storage.Place, except string) (mark string, latest time.Time, err error) {
	info, err := place.Stat(t.ctx, place.Path)
	if info == nil {
		return "", latest, errors.Join(err, fmt.Errorf("%s %w", place.Label, errMissing))
	}
	files, parts := []storage.Info{*info}, []string{place.Label}
	if info.IsFolder {
		files, err = place.Files(t.ctx)
	}
	for _, file := range files {
		if info.IsFolder && place.Join(file.Name).Path == except {
			continue
		}
		parts = append(parts, fmt.Sprint(file.Name, " ", file.Size, " ", file.Modified.UnixNano(), " ", file.Tag))
		if file.Modified.After(latest) {
			latest = file.Modified
		}
	}
	return fingerprint.Text(parts...), latest, err
}

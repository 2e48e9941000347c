package incremental

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"runnel/analysis/snapshot"
	"runnel/analysis/text"
)

// revision is a store that reads one commit of the git repository around the project.
// What git does not keep (ignored files, installed packages, profiles) comes from the disk.
type revision struct {
	ctx   context.Context
	local disk
	// repository turns the project's paths into git's.
	repository disk
	blobs      map[string]blob
	folders    map[string][]entry
	ignored    set[string]
	// saved may have the project's files as they are on disk, which spares asking git for those that are the same.
	saved *snapshot.Snapshot

	// mutex guards the conversation with `git cat-file`.
	mutex     sync.Mutex
	questions io.Writer
	answers   *bufio.Reader
}

type blob struct {
	hash   string
	size   int64
	isLink bool
}

func openRevision(ctx context.Context, local disk, name string) (*revision, error) {
	r := &revision{ctx: ctx, local: local, repository: local, blobs: map[string]blob{}, folders: map[string][]entry{}, ignored: set[string]{}}
	top, err := r.output("rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	r.repository = disk{canonical(strings.TrimSpace(top))}
	listing, err := r.output("ls-tree", "-r", "-t", "-l", "-z", "--end-of-options", name)
	if err != nil {
		return nil, fmt.Errorf("can't read the revision '%s': %w", name, err)
	}
	r.index(listing)
	ignored, err := r.output("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	for _, dir := range local.packageFolders() {
		r.ignored[r.repository.relative(local.absolute(dir))] = true
	}
	for file := range strings.SplitSeq(ignored, "\x00") {
		r.ignored[strings.TrimSuffix(file, "/")] = true
	}
	reader := r.git("cat-file", "--batch")
	if r.questions, err = reader.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := r.start(reader)
	r.answers = bufio.NewReader(answers)
	return r, err
}

// git turns off the one setting by which these commands would start a program that the repository names.
func (r *revision) git(arguments ...string) *exec.Cmd {
	return exec.CommandContext(r.ctx, "git", slices.Concat([]string{"-c", "core.fsmonitor=false", "-C", r.repository.root}, arguments)...)
}

func (r *revision) output(arguments ...string) (string, error) {
	output, err := r.git(arguments...).Output()
	if failure, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("git: %s", bytes.TrimSpace(failure.Stderr))
	}
	return string(output), err
}

// start streams a command's output. A failure of the command is the stream's error.
func (r *revision) start(command *exec.Cmd) (io.ReadCloser, error) {
	output, input := io.Pipe()
	command.Stdout = input
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() { input.CloseWithError(command.Wait()) }()
	return output, nil
}

func (r *revision) index(listing string) {
	r.folders["."] = nil
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		header, file, _ := strings.Cut(line, "\t")
		fields := strings.Fields(header)
		if len(fields) < 4 {
			continue
		}
		item := entry{name: path.Base(file), isFolder: fields[1] != "blob", isLink: fields[0] == "120000"}
		switch fields[1] {
		case "blob":
			size, _ := strconv.ParseInt(fields[3], 10, 64)
			r.blobs[file] = blob{fields[2], size, item.isLink}
		case "commit":
			// A submodule's files are in another repository.
			r.ignored[file] = true
		}
		r.folders[path.Dir(file)] = append(r.folders[path.Dir(file)], item)
	}
}

// neverCommitted, like the folders of packages, are read from the disk when the revision lacks them, even if git was not told to ignore them.
var neverCommitted = []string{"profiles.yml", ".env", ".git"}

// locate gives git's path for a file, and whether the revision rather than the disk answers for it.
func (r *revision) locate(file string) (inGit string, committed bool) {
	inGit = r.repository.relative(r.local.absolute(file))
	if !within(inGit, ".") {
		return inGit, false
	}
	for above := inGit; above != "."; above = path.Dir(above) {
		if r.has(above) {
			return inGit, above == inGit || !r.blobs[above].isLink
		}
		if r.ignored[above] || slices.Contains(neverCommitted, path.Base(above)) {
			return inGit, false
		}
	}
	return inGit, true
}

func (r *revision) has(inGit string) bool {
	_, isFile := r.blobs[inGit]
	_, isFolder := r.folders[inGit]
	return isFile || isFolder
}

func (r *revision) open(file string) (io.ReadCloser, int64, error) {
	inGit, committed := r.locate(file)
	found, exists := r.blobs[inGit]
	switch {
	case !committed:
		return r.local.open(file)
	case !exists:
		return nil, 0, fs.ErrNotExist
	case found.isLink:
		if target, resolved := r.local.resolve(file); resolved && target != file {
			return r.open(target)
		}
		return nil, 0, fs.ErrNotExist
	case found.size > text.MaxFileSize:
		content, err := r.start(r.git("cat-file", "blob", found.hash))
		return content, found.size, err
	}
	if content, isSame := r.savedAs(file, found); isSame {
		return io.NopCloser(strings.NewReader(content)), found.size, nil
	}
	content, err := r.read(found)
	return io.NopCloser(bytes.NewReader(content)), found.size, err
}

// savedAs gives a file's saved text, if git has the same bytes. A repository that names them by SHA-256 is always asked.
func (r *revision) savedAs(path string, committed blob) (content string, isSame bool) {
	if r.saved == nil {
		return "", false
	}
	content = orEmpty(r.saved.File(path)).Content
	if int64(len(content)) != committed.size {
		return "", false
	}
	sum := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))
	return content, hex.EncodeToString(sum[:]) == committed.hash
}

func (r *revision) read(file blob) ([]byte, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, err := fmt.Fprintln(r.questions, file.hash); err != nil {
		return nil, err
	}
	header, err := r.answers.ReadString('\n')
	if err != nil || !strings.Contains(header, " blob ") {
		return nil, errors.Join(errors.New("git does not have the file's content"), err)
	}
	withNewline := make([]byte, file.size+1)
	_, err = io.ReadFull(r.answers, withNewline)
	return withNewline[:file.size], err
}

func (r *revision) list(dir string) ([]entry, error) {
	inGit, committed := r.locate(dir)
	if !committed || r.blobs[inGit].isLink {
		return r.local.list(dir)
	}
	if entries, exists := r.folders[inGit]; exists {
		return entries, nil
	}
	return nil, fs.ErrNotExist
}

func (r *revision) resolve(file string) (string, bool) {
	inGit, committed := r.locate(file)
	if !committed || r.blobs[inGit].isLink {
		return r.local.resolve(file)
	}
	return r.local.relative(r.local.absolute(file)), r.has(inGit)
}

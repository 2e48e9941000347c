package deps

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"runnel/analysis/reader/dbt"
)

const (
	// MaxPackageSize is the most bytes that an archive may unpack to, and MaxPackageFiles the most entries.
	MaxPackageSize  = 2 << 30
	MaxPackageFiles = 200_000
	requestTimeout  = 10 * time.Minute
	// maxRetries is dbt's number.
	maxRetries = 5
)

// retryWait is dbt's too. Tests shorten it.
var retryWait = time.Second

// refusal is a failure that asking again would not cure.
type refusal struct{ error }

// get asks again after a failed connection, a server's error, or a reply that is cut short or damaged.
func (in *installer) get(url string, read func(body io.Reader) error) error {
	for retries := 0; ; retries++ {
		err := in.getOnce(url, read)
		if err == nil || retries == maxRetries || errors.As(err, new(refusal)) {
			return err
		}
		select {
		case <-in.ctx.Done():
			return err
		case <-time.After(retryWait):
		}
	}
}

func (in *installer) getOnce(url string, read func(body io.Reader) error) error {
	ctx, cancel := context.WithTimeout(in.ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return refusal{err}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		err := fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
		if slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound}, response.StatusCode) {
			return refusal{err}
		}
		return err
	}
	return read(response.Body)
}

// download unpacks a .tar.gz and returns the package's folder: the archive's root, or the one folder in it.
func (in *installer) download(url string) (string, error) {
	var dir string
	err := in.get(url, func(body io.Reader) (err error) {
		if dir, err = in.newFolder(); err != nil {
			return refusal{err}
		}
		return unpack(body, dir)
	})
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if len(entries) == 1 && entries[0].Name() != dbt.ProjectFile {
		return filepath.Join(dir, entries[0].Name()), err
	}
	return dir, err
}

func (in *installer) newFolder() (string, error) {
	dir, err := os.MkdirTemp(in.staging, "new-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

// unpack writes an archive's plain files below dir. Links are left out, since they could lead anywhere.
func unpack(archive io.Reader, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return fmt.Errorf("it is not a .tar.gz file: %w", err)
	}
	entries, left := tar.NewReader(unzipped), int64(MaxPackageSize)
	for range MaxPackageFiles {
		entry, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, io.LimitReader(unzipped, left)) // The checksum is at the end.
			return err
		case err != nil:
			return fmt.Errorf("the archive is damaged: %w", err)
		case !filepath.IsLocal(entry.Name):
			return refusal{fmt.Errorf("the archive has a path outside its folder: %q", entry.Name)}
		case entry.Size > left:
			return refusal{fmt.Errorf("the archive unpacks to more than the limit of %d GiB", MaxPackageSize>>30)}
		case entry.Typeflag == tar.TypeReg:
			if err := writeFile(root, entry.Name, entries); err != nil {
				return err
			}
		}
		left -= entry.Size
	}
	return refusal{fmt.Errorf("the archive has more than the limit of %d files", MaxPackageFiles)}
}

func writeFile(root *os.Root, name string, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// clone checks a repository out at the package's version, and replaces that by the commit.
func (in *installer) clone(pkg *Package, url string) error {
	if strings.HasPrefix(pkg.Version, "-") || pkg.Subdirectory != "" && !filepath.IsLocal(pkg.Subdirectory) {
		return errors.New("a revision can't start with '-', and a subdirectory must be inside the repository")
	}
	work, err := in.newFolder()
	if err != nil {
		return err
	}
	run := func(args ...string) (string, error) {
		// Links become plain files, for the reason that unpack leaves them out.
		cmd := exec.CommandContext(in.ctx, "git", append([]string{"-c", "core.symlinks=false", "--git-dir", work + ".git", "--work-tree", work}, args...)...)
		cmd.Dir = in.root
		output, err := cmd.Output()
		if failed, ran := errors.AsType[*exec.ExitError](err); ran {
			err = fmt.Errorf("git %s: %s", args[0], strings.TrimSpace(string(failed.Stderr)))
		}
		return strings.TrimSpace(string(output)), err
	}
	if _, err := run("init"); err != nil {
		return err
	}
	commit := "FETCH_HEAD"
	if _, err := run("fetch", "--depth=1", "--", url, cmp.Or(pkg.Version, "HEAD")); err != nil {
		// A server gives a short commit id only with the history around it.
		if !commitID.MatchString(pkg.Version) {
			return err
		}
		if _, err := run("fetch", "--tags", "--", url, "refs/heads/*:refs/remotes/origin/*"); err != nil {
			return err
		}
		commit = pkg.Version
	}
	if _, err := run("checkout", "--detach", commit, "--"); err != nil {
		return err
	}
	pkg.dir = filepath.Join(work, pkg.Subdirectory)
	pkg.Version, err = run("rev-parse", "HEAD")
	return err
}

var commitID = regexp.MustCompile(`^[0-9a-f]{4,64}$`)

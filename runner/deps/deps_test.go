package deps

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"runnel/analysis/project"
	"runnel/analysis/template/render"
	"runnel/analysis/yamldoc"
)

// world is a project, a hub on loopback, and folders beside the project.
type world struct {
	*testing.T
	root     string
	hub      *httptest.Server
	served   map[string][]byte
	releases map[string][]string
	// failures counts the requests for a path that are still to fail, by turns with a 503 and with half the reply.
	failures map[string]int
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, root: filepath.Join(t.TempDir(), "project"), served: map[string][]byte{}, releases: map[string][]string{}}
	w.failures, retryWait = map[string]int{}, 0
	w.hub = httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		body, found := w.served[request.URL.Path]
		failures := w.failures[request.URL.Path]
		w.failures[request.URL.Path]--
		switch {
		case !found:
			http.NotFound(reply, request)
		case failures <= 0:
			_, _ = reply.Write(body)
		case failures%2 == 1:
			reply.WriteHeader(http.StatusServiceUnavailable)
		default:
			_, _ = reply.Write(body[:len(body)/2])
		}
	}))
	t.Cleanup(w.hub.Close)
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(path, content string) {
	path = filepath.Join(w.root, path)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(content), 0o644))
}

func (w *world) read(path string) string {
	content, _ := os.ReadFile(filepath.Join(w.root, path))
	return string(content)
}

// archive holds entries whose Linkname is a plain file's content.
func (w *world) archive(entries ...tar.Header) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipped)
	for _, entry := range entries {
		content := ""
		if entry.Typeflag == 0 {
			content, entry.Size, entry.Linkname = entry.Linkname, int64(len(entry.Linkname)), ""
		}
		w.must(writer.WriteHeader(&entry))
		_, err := writer.Write([]byte(content))
		w.must(err)
	}
	w.must(writer.Close())
	w.must(zipped.Close())
	return packed.Bytes()
}

func (w *world) publish(name, version, more string) {
	path := "/" + name + "-" + version
	w.served[path] = w.archive(tar.Header{Name: "top/dbt_project.yml", Linkname: "name: " + name}, tar.Header{Name: "top/version", Linkname: version})
	w.releases[name] = append(w.releases[name], fmt.Sprintf(`%q: {"name": %q, "downloads": {"tarball": %q}, %s}`, version, name, w.hub.URL+path, more))
	w.served["/api/v1/team/"+name+".json"] = fmt.Appendf(nil, `{"name": %q, "versions": {%s}}`, name, strings.Join(w.releases[name], ","))
}

func (w *world) commit(version string) string {
	w.write("../repo/inner/dbt_project.yml", "name: from_git")
	w.write("../repo/inner/version", version)
	var output []byte
	for _, command := range []string{"init -b main", "add -A", "commit -m change", "tag " + version, "rev-parse HEAD"} {
		cmd := exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@example.com "+command)...)
		cmd.Dir = filepath.Join(w.root, "../repo")
		var err error
		output, err = cmd.Output()
		w.must(err)
	}
	return strings.TrimSpace(string(output))
}

func (w *world) install(list string, upgrade bool) error {
	w.write("packages.yml", "packages: ["+list+"]")
	env := map[string]string{"DBT_PACKAGE_HUB_URL": w.hub.URL, "DBT_ENV_SECRET_TOKEN": "hunter2"}
	_, err := Install(w.Context(), w.root, &project.Project{PackagesDir: "dbt_packages", Options: project.Options{Env: env}}, upgrade)
	return err
}

func (w *world) expect(want string) {
	w.Helper()
	var got []string
	entries, _ := os.ReadDir(filepath.Join(w.root, "dbt_packages"))
	for _, entry := range entries {
		got = append(got, entry.Name()+"@"+w.read("dbt_packages/"+entry.Name()+"/version"))
	}
	if strings.Join(got, " ") != want {
		w.Errorf("installed %v, want %s", got, want)
	}
}

func TestVersionsAreResolvedAndLocked(t *testing.T) {
	w := newWorld(t)
	w.publish("tools", "1.0.0", `"packages": [{"package": "team/dates", "version": "<2.0.0"}]`)
	w.publish("tools", "1.1.0-rc1", `"packages": []`)
	w.publish("tools", "1.2.0", `"packages": [], "require_dbt_version": ">=9.0.0"`)
	w.publish("dates", "1.5.0", `"packages": []`)
	w.publish("dates", "2.0.0", `"packages": []`)
	first := w.commit("1.10")
	w.write("../shared/dbt_project.yml", "name: shared")
	w.write("../shared/version", "mine")
	w.write("../shared/packages.yml", "packages: [{package: team/dates, version: '>=1.0.0'}]")
	const kept = `{package: team/tools, version: [">=1.0.0", "<2.0.0"]}, {local: ../shared}`
	const list = kept + `, {git: ../repo, revision: main, subdirectory: inner}`
	w.must(w.install(list, false))
	w.expect("dates@1.5.0 from_git@1.10 shared@mine tools@1.0.0")

	w.publish("dates", "1.6.0", `"packages": []`)
	w.commit("1.11")
	w.must(w.install(list, false))
	w.expect("dates@1.5.0 from_git@1.10 shared@mine tools@1.0.0")
	w.must(w.install(kept, false))
	w.expect("dates@1.5.0 shared@mine tools@1.0.0")
	w.must(w.install(list, true))
	w.expect("dates@1.6.0 from_git@1.11 shared@mine tools@1.0.0")

	for _, revision := range []string{"1.10", "'" + first[:8] + "'"} {
		w.must(w.install("{git: ../repo, subdirectory: inner, revision: "+revision+"}", false))
		w.expect("from_git@1.10")
	}
	if w.read("../shared/version") != "mine" {
		t.Error("removing a local package's link removed its files")
	}
}

func TestAFailedInstallChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.publish("tools", "1.0.0", `"packages": []`)
	w.publish("tools", "2.0.0", `"packages": []`)
	w.must(w.install("{package: team/tools, version: 1.0.0}", false))
	lock := w.read("package-lock.yml")
	w.served["/escape"] = w.archive(tar.Header{Name: "../../../escaped", Linkname: "x"})
	w.served["/link"] = w.archive(tar.Header{Name: "out", Typeflag: tar.TypeSymlink, Linkname: w.root}, tar.Header{Name: "out/escaped", Linkname: "x"})
	w.served["/name"] = w.archive(tar.Header{Name: "dbt_project.yml", Linkname: "name: ../escaped"})
	w.served["/cut"] = w.served["/tools-1.0.0"][:len(w.served["/tools-1.0.0"])-4]
	archive := func(path string) string { return fmt.Sprintf("{tarball: %q, name: other}", w.hub.URL+path) }
	for entry, want := range map[string]string{
		archive("/escape"):                                  "outside its folder",
		archive("/link"):                                    "no dbt_project.yml",
		archive("/name"):                                    "letters, digits",
		archive("/cut"):                                     "unexpected EOF",
		archive("/tools-1.0.0"):                             "both the package 'tools'",
		"{package: team/absent, version: 1.0.0}":            "404",
		"{package: team/tools, version: 1.0.0}":             "no version",
		"{local: ../absent}":                                "no dbt_project.yml",
		"{git: ../repo, subdirectory: ../..}":               "inside the repository",
		`{git: "../{{ env_var('UNSET') }}"}`:                "UNSET",
		`{git: "../{{ env_var('DBT_ENV_SECRET_TOKEN') }}"}`: "'../*****'",
	} {
		if err := w.install("{package: team/tools, version: 2.0.0}, "+entry, false); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
		if w.expect("tools@1.0.0"); w.read("package-lock.yml") != lock || w.read("escaped") != "" {
			t.Errorf("%s changed the project", entry)
		}
	}
}

func TestTheHashIsDbts(t *testing.T) {
	list, _ := yamldoc.Parse("", `[{package: team/tools, version: [">=1.0.0", "<2.0.0"]}, {package: team/dates, version: 1.2},
  {git: "https://example.org/é.git", revision: v1, warn-unpinned: false}, {local: ../shared}, {tarball: "https://example.org/a.tgz", name: a}]`)
	specs, err := readSpecs(list, render.Scope{})
	if got := listHash(specs); got != "079e1c494ad04634965af42d4657f580dfd9e1c6" || err != nil {
		t.Errorf("got %s %v", got, err)
	}
}

// The hashes are those of dbt-core 1.11.
func TestNumbersAndEscapesAreHashedAsInDbt(t *testing.T) {
	for entry, want := range map[string]string{
		"{git: u, revision: 1.0}":                "daaca5d3e1d52c67710e9624ee506d2ffc102347",
		"{git: u, revision: 1}":                  "3d90e02f34e3bb505b826b6b0da35cc106c30253",
		"{git: u, revision: 1.10}":               "b78d985b2ce4b66d8a6de0f284eaba53fedeec5a",
		"{git: u, revision: '1.0'}":              "e7e83fe7903d893d61555055681396184ac9f0ed",
		"{package: a/b, version: [1.0, 2]}":      "71c2c1e3b1c6e121f7504ae27b7baf7563627999",
		`{git: "u😀\x7f\x01", revision: 0.00001}`: "9850e306e37e041a482ee11420d4346ab4c11085",
	} {
		list, _ := yamldoc.Parse("", "["+entry+"]")
		specs, err := readSpecs(list, render.Scope{})
		if got := listHash(specs); got != want || err != nil {
			t.Errorf("%s: got %s %v", entry, got, err)
		}
	}
}

func TestFailedRequestsAreTriedFiveTimesMore(t *testing.T) {
	w := newWorld(t)
	w.publish("tools", "1.0.0", `"packages": []`)
	const list = "{package: team/tools, version: 1.0.0}"
	w.failures["/api/v1/team/tools.json"], w.failures["/tools-1.0.0"] = 5, 5
	w.must(w.install(list, false))
	w.expect("tools@1.0.0")
	w.failures["/tools-1.0.0"] = 7
	if err := w.install(list, false); err == nil || w.failures["/tools-1.0.0"] != 1 {
		t.Errorf("got %v, with %d failures left", err, w.failures["/tools-1.0.0"])
	}
}

// dbt-core 1.11 chooses the same versions.
func TestPrereleasesOfAnUpperBoundAreOutsideIt(t *testing.T) {
	w := newWorld(t)
	for _, version := range []string{"1.8.0", "1.9.0-b1", "2.0.0-b1", "3.0.0b1"} {
		w.publish("tools", version, `"packages": []`)
	}
	for ranges, want := range map[string]string{
		"'<2.0.0'":                            "1.8.0",
		"'<2.0.0', install_prerelease: true":  "1.9.0-b1",
		"['>=1.0.0-a1', '<2.0.0']":            "1.9.0-b1",
		"'<=2.0.0', install_prerelease: true": "2.0.0-b1",
		"'<2.0.0-b2'":                         "2.0.0-b1",
		"'>=2.0.0b1'":                         "3.0.0b1",
	} {
		w.must(w.install("{package: team/tools, version: "+ranges+"}", true))
		w.expect("tools@" + want)
	}
}

func TestAnArchiveIsInstalledUnderItsEntrysName(t *testing.T) {
	w := newWorld(t)
	w.publish("tools", "1.0.0", `"packages": []`)
	for range 2 { // The second goes by the lock.
		w.must(w.install(fmt.Sprintf("{tarball: %s/tools-1.0.0, name: our-tools}", w.hub.URL), false))
		w.expect("our-tools@1.0.0")
	}
	if err := w.install(fmt.Sprintf("{tarball: %s/tools-1.0.0, name: ../up}", w.hub.URL), false); err == nil {
		t.Error("a name led out of the packages folder")
	}
}

func TestALocalPackageIsCopiedWhereLinksAreNotAllowed(t *testing.T) {
	w := newWorld(t)
	symlink = func(string, string) error { return os.ErrPermission }
	defer func() { symlink = os.Symlink }()
	w.write("../dbt_project.yml", "name: outer")
	for _, version := range []string{"first", "second"} {
		w.write("../version", version)
		w.must(w.install("{local: ..}", false))
		w.expect("outer@" + version)
	}
	if _, err := os.Stat(filepath.Join(w.root, "dbt_packages/outer/project/dbt_packages")); err == nil {
		t.Error("the copy holds the packages folder")
	}
}

func TestASecretThatHoldsAnotherIsMaskedWhole(t *testing.T) {
	var in installer
	in.scope.Env = map[string]string{"DBT_ENV_SECRET_USER": "ci", "DBT_ENV_SECRET_TEAM": "desk", "DBT_ENV_SECRETKEY": "ci-desk-hunter2"}
	if got := in.scrub("no ci-desk-hunter2 for ci"); got != "no ***** for *****" {
		t.Errorf("got %q", got)
	}
}

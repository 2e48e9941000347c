package setup

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"runnel/analysis/project"
	"runnel/analysis/sql/dialects"
	"runnel/analysis/yamldoc"
)

// sampleProfiles are where projects keep a profile for newcomers or for CI, without the extension.
var sampleProfiles = strings.Fields(`profiles profiles.example profiles.sample profiles.template profiles_example profiles-example
	profiles_sample profiles-sample profiles_template sample.profiles example.profiles sample_profiles example_profiles profile_template`)

// profileFolders are the folders in which such a file may be.
var profileFolders = strings.Fields(`.dbt .ci ci config docker profile profiles dbt_profiles`)

// toolFiles name Python's packages, or a linter's settings.
var toolFiles = strings.Fields(`requirements.txt requirements.in requirements-dev.txt dev-requirements.txt pyproject.toml Pipfile
	environment.yml setup.py Dockerfile .sqlfluff`)

var (
	adapterPackage = regexp.MustCompile(`(?im)\bdbt[-_]([a-z0-9]+)(?:-community)?(?:$|[^\w/-])`)
	comment        = regexp.MustCompile(`(?m)(^|\s)#.*`)
	linterDialect  = regexp.MustCompile(`(?m)^dialect\s*=\s*["']?(\w+)`)
)

// maxFoldersUp is how far above a project the root of its repository is looked for.
const maxFoldersUp = 4

// FindSigns looks outside the project's resources for the adapter that it is written for, if nothing names one.
// It comes after UseTarget and the packages. The nearest folder that has any sign decides.
func (l *Loader) FindSigns() {
	p := l.project
	if !p.InfersDialect {
		return
	}
	for _, dir := range l.foldersToRepositoryRoot() {
		p.Signs = slices.Concat(l.profileSigns(dir), l.toolSigns(dir))
		if len(p.Signs) > 0 {
			return
		}
	}
	for _, d := range dialects.All {
		for _, name := range d.Dbt.Packages {
			if p.Package(name) != nil && name != p.Name || slices.Contains(p.MissingPackages, name) {
				p.Signs = append(p.Signs, project.Sign{Strength: project.EngineFeature, Adapter: d.Name, Because: "it uses the package " + name})
			}
		}
	}
}

// foldersToRepositoryRoot gives the project's folder and those above it. With no repository, they are nothing to it.
func (l *Loader) foldersToRepositoryRoot() []string {
	dirs := []string{"."}
	for range maxFoldersUp + 1 {
		top := dirs[len(dirs)-1]
		if _, isRoot := l.Files.Resolve(path.Join(top, ".git")); isRoot {
			return dirs
		}
		dirs = append(dirs, path.Join(top, ".."))
	}
	return dirs[:1]
}

func (l *Loader) profileSigns(dir string) (signs []project.Sign) {
	folders := []string{dir}
	for _, name := range profileFolders {
		if _, exists := l.Files.Resolve(path.Join(dir, name)); exists {
			folders = append(folders, path.Join(dir, name))
		}
	}
	for _, folder := range folders {
		names := []string{"profiles.yml.example", "profiles.yml.sample", "profiles.yml.template", "profiles.yaml"}
		for _, stem := range sampleProfiles {
			names = append(names, stem+".yml")
		}
		for _, name := range names {
			file := path.Join(folder, name)
			for _, adapter := range l.adaptersInSample(file) {
				signs = append(signs, project.Sign{Strength: project.SampleProfile, Adapter: adapter, Because: file + " has a target of type " + adapter})
			}
		}
	}
	return signs
}

// adaptersInSample reads the types of the project's own profile in a file or, if it has none of that name, of all.
func (l *Loader) adaptersInSample(file string) (adapters []string) {
	content, err := l.Files.Read(file)
	if err != nil {
		return nil
	}
	root, _ := yamldoc.Parse(file, content)
	add := func(target *yamldoc.Node) {
		if adapter := strings.ToLower(target.Get("type").String()); dialects.IsAdapter(adapter) {
			adapters = append(adapters, adapter)
		}
	}
	add(root.Get("fixed")) // dbt's profile_template.yml.
	own := l.project.Target.Profile
	for name, profile := range root.Entries {
		if name.Text == own || root.Get(own) == nil {
			for _, target := range profile.Get("outputs").Entries {
				add(target)
			}
		}
	}
	return adapters
}

func (l *Loader) toolSigns(dir string) (signs []project.Sign) {
	for _, name := range toolFiles {
		file := path.Join(dir, name)
		content, _ := l.Files.Read(file)
		content = comment.ReplaceAllString(strings.ReplaceAll(content, "\r", "\n"), "")
		add := func(pattern *regexp.Regexp, because string) {
			for _, found := range pattern.FindAllStringSubmatch(content, -1) {
				if adapter := strings.ToLower(found[1]); dialects.IsAdapter(adapter) {
					signs = append(signs, project.Sign{Strength: project.ToolSetting, Adapter: adapter, Because: file + because + adapter})
				}
			}
		}
		add(adapterPackage, " installs dbt-")
		add(linterDialect, " lints as ")
	}
	return signs
}

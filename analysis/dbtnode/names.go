package dbtnode

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"runnel/analysis/data"
	"runnel/analysis/project"
)

// entry is the node's entry in YAML, as far as the reader kept it.
func (n *Node) entry() data.Map {
	if n.measure != nil {
		return n.measure
	}
	return n.Resource.Written.Entry
}

func (n *Node) kind() project.Kind {
	if n.measure != nil {
		return project.Metric
	}
	return n.Resource.Kind
}

func (n *Node) name() string { return cmp.Or(n.entry().String("name"), n.Resource.Name) }

func (n *Node) fqn() any {
	names := n.Resource.FQN
	if n.measure != nil {
		names = append(slices.Clone(names[:len(names)-1]), n.name())
	}
	return data.ListOf(names)
}

// FilePath is a file's path from the folder of its package.
func FilePath(in *project.Package, file string) string {
	return strings.TrimPrefix(file, path.Clean(in.Dir)+"/")
}

// PatchPath names the YAML file that describes something, with the package that holds it.
func PatchPath(p *project.Project, file string) string {
	holder := p.Root()
	for _, pkg := range p.Packages[1:] {
		isNearer := holder == p.Root() || len(pkg.Dir) > len(holder.Dir)
		if isNearer && strings.HasPrefix(file, pkg.Dir+"/") {
			holder = pkg
		}
	}
	return holder.Name + "://" + FilePath(holder, file)
}

func (n *Node) file() string { return FilePath(n.Resource.Package, n.Resource.Location.File) }

func (n *Node) originalFilePath() any {
	if n.kind() == project.Operation {
		return "./" + n.file()
	}
	return n.file()
}

// path is mostly the file's path from its resource folder. What has no file of its own gets the name of its compiled SQL.
func (n *Node) path() any {
	resource := n.Resource
	below := cmp.Or(resource.Written.Path, n.file())
	switch {
	case resource.Kind == project.Source:
		return n.file()
	case resource.Kind == project.Operation:
		return "hooks/" + resource.Name + ".sql"
	case resource.Test != nil:
		return cmp.Or(resource.Test.ShortName, resource.Name) + ".sql"
	case resource.Kind == project.Snapshot && resource.Properties.Location == resource.Location:
		return below + "/" + resource.Name + ".sql"
	}
	return below
}

func (n *Node) patchPath() any {
	described := n.Resource.Properties.Location.File
	if described == "" || n.Resource.Test != nil || n.kind() == project.Source && described == n.Resource.Location.File {
		return nil
	}
	return PatchPath(n.view.Project, described)
}

func (n *Node) rootPath() any {
	if n.view.Root == "" {
		return nil
	}
	return path.Join(n.view.Root, n.Resource.Package.Dir)
}

func (n *Node) hookIndex() any {
	name := n.Resource.Name
	index, _ := strconv.ParseInt(name[strings.LastIndexByte(name, '-')+1:], 10, 64)
	return index
}

// relation is the node's table. One that has none still has a place in dbt.
func (n *Node) relation() project.Relation {
	if n.Relation.Schema != "" || n.Relation.Identifier != "" {
		return n.Relation
	}
	if n.view.Graph == nil {
		return project.Relation{Database: n.view.Project.Target.Database, Schema: n.view.Project.Target.Schema}
	}
	if n.place == nil {
		n.place = new(n.view.Graph.Place(n.Entry))
	}
	return *n.place
}

func (n *Node) identifier() any { return cmp.Or(n.relation().Identifier, n.Resource.Name) }

func (n *Node) relationName() any {
	if source := n.Resource.Source; source != nil && source.Expression != "" {
		return source.Expression
	}
	isEphemeral := n.kind() == project.Model && n.Config.Materialized() == string(project.AsEphemeral)
	if isEphemeral {
		return nil
	}
	return orNone(n.Relation.SQL(n.view.Project.Dialect))
}

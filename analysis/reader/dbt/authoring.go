package dbt

import (
	"cmp"
	"fmt"
	"path"

	"runnel/analysis/project"
	"runnel/analysis/reader/setup"
	"runnel/analysis/yamldoc"
)

func (r *reader) authoring() project.Authoring {
	authoring := project.Authoring{Config: configSchema, Call: call, NewModel: "select 1 as id\n", IdentifierKey: "identifier"}
	for _, pkg := range r.Project().Packages {
		for name, value := range r.packages[pkg].file.Get("vars").Entries {
			if r.Project().Package(name.Text) == nil {
				authoring.Vars = append(authoring.Vars, project.KeyPlace{Key: name.Text, Location: name.Location()})
				continue
			}
			for scoped := range value.Entries {
				authoring.Vars = append(authoring.Vars, project.KeyPlace{Key: scoped.Text, Location: scoped.Location()})
			}
		}
	}
	folder := "models"
	if folders := r.pathsOf(&setup.Expander{}, r.root, models); len(folders) > 0 {
		folder = setup.Clean(folders[0])
	}
	authoring.NewSource = func(table project.Relation) (string, string, *project.Resource) {
		group := cmp.Or(table.Schema, r.Project().Target.Schema)
		content := "sources:\n  - name: " + yamldoc.Quote(group) + "\n"
		if table.Database != "" {
			content += "    database: " + yamldoc.Quote(table.Database) + "\n"
		}
		content += "    tables:\n      - name: " + yamldoc.Quote(table.Identifier) + "\n"
		file := path.Join(folder, "_"+setup.SafeName(group+"_"+table.Identifier)+".yml")
		return file, content, &project.Resource{Kind: project.Source, Package: r.root.Package, Group: group, Name: table.Identifier}
	}
	return authoring
}

func call(resource *project.Resource) string {
	switch {
	case resource.Kind == project.Source:
		return fmt.Sprintf("{{ source('%s', '%s') }}", resource.Group, resource.Name)
	case resource.Version != "" && !resource.Latest:
		return fmt.Sprintf("{{ ref('%s', v='%s') }}", resource.Name, resource.Version)
	}
	return fmt.Sprintf("{{ ref('%s') }}", resource.Name)
}

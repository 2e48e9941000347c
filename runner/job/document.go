package job

import (
	"bytes"
	_ "embed" // For the page.
	"html/template"
	"path"
	"slices"

	"runnel/analysis/lineage"
	"runnel/analysis/project"
	"runnel/analysis/snapshot"
	"runnel/runner/storage"
)

//go:embed document.html
var documentPage string

// documented is a node as the docs show it.
type documented struct {
	ID, Name, Kind, File, Description, SQL string
	Parents, Children, Tests               []string
	Columns                                []lineage.Column
	// Readers are, for each column, those downstream that are made from it.
	Readers map[string][]lineage.Origin
}

func planDocument(t *task) (action, error) {
	var folders []storage.Place
	for _, fields := range append(t.Fields.Get("generators").Items(), t.Fields) {
		if location := fields.Get("location"); location != nil {
			folder, err := t.place(location)
			if folders = append(folders, folder); err != nil {
				return action{}, err
			}
		}
	}
	if folders == nil {
		folder, _ := t.locate(path.Join(t.snapshot.Project.OutputDir, "docs")) // A local path can't fail.
		folders = append(folders, folder)
	}
	return action{run: func() error {
		page, err := document(t.snapshot)
		for i := 0; i < len(folders) && err == nil; i++ {
			file := folders[i].Join("index.html")
			if err = t.lifecycle.places.permit(file, false); err == nil {
				err = t.writeFile(file, bytes.NewReader(page))
				t.result.Output += file.Label + "\n"
			}
		}
		return err
	}}, nil
}

// document writes one page that needs no script and no network.
func document(s *snapshot.Snapshot) ([]byte, error) {
	var nodes []*documented
	tracer, byID := lineage.New(s), map[string]*documented{}
	for _, node := range s.Nodes() {
		if !lineage.HasColumns(node.Kind) && node.Kind != project.Exposure {
			continue
		}
		d := &documented{
			ID: s.PublicID(node), Name: node.DisplayName(), Kind: string(node.Kind), File: node.File(), SQL: node.Template.Text,
			Description: s.Describe(node.Package, node.Properties.Description), Columns: tracer.Table(node).Columns, Readers: map[string][]lineage.Origin{},
		}
		for _, parent := range s.Lookup(node.Parents) {
			d.Parents = append(d.Parents, s.PublicID(parent))
		}
		for _, child := range s.Lookup(s.Children(node.ID)) {
			if child.Kind == project.Test || child.Kind == project.UnitTest {
				d.Tests = append(d.Tests, child.Name)
			}
		}
		slices.Sort(d.Tests)
		nodes, byID[d.ID] = append(nodes, d), d
	}
	for _, d := range nodes {
		for _, parent := range d.Parents {
			if above := byID[parent]; above != nil {
				above.Children = append(above.Children, d.ID)
			}
		}
		for _, column := range d.Columns {
			for _, origin := range column.From {
				if above := byID[origin.Node]; above != nil {
					above.Readers[origin.Column] = append(above.Readers[origin.Column], lineage.Origin{Node: d.ID, Column: column.Name, Kind: origin.Kind})
				}
			}
		}
	}
	var page bytes.Buffer
	err := template.Must(template.New("").Parse(documentPage)).Execute(&page, map[string]any{"Project": s.Project.Name, "Nodes": nodes})
	return page.Bytes(), err
}

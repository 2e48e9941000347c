package main

import (
	"math/rand/v2"
	"os"
	"testing"

	"runnel/analysis/project"
)

// TestPlantedMistakes lets live engines judge changes to the sample project. PostgreSQL needs .ci/real/postgres.
func TestPlantedMistakes(t *testing.T) {
	for _, engine := range []string{"duckdb", "postgres"} {
		t.Run(engine, func(t *testing.T) {
			if engine != "duckdb" && os.Getenv("RUNNEL_TEST_POSTGRES") == "" {
				t.Skip("RUNNEL_TEST_POSTGRES is not set")
			}
			*plantings, *judgeEngine = 3, engine
			sample := listed{Name: "library", Dialect: engine, root: "../../testdata/projects/library"}
			counts := make([]outcomes, len(changeKinds))
			err := sample.withOptions(func(options project.Options) error {
				return plantIn(sample, options, counts, rand.New(rand.NewPCG(1, 1)))
			})
			if err != nil {
				t.Fatal(err)
			}
			if all := sumOf(counts); all.falseErrors > 0 || all.mistakes < 20 || percent(all.caught, all.mistakes) < 95 {
				t.Errorf("%+v", all)
			}
		})
	}
}

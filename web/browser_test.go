package web_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/app/demo/town"
	"reparto/internal/testkit"
	"reparto/internal/testkit/process"
)

// TestBrowser runs each file in the folder browser, on a database of its own.
func TestBrowser(t *testing.T) {
	chromium, err := testkit.Browser()
	if err != nil {
		t.Skip(err) // which `make test STRICT=1` does not let happen
	}
	binary, err := process.Build(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, binary.Remove()) })
	var streets bytes.Buffer
	require.NoError(t, town.Write(&streets, 300))
	townFile := filepath.Join(t.TempDir(), "town.osm")
	require.NoError(t, os.WriteFile(townFile, streets.Bytes(), 0o600))

	pattern := "browser/*.test.js"
	if os.Getenv(testkit.PostgresVariable) != "" {
		pattern = "browser/story.test.js" // the others try the pages, which are the same on either database
	}
	files, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".test.js"), func(t *testing.T) {
			t.Parallel()
			for _, read := range []string{file, "browser/harness.js"} {
				require.FileExists(t, read) // so that Go's test cache knows of them
			}
			storage := testkit.Config(t)
			node := exec.CommandContext(t.Context(), "node", "--test-reporter=spec", file)
			node.Env = binary.With("REPARTO_TEST_BINARY="+binary.Path, "REPARTO_TEST_TOWN="+townFile, "REPARTO_TEST_CHROMIUM="+chromium,
				"REPARTO_DATA="+storage.Dir, "REPARTO_DATABASE_URL="+storage.URL).Environment()
			node.Stdout, node.Stderr = t.Output(), t.Output()
			require.NoError(t, node.Run())
		})
	}
}

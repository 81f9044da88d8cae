package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/geo/atlas"
	"reparto/internal/testkit"
	"reparto/internal/testkit/sketch"
)

func TestRunningServerTakesUpAnImportedMapAndKeepsItOverABadOne(t *testing.T) {
	t.Parallel()
	storage, file := testkit.Config(t), filepath.Join(t.TempDir(), "my town.osm")
	server := serve(t, storage)
	current := func() atlas.Info { return call[atlas.Info](t, server.Admin, http.MethodGet, "/v1/map", nil) }
	require.NoError(t, os.WriteFile(file, sketch.Riverside().XML(), 0o600))

	require.Contains(t, succeeds(t, binary, on(storage, "map", "import", file, "--bbox", "-6.1,37.3,-5.9,37.5")...), "13 km of streets")
	testkit.Eventually(t, "the server has the map", func() bool { return current().Imported })
	imported := current()

	require.Contains(t, fails(t, binary, on(storage, "map", "import")...), "name the file")
	require.Contains(t, fails(t, binary, on(storage, "map", "import", file+".pbf")...), "no such file")
	require.Contains(t, fails(t, binary, on(storage, "map", "import", "--bbox", "here", file)...), "west,south,east,north")
	require.NoError(t, os.WriteFile(file, []byte("reference;address\n"), 0o600))
	require.Contains(t, fails(t, binary, on(storage, "map", "import", file)...), "neither PBF nor XML")
	require.NoError(t, server.Restart(t.Context()))
	require.Equal(t, imported, current())
}

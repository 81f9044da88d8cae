package app_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/dispatch"
	"reparto/internal/sample"
	"reparto/internal/testkit"
)

func TestReadmeWalkThroughDeliversAnOrder(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile(filepath.Join(testkit.Root(), "README.md"))
	require.NoError(t, err)
	script := regexp.MustCompile("(?s)```sh\n(api\\(\\).*?)```").FindSubmatch(readme)
	require.NotNil(t, script)

	storage, folder := testkit.Config(t), t.TempDir()
	server := serve(t, storage)
	require.NoError(t, os.Symlink(binary.Path, filepath.Join(folder, "reparto")))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "door.jpg"), sample.Photo(1, 640, 480), 0o600))
	shell := exec.CommandContext(t.Context(), "sh", "-euc", strings.ReplaceAll(string(script[1]), "http://127.0.0.1:8080", server.URL))
	shell.Dir = folder
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "REPARTO_DATA=" + storage.Dir, "REPARTO_DATABASE_URL=" + storage.URL}
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)

	require.Contains(t, string(output), `"order.accepted"`)
	orders := list[dispatch.Order](t, server.Admin, "/v1/orders")
	require.Len(t, orders, 1)
	require.Equal(t, dispatch.Delivered, orders[0].State)
	require.Len(t, orders[0].Photos, 1)
}

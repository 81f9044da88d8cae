package app_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reparto/internal/client"
	"reparto/internal/testkit"
)

func TestMistakesAreExplainedOnStandardError(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	b := binary.With("REPARTO_DATA="+storage.Dir, "REPARTO_DATABASE_URL="+storage.URL, "REPARTO_LISTEN=127.0.0.1:0")
	for command, message := range map[string]string{
		"srve":                              "unknown command \"srve\"; see `reparto --help`",
		"key make":                          "unknown command \"make\"; see `reparto key --help`",
		"serve now":                         `unexpected argument "now"`,
		"serve --port 80":                   "-port; see `reparto serve --help`",
		"serve --listen":                    "needs an argument",
		"serve --listen 127.0.0.1":          "--listen HOST:PORT",
		"serve --log-level loud":            "--log-level is debug, info, warn or error",
		"serve --log-format xml":            "--log-format is text or json",
		"serve --public-url example.com":    "--public-url must be like https://",
		"key create --role admin":           `"name" not set`,
		"key create --name Ana":             `"role" not set`,
		"key create --role boss --name Ana": "--role: choose admin, dispatcher, merchant or gateway",
		"key revoke":                        "give the key's ID",
		"key revoke key_0":                  "there is no such key",
	} {
		t.Run(command, func(t *testing.T) { require.Contains(t, fails(t, b, strings.Fields(command)...), message) })
	}
}

func TestHelpNamesTheCommands(t *testing.T) {
	t.Parallel()
	require.Regexp(t, `(?s)COMMANDS:.*serve.*demo.*key`, succeeds(t, binary))
	require.Regexp(t, `(?s)COMMANDS:.*create.*list.*revoke`, succeeds(t, binary, "key"))
}

func TestVariablesStandInForFlags(t *testing.T) {
	t.Parallel()
	storage := testkit.Config(t)
	b := binary.With("REPARTO_DATA="+storage.Dir, "REPARTO_DATABASE_URL="+storage.URL, "REPARTO_ROLE=dispatcher", "REPARTO_NAME=Ana",
		"REPARTO_LISTEN=127.0.0.1:0", "REPARTO_LOG_FORMAT=json", "REPARTO_PUBLIC_URL=https://dispatch.example.com")
	key := strings.TrimSpace(succeeds(t, b, "key", "create", "--name", "Flag wins"))
	require.Regexp(t, `dispatcher +"Flag wins"`, succeeds(t, binary, on(storage, "key", "list")...))

	p := launch(t, b, "serve")
	var line struct{ Address, URL, Data string }
	require.NoError(t, json.Unmarshal([]byte(await(t, p, `(\{.*"listening".*\})\n`)), &line))
	require.Equal(t, "https://dispatch.example.com", line.URL)
	require.Equal(t, storage.Dir, line.Data)
	require.NotEqual(t, "127.0.0.1:8080", line.Address)
	require.Equal(t, http.StatusOK, statusOfOrders(t, client.New("http://"+line.Address, key)))
}

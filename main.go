// Reparto is the dispatch system of a small courier company, in one binary.
package main

import (
	_ "embed"
	"os"

	"reparto/app"
)

//go:embed schema.sql
var schema string

func main() { os.Exit(app.Main(schema, os.Args)) }

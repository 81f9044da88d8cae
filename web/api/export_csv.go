package api

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"strconv"

	"reparto/dispatch/fleet"
)

// formulaStart finds where a spreadsheet could start a formula. In much of Europe, one splits cells at a semicolon too.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[=+\-@])`)

// writeCSV gives a row for each fix. Lines are numbered from 1 across the legs.
func writeCSV(w *bufio.Writer, r fleet.Route) error {
	out := csv.NewWriter(w)
	if err := out.Write([]string{"driver_id", "driver_name", "line", "recorded_at", "lat", "lon", "accuracy_m", "speed_mps"}); err != nil {
		return err
	}
	lines := 0
	for _, leg := range r.Legs {
		name := formulaStart.ReplaceAllString(leg.Name, "$1'$2")
		for _, line := range leg.Lines {
			lines++
			for _, fix := range line {
				row := []string{
					string(leg.Driver), name, strconv.Itoa(lines), textOf(appendTime, fix.At),
					textOf(appendDegrees, fix.Lat), textOf(appendDegrees, fix.Lon),
					textOf(appendReading, fix.Accuracy), textOf(appendReading, fix.Speed),
				}
				if err := out.Write(row); err != nil {
					return err
				}
			}
		}
	}
	out.Flush()
	return out.Error()
}

package api

import (
	"bufio"
	"encoding/csv"
	"strconv"

	"reparto/dispatch/fleet"
	"reparto/dispatch/reports/table"
)

// writeCSV gives a row for each fix. Lines are numbered from 1 across the legs.
func writeCSV(w *bufio.Writer, r fleet.Route) error {
	out := csv.NewWriter(w)
	if err := out.Write([]string{"driver_id", "driver_name", "line", "recorded_at", "lat", "lon", "accuracy_m", "speed_mps"}); err != nil {
		return err
	}
	lines := 0
	for _, leg := range r.Legs {
		name := table.Defuse(leg.Name)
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

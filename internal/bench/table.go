package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
)

// table is rows of cells, the first of them the headings.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

func (t table) print() error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w)
	for _, row := range t {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	return w.Flush()
}

func micros(d time.Duration) string  { return fmt.Sprintf("%.2f us", d.Seconds()*1e6) }
func millis(d time.Duration) string  { return fmt.Sprintf("%.2f ms", d.Seconds()*1e3) }
func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
func megabytes(bytes int64) string   { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }
func times(ratio float64) string     { return fmt.Sprintf("%.2fx", ratio) }

func perSecond(count int, d time.Duration) string {
	return fmt.Sprintf("%.0f/s", float64(count)/d.Seconds())
}

// against puts a figure beside the most that it should be.
func against[N ~int64 | ~float64](figure, most N, format func(N) string) string {
	verdict := "MISSED"
	if figure <= most {
		verdict = "met"
	}
	return fmt.Sprintf("%s (target %s: %s)", format(figure), format(most), verdict)
}

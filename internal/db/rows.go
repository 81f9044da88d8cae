package db

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// One reads a query's only row, or fails with ErrNoRow. fields lists where each column goes.
func One[T any](tx *Tx, fields func(*T) []any, query string, args ...any) (T, error) {
	var row T
	err := tx.Scan(fields(&row), query, args...)
	return row, err
}

// All reads every row.
func All[T any](tx *Tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var row, zero T
	rows := []T{}
	err := tx.Each(fields(&row), func() error {
		rows, row = append(rows, row), zero
		return nil
	}, query, args...)
	return rows, err
}

// Value is One for a single column.
func Value[T any](tx *Tx, query string, args ...any) (T, error) {
	return One(tx, only[T], query, args...)
}

// Values is All for a single column.
func Values[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return All(tx, only[T], query, args...)
}

func only[T any](value *T) []any { return []any{value} }

// Column is a Go value that can be both scanned into and passed as an argument.
type Column interface {
	sql.Scanner
	driver.Valuer
}

// JSON keeps a value as JSON in a text column.
func JSON(pointer any) Column { return jsonColumn{pointer} }

type jsonColumn struct{ pointer any }

func (c jsonColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.pointer)
	return string(text), err
}

func (c jsonColumn) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("a JSON column holds %T", src)
	}
	return json.Unmarshal([]byte(text), c.pointer)
}

// Null keeps an empty id as NULL, which a foreign key needs.
func Null[ID ~string](id *ID) Column { return nullColumn[ID]{id} }

type nullColumn[ID ~string] struct{ id *ID }

func (c nullColumn[ID]) Value() (driver.Value, error) {
	return sql.NullString{String: string(*c.id), Valid: *c.id != ""}.Value()
}

func (c nullColumn[ID]) Scan(src any) error {
	text, _ := src.(string)
	*c.id = ID(text)
	return nil
}

// Args collects the arguments of a query that is put together from parts.
type Args []any

// Add returns the placeholder for value.
func (a *Args) Add(value any) string {
	*a = append(*a, value)
	return "$" + strconv.Itoa(len(*a))
}

// Marks returns "$1, $2, ... $n".
func Marks(n int) string { return marks(0, n) }

func marks(after, n int) string {
	marks := make([]string, n)
	for i := range marks {
		marks[i] = "$" + strconv.Itoa(after+i+1)
	}
	return strings.Join(marks, ", ")
}

// In returns a condition that a text column is one of values, passed as one argument.
func In[ID ~string](tx *Tx, column string, args *Args, values []ID) string {
	if len(values) == 1 {
		return column + " = " + args.Add(values[0])
	}
	if tx.postgres {
		texts := make([]string, len(values))
		for i, v := range values {
			texts[i] = string(v)
		}
		return column + " = ANY(" + args.Add(texts) + ")"
	}
	return column + " IN (SELECT value FROM json_each(" + args.Add(JSON(&values)) + "))"
}

// maxArguments is the most that Postgres takes in one statement.
const maxArguments = 65535

// Insert adds a row for each item, and returns how many went in. conflict is an ON CONFLICT clause, or empty.
// Postgres gets many rows in a statement, to save round trips. SQLite has none to save, and binds long lists slowly.
func Insert[T any](tx *Tx, table, columns, conflict string, items []T, fields func(*T) []any) (added int, err error) {
	width, size := strings.Count(columns, ",")+1, 1
	if tx.postgres {
		size = maxArguments / width
	}
	var query string
	var written int // the rows that query is for
	for batch := range slices.Chunk(items, size) {
		args := make([]any, 0, len(batch)*width)
		for i := range batch {
			args = append(args, fields(&batch[i])...)
		}
		if written != len(batch) {
			rows := make([]string, len(batch))
			for i := range rows {
				rows[i] = marks(i*width, width)
			}
			query, written = `INSERT INTO `+table+` (`+columns+`) VALUES (`+strings.Join(rows, "), (")+`) `+conflict, len(batch)
		}
		n, err := tx.Count(query, args...)
		if err != nil {
			return added, err
		}
		added += int(n)
	}
	return added, nil
}

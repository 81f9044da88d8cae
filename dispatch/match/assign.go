package match

import (
	"container/heap"
	"math"
	"slices"
)

// Row is something that needs one column, or else goes without at a cost.
type Row struct {
	Choices []Choice
	Without float64
}

// Choice is a column that a row may have.
type Choice struct {
	Column int
	Cost   float64
}

// Assign gives each row a column of its own, or -1, at the least total cost. A column's price is what the
// other rows would save by having it: each row ends with its cheapest choice, prices included.
//
// It adds the rows one by one along shortest augmenting paths, as Jonker and Volgenant do. A path ends at
// the first free column, so in a sparse problem most are short.
func Assign(rows []Row, columns int) (chosen []int, prices []float64) {
	a := assignment{
		rows: rows, columns: columns, chosen: make([]int, len(rows)), paid: make([]float64, len(rows)),
		slots: slices.Repeat([]slot{{owner: -1, distance: math.Inf(1)}}, columns+len(rows)),
	}
	for row := range rows {
		a.add(row)
	}
	prices = make([]float64, columns)
	for column := range prices {
		prices[column] = a.slots[column].price
	}
	for row, column := range a.chosen {
		if column >= columns {
			a.chosen[row] = -1
		}
	}
	return a.chosen, prices
}

// assignment gives each row one more column, after the real ones, that stands for going without.
type assignment struct {
	rows    []Row
	columns int
	chosen  []int
	paid    []float64 // by row, without the price
	slots   []slot

	touched []int
	queue   frontier
}

type slot struct {
	owner    int
	price    float64
	distance float64 // in the search under way
	settled  bool
	via      int // the row that would take it
	cost     float64
}

func (a *assignment) add(row int) {
	a.reachFrom(row, 0)
	end := a.next()
	for ; a.slots[end].owner >= 0; end = a.next() {
		s := &a.slots[end]
		a.reachFrom(s.owner, s.distance-a.paid[s.owner]-s.price)
	}
	for column := end; ; {
		s := &a.slots[column]
		s.owner, a.paid[s.via] = s.via, s.cost
		if column, a.chosen[s.via] = a.chosen[s.via], column; s.via == row {
			break
		}
	}
	length := a.slots[end].distance
	for _, column := range a.touched {
		s := &a.slots[column]
		if s.settled {
			s.price += length - s.distance
		}
		s.distance, s.settled = math.Inf(1), false
	}
	a.touched, a.queue = a.touched[:0], a.queue[:0]
}

func (a *assignment) reachFrom(row int, base float64) {
	reach := func(c Choice) {
		s := &a.slots[c.Column]
		if distance := base + c.Cost + s.price; distance < s.distance && !s.settled {
			if math.IsInf(s.distance, 1) {
				a.touched = append(a.touched, c.Column)
			}
			s.distance, s.via, s.cost = distance, row, c.Cost
			a.queue = append(a.queue, reached{distance, c.Column, s.owner >= 0})
			heap.Fix(&a.queue, len(a.queue)-1)
		}
	}
	for _, c := range a.rows[row].Choices {
		reach(c)
	}
	reach(Choice{a.columns + row, a.rows[row].Without})
}

func (a *assignment) next() int {
	for {
		column := a.queue[0].column
		if heap.Pop(&a.queue); !a.slots[column].settled {
			a.slots[column].settled = true
			return column
		}
	}
}

type reached struct {
	distance float64
	column   int
	owned    bool
}

// frontier is a heap. Its items go in and out without passing through an interface, which would allocate.
type frontier []reached

func (f frontier) Len() int { return len(f) }

func (f frontier) Less(i, j int) bool {
	// In a tie, a free column ends the search and leaves the earlier rows as they are.
	return f[i].distance < f[j].distance || f[i].distance == f[j].distance && !f[i].owned && f[j].owned
}

func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)   { *f = append(*f, x.(reached)) }

func (f *frontier) Pop() any {
	*f = (*f)[:len(*f)-1]
	return nil
}

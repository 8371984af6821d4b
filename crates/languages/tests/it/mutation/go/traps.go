// Package traps holds what a switch could easily change the meaning of.
package traps

import (
	"errors"
	"strconv"
	"strings"
)

type flag bool

type unit string

const base = 3

var names = []string{"one"}

var units = []unit{"kg"}

var calls int

func next(step int) int {
	calls += step
	return calls
}

// The constants have no type of their own.
func third() float64 {
	ratio := 7 / 2 * 1.5
	return ratio
}

// `:=` assigns the result, which the deferred function sees.
func parse(text string) (size int, err error) {
	defer func() {
		if err != nil {
			size = -4
		}
	}()
	padded := text + "0"
	number, err := strconv.Atoi(padded)
	size = number
	return
}

// `recover` works only in the deferred function itself.
func guarded(divisor int) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("panicked")
		}
	}()
	calls = 12 / divisor
	return nil
}

func find(rows [][]int, wanted int) int {
	found := next(5) - calls
rows:
	for _, row := range rows {
		for place := 0; place < len(row); place++ {
			if row[place] == wanted {
				continue rows
			}
			found++
		}
	}
	return found
}

func countDown(from int) (steps int) {
again:
	from -= 2
	steps++
	if from > 0 {
		goto again
	}
	return steps
}

func grade(score int, isLate flag) (text string) {
	switch {
	case score > 8:
		bonus := "+"
		text = bonus
		fallthrough
	case bool(isLate):
		text += "a"
	}
	if isLate {
		return text
	} else if rest := score % 6; rest != base {
		return strings.ToUpper(text)
	}
	return text
}

func sum[T int | float64](all ...T) (total T) {
	for _, each := range all {
		total = total + each*9
	}
	return total
}

func describe(value any) int {
	switch value := value.(type) {
	case string:
		extra := 11
		value, isCut := cut(value)
		if isCut {
			return len(value) + extra
		}
	}
	return 0
}

func cut(text string) (string, bool) {
	return text[1:], true
}

func receive() int {
	done := make(chan int)
	go func() { done <- 13 }()
	select {
	case value := <-done:
		return value
	}
}

// Package shelf has one use of each kind of signature.
package shelf

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

var ErrFull = errors.New("full")

type Size int

const (
	Small Size = iota
	Large
)

func (s Size) Slots() uint8 { return uint8(s) + 1 }

type Parcel struct {
	Name string
	Tags []string
}

type Shelf struct {
	Limit   int
	parcels []Parcel
}

type Option func(*Shelf)

func WithLimit(limit int) Option { return func(s *Shelf) { s.Limit = limit } }

func New(options ...Option) *Shelf {
	made := &Shelf{}
	for _, option := range options {
		option(made)
	}
	return made
}

func (s *Shelf) Put(parcel Parcel) error {
	if len(s.parcels) == s.Limit {
		return fmt.Errorf("no room: %w", ErrFull)
	}
	s.parcels = append(s.parcels, parcel)
	return nil
}

func (s *Shelf) Find(matches func(Parcel) bool) (*Parcel, bool) {
	for place := range s.parcels {
		if matches(s.parcels[place]) {
			return &s.parcels[place], true
		}
	}
	return nil, false
}

func (s *Shelf) First() Parcel { return s.parcels[0] }

func (s *Shelf) Save(path string) { _ = os.WriteFile(path, nil, 0o600) }

func Home() string { return os.Getenv("SHELF_HOME") + "/" }

func (s *Shelf) Watch(events chan<- Parcel) {}

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(item T) { s.items = append(s.items, item) }

func (s *Stack[T]) Top() T {
	if len(s.items) == 0 {
		panic("empty")
	}
	return s.items[len(s.items)-1]
}

func Double[S ~[]E, E ~float64 | ~float32](numbers S) {
	for place := range numbers {
		numbers[place] *= 2
	}
}

func Label[T fmt.Stringer](it T) string { return it.String() }

func Half(weight float32) float32 { return weight / 2 }

func Due(start time.Time, wait time.Duration) time.Time { return start.Add(wait + time.Hour) }

func Weigh(from io.Reader) (int, error) {
	all, err := io.ReadAll(from)
	return len(all) + 1, err
}

func Year() int { return time.Now().Year() + 1 }

func AnyKey(counts map[string]int) string {
	for key := range counts {
		return key + "!"
	}
	return ""
}

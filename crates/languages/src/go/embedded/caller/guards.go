package driver

import "sync/atomic"

// A larger collection is slow to make, and to run out of memory ends the process.
const maxSize = 1 << 24

// usesClock is set once the current script has.
var usesClock int32

// Forbid is put before each statement that does what no test should. Packages may still load.
func Forbid(what string) {
	if interruption.Load() != nil {
		interrupt(misfit("it uses " + what))
	}
}

// UseClock is put before each statement that reads the clock or sets a timer.
func UseClock() {
	atomic.StoreInt32(&usesClock, 1)
	if virtualTime == nil {
		// Nothing would show that a result depends on the date.
		Forbid("the clock, which needs Go 1.25 or later")
	}
}

// Whole is int, by a name that the code cannot hide.
type Whole = int

// Sized is put around the size of each new collection.
func Sized(size Whole) Whole {
	if size > maxSize {
		Forbid("too much memory")
	}
	return size
}

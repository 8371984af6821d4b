package driver

import "sync/atomic"

// A larger collection is slow to make, and to run out of memory ends the process.
const maxSize = 1 << 24

// usesClock is set once the current script has.
var usesClock int32

// isPlaying is set while a script's steps are taken.
var isPlaying int32

// Forbid is put before each statement that does what no test should. Packages may still load.
func Forbid(what string) {
	if interruption.Load() != nil {
		interrupt(misfit("it uses " + what))
	}
}

// Pass is called by the gates in Go's own packages, which the caller itself uses between scripts.
func Pass(what string, stops bool) {
	if atomic.LoadInt32(&isPlaying) == 0 {
		return
	} else if stops {
		Forbid(what)
	}
	interruption.Store(misfit("it uses " + what))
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

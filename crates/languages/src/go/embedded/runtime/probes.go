// Package sneakpath is what woven Go files call. `mutant_switch.rs` describes the two files that it uses.
//
// It starts no goroutine and allocates nothing once it has warmed up, since tests may count both.
// Go runs no code as a program exits, so hits that no test's end has flushed show only as `f` lines.
package sneakpath

import (
	"bytes"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
)

const (
	maxOrderBytes = 1 << 16
	overrunStatus = 97
	tracesAll     = 1
	tracesCalls   = 2
)

// Truth is what a condition of any boolean type is converted to.
type Truth bool

// The orders, which change only between the tests of a driver.
var (
	limit, tracing uint64
	on             [changes + 1]Truth
	traced         [probes + 1]bool
	orders, trace  = openFiles()
)

// What was counted since the last flush. Each is read and written atomically.
var (
	counts, hashes      [probes + 1]uint64
	ticks, calls, alarm uint64
)

var (
	// lock guards the trace, and all below.
	lock    sync.Mutex
	touched = make([]int, 0, probes)
	lines   = make([]byte, 0, 1024)
	// isDriven is set once a driver has called Next. All that was seen is then written at a flush.
	isDriven bool
)

// limitMemory is replaced where the system can do that.
var limitMemory = func() {}

// Overrun is what a tick past the limit does. It must not return. A panic would not do: it could be
// recovered from, or be what the test expects.
var Overrun = func() { os.Exit(overrunStatus) }

// openFiles reads the first orders. Both files are nil if they are not there.
func openFiles() (orders, trace *os.File) {
	folder := os.Getenv("SNEAKPATH_CONTROL")
	if folder == "" {
		folder = control
	}
	orders, err := os.Open(folder + "/orders")
	if err != nil {
		return nil, nil
	}
	readOrders(orders)
	trace, _ = os.OpenFile(folder+"/trace", os.O_WRONLY|os.O_APPEND, 0)
	return orders, trace
}

var orderText [maxOrderBytes]byte

func readOrders(orders *os.File) {
	length, _ := orders.ReadAt(orderText[:], 0)
	words := bytes.Fields(bytes.SplitN(orderText[:length], []byte("\n"), 2)[0])
	next := func() (number uint64) {
		if len(words) > 0 {
			number, _ = strconv.ParseUint(string(words[0]), 10, 64)
			words = words[1:]
		}
		return number
	}
	limit, tracing = next(), next()
	on = [changes + 1]Truth{}
	for count := next(); count > 0; count-- {
		on[next()%(changes+1)] = true
	}
	for probe := range traced {
		traced[probe] = tracing >= tracesAll
	}
	for count := next(); count > 0; count-- {
		traced[next()%(probes+1)] = true
	}
}

// Next is called by a driver before each test, so that one process can serve many mutants.
func Next() {
	lock.Lock()
	defer lock.Unlock()
	isDriven = true
	flush()
	note('t')
	send()
	if orders != nil {
		readOrders(orders)
	}
	if limit > 0 {
		limitMemory()
	}
}

// Rewind lets a test be run once more within its limit of ticks.
func Rewind() {
	atomic.StoreUint64(&ticks, 0)
}

// Hit tells that a statement is next, or that a branch was taken.
func Hit(probe int) {
	if traced[probe] {
		count(probe)
	}
	Tick()
}

// Tick ends the program once it has passed the limit.
func Tick() {
	if now := atomic.AddUint64(&ticks, 1); now > atomic.LoadUint64(&alarm) {
		ring(now)
	}
}

// Branch hits one of two probes, and gives the condition back.
func Branch(yes, no int, condition Truth) bool {
	if condition {
		Hit(yes)
	} else {
		Hit(no)
	}
	return bool(condition)
}

// Choice tells which of a site's changes is active, counted from 1. It is 0 for none.
func Choice(site int, own ...int) int {
	if traced[site] {
		count(site)
	}
	for place, change := range own {
		if on[change] {
			return place + 1
		}
	}
	return 0
}

// IsOn tells whether a change is active.
func IsOn(change int) Truth {
	return on[change]
}

// Seen hashes the value of a condition, and gives it back.
func Seen(site int, value Truth) bool {
	if traced[site] {
		digit := uint64(1)
		if value {
			digit = 2
		}
		for {
			old := atomic.LoadUint64(&hashes[site])
			mixed := (old + digit) * 0x9e3779b97f4a7c15
			if atomic.CompareAndSwapUint64(&hashes[site], old, mixed^mixed>>29) {
				break
			}
		}
	}
	return bool(value)
}

func count(probe int) {
	if atomic.AddUint64(&counts[probe], 1) == 1 {
		lock.Lock()
		defer lock.Unlock()
		touched = append(touched, probe)
		if !isDriven {
			note('f', uint64(probe))
			send()
		}
	}
}

func ring(now uint64) {
	lock.Lock()
	defer lock.Unlock()
	next := 2 * now
	if limit > 0 && now > limit {
		note('o')
		send()
		Overrun()
	} else if limit > 0 && next > limit {
		next = limit
	}
	atomic.StoreUint64(&alarm, next)
	sendTotals()
}

// flush notes all hits, and starts counting afresh. Like the functions below, it needs the lock.
func flush() {
	for _, probe := range touched {
		hash := atomic.SwapUint64(&hashes[probe], 0)
		note('h', uint64(probe), atomic.SwapUint64(&counts[probe], 0), hash)
	}
	touched = touched[:0]
	note('k', atomic.SwapUint64(&ticks, 0), atomic.SwapUint64(&calls, 0))
	atomic.StoreUint64(&alarm, 0)
}

func sendTotals() {
	if !isDriven {
		note('k', atomic.LoadUint64(&ticks), atomic.LoadUint64(&calls))
		send()
	}
}

func note(kind byte, numbers ...uint64) {
	lines = append(lines, kind)
	for _, number := range numbers {
		lines = strconv.AppendUint(append(lines, ' '), number, 10)
	}
	lines = append(lines, '\n')
}

// send writes the lines at once, so that those of another process cannot come between them.
func send() {
	if trace != nil {
		_, _ = trace.Write(lines)
	}
	lines = lines[:0]
}

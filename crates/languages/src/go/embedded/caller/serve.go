package driver

import (
	"os"
	"runtime"
	"sync/atomic"
)

// A map of two entries keeps its order in seven loops of eight, so one more run would seldom show that
// a result depends on it.
const repeatsWhenDisturbed = 64

// Setup is what generated code tells the caller.
type Setup struct {
	// Notes are JSON for the printer of tests.
	Notes      string
	PassedOver [][2]string
	// IsUnordered is set if the code may depend on the order of a map, or of goroutines.
	IsUnordered bool
	// These three are those of the runtime of mutation, if the code is woven.
	Next, Rewind func()
	Overrun      *func()
}

type caller struct {
	*link
	Setup
	callables []*callable
	time      *timeline
	variables *snapshot
	// isDirty is set while the variables are not as they began.
	isDirty bool
	repeats int
}

// ServeCalls lists what was offered, runs scripts until there are no more, and then exits.
func ServeCalls(setup Setup) {
	c := &caller{link: openLink(), Setup: setup, time: &realTime, variables: takeSnapshot()}
	if virtualTime != nil {
		c.time = virtualTime
	}
	if c.Overrun == nil {
		c.Next, c.Rewind = func() {}, func() {}
	} else {
		*c.Overrun = func() { interrupt(endless) }
	}
	if os.Getenv("SNEAKPATH_GO_DISTURBED") == "" {
		// One thread is quicker at handing over, and runs goroutines in a steadier order.
		runtime.GOMAXPROCS(1)
	} else if c.IsUnordered {
		c.repeats = repeatsWhenDisturbed
	}
	// In package main this is called by an init function, whose goroutine is tied to one thread.
	go func() {
		c.list()
		c.time.host(c.serveScripts)
	}()
	select {}
}

func (c *caller) list() {
	c.read(&struct{}{})
	findEnums()
	findSentinels()
	found := makeCatalogue()
	for _, it := range c.PassedOver {
		found.passOver(it[0], it[1])
	}
	c.callables = found.callables
	c.send(found.listing(verbatim(c.Notes)))
}

func (c *caller) serveScripts() {
	for {
		var asked struct {
			Scripts    [][]interface{}
			KeepsState bool `json:"keeps_state"`
		}
		c.read(&asked)
		c.Next()
		for _, script := range asked.Scripts {
			atomic.StoreInt32(&usesClock, 0)
			played := c.play(script, asked.KeepsState)
			if !asked.KeepsState {
				c.markUnsteady(played, script)
			}
			c.Next()
			c.send(object{
				{"results", played.results},
				{"changes", played.changes},
				{"uses_time", atomic.LoadInt32(&usesClock) != 0},
				{"leaves_state", c.isDirty},
			})
		}
	}
}

func (c *caller) play(script []interface{}, keepsState bool) *run {
	if c.isDirty && !keepsState {
		c.variables.restore()
	}
	played := &run{callables: c.callables, time: c.time}
	played.play(script)
	c.isDirty = c.variables.hasChanged()
	return played
}

// markUnsteady replaces what differs between repeats by what no other process gives.
func (c *caller) markUnsteady(played *run, script []interface{}) {
	unsteady := encoded(object{{"object", object{{"class", "unsteady"}, {"text", "varies"}}}})
	for repeat := 0; repeat < c.repeats; repeat++ {
		c.Rewind()
		again := c.play(script, false)
		for step, result := range played.results {
			if step >= len(again.results) || again.results[step] != result {
				played.results[step] = unsteady
			}
		}
		if encoded(again.changes) != encoded(played.changes) {
			for _, change := range append(played.changes, again.changes...) {
				change.([]data)[2] = unsteady
			}
			if len(again.changes) > len(played.changes) {
				played.changes = again.changes
			}
		}
	}
}

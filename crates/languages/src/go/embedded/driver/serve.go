package driver

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
)

type request struct {
	Op       string
	Driver   *settings
	Input    string
	Args     map[string]interface{}
	Ms       json.Number
	Observe  *bool
	Instance int
	Calls    []*request
	Tests    [][]int
}

type settings struct {
	Arguments []interface{}
	Keywords  map[string]interface{}
	Paths     []string
	Interface struct {
		Inputs []struct{ Name string }
		States []string
	}
}

// needsExactly tells whether an input has this name, and only its spelling tells it from another's.
func (s *settings) needsExactly(name string) bool {
	isInput, alike := false, 0
	for _, input := range s.Interface.Inputs {
		if letters(input.Name) == letters(name) {
			isInput, alike = isInput || input.Name == name, alike+1
		}
	}
	return isInput && alike > 1
}

type server struct {
	*link
	bound     *binding
	variables *snapshot
	// isolates is set if each test needs a process of its own.
	isolates, isUsed bool
}

// Serve answers requests until there are no more, and then exits.
func Serve() {
	hasGoroutines := runtime.NumGoroutine() > 1
	s := &server{link: openLink(), variables: takeSnapshot()}
	// A goroutine that started with the program may use the variables at any time.
	cannotRestore := s.variables.isPartial || hasGoroutines && len(s.variables.regions) > 0
	s.isolates = target.Isolation == "always" || target.Isolation == "" && cannotRestore
	// In package main this is called by an init function, whose goroutine is tied to one thread.
	go s.reportingRefusal(func() {
		s.greet()
		s.bound.time.host(func() { s.reportingRefusal(s.serveTests) })
	})
	select {}
}

func (s *server) reportingRefusal(work func()) {
	defer func() {
		if value := recover(); value != nil {
			why, isRefusal := value.(refusal)
			if !isRefusal {
				panic(value)
			}
			s.send(object{{"harness_error", string(why)}})
			os.Exit(1)
		}
	}()
	work()
}

func (s *server) receive() *request {
	asked := &request{}
	s.read(asked)
	return asked
}

func (s *server) greet() {
	given := s.receive().Driver
	findEnums()
	findSentinels()
	found := findClass(given)
	s.send(append(found.describe(),
		entry{"protocol", int64(1)},
		entry{"batch", !s.isolates},
		entry{"clean_up", true},
		entry{"instances", true},
		entry{"unobserved", true},
		entry{"has_clock", virtualTime != nil || target.HasServer},
		entry{"clock_needs", "Go 1.25 or later"},
	))
	s.receive()
	s.bound = bind(found, given, s.line)
	s.send(object{})
}

func (s *server) serveTests() {
	for asked := s.receive(); ; {
		switch {
		case asked.Op == "run":
			s.serveBatch(asked)
			asked = s.receive()
		case asked.Op == "reset" && s.isolates && s.isUsed:
			s.send(object{{"error", "the next test needs a new process"}})
			asked = s.receive()
		case asked.Op == "reset":
			s.test(func(first *subject) { asked = s.serveSteps(first) })
		default:
			refuse("`%s` must follow a reset", asked.Op)
		}
	}
}

// test gives the work a new object, in a program that is as it started.
func (s *server) test(work func(*subject)) {
	if s.isUsed {
		s.variables.restore()
	}
	// Without that call, the runtime of mutation knows that each test has its own process.
	if target.BeforeTest != nil && !s.isolates {
		target.BeforeTest()
	}
	s.isUsed = true
	deadlock := s.bound.time.run(func() {
		s.reportingRefusal(func() { work(newSubject(s.bound)) })
	})
	if deadlock != nil {
		fmt.Fprintln(os.Stderr, deadlock)
		os.Exit(2)
	}
}

func (s *server) serveBatch(batch *request) {
	calls := make([]*call, len(batch.Calls))
	for index, asked := range batch.Calls {
		calls[index] = s.bound.prepare(asked)
	}
	var steps []int
	run := func(tested *subject) {
		replies := make([]data, len(steps))
		for index, step := range steps {
			replies[index] = tested.perform(calls[step])
		}
		if failure := tested.cleanUp(); failure != nil {
			s.send(failure)
		} else {
			s.send(replies)
		}
	}
	for _, steps = range batch.Tests {
		s.test(run)
	}
}

// serveSteps answers a reset and the steps that follow. It gives the first request that is none of them.
func (s *server) serveSteps(first *subject) *request {
	var second *subject
	cleanUp := func() object {
		failure := first.cleanUp()
		if second != nil && failure == nil {
			failure = second.cleanUp()
		}
		return failure
	}
	s.send(object{})
	for {
		switch asked := s.receive(); {
		case asked.Instance == 2:
			if second == nil {
				second = newSubject(s.bound)
			}
			s.send(second.perform(s.bound.prepare(asked)))
		case asked.Op == "step" || asked.Op == "wait":
			s.send(first.perform(s.bound.prepare(asked)))
		case asked.Op == "check":
			var check struct{ State string }
			decode(s.line, &check)
			s.send(first.check(check.State))
		case asked.Op == "clean_up":
			s.send(cleanUp())
		default:
			// Objects that are still there belong to a test that has failed, or to none.
			cleanUp()
			return asked
		}
	}
}

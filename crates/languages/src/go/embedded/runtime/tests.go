package sneakpath

import "os"

// Test is a *testing.T or a *testing.F.
type Test interface {
	Name() string
	Cleanup(func())
}

// The package whose tests this process marks. Its children mark none, though they may run the same program.
var tested = takeVariable("SNEAKPATH_GO_PACKAGE")

// The test that has begun and not ended. The lock guards it.
var current string

func takeVariable(name string) string {
	defer os.Unsetenv(name)
	return os.Getenv(name)
}

// Begin marks a test from here until its subtests and its own clean-up are done. It does nothing if
// another test has only called the function.
func Begin(test Test, function string) {
	if test.Name() == function {
		begin(function)
		test.Cleanup(func() { end(function) })
	}
}

// BeginExample is for a function that has no Test. It gives the function that marks the end.
func BeginExample(function string) func() {
	lock.Lock()
	isCalled := current != ""
	lock.Unlock()
	if isCalled {
		return func() {}
	}
	begin(function)
	return func() { end(function) }
}

// Pause comes before a call of Parallel. Tests that then run together share all that they reach.
func Pause(receiver interface{}) {
	if test, isTest := receiver.(Test); isTest {
		end(test.Name())
	}
}

func begin(function string) {
	lock.Lock()
	defer lock.Unlock()
	if tested != "" {
		current = function
		flush()
		lines = append(appendQuoted(append(lines, "b "...), tested+"."+function), '\n')
		send()
	}
}

func end(function string) {
	lock.Lock()
	defer lock.Unlock()
	if current == function && current != "" {
		current = ""
		flush()
		note('e')
		send()
	}
}

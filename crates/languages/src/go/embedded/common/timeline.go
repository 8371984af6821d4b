package driver

// timeline is how time passes for the tests.
type timeline struct {
	// host runs all the tests.
	host func(serve func())
	// run runs one test. It gives what Go says of a deadlock, if that kept the test from its end.
	run func(test func()) (deadlock interface{})
	// settle waits until no goroutine of the test has anything left to do.
	settle func()
}

var realTime = timeline{
	host:   func(serve func()) { serve() },
	run:    func(test func()) interface{} { test(); return nil },
	settle: func() {},
}

// virtualTime is nil unless the tests need it, and this Go has testing/synctest.
var virtualTime *timeline

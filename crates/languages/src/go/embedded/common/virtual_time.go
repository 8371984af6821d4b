//go:build go1.25

package driver

import (
	"os"
	"strings"
	"testing"
	"testing/synctest"
)

// Each test runs in a bubble, whose clock moves only while all of its goroutines are blocked.
func init() {
	var host *testing.T
	virtualTime = &timeline{
		host: func(serve func()) {
			// A go.mod from before Go 1.23 asks for timers that a bubble cannot hold.
			os.Setenv("GODEBUG", strings.TrimPrefix(os.Getenv("GODEBUG")+",asynctimerchan=0", ","))
			test := testing.InternalTest{Name: "Model", F: func(t *testing.T) { host = t; serve() }}
			matchesAll := func(_, _ string) (bool, error) { return true, nil }
			testing.Main(matchesAll, []testing.InternalTest{test}, nil, nil)
		},
		run:    func(test func()) interface{} { return inBubble(host, test) },
		settle: synctest.Wait,
	}
}

func inBubble(host *testing.T, test func()) (deadlock interface{}) {
	hasEnded := false
	defer func() {
		// A bubble panics if all of its goroutines are blocked. That is no fault once the test is over.
		if value := recover(); !hasEnded {
			deadlock = value
		}
	}()
	synctest.Test(host, func(*testing.T) {
		test()
		hasEnded = true
	})
	return nil
}

package traps

import (
	"fmt"
	"testing"
)

func expect(t *testing.T, wanted string, values ...any) {
	if found := fmt.Sprintf("%v", values); found != wanted {
		t.Error(found)
	}
}

func TestValues(t *testing.T) {
	expect(t, "[[one] [kg] 4.5 27 13.5 13]", names, units, third(), sum(1, 2), sum(1.5), describe("abc"))
}

func TestDeferred(t *testing.T) {
	good, _ := parse("1")
	bad, _ := parse("x")
	expect(t, "[10 -4 panicked <nil>]", good, bad, guarded(0), guarded(1))
}

func TestJumps(t *testing.T) {
	expect(t, "[3 3 +a +A]", find([][]int{{1, 2, 3}, {4, 5}}, 2), countDown(5), grade(9, false), grade(10, false))
}

func TestChannel(t *testing.T) {
	expect(t, "[13]", receive())
}

func TestNothingIsAllocated(t *testing.T) {
	expect(t, "[0]", testing.AllocsPerRun(100, func() { cut("ab") }))
}

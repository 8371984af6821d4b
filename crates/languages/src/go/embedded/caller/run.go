package driver

import (
	"fmt"
	"reflect"
	"sync/atomic"
	"time"
)

// A test has no virtual clock, and would really wait for a call that takes longer on ours.
const maxSleep = 50 * time.Millisecond

// run is one script's.
type run struct {
	callables []*callable
	time      *timeline
	// held has a variable for the result of each step that gave exactly one.
	held    []reflect.Value
	results []data
	changes []data
	// Whether the script gave the code a nil, or a value that no compiler has checked.
	hasNil, hasUntyped bool
	hasEnded           bool
}

// play takes the steps in a goroutine of their own, which an interruption can end.
func (r *run) play(script []interface{}) {
	interruption.Store((*failure)(nil))
	r.time.run(func() {
		done := make(chan struct{})
		go func() {
			defer close(done)
			atomic.StoreInt32(&isPlaying, 1)
			for index := 0; index < len(script) && r.take(script[index]); index++ {
			}
			r.hasEnded = true
		}()
		<-done
	})
	atomic.StoreInt32(&isPlaying, 0)
	if !r.hasEnded {
		why := interruption.Load().(*failure)
		if why == nil {
			why = misfit("it never returns")
		}
		r.results = append(r.results, encoded(why.datum()))
	}
}

// take tells whether the script goes on.
func (r *run) take(step interface{}) bool {
	var result data = void
	var held reflect.Value
	var failed *failure
	switch tag, content := untagged(step); tag {
	case "wait":
		if milliseconds, _ := wholeOf(content); r.time == virtualTime {
			time.Sleep(time.Duration(milliseconds) * time.Millisecond)
		}
	case "inspect":
		result = inspect(r.heldAt(content))
	default:
		result, held, failed = r.call(content.([]interface{}))
	}
	r.time.settle()
	if why := interruption.Load().(*failure); why != nil {
		failed = why
	}
	if failed != nil {
		result, held = failed.datum(), reflect.Value{}
	}
	r.held, r.results = append(r.held, held), append(r.results, encoded(result))
	return failed == nil || failed.blame == "deliberate"
}

func (r *run) heldAt(step interface{}) reflect.Value {
	if index, isWhole := wholeOf(step); isWhole && index < int64(len(r.held)) {
		return r.held[index]
	}
	return reflect.Value{}
}

// call takes the callable's place, the receiver's step and the arguments.
func (r *run) call(step []interface{}) (result data, held reflect.Value, failed *failure) {
	place, _ := wholeOf(step[0])
	called, given := r.callables[place], step[2].([]interface{})
	var receiver reflect.Value
	arguments, before := make([]reflect.Value, len(given)), make([]verbatim, len(given))
	if failed = r.guarded(true, func() {
		receiver = r.receiver(step[1], called.receiver)
		for index, it := range called.inputs {
			arguments[index] = r.argument(given[index], it.form)
			if tag, _ := untagged(given[index]); tag != "earlier" && tag != "omitted" {
				before[index] = contentOf(arguments[index], it.form)
			}
		}
	}); failed != nil {
		return nil, held, failed
	}
	if last := len(arguments) - 1; called.isVariadic && arguments[last].Len() == 0 {
		arguments[last] = reflect.Zero(arguments[last].Type())
	}
	r.hasNil = r.hasNil || called.bringsNil
	var values []reflect.Value
	failed = r.guarded(called.isSupplied, func() { values = r.invoke(called, receiver, arguments) })
	for index, it := range called.inputs {
		if before[index] != "" && contentOf(arguments[index], it.form) != before[index] {
			r.changes = append(r.changes, []data{int64(len(r.held)), int64(index), encoded(r.result(arguments[index], it.form))})
		}
	}
	if failed == nil && called.hasError && !isNil(values[len(values)-1]) {
		// The methods of an error are the user's code too.
		if crash := r.guarded(false, func() { failed = failureOfError(values[len(values)-1].Interface().(error)) }); crash != nil {
			failed = crash
		}
	}
	switch {
	case failed != nil:
		return nil, held, failed
	case len(called.results) == 0:
		return void, held, nil
	case len(called.results) == 1:
		return r.result(values[0], called.results[0]), copyOf(values[0]), nil
	}
	parts := make([]data, len(called.results))
	for index, it := range called.results {
		parts[index] = r.result(values[index], it)
	}
	return object{{"tuple", parts}}, held, nil
}

func (r *run) receiver(step interface{}, owner *class) reflect.Value {
	if owner == nil {
		return reflect.Value{}
	}
	held := r.heldAt(step)
	if isNil(held) || held.Type() != owner.of && held.Type() != reflect.PtrTo(owner.of) {
		interrupt(misfit("the receiver is no " + owner.name))
	}
	if held.Type() == owner.of && owner.of.Kind() != reflect.Interface {
		return held.Addr()
	}
	return held
}

func (r *run) invoke(called *callable, receiver reflect.Value, arguments []reflect.Value) []reflect.Value {
	if r.time == virtualTime {
		defer func(start time.Time) {
			if time.Since(start) > maxSleep {
				interruption.Store(misfit("it sleeps"))
			}
		}(time.Now())
	}
	return called.invoke(receiver, arguments)
}

// guarded gives the panic of the work. One of the caller's own work means that the script is wrong.
func (r *run) guarded(isOwn bool, work func()) (failed *failure) {
	hasReturned := false
	defer func() {
		if hasReturned {
			return
		} else if value := recover(); isOwn {
			failed = misfit(fmt.Sprint(value))
		} else {
			failed = r.failureOfPanic(value)
		}
	}()
	work()
	hasReturned = true
	return nil
}

// contentOf is empty unless the argument is plain data that a call can change.
func contentOf(argument reflect.Value, f *form) verbatim {
	if !f.isPlain || f.isScalar() {
		return ""
	}
	shown, _ := plainly(argument, f)
	return encoded(shown)
}

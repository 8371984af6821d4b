package driver

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
)

// failure is a returned error, a panic, or why a script was ended.
type failure struct {
	class, message, blame string
	// handle is how a test knows it: "error", "is SENTINEL", "as TYPE", "panic" or "panic string".
	handle string
}

var (
	endless = &failure{class: "endless", blame: "endless"}
	// interruption holds the *failure that ends the current script, which any goroutine may set.
	interruption atomic.Value
	// What is left of a runtime error without its particulars.
	crashClass = regexp.MustCompile(`^(?:runtime error: )?([a-z ]*[a-z])`)
)

func misfit(why string) *failure {
	return &failure{class: "misfit", message: why, blame: "misfit"}
}

func (f *failure) datum() data {
	message := f.message
	if len(message) > maxLetters {
		message = message[:maxLetters]
	}
	return object{{"raised", object{{"class", f.class}, {"message", message}, {"blame", f.blame}, {"handle", f.handle}}}}
}

// interrupt ends the goroutine, in a way that the code cannot recover from.
func interrupt(why *failure) {
	interruption.Store(why)
	runtime.Goexit()
}

// failureOfError names an error by the first exported variable that it is, or else by an exported type.
func failureOfError(err error) *failure {
	if errors.Is(err, syscall.EACCES) {
		return misfit("it needs a file or a socket")
	}
	made := &failure{"error", err.Error(), "deliberate", "error"}
	for _, it := range sentinels {
		if isPublic(it.name) && errors.Is(err, it.value) {
			made.class, made.handle = it.name, "is "+qualified(it.packagePath, it.name)
			return made
		}
	}
	for _, it := range chainOf(err) {
		if of := reflect.TypeOf(it); isPublic(plainName(of)) && !strings.Contains(spelt(of), "internal/") {
			made.class, made.handle = plainName(of), "as "+spelt(of)
			break
		}
	}
	return made
}

// failureOfPanic must be called while the stack still shows where the panic began.
func (r *run) failureOfPanic(value interface{}) *failure {
	message := fmt.Sprint(value)
	if _, isRuntime := value.(runtime.Error); isRuntime {
		says := func(words string) bool { return strings.Contains(message, words) }
		isOfNil := says("nil pointer") || says("nil map") || says("called using nil")
		isOfType := says("interface conversion") || says("unhashable") || says("uncomparable")
		if r.hasNil && isOfNil || r.hasUntyped && isOfType {
			return misfit(message)
		}
		class := "runtime error"
		if found := crashClass.FindStringSubmatch(message); found != nil {
			class = found[1]
		}
		return &failure{class: class, message: message, blame: "crash"}
	}
	if frame := frameOfPanic(); value == nil || isInGoItself(frame) && !strings.Contains(frame.Function, ".Must") {
		if r.hasUntyped && strings.HasPrefix(frame.Function, "reflect.") {
			return misfit(message)
		}
		return &failure{class: "panic in " + frame.Function, message: message, blame: "crash"}
	}
	if _, isText := value.(string); isText {
		return &failure{"panic", message, "deliberate", "panic string"}
	}
	return &failure{"panic", message, "deliberate", "panic"}
}

func isInGoItself(frame runtime.Frame) bool {
	known := runtime.FuncForPC(reflect.ValueOf(strings.Repeat).Pointer())
	file, _ := known.FileLine(known.Entry())
	sources := strings.TrimSuffix(file, "strings/strings.go")
	return sources != "" && strings.HasPrefix(frame.File, sources)
}

package driver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// An error may wrap itself.
const maxWrappedErrors = 100

var errorType = reflect.TypeOf((*error)(nil)).Elem()

// exception is a returned error or a panic.
type exception struct {
	text string
	// names are all that a model may call it.
	names []string
}

// sentinel is a variable that holds an error.
type sentinel struct {
	name, packagePath string
	value             error
}

var sentinels = []sentinel{
	{"EOF", "io", io.EOF},
	{"ErrUnexpectedEOF", "io", io.ErrUnexpectedEOF},
	{"ErrNotExist", "os", os.ErrNotExist},
	{"ErrExist", "os", os.ErrExist},
	{"ErrClosed", "os", os.ErrClosed},
	{"ErrInvalid", "os", os.ErrInvalid},
	{"ErrPermission", "os", os.ErrPermission},
	{"Canceled", "context", context.Canceled},
	{"DeadlineExceeded", "context", context.DeadlineExceeded},
}

func findSentinels() {
	for _, declared := range packages {
		for _, variable := range declared.Variables {
			value := reflect.ValueOf(variable.Value).Elem()
			if value.Type().Implements(errorType) && !isNil(value) {
				sentinels = append(sentinels, sentinel{variable.Name, declared.Path, value.Interface().(error)})
			}
		}
	}
}

// isError tells whether a last result of this type reports failure by not being nil.
func isError(of reflect.Type) bool {
	return of.Implements(errorType) && (of.Kind() == reflect.Interface || of.Kind() == reflect.Ptr)
}

func returnedError(err error) *exception {
	names := namesOfError(err)
	text := fmt.Sprint(err)
	if len(names) > 0 {
		text = names[0] + ": " + text
	}
	return &exception{text, append(append(spellingsOf(names), messagesOf(err)...), "Error")}
}

// panicked must be called while the panic is being recovered from, when the stack shows its place.
func panicked(value interface{}) *exception {
	names := []string{fmt.Sprint(value)}
	if err, isErr := value.(error); isErr {
		names = append(spellingsOf(namesOfError(err)), messagesOf(err)...)
	} else if value != nil && reflect.TypeOf(value).PkgPath() != "" {
		names = append(names, spellingsOf(namesOfType(reflect.ValueOf(value)))...)
	}
	return &exception{fmt.Sprintf("panic: %v%s", value, placeOfPanic()), names}
}

// namesOfError gives the sentinels that it is, and then the types of all that it wraps.
func namesOfError(err error) (names []string) {
	for _, it := range sentinels {
		if errors.Is(err, it.value) {
			names = append(names, it.name)
		}
	}
	for _, it := range chainOf(err) {
		names = append(names, namesOfType(reflect.ValueOf(it))...)
	}
	return names
}

func namesOfType(value reflect.Value) (names []string) {
	for _, it := range enums[value.Type()] {
		if it.value.Interface() == value.Interface() {
			names = append(names, it.name, it.short)
		}
	}
	if shown := strings.TrimPrefix(value.Type().String(), "*"); !strings.HasPrefix(shown, "errors.") &&
		!strings.HasPrefix(shown, "fmt.") {
		names = append(names, plainName(value.Type()))
	}
	return names
}

func messagesOf(err error) (messages []string) {
	for _, it := range chainOf(err) {
		messages = append(messages, fmt.Sprint(it))
	}
	return messages
}

func chainOf(err error) []error {
	chain := []error{err}
	for next := 0; next < len(chain) && next < maxWrappedErrors; next++ {
		if isNil(reflect.ValueOf(chain[next])) {
			continue
		}
		wrapped := []error{errors.Unwrap(chain[next])}
		if joined, isJoined := chain[next].(interface{ Unwrap() []error }); isJoined {
			wrapped = joined.Unwrap()
		}
		for _, it := range wrapped {
			if it != nil {
				chain = append(chain, it)
			}
		}
	}
	return chain
}

// spellingsOf lets ErrOverflow and OverflowError be Overflow, OverflowError or OverflowException.
func spellingsOf(names []string) (spellings []string) {
	for _, name := range names {
		stem := strings.TrimSuffix(strings.TrimSuffix(name, "Error"), "Err")
		for _, prefix := range [...]string{"Error", "Err", "err"} {
			if strings.HasPrefix(stem, prefix) && startsWord(stem[len(prefix):]) {
				stem = stem[len(prefix):]
				break
			}
		}
		spellings = append(spellings, name, stem, stem+"Error", stem+"Exception")
	}
	return spellings
}

// placeOfPanic gives its line as " (file.go:12)".
func placeOfPanic() string {
	if frame := frameOfPanic(); frame.File != "" {
		return fmt.Sprintf(" (%s:%d)", path.Base(frame.File), frame.Line)
	}
	return ""
}

// frameOfPanic gives the innermost one outside Go's runtime.
func frameOfPanic() runtime.Frame {
	var places [64]uintptr
	frames := runtime.CallersFrames(places[:runtime.Callers(0, places[:])])
	for isPastPanic, hasMore := false, true; hasMore; {
		var frame runtime.Frame
		frame, hasMore = frames.Next()
		isRuntime := strings.HasPrefix(frame.Function, "runtime.") ||
			strings.HasPrefix(frame.Function, "internal/")
		if isPastPanic && !isRuntime {
			return frame
		}
		isPastPanic = isPastPanic || frame.Function == "runtime.gopanic"
	}
	return runtime.Frame{}
}

// attempt gives what the work returns, or its panic. A refusal passes through.
func attempt(work func() *exception) (raised *exception) {
	hasReturned := false
	defer func() {
		if hasReturned {
			return
		}
		value := recover()
		if _, isRefusal := value.(refusal); isRefusal {
			panic(value)
		}
		raised = panicked(value)
	}()
	raised = work()
	hasReturned = true
	return raised
}

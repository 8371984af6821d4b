package driver

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"time"
)

// A channel for outputs has room for so many in one step.
const channelRoom = 256

var contextType = reflect.TypeOf((*context.Context)(nil)).Elem()

// clock fits the interfaces that programs declare to have their time injected.
type clock struct{}

func (clock) Now() time.Time                                   { return time.Now() }
func (clock) Since(then time.Time) time.Duration               { return time.Since(then) }
func (clock) Until(then time.Time) time.Duration               { return time.Until(then) }
func (clock) Sleep(span time.Duration)                         { time.Sleep(span) }
func (clock) After(span time.Duration) <-chan time.Time        { return time.After(span) }
func (clock) Tick(span time.Duration) <-chan time.Time         { return time.NewTicker(span).C }
func (clock) NewTimer(span time.Duration) *time.Timer          { return time.NewTimer(span) }
func (clock) NewTicker(span time.Duration) *time.Ticker        { return time.NewTicker(span) }
func (clock) AfterFunc(in time.Duration, f func()) *time.Timer { return time.AfterFunc(in, f) }

// surroundings are what the driver passes to an object, for the parameters that no model could fill.
type surroundings struct {
	context  context.Context
	cancel   func()
	channels []reflect.Value
	// lock guards outputs, since any goroutine may call back.
	lock    sync.Mutex
	outputs []string
}

// isSupplied tells whether the driver fills a parameter. Only what makes the object gets all kinds.
func isSupplied(of reflect.Type, isOfMaker bool) bool {
	return of == contextType || of == emitType || isOfMaker && (timeFor(of).IsValid() || isCallback(of) || isOutlet(of))
}

func isCallback(of reflect.Type) bool {
	return of.Kind() == reflect.Func && of.NumOut() == 0
}

func isOutlet(of reflect.Type) bool {
	return of.Kind() == reflect.Chan && of.ChanDir() == reflect.SendDir
}

// timeFor gives no value unless the type is that of a clock, of time.Now or of time.Sleep.
func timeFor(of reflect.Type) reflect.Value {
	for _, it := range [...]interface{}{clock{}, time.Now, time.Sleep, time.After} {
		isAny := of.Kind() == reflect.Interface && of.NumMethod() == 0
		if value := reflect.ValueOf(it); !isAny && value.Type().AssignableTo(of) {
			return value
		}
	}
	return reflect.Value{}
}

func (s *surroundings) supply(of reflect.Type, name string) reflect.Value {
	switch {
	case of == contextType:
		if s.context == nil {
			s.context, s.cancel = context.WithCancel(context.Background())
		}
		return reflect.ValueOf(s.context)
	case of == emitType:
		return reflect.ValueOf(Emit(s.emit))
	case timeFor(of).IsValid():
		return timeFor(of)
	case isOutlet(of):
		channel := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, of.Elem()), channelRoom)
		s.channels = append(s.channels, channel)
		return channel
	}
	return reflect.MakeFunc(of, func(arguments []reflect.Value) []reflect.Value {
		s.add(outputsOfCallback(name, arguments)...)
		return nil
	})
}

func (s *surroundings) emit(name string, values ...interface{}) {
	arguments := make([]reflect.Value, len(values))
	for index, value := range values {
		arguments[index] = reflect.ValueOf(value)
	}
	s.add(applied(name, arguments))
}

func (s *surroundings) add(outputs ...string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.outputs = append(s.outputs, outputs...)
}

// outputsOfCallback gives evict(1,2) for onEvict(1, 2). A lone text is itself the output, unless the
// callback is named after an event.
func outputsOfCallback(name string, arguments []reflect.Value) []string {
	name = snakeCase(name)
	if len(arguments) == 1 && !strings.HasPrefix(name, "on_") {
		if of := arguments[0].Type(); of.Kind() == reflect.String || enums[of] != nil || !isScalar(of) {
			return textsOf(arguments[0], nil)
		}
	}
	return []string{applied(strings.TrimPrefix(name, "on_"), arguments)}
}

// takeOutputs gives what was called back or sent since the last time.
func (s *surroundings) takeOutputs() []string {
	s.lock.Lock()
	outputs := s.outputs
	s.outputs = nil
	s.lock.Unlock()
	for _, channel := range s.channels {
		for sent, isOpen := channel.TryRecv(); isOpen; sent, isOpen = channel.TryRecv() {
			outputs = append(outputs, textsOf(sent, nil)...)
		}
	}
	return outputs
}

func (s *surroundings) end() {
	if s.cancel != nil {
		s.cancel()
	}
}

package driver

import (
	"bytes"
	"reflect"
	"regexp"
	"runtime"
	"strings"
)

// Past so many values, a new process for each test is quicker than comparing them.
const maxSnapshotValues = 50000

// The packages whose values are constant, or belong to the whole process. They are not looked into.
var sharedPackages = strings.Fields(`crypto embed encoding errors fmt go html io/fs log net os reflect
	regexp runtime text time unicode`)

// The names of closures and method values, and of those among them that can have captured nothing.
var (
	closureName = regexp.MustCompile(`\.func\d+(\.\d+)*$|-fm$`)
	literalName = regexp.MustCompile(`\.(init|glob\.)\.func\d+$`)
)

// snapshot is all that the variables of the user's packages reached before the first test. It is put
// back in place, so pointers that were equal stay equal.
type snapshot struct {
	regions []region
	maps    []savedMap
	seen    map[place]bool
	values  int
	// isPartial is set if it met state that it cannot put back, such as a channel's or a closure's.
	isPartial bool
}

type region struct{ live, saved reflect.Value }

type savedMap struct {
	live         reflect.Value
	keys, values []reflect.Value
}

type place struct {
	address uintptr
	of      reflect.Type
	length  int
}

func takeSnapshot() *snapshot {
	taken := &snapshot{seen: map[place]bool{}}
	for _, declared := range packages {
		for _, variable := range declared.Variables {
			if declared.IsOwn {
				taken.visit(reflect.ValueOf(variable.Value))
			}
		}
	}
	return taken
}

func isShared(of reflect.Type) bool {
	path := of.PkgPath()
	for _, shared := range sharedPackages {
		if path == shared || strings.HasPrefix(path, shared+"/") {
			return !isOwnPackage(path)
		}
	}
	return path == "sync" && of.Name() == "Pool"
}

func isOwnPackage(path string) bool {
	for _, declared := range packages {
		if declared.Path == path {
			return declared.IsOwn
		}
	}
	return false
}

func (s *snapshot) isNew(value reflect.Value, length int) bool {
	at := place{value.Pointer(), value.Type(), length}
	wasSeen := s.seen[at]
	s.seen[at] = true
	return !wasSeen && !value.IsNil()
}

// keep saves an addressable value, and all that it reaches.
func (s *snapshot) keep(value reflect.Value) {
	s.regions = append(s.regions, region{value, copyOf(value)})
	s.visit(value)
}

// visit saves all that a value reaches.
func (s *snapshot) visit(value reflect.Value) {
	if s.values++; s.values > maxSnapshotValues {
		s.isPartial = true
	}
	if !value.IsValid() || s.values > maxSnapshotValues || isShared(value.Type()) {
		return
	}
	switch value.Kind() {
	case reflect.Ptr:
		// A variable of a shared type, such as a time.Time, is the user's all the same.
		if s.isNew(value, 0) && (!isShared(value.Type().Elem()) || isVariable(value)) {
			s.keep(value.Elem())
		}
	case reflect.Interface:
		s.visit(value.Elem())
	case reflect.Struct:
		value = addressable(value)
		for index := 0; index < value.NumField(); index++ {
			s.visit(fieldOf(value, index))
		}
	case reflect.Array:
		for index := 0; index < value.Len() && !isScalar(value.Type().Elem()); index++ {
			s.visit(value.Index(index))
		}
	case reflect.Slice:
		if room := value.Cap(); room > 0 && s.isNew(value, room) {
			array := reflect.ArrayOf(room, value.Type().Elem())
			s.keep(reflect.NewAt(array, value.UnsafePointer()).Elem())
		}
	case reflect.Map:
		if s.isNew(value, 0) {
			s.keepMap(copyOf(value))
		}
	case reflect.Chan, reflect.UnsafePointer:
		s.isPartial = s.isPartial || !value.IsNil()
	case reflect.Func:
		name := runtime.FuncForPC(value.Pointer()).Name()
		s.isPartial = s.isPartial || closureName.MatchString(name) && !literalName.MatchString(name)
	}
}

func isVariable(pointer reflect.Value) bool {
	for _, declared := range packages {
		for _, variable := range declared.Variables {
			if variable.Value == pointer.Interface() {
				return true
			}
		}
	}
	return false
}

func isScalar(of reflect.Type) bool {
	return of.Kind() <= reflect.Complex128 || of.Kind() == reflect.String
}

func (s *snapshot) keepMap(live reflect.Value) {
	saved := savedMap{live: live}
	for entries := live.MapRange(); entries.Next(); {
		saved.keys = append(saved.keys, entries.Key())
		saved.values = append(saved.values, copyOf(entries.Value()))
		s.visit(entries.Key())
		s.visit(entries.Value())
	}
	s.maps = append(s.maps, saved)
}

// restore writes only what has changed, since some of the memory may be read-only.
func (s *snapshot) restore() {
	for _, it := range s.regions {
		if it.hasChanged() {
			it.live.Set(it.saved)
		}
	}
	for _, it := range s.maps {
		if it.hasChanged() {
			for _, key := range it.live.MapKeys() {
				it.live.SetMapIndex(key, reflect.Value{})
			}
			for index, key := range it.keys {
				it.live.SetMapIndex(key, it.values[index])
			}
		}
	}
}

func (s *snapshot) hasChanged() bool {
	for _, it := range s.regions {
		if it.hasChanged() {
			return true
		}
	}
	for _, it := range s.maps {
		if it.hasChanged() {
			return true
		}
	}
	return false
}

func (r region) hasChanged() bool {
	return !bytes.Equal(bytesOf(r.live), bytesOf(r.saved))
}

func (m savedMap) hasChanged() bool {
	for index, key := range m.keys {
		now := m.live.MapIndex(key)
		if !now.IsValid() || !bytes.Equal(bytesOf(copyOf(now)), bytesOf(m.values[index])) {
			return true
		}
	}
	return m.live.Len() != len(m.keys)
}

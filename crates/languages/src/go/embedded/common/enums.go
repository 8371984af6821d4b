package driver

import (
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// constant is a member of an enumeration: a constant of a named integer or string type.
type constant struct {
	name, packagePath string
	// short lacks the words that only tell its type: Idle for StateIdle.
	short string
	value reflect.Value
	// spellings are the letters of all that it goes by.
	spellings []string
}

var durationType = reflect.TypeOf(time.Duration(0))

func isInteger(of reflect.Type) bool {
	return reflect.Int <= of.Kind() && of.Kind() <= reflect.Uintptr
}

// enums has the constants of each type, in the order of their declarations.
var enums = map[reflect.Type][]*constant{}

func findEnums() {
	for _, declared := range packages {
		for _, named := range declared.Constants {
			value := reflect.ValueOf(named.Value)
			of := value.Type()
			if of.PkgPath() != "" && of != durationType && (isInteger(of) || of.Kind() == reflect.String) {
				enums[of] = append(enums[of], &constant{name: named.Name, packagePath: declared.Path, value: value})
			}
		}
	}
	for of, constants := range enums {
		prefix := sharedPrefix(constants)
		for _, it := range constants {
			it.short = withoutWords(it.name, prefix, plainName(of))
			it.spellings = []string{letters(it.short), letters(it.name)}
			if of.Kind() == reflect.String {
				it.spellings = append(it.spellings, letters(it.value.String()))
			}
		}
	}
}

func startsWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first) || first == '_'
}

// sharedPrefix gives the whole words that all of several names start with.
func sharedPrefix(constants []*constant) string {
	first := constants[0].name
	for end := len(first) - 1; end > 0 && len(constants) > 1; end-- {
		isCommon := true
		for _, it := range constants {
			isCommon = isCommon && strings.HasPrefix(it.name, first[:end]) && startsWord(it.name[end:])
		}
		if isCommon {
			return first[:end]
		}
	}
	return ""
}

func withoutWords(name, prefix, typeName string) string {
	switch end := len(typeName); {
	case len(name) > end && strings.EqualFold(name[:end], typeName) && startsWord(name[end:]):
		name = name[end:]
	case prefix != "":
		name = name[len(prefix):]
	case len(name) > end:
		name = strings.TrimSuffix(name, typeName)
	}
	return strings.TrimLeft(name, "_")
}

func (c *constant) isSpelt(wanted string) bool {
	for _, spelling := range c.spellings {
		if spelling == wanted {
			return true
		}
	}
	return false
}

// constantNamed finds the constant that a text of the model means.
func constantNamed(of reflect.Type, text string) *constant {
	wanted := letters(text)
	for _, it := range enums[of] {
		if of.Kind() == reflect.String && it.value.String() == text {
			return it
		}
	}
	for _, it := range enums[of] {
		if it.isSpelt(wanted) {
			return it
		}
	}
	for _, it := range enums[of] {
		if own, hasText := ownText(it.value); hasText && letters(own) == wanted {
			return it
		}
	}
	return nil
}

// memberName gives the first of the model's names that a constant of this value goes by. If there is
// none, it gives the value's own text, or else the constant's name.
func memberName(value reflect.Value, names []string) (string, bool) {
	own, hasText := ownText(value)
	if !hasText && value.Kind() == reflect.String {
		own, hasText = value.String(), true
	}
	for _, name := range names {
		if hasText && letters(own) == letters(name) {
			return name, true
		}
	}
	for _, it := range enums[value.Type()] {
		if it.value.Interface() != value.Interface() {
			continue
		}
		for _, name := range names {
			if it.isSpelt(letters(name)) {
				return name, true
			}
		}
		if !hasText {
			own, hasText = snakeCase(it.short), true
		}
	}
	return own, hasText
}

// ownText is what a value's String, Error or MarshalText method gives.
func ownText(value reflect.Value) (string, bool) {
	if value.Type().PkgPath() != "" && value.Kind() != reflect.Ptr {
		value = addressable(value).Addr()
	}
	switch it := value.Interface().(type) {
	case fmt.Stringer:
		return it.String(), true
	case error:
		return it.Error(), true
	case interface{ MarshalText() ([]byte, error) }:
		text, err := it.MarshalText()
		return string(text), err == nil
	}
	return "", false
}

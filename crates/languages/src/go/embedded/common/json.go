package driver

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// data is a value as the model sees it: nil, a bool, an int64, a float64, a string, a []data, an
// object or a foreign.
type data = interface{}

// object keeps its entries in order.
type object []entry

type entry struct {
	name  string
	value data
}

// foreign describes a value that fits no type of a model.
type foreign string

// verbatim is JSON already.
type verbatim string

// appendJSON is several times as fast as encoding/json, which a long run would feel.
func appendJSON(json []byte, value data) []byte {
	switch it := value.(type) {
	case bool:
		return strconv.AppendBool(json, it)
	case int64:
		return strconv.AppendInt(json, it, 10)
	case float64:
		if math.IsNaN(it) || math.IsInf(it, 0) {
			return appendJSON(json, foreign(fmt.Sprint(it)))
		}
		return strconv.AppendFloat(json, it, 'g', -1, 64)
	case string:
		return appendText(json, it)
	case verbatim:
		return append(json, it...)
	case foreign:
		return append(appendText(append(json, `{"foreign":`...), string(it)), '}')
	case []string:
		return appendList(json, '[', ']', len(it), func(json []byte, index int) []byte {
			return appendText(json, it[index])
		})
	case []data:
		return appendList(json, '[', ']', len(it), func(json []byte, index int) []byte {
			return appendJSON(json, it[index])
		})
	case object:
		return appendList(json, '{', '}', len(it), func(json []byte, index int) []byte {
			return appendJSON(append(appendText(json, it[index].name), ':'), it[index].value)
		})
	}
	return append(json, "null"...)
}

func appendList(json []byte, start, end byte, length int, item func([]byte, int) []byte) []byte {
	json = append(json, start)
	for index := 0; index < length; index++ {
		if index > 0 {
			json = append(json, ',')
		}
		json = item(json, index)
	}
	return append(json, end)
}

// appendText writes U+FFFD for each byte that is no UTF-8.
func appendText(json []byte, text string) []byte {
	const digits = "0123456789abcdef"
	json = append(json, '"')
	for _, letter := range text {
		if letter < ' ' || letter == '"' || letter == '\\' {
			json = append(json, '\\', 'u', '0', '0', digits[letter>>4], digits[letter&15])
		} else {
			json = append(json, string(letter)...)
		}
	}
	return append(json, '"')
}

// textOf is a value as an output's argument, or as a map's key.
func textOf(value data) string {
	var parts []string
	switch it := value.(type) {
	case nil:
		return "none"
	case string:
		return it
	case []data:
		for _, item := range it {
			parts = append(parts, textOf(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return fmt.Sprint(value)
}

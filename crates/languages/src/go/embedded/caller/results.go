package driver

import (
	"hash/fnv"
	"math"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// The limits of a result that is shown as plain data.
const maxDepth, maxParts, maxLetters = 4, 60, 400

// limits say how much a picture may hold.
type limits struct{ depth, parts, letters int }

var (
	ofResult = limits{maxDepth, maxParts, maxLetters}
	ofDigest = limits{50, 20000, 100000}
)

// A hash has no tolerance, so it takes fewer digits of a real, and none of a tiny one.
const digestedDigits, negligible = 7, 1e-11

var void = object{{"void", []data{}}}

func typed(word string, inner data) data {
	return object{{"typed", []data{word, inner}}}
}

func memberDatum(f *form, member *constant) data {
	return object{{"member", []string{plainName(f.of), member.name}}}
}

func encoded(value data) verbatim {
	return verbatim(appendJSON(nil, value))
}

// result shows a value as plain data, or else as an object.
func (r *run) result(value reflect.Value, f *form) data {
	isCollection := f.kind == bytesKind || f.kind == listKind || f.kind == setKind || f.kind == mapKind
	if isCollection && value.Len() == 0 {
		// Code and its tests seldom tell nil from empty.
		return (&picture{most: ofResult}).collection(value, f, 0)
	}
	if isNil(value) {
		return nil
	}
	own := classOf(f)
	if own == nil {
		if shown, isWhole := plainly(value, f); isWhole {
			return shown
		}
		return object{{"object", object{{"class", f.of.String()}, {"digest", digestOf(value, f)}, {"same_as", r.firstToGive(value)}}}}
	}
	described := object{{"class", own.name}, {"same_as", r.firstToGive(value)}}
	if standard := standardTexts[f.of]; standard.show != nil {
		if text := standard.show(value.Interface()); len(text) <= maxLetters {
			described = append(described, entry{"text", text})
		}
	}
	return object{{"object", described}}
}

// firstToGive finds the step that gave the same pointer, as a type that a test can compare with this.
func (r *run) firstToGive(value reflect.Value) data {
	of, pointer := value.Type(), value
	if of.Kind() == reflect.Interface {
		pointer = value.Elem()
	}
	// Pointers to nothing may or may not be equal.
	if pointer.Kind() != reflect.Ptr || pointer.Type().Elem().Size() == 0 {
		return nil
	}
	for step, held := range r.held {
		isComparable := held.IsValid() && (held.Type().AssignableTo(of) || of.AssignableTo(held.Type()))
		if isComparable && held.Interface() == value.Interface() {
			return int64(step)
		}
	}
	return nil
}

// picture shows plain data so exactly that its literal is deeply equal to it.
type picture struct {
	most  limits
	parts int
	// isLacking is set if the value is too large, or holds an object.
	isLacking bool
}

func plainly(value reflect.Value, f *form) (shown data, isWhole bool) {
	taken := picture{most: ofResult}
	shown = taken.show(value, f, 0)
	return shown, !taken.isLacking
}

// digestOf gives a hash of all of the value, or nil if it holds an object or is far too large.
func digestOf(value reflect.Value, f *form) data {
	taken, hash := picture{most: ofDigest}, fnv.New64a()
	if hash.Write(appendJSON(nil, taken.show(value, f, 0))); taken.isLacking {
		return nil
	}
	return strconv.FormatUint(hash.Sum64(), 16)
}

func (p *picture) lacks() data {
	p.isLacking = true
	return nil
}

func (p *picture) show(value reflect.Value, f *form, depth int) data {
	if p.parts++; p.parts > p.most.parts || depth >= p.most.depth || p.isLacking {
		return p.lacks()
	}
	if isNil(value) {
		return nil
	}
	for _, it := range f.members {
		if it.value.Interface() == value.Interface() {
			return memberDatum(f, it)
		}
	}
	switch f.kind {
	case textKind:
		if value.Len() > p.most.letters {
			return p.lacks()
		} else if !utf8.ValidString(value.String()) {
			return typed("string", bytesDatum([]byte(value.String())))
		}
		return value.String()
	case durationKind:
		if value.Int()%int64(time.Millisecond) != 0 {
			return typed("nanoseconds", value.Int())
		}
		return value.Int() / int64(time.Millisecond)
	case realKind:
		if p.most == ofResult {
			return scalarDatum(value)
		} else if math.Abs(value.Float()) < negligible {
			return "0"
		}
		return strconv.FormatFloat(value.Float(), 'g', digestedDigits, 64)
	case boolKind, intKind:
		return scalarDatum(value)
	case anyKind:
		return p.dynamic(value.Elem(), depth)
	case pointerKind:
		return p.show(value.Elem(), f.item, depth)
	case recordKind:
		var fields []data
		for index, field := range f.fields {
			fields = append(fields, []data{f.of.Field(index).Name, p.show(value.Field(index), field, depth+1)})
		}
		return object{{"record", fields}}
	case objectKind, functionKind:
		return p.lacks()
	}
	if f.kind != arrayKind && value.IsNil() {
		return typed("nil", p.collection(value, f, depth))
	}
	return p.collection(value, f, depth)
}

// dynamic shows what is in an interface. The printer knows only the types that were listed.
func (p *picture) dynamic(value reflect.Value, depth int) data {
	f := forms[value.Type()]
	if f == nil || !f.isPlain {
		return p.lacks()
	}
	switch shown := p.show(value, f, depth); f.name {
	case "bool", "int", "float64", "string":
		return shown
	default:
		return typed(f.name, shown)
	}
}

func (p *picture) collection(value reflect.Value, f *form, depth int) data {
	if f.kind == bytesKind && value.Len() <= p.most.letters {
		return bytesDatum(value.Bytes())
	} else if value.Len() > p.most.parts {
		return p.lacks()
	}
	items := make([]data, 0, value.Len())
	if f.key == nil {
		for index := 0; index < value.Len(); index++ {
			items = append(items, p.show(value.Index(index), f.item, depth+1))
		}
		return items
	}
	for entries := value.MapRange(); entries.Next(); {
		item := p.show(entries.Key(), f.key, depth+1)
		if f.kind == mapKind {
			item = []data{item, p.show(entries.Value(), f.item, depth+1)}
		}
		items = append(items, item)
	}
	return object{{string(f.kind), sorted(items)}}
}

func sorted(items []data) []data {
	for index, it := range items {
		items[index] = encoded(it)
	}
	sort.Slice(items, func(a, b int) bool { return items[a].(verbatim) < items[b].(verbatim) })
	return items
}

func bytesDatum(bytes []byte) data {
	items := make([]data, len(bytes))
	for index, it := range bytes {
		items[index] = int64(it)
	}
	return object{{"bytes", items}}
}

// scalarDatum takes a bool or a number.
func scalarDatum(value reflect.Value) data {
	switch of := value.Type(); {
	case of.Kind() == reflect.Bool:
		return value.Bool()
	case isUnsigned(of) && value.Uint() > math.MaxInt64:
		return typed("uint64", strconv.FormatUint(value.Uint(), 10))
	case isUnsigned(of):
		return int64(value.Uint())
	case isInteger(of):
		return value.Int()
	}
	real := value.Float()
	text := strconv.FormatFloat(real, 'g', -1, value.Type().Bits())
	if math.IsNaN(real) || math.IsInf(real, 0) {
		return object{{"real", text}}
	} else if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return verbatim(text)
}

/* Takes the steps of a script. */

#include "caller.h"

/* Sneakpath lists no function with more. */
enum { MOST_PARAMETERS = 16, MOST_STEPS = 1 << 14 };

/* What a step gave. */
typedef struct {
    const Function *function;
    /* The object, or else the memory of the result. */
    void *at;
    bool is_object;
} Given;

static Given *given;
static size_t steps_taken;

/* One argument, as it is passed. */
typedef struct {
    void *pointer;
    size_t count;
    /* The memory that the function may change, and a copy from before the call. */
    char *memory, *before;
    size_t size;
} Passed;

/* Only Sneakpath's own calls use it, so it needs no forbidden page beside it. */
static void *scratch(size_t size) {
    size_t slots_used = arena.slots_used;
    arena.slots_used = SLOTS;
    void *memory = argument_room(size);
    arena.slots_used = slots_used;
    return memory;
}

static const Given *earlier(const Json *step) {
    must_fit(step && step->kind == JSON_INT && (size_t)step->integer < steps_taken);
    return &given[step->integer];
}

static void *object_of(const Json *step, const char *owner) {
    const Given *object = earlier(step);
    must_fit(object->is_object && !strcmp(object->function->owner, owner));
    if (is_freed(object->at)) misfit("the object was freed");
    return object->at;
}

/* Of the results that are data, only a number is used again: a text may be gone by now. */
static void take_argument(const Type *type, void *at, const Json *datum) {
    if (!tagged(datum, "earlier")) {
        take(type, at, datum);
        return;
    }
    const Given *result = earlier(datum->items);
    must_fit(result->function && result->function->giving == SNEAKPATH_GIVES_DATA);
    const Type *own = result->function->type;
    must_fit(own->kind == SNEAKPATH_INTEGER && type->kind == SNEAKPATH_INTEGER);
    must_fit(own->is_signed || load(own, result->at) >= 0);
    store(type, at, load(own, result->at));
}

static void pass_items(const Parameter *parameter, const Json *datum, Passed *passed, size_t least) {
    const Json *items = parameter->passing == SNEAKPATH_BYTES ? tagged(datum, "bytes") : datum;
    must_fit(items && is_list(items));
    passed->count = items->count < least ? least : items->count;
    passed->size = passed->count * parameter->type->size;
    passed->pointer = passed->memory = argument_room(passed->size);
    for (size_t index = 0; index < items->count; index++) {
        take(parameter->type, passed->memory + index * parameter->type->size, &items->items[index]);
    }
}

/* Gives the address of the value that the function gets. */
static void *pass(const Parameter *parameter, const Json *call, Passed *passed, const Passed *all) {
    const Json *arguments = &call->items[2];
    must_fit(parameter->input < (int)arguments->count);
    const Json *datum = parameter->input < 0 ? &absent : &arguments->items[parameter->input];
    const Type *type = parameter->type;
    if (datum->kind == JSON_TEXT) passed->count = datum->length;
    switch (parameter->passing) {
    case SNEAKPATH_COPY:
    case SNEAKPATH_LENGTH: {
        void *value = scratch(aligned(type->size));
        if (parameter->passing == SNEAKPATH_COPY) take_argument(type, value, datum);
        return value;
    }
    case SNEAKPATH_ONE:
        /* It is the text that is null, where the pointer is to one. */
        if (datum->kind == JSON_NULL && type->kind != SNEAKPATH_POINTER) break;
        passed->pointer = passed->memory = argument_room(passed->size = type->size);
        take(type, passed->memory, datum);
        break;
    case SNEAKPATH_ITEMS:
    case SNEAKPATH_BYTES: {
        size_t least = parameter->partner < 0 ? 0 : all[parameter->partner].count;
        if (least < (size_t)parameter->least) least = (size_t)parameter->least;
        if (datum->kind != JSON_NULL) pass_items(parameter, datum, passed, least);
        break;
    }
    case SNEAKPATH_FRESH: passed->pointer = argument_room(type->size); break;
    default:
        if (parameter->input < 0) {
            passed->pointer = object_of(&call->items[1], parameter->owner);
        } else if (datum->kind != JSON_NULL || parameter->passing == SNEAKPATH_OBJECT_COPY) {
            passed->pointer = object_of(tagged(datum, "earlier"), parameter->owner);
        }
        if (parameter->passing == SNEAKPATH_OBJECT_COPY) return passed->pointer;
    }
    if (passed->memory) passed->before = memcpy(scratch(passed->size), passed->memory, passed->size);
    return &passed->pointer;
}

static void note_change(const Parameter *parameter, const Passed *passed) {
    if (!passed->memory || !memcmp(passed->memory, passed->before, passed->size)) return;
    if (parameter->is_const && is_strict()) misfit("it changes an argument that is `const`");
    Showing showing = {.out = &shared->changes};
    separate(showing.out);
    put(showing.out, "[");
    put_integer(showing.out, (long long)steps_taken);
    put(showing.out, ",");
    put_integer(showing.out, parameter->input);
    put(showing.out, ",");
    size_t start = showing.out->length;
    if (parameter->passing == SNEAKPATH_ONE) {
        show(&showing, parameter->type, passed->memory, 0);
    } else if (parameter->passing == SNEAKPATH_BYTES) {
        show_bytes(&showing, (const unsigned char *)passed->memory, passed->count);
    } else {
        show_items(&showing, parameter->type, passed->memory, passed->count, 0);
    }
    limit(&showing, start);
    put(showing.out, "]");
}

static void put_object(const Given *object) {
    Buffer *out = &shared->results;
    put(out, "{\"object\":{\"class\":");
    quote(out, object->function->owner);
    for (size_t step = 0; object->at && step < steps_taken; step++) {
        if (!given[step].is_object || given[step].at != object->at) continue;
        if (strcmp(given[step].function->owner, object->function->owner)) continue;
        put(out, ",\"same_as\":");
        put_integer(out, (long long)step);
        break;
    }
    put(out, "}}");
}

static void give(const Function *function, void *result, void *fresh) {
    Given *own = &given[steps_taken];
    *own = (Given){function, result, function->giving != SNEAKPATH_GIVES_DATA};
    if (function->giving == SNEAKPATH_GIVES_FRESH) own->at = fresh;
    if (function->giving == SNEAKPATH_GIVES_STATICS) own->at = NULL;
    bool is_pointer = function->giving == SNEAKPATH_GIVES_POINTER ||
                      function->giving == SNEAKPATH_GIVES_FRESH_POINTER;
    if (is_pointer) own->is_object = (own->at = *(void **)(fresh ? fresh : result));
    if (own->is_object) {
        put_object(own);
    } else if (is_pointer) {
        put(&shared->results, "null");
    } else {
        Showing showing = {.out = &shared->results};
        size_t start = showing.out->length;
        show(&showing, function->type, result, 0);
        limit(&showing, start);
    }
}

static void take_call(const Json *call) {
    const Function *function = sneakpath_functions[call->items[0].integer];
    const Parameter *parameters = function->parameters;
    Passed passed[MOST_PARAMETERS];
    void *arguments[MOST_PARAMETERS], *fresh = NULL;
    size_t count = 0;
    if (function->receiver) object_of(&call->items[1], function->receiver);
    for (; parameters[count].passing != SNEAKPATH_END; count++) {
        passed[count] = (Passed){0};
        arguments[count] = pass(&parameters[count], call, &passed[count], passed);
        if (parameters[count].passing == SNEAKPATH_FRESH) fresh = passed[count].pointer;
    }
    /* A length may come before its array. */
    for (size_t at = 0; at < count; at++) {
        if (parameters[at].passing != SNEAKPATH_LENGTH) continue;
        store(parameters[at].type, arguments[at], (long long)passed[parameters[at].partner].count);
    }
    size_t size = function->type->size;
    void *result = function->giving == SNEAKPATH_GIVES_STRUCT ? argument_room(size)
                   : function->giving == SNEAKPATH_GIVES_DATA ? scratch(size)
                                                              : scratch(sizeof(void *));
    shared->trusts_arguments = function->trusts_arguments;
    litter_stack();
    if (!function->call(result, arguments)) {
        put_raised("Failure", "", "deliberate");
        return;
    }
    give(function, result, fresh);
    for (size_t at = 0; at < count; at++) note_change(&parameters[at], &passed[at]);
}

static void inspect(const Given *object) {
    Showing showing = {.out = &shared->results, .inspects = true};
    if (object->is_object && !is_freed(object->at)) {
        show(&showing, object->function->type, object->at, 0);
    } else {
        put(showing.out, "null");
    }
}

/* What goes wrong as the objects are released counts against the last step. */
static void take_steps(const Json *script) {
    for (steps_taken = 0; steps_taken < script->count; steps_taken++) {
        const Json *step = &script->items[steps_taken];
        begin_step();
        if (steps_taken == MOST_STEPS) misfit("it is too long");
        given[steps_taken] = (Given){0};
        if (tagged(step, "wait")) {
            elapsed += step->items->integer;
            put(&shared->results, "{\"void\":[]}");
        } else if (tagged(step, "inspect")) {
            inspect(earlier(step->items));
        } else {
            take_call(step);
        }
    }
    shared->trusts_arguments = false;
    while (steps_taken--) {
        const Given *object = &given[steps_taken];
        if (!object->is_object || !object->function->release) continue;
        if (is_freed(object->at)) misfit("the object was freed");
        object->function->release(object->at);
    }
}

static void run_script(const Json *script) {
    is_in_script = true;
    if (!_setjmp(end_of_script)) take_steps(script);
    is_in_script = false;
}

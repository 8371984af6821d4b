/* Resets the program, performs calls on it, and runs tests. */

#include "runtime.h"

static const sneakpath_program *const program = &sneakpath_subject;

/* The mutation runtime sets it, and has a definition too. */
__attribute__((weak)) void (*sneakpath_next)(int last_test_crashed) = 0;

/* Null in a program that keeps its state in static variables. */
static void *current_object;
static void *second_object;
static bool made_no_object;
/* Whether the clean-up after a test has reset the program for the next. */
static bool is_reset;

/* A request to step or wait, with its member looked up. */
typedef struct {
    const sneakpath_member *member;
    Json arguments;
    bool is_observed;
} Call;

static bool can_call(const sneakpath_member *member) {
    return member->call && (current_object || !member->needs_object);
}

static void invoke(const sneakpath_member *member, const Json *arguments) {
    callee = member->name;
    shorten(&given.items, 0);
    given.error = NULL;
    given.wants_texts = !member->returns_value;
    member->call(current_object, arguments);
}

static void replace_object(void *object) {
    if (current_object && program->release) program->release(current_object);
    current_object = object;
}

static void swap_objects(void) {
    void *object = current_object;
    current_object = second_object;
    second_object = object;
}

static void drop_objects(void) {
    replace_object(NULL);
    swap_objects();
    replace_object(NULL);
}

static bool has_objects(void) {
    const sneakpath_member *input = program->inputs;
    while (input->name && !input->needs_object) input++;
    return input->name;
}

void sneakpath_give_object(void *object) {
    made_no_object = !object;
    if (object) replace_object(object);
}

/* Calls a member. If that fails, it writes the reply's error. */
static bool succeeds(const sneakpath_member *member, const Json *arguments, Buffer *reply) {
    const char *error = "there is no object yet";
    if (can_call(member)) {
        made_no_object = false;
        invoke(member, arguments);
        bool can_ask = program->error && (current_object || !program->error_needs_object);
        error = can_ask ? program->error(current_object) : NULL;
        if (!error || !*error) error = given.error;
        if (!error) error = made_no_object ? "the constructor returned NULL" : NULL;
    }
    if (error) {
        put_key(reply, "error");
        quote(reply, error);
    }
    return !error;
}

static void reset_subject(const Json *arguments) {
    if (is_reset) {
        is_reset = false;
        return;
    }
    drop_objects();
    free_rooms();
    forget_handles();
    if (!program->reset.call) return;
    made_no_object = false;
    invoke(&program->reset, arguments);
    if (made_no_object) refuse(program->reset.name, "returned NULL");
}

/* Frees what a test made. A program with static state does that in its reset, unless each test has
   a process of its own. */
static void clean_up(const Json *arguments) {
    drop_objects();
    free_rooms();
    forget_handles();
    if (has_objects() || program->isolates || sneakpath_next) return;
    reset_subject(arguments);
    is_reset = true;
}

static const sneakpath_member *find_member(const sneakpath_member *members, const char *name) {
    for (; members->name; members++) {
        if (!strcmp(members->name, name)) return members;
    }
    refuse(name, "is not in the model");
}

static Call prepare(const Json *request) {
    bool is_observed = field(request, "observe") == &absent;
    if (has_op(request, "step")) {
        const char *input = field(request, "input")->text;
        return (Call){find_member(program->inputs, input), *field(request, "args"), is_observed};
    }
    if (!program->wait.call) refuse("wait", "is not in the model");
    Json arguments = {.kind = JSON_LIST, .items = (Json *)field(request, "ms"), .count = 1};
    return (Call){&program->wait, arguments, is_observed};
}

static void observe(const sneakpath_member *member, Buffer *reply) {
    if (!can_call(member)) return;
    invoke(member, &absent);
    put_key(reply, member->name);
    put_given(reply);
}

static void perform(const Call *call, Buffer *reply) {
    put(reply, "{");
    if (succeeds(call->member, &call->arguments, reply) && given.items.length) {
        put(reply, call->member->returns_value ? "\"value\":" : "\"outputs\":");
        put_given(reply);
    }
    if (call->is_observed && program->observers->name) {
        put_key(reply, "observed");
        put(reply, "{");
        for (const sneakpath_member *each = program->observers; each->name; each++) {
            observe(each, reply);
        }
        put(reply, "}");
    }
    if (call->is_observed) observe(&program->state, reply);
    put(reply, "}");
}

/* On the second object, which its first use makes. */
static void perform_aside(const Json *arguments, const Call *call, Buffer *reply) {
    swap_objects();
    if (!current_object && program->reset.call) invoke(&program->reset, arguments);
    perform(call, reply);
    swap_objects();
}

static void check_state(const char *state, Buffer *reply) {
    const sneakpath_member *member = find_member(program->checks, state);
    put(reply, "{");
    if (can_call(member) && succeeds(member, &absent, reply) &&
        (!strcmp(given.items.bytes, "false") || !strcmp(given.items.bytes, "0"))) {
        put(reply, "\"error\":\"its check returned false\"");
    }
    put(reply, "}");
}

/* `steps` are positions in `calls`. */
static void run_test(const Json *arguments, const Call *calls, const Json *steps, Buffer *reply) {
    reset_subject(arguments);
    put(reply, "[");
    for (size_t index = 0; index < steps->count; index++) {
        separate(reply);
        perform(&calls[steps->items[index].integer], reply);
    }
    put(reply, "]");
    clean_up(arguments);
}

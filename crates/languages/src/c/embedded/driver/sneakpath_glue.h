/* What the generated calls and the runtime know of each other. It is compiled together with the
   user's file, so it includes nothing and all its names have the prefix. */

#ifndef SNEAKPATH_GLUE_H
#define SNEAKPATH_GLUE_H

/* The most items, or bytes of text, that a function may write to an (out, capacity) pair. */
#define SNEAKPATH_CAPACITY 4096

typedef struct sneakpath_json sneakpath_json;

/* Calls one function of the program, and hands its result to a sneakpath_give function. */
typedef void (*sneakpath_call)(void *object, const sneakpath_json *arguments);

/* Tables of members and of enumerators end with a null name. */
typedef struct {
    const char *name;
    sneakpath_call call;
    int needs_object;
    int returns_value;
} sneakpath_member;

typedef struct {
    const char *name;
    long long value;
} sneakpath_enumerator;

typedef struct {
    const sneakpath_member *inputs, *observers, *checks;
    /* Each of the next five functions may be null. */
    sneakpath_member reset, wait, state;
    void (*release)(void *object);
    const char *(*error)(void *object);
    int error_needs_object;
    /* Whether each test needs a process of its own. */
    int isolates;
} sneakpath_program;

extern const sneakpath_program sneakpath_subject;

const sneakpath_json *sneakpath_item(const sneakpath_json *list, long long index);
long long sneakpath_count(const sneakpath_json *list);
const sneakpath_json *sneakpath_field(const sneakpath_json *record, const char *name);
/* The key and the value of a map's entry. */
const sneakpath_json *sneakpath_key(const sneakpath_json *map, long long index, int is_text);
const sneakpath_json *sneakpath_entry(const sneakpath_json *map, long long index);
int sneakpath_is_null(const sneakpath_json *value);
long long sneakpath_int(const sneakpath_json *value);
double sneakpath_real(const sneakpath_json *value);
long long sneakpath_enum(const sneakpath_json *value, const sneakpath_enumerator *names);
/* Ends the run unless a conversion kept the value. */
void sneakpath_must_fit(long long converted, const sneakpath_json *value, const char *type);
/* Ends the run unless an array has room for so many items. */
void sneakpath_must_hold(long long count, long long capacity);
void sneakpath_copy_text(char *array, long long capacity, const char *text);
/* A copy. It lasts until the next reset, like the memory from sneakpath_room. */
char *sneakpath_text(const sneakpath_json *value);
/* The same for a handle, which is a number if an output showed it as one. */
char *sneakpath_handle_text(const sneakpath_json *value);
void *sneakpath_room(long long bytes);
/* Room for SNEAKPATH_CAPACITY items and one more, until the next call of this. */
void *sneakpath_out(long long item_bytes);
/* Zeroed memory for an object that the program initialises in place. */
void *sneakpath_allocate(long long bytes);
void sneakpath_deallocate(void *memory);

/* A pointer or a struct is sent as a token. Equal bytes are the same handle. */
void sneakpath_give_handle(const void *handle, long long bytes);
void sneakpath_take_handle(void *handle, long long bytes, const sneakpath_json *token);

void sneakpath_give_null(void);
void sneakpath_give_bool(int value);
void sneakpath_give_int(long long value);
void sneakpath_give_real(double value);
void sneakpath_give_text(const char *text);
void sneakpath_give_enum(long long value, const sneakpath_enumerator *names);
/* Whether the status is among the exceptions. It is then that of the step. */
int sneakpath_throws(long long status, const sneakpath_enumerator *exceptions);
/* All that is given until the list is closed is an item. No list opens if the length is impossible. */
int sneakpath_open_list(long long length, long long capacity);
void sneakpath_close_list(void);
void sneakpath_open_record(void);
void sneakpath_give_name(const char *field);
void sneakpath_close_record(void);
/* Replaces the object under test. */
void sneakpath_give_object(void *object);

#endif

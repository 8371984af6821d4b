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
long long sneakpath_int(const sneakpath_json *value);
double sneakpath_real(const sneakpath_json *value);
long long sneakpath_enum(const sneakpath_json *value, const sneakpath_enumerator *names);
/* Ends the run unless a conversion kept the value. */
void sneakpath_must_fit(long long converted, const sneakpath_json *value, const char *type);
/* A copy. It lasts until the next reset, like the memory from sneakpath_room. */
char *sneakpath_text(const sneakpath_json *value);
void *sneakpath_room(long long bytes);
/* Room for SNEAKPATH_CAPACITY items and one more, until the next call of this. */
void *sneakpath_out(long long item_bytes);
/* Zeroed memory for an object that the program initialises in place. */
void *sneakpath_allocate(long long bytes);
void sneakpath_deallocate(void *memory);

void sneakpath_give_bool(int value);
void sneakpath_give_int(long long value);
void sneakpath_give_real(double value);
void sneakpath_give_text(const char *text);
void sneakpath_give_enum(long long value, const sneakpath_enumerator *names);
/* Makes a list of all that is given next. The result is how many items may be read. */
long long sneakpath_give_list(long long length);
/* Replaces the object under test. */
void sneakpath_give_object(void *object);

#endif

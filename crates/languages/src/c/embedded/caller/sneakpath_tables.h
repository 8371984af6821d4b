/* The tables in which generated code describes a program to the caller. This is compiled together
   with the user's file, so it includes nothing and all its names have the prefix. */

#ifndef SNEAKPATH_TABLES_H
#define SNEAKPATH_TABLES_H

typedef struct sneakpath_type sneakpath_type;

/* An enumerator, a field or a variable. A table of these ends with a null name. */
typedef struct {
    const char *name;
    /* That of an enumerator, or the offset of a field. */
    long long value;
    const sneakpath_type *type;
    const volatile void *variable;
} sneakpath_part;

struct sneakpath_type {
    enum {
        SNEAKPATH_UNKNOWN,
        SNEAKPATH_VOID,
        SNEAKPATH_BOOL,
        SNEAKPATH_INTEGER,
        SNEAKPATH_LETTER,
        SNEAKPATH_ENUM,
        SNEAKPATH_REAL,
        SNEAKPATH_ARRAY,
        SNEAKPATH_POINTER,
        SNEAKPATH_STRUCT
    } kind;
    __SIZE_TYPE__ size;
    int is_signed;
    /* Of an array or a pointer. */
    const sneakpath_type *item;
    const sneakpath_part *parts;
    /* Of an enum. */
    const char *name;
};

/* A table of these ends with SNEAKPATH_END. */
typedef struct {
    enum {
        SNEAKPATH_END,
        SNEAKPATH_COPY,
        /* A pointer to one value, which may be an array. */
        SNEAKPATH_ONE,
        SNEAKPATH_ITEMS,
        SNEAKPATH_BYTES,
        SNEAKPATH_LENGTH,
        SNEAKPATH_OBJECT,
        SNEAKPATH_OBJECT_COPY,
        /* Zeroed memory for the object that the function makes, or for a pointer to it. */
        SNEAKPATH_FRESH
    } passing;
    /* That of the value, or of each item. */
    const sneakpath_type *type;
    /* Its place among the arguments of a step. The receiver has none, and -1. */
    int input;
    /* The parameter whose length this is, or which it is at least as long as. Else -1. */
    int partner;
    /* The fewest items. */
    int least;
    int is_const;
    const char *owner;
} sneakpath_parameter;

typedef struct {
    /* Each argument points to a value. It gives 0 if a status says that nothing was made. */
    int (*call)(void *result, void **arguments);
    const sneakpath_parameter *parameters;
    enum {
        SNEAKPATH_GIVES_DATA,
        SNEAKPATH_GIVES_POINTER,
        SNEAKPATH_GIVES_STRUCT,
        SNEAKPATH_GIVES_FRESH,
        SNEAKPATH_GIVES_FRESH_POINTER,
        SNEAKPATH_GIVES_STATICS
    } giving;
    /* That of the result, or else of the object. */
    const sneakpath_type *type;
    /* Of the object that it gives, and of the one that it needs. Each may be null. */
    const char *owner, *receiver;
    /* What is done with that object as the script ends. It may be null. */
    void (*release)(void *object);
    /* Whether the arguments may well lead it outside an array, through no fault of its own. */
    int trusts_arguments;
} sneakpath_function;

/* In the order of the catalogue. */
extern const sneakpath_function *const sneakpath_functions[];
extern const char sneakpath_catalogue[];
/* Whether each script needs a process of its own. */
extern const int sneakpath_isolates;

#endif

#include <stdbool.h>
#include <stdint.h>

#define CAPACITY 8

typedef enum { USER_ANN, USER_BOB } User;
typedef enum { TODO_OK, TODO_NOT_FOUND, TODO_FORBIDDEN, TODO_FULL } Status;
typedef struct { uint8_t slot; uint32_t generation; } TodoId;

typedef struct {
    struct item { bool is_used, is_done; User owner; uint32_t generation; } items[CAPACITY];
} Todos;

void todos_init(Todos *todos) { *todos = (Todos){0}; }

Status todos_create(Todos *todos, User owner, TodoId *id) {
    for (uint8_t slot = 0; slot < CAPACITY; slot++) {
        struct item *item = &todos->items[slot];
        if (item->is_used) continue;
        *item = (struct item){true, false, owner, item->generation + 1};
        *id = (TodoId){slot, item->generation};
        return TODO_OK;
    }
    return TODO_FULL;
}

static Status check(const Todos *todos, User user, TodoId id) {
    const struct item *item = &todos->items[id.slot];
    if (!item->is_used || item->generation != id.generation) return TODO_NOT_FOUND;
    return item->owner == user ? TODO_OK : TODO_FORBIDDEN;
}

Status todos_finish(Todos *todos, User user, TodoId id) {
    Status status = check(todos, user, id);
    if (status == TODO_OK) todos->items[id.slot].is_done = true;
    return status;
}

Status todos_remove(Todos *todos, User user, const TodoId *id) {
    Status status = check(todos, user, *id);
    if (status == TODO_OK) todos->items[id->slot].is_used = false;
    return status;
}

int todos_open_count(const Todos *todos, User user) {
    int count = 0;
    for (const struct item *it = todos->items; it < todos->items + CAPACITY; it++) {
        count += it->is_used && !it->is_done && it->owner == user;
    }
    return count;
}

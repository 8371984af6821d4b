/* The runtime of mutated C. Every woven file includes it, so it needs no change to a build: its
   definitions are weak, and the linker keeps one of each. It includes nothing, since the program
   may yet choose its feature macros, and may use the library's names for itself.
   It is C++ too, since that may include a woven header.
   Sneakpath defines SNEAKPATH_PROBES, SNEAKPATH_CHANGES and SNEAKPATH_FOLDER above this text. */

#if !defined SNEAKPATH_MUTATION_H && !defined __ASSEMBLER__
#define SNEAKPATH_MUTATION_H

#ifdef __cplusplus
extern "C" {
#endif

#define SNEAKPATH_SHARED __attribute__((__weak__))
/* Threads count without a lock. They may lose a count, but never a first hit. */
#define SNEAKPATH_ONCE __attribute__((__weak__, __no_sanitize_thread__))
#define SNEAKPATH_QUOTED(text) #text
#define SNEAKPATH_LABEL(prefix, name) __asm__(SNEAKPATH_QUOTED(prefix) name)
#define SNEAKPATH_LIBC(name) \
    SNEAKPATH_LABEL(__USER_LABEL_PREFIX__, name) __attribute__((__visibility__("default")))

typedef __UINT64_TYPE__ sneakpath_u64;
typedef __SIZE_TYPE__ sneakpath_size;
typedef struct {
    const void *bytes;
    sneakpath_size length;
} sneakpath_iovec;
typedef struct {
    unsigned long soft, hard;
} sneakpath_rlimit;

/* Not `open`, `read` and `write`, which programs often define or replace. */
char *sneakpath_getenv(const char *) SNEAKPATH_LIBC("getenv");
int sneakpath_openat(int, const char *, int, ...) SNEAKPATH_LIBC("openat");
long sneakpath_pread(int, void *, sneakpath_size, long) SNEAKPATH_LIBC("pread");
long sneakpath_writev(int, const sneakpath_iovec *, int) SNEAKPATH_LIBC("writev");
int sneakpath_close(int) SNEAKPATH_LIBC("close");
int sneakpath_getpid(void) SNEAKPATH_LIBC("getpid");
void *sneakpath_mmap(void *, sneakpath_size, int, int, int, long) SNEAKPATH_LIBC("mmap");
int sneakpath_munmap(void *, sneakpath_size) SNEAKPATH_LIBC("munmap");
int sneakpath_getrlimit(int, sneakpath_rlimit *) SNEAKPATH_LIBC("getrlimit");
int sneakpath_setrlimit(int, const sneakpath_rlimit *) SNEAKPATH_LIBC("setrlimit");
void sneakpath_exit(int) SNEAKPATH_LIBC("_Exit");
#ifdef __linux__
int *sneakpath_errno(void) SNEAKPATH_LIBC("__errno_location");
#else
int *sneakpath_errno(void) SNEAKPATH_LIBC("__error");
#endif

enum {
#ifdef __linux__
    SNEAKPATH_O_APPEND = 0x400,
    SNEAKPATH_O_CLOEXEC = 0x80000,
    SNEAKPATH_MAP_ANONYMOUS = 0x20,
    SNEAKPATH_RLIMIT_AS = 9,
#else
    SNEAKPATH_O_APPEND = 0x8,
    SNEAKPATH_O_CLOEXEC = 0x1000000,
    SNEAKPATH_MAP_ANONYMOUS = 0x1000,
    SNEAKPATH_RLIMIT_AS = 5,
#endif
    SNEAKPATH_O_WRONLY = 1,
    SNEAKPATH_MAP_SHARED = 1,
    SNEAKPATH_PROT_READ_WRITE = 3,
    SNEAKPATH_RLIMIT_CORE = 4,
    SNEAKPATH_OVERRUN_STATUS = 125,
    SNEAKPATH_MAX_LISTED = 64
};

/* In memory that forked children share, so that it outlasts their crashes. */
typedef struct {
    sneakpath_u64 ticks, calls;
    struct {
        sneakpath_u64 count, hash;
    } probes[SNEAKPATH_PROBES + 1];
} sneakpath_tally;

typedef struct {
    sneakpath_u64 count, items[SNEAKPATH_MAX_LISTED];
} sneakpath_list;

typedef struct {
    /* Null outside Sneakpath. */
    sneakpath_tally *tally;
    /* Each process has its own ticks to spend: one test's loop must not end a sibling's test. */
    sneakpath_u64 limit, spent, tracing, tests;
    sneakpath_list active, watched;
    /* Only a driver keeps the files open. Another program may close or count its descriptors. */
    int orders, trace, is_capped, has_news;
    char trace_path[4096], orders_path[4096];
    /* Stands for a value that cannot be compared between runs, and so differs in each. */
    sneakpath_u64 unknown;
    sneakpath_rlimit usual_memory;
} sneakpath_state;

typedef struct {
    /* As SNEAKPATH_KIND gives it. */
    int kind;
    const volatile void *at;
    sneakpath_size size;
} sneakpath_value;

SNEAKPATH_SHARED unsigned char sneakpath_on[SNEAKPATH_CHANGES + 1] = {0};
SNEAKPATH_SHARED sneakpath_state sneakpath_now = {0};
SNEAKPATH_SHARED __thread int sneakpath_depth = 0;
/* The driver has a definition too, which stays null in a program with no runtime. */
SNEAKPATH_SHARED void (*sneakpath_next)(int last_test_crashed) = 0;
/* For the caller, which has one too: all probes are traced only in code that runs as no mutant. */
SNEAKPATH_SHARED int sneakpath_may_be_mutant = 0;

#ifdef __cplusplus
extern "C++" {
template <class Other> int sneakpath_kind(const volatile Other *) { return 0; }
#define SNEAKPATH_IS_OF_KIND(type, kind) \
    inline int sneakpath_kind(const volatile type *) { return kind; }
SNEAKPATH_IS_OF_KIND(bool, 'b')
SNEAKPATH_IS_OF_KIND(int, 'i')
SNEAKPATH_IS_OF_KIND(long, 'i')
SNEAKPATH_IS_OF_KIND(unsigned, 'u')
SNEAKPATH_IS_OF_KIND(unsigned long, 'u')
SNEAKPATH_IS_OF_KIND(double, 'f')
}
#define SNEAKPATH_KIND(value) sneakpath_kind(&(value))
#define SNEAKPATH_IS_SAME(one, other) __is_same(const one, const other)
#else
#define SNEAKPATH_IS_SAME(one, other) __builtin_types_compatible_p(one, other)
#define SNEAKPATH_KIND(value)                                                                    \
    _Generic((value), _Bool: 'b', char: 'i', signed char: 'i', short: 'i', int: 'i', long: 'i',  \
             long long: 'i', unsigned char: 'u', unsigned short: 'u', unsigned: 'u',             \
             unsigned long: 'u', unsigned long long: 'u', float: 'f', double: 'f',               \
             const char *: 's', default: 0)
#endif
#define SNEAKPATH_VALUE(name) {SNEAKPATH_KIND(name), &(name), sizeof(name)}
#define SNEAKPATH_SEEN(probe, name) \
    sneakpath_seen(probe, SNEAKPATH_KIND(name), (const void *)&(name), sizeof(name))

SNEAKPATH_ONCE int sneakpath_open_trace(void) {
    int flags = SNEAKPATH_O_WRONLY | SNEAKPATH_O_APPEND | SNEAKPATH_O_CLOEXEC;
    return sneakpath_openat(-1, sneakpath_now.trace_path, flags);
}

/* A probe may stand between a call and the look at its `errno`. */
SNEAKPATH_ONCE void sneakpath_write(const char *bytes, int length) {
    int error = *sneakpath_errno();
    int trace = sneakpath_now.tests ? sneakpath_now.trace : sneakpath_open_trace();
    sneakpath_iovec text;
    text.bytes = bytes;
    text.length = (sneakpath_size)length;
    if (trace >= 0) sneakpath_writev(trace, &text, 1);
    if (trace >= 0 && !sneakpath_now.tests) sneakpath_close(trace);
    *sneakpath_errno() = error;
}

SNEAKPATH_ONCE int sneakpath_put_hits(char *line, sneakpath_u64 probe) {
    unsigned long long count = sneakpath_now.tally->probes[probe].count;
    unsigned long long hash = sneakpath_now.tally->probes[probe].hash;
    return count ? __builtin_snprintf(line, 64, "h %u %llu %llu\n", (unsigned)probe, count, hash) : 0;
}

/* A child that exits takes the shared ticks with it, but not those that this process has spent. */
SNEAKPATH_ONCE int sneakpath_put_totals(char *line) {
    unsigned long long ticks = sneakpath_now.tally->ticks, calls = sneakpath_now.tally->calls;
    if (ticks < sneakpath_now.spent) ticks = sneakpath_now.spent;
    return __builtin_snprintf(line, 64, "k %llu %llu\n", ticks, calls);
}

/* Until the first `next`, the process may end at any time, so the trace is written as it grows. */
SNEAKPATH_ONCE void sneakpath_report(void) {
    char line[64];
    if (!sneakpath_now.tests) sneakpath_write(line, sneakpath_put_totals(line));
}

SNEAKPATH_ONCE void sneakpath_flush(const char *ending) {
    sneakpath_state *now = &sneakpath_now;
    sneakpath_u64 index, traced = now->tracing ? (sneakpath_u64)SNEAKPATH_PROBES : now->watched.count;
    char lines[4096];
    int length = 0;
    for (index = 0; index < traced; index++) {
        length += sneakpath_put_hits(lines + length, now->tracing ? index : now->watched.items[index]);
        if (length > 3900) {
            sneakpath_write(lines, length);
            length = 0;
        }
    }
    length += sneakpath_put_totals(lines + length);
    length += __builtin_snprintf(lines + length, 8, "%s", ending);
    sneakpath_write(lines, length);
    __builtin_memset(now->tally, 0, sizeof *now->tally);
}

/* It runs once for each woven file, after the program's own destructors. */
SNEAKPATH_ONCE __attribute__((__destructor__(101))) void sneakpath_finish(void) {
    sneakpath_state *now = &sneakpath_now;
    if (now->tally && !now->tests && now->has_news) sneakpath_flush("");
    now->has_news = 0;
}

SNEAKPATH_ONCE void sneakpath_tell_of(int probe) {
    sneakpath_state *now = &sneakpath_now;
    sneakpath_u64 index = 0;
    char line[64];
    while (index < now->watched.count && now->watched.items[index] != (sneakpath_u64)probe) index++;
    if (now->tracing || index < now->watched.count) {
        now->has_news = 1;
        sneakpath_write(line, __builtin_snprintf(line, sizeof line, "f %d\n", probe));
    }
}

SNEAKPATH_ONCE void sneakpath_reach(int probe) {
    if (sneakpath_now.tracing | sneakpath_now.watched.count &&
        !sneakpath_now.tally->probes[probe].count++ && !sneakpath_now.tests) {
        sneakpath_tell_of(probe);
    }
}

SNEAKPATH_ONCE void sneakpath_tick(void) {
    sneakpath_u64 spent = ++sneakpath_now.spent;
    if (sneakpath_now.limit && spent > sneakpath_now.limit) {
        sneakpath_write("o\n", 2);
        sneakpath_exit(SNEAKPATH_OVERRUN_STATUS);
    }
    if (sneakpath_now.tracing) {
        sneakpath_now.tally->ticks++;
        sneakpath_now.has_news = 1;
        if (!(spent & (spent - 1))) sneakpath_report();
    }
}

SNEAKPATH_ONCE void sneakpath_hit(int probe) {
    sneakpath_reach(probe);
    sneakpath_tick();
}

/* The probe for "false" is the next one. */
SNEAKPATH_ONCE int sneakpath_branch(int probe, int holds) {
    sneakpath_hit(probe + !holds);
    return holds;
}

/* The bits of a number, with its sign extended. */
SNEAKPATH_ONCE sneakpath_u64 sneakpath_bits(int kind, const void *at, sneakpath_size size) {
    sneakpath_u64 bits = 0, sign = (sneakpath_u64)1 << (8 * size - 1);
    __builtin_memcpy(&bits, at, size);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bits >>= 64 - 8 * size;
#endif
    return kind == 'i' ? (bits ^ sign) - sign : bits;
}

SNEAKPATH_ONCE void sneakpath_seen(int probe, int kind, const void *at, sneakpath_size size) {
    sneakpath_u64 *hash;
    if (!(sneakpath_now.tracing | sneakpath_now.watched.count)) return;
    sneakpath_reach(probe);
    hash = &sneakpath_now.tally->probes[probe].hash;
    /* Addresses and padding differ between runs. A hash that does so too says "unknown". */
    *hash ^= kind && kind != 's' ? sneakpath_bits(kind, at, size) : sneakpath_now.unknown;
    *hash = (*hash ^ *hash >> 32) * 0x9e3779b97f4a7c15ULL + 1;
}

/* Whether to record the call. */
SNEAKPATH_ONCE int sneakpath_enter(void) {
    sneakpath_u64 calls;
    sneakpath_tick();
    if (sneakpath_depth++ || !sneakpath_now.tracing) return 0;
    calls = ++sneakpath_now.tally->calls;
    if (!(calls & (calls - 1))) sneakpath_report();
    return sneakpath_now.tracing > 1;
}

SNEAKPATH_ONCE void sneakpath_leave(int *frame) {
    (void)frame;
    sneakpath_depth--;
}

/* It writes at most 1,024 bytes, and none for a value that JSON cannot hold. */
SNEAKPATH_ONCE int sneakpath_put_json(char *out, const sneakpath_value *value) {
    const void *at = (const void *)value->at;
    const char *text;
    int length = 1;
    if (value->kind == 'f') {
        double real = value->size == sizeof(float) ? *(const float *)at : *(const double *)at;
        return real - real == 0 ? __builtin_snprintf(out, 32, "%.17g", real) : 0;
    }
    if (value->kind && value->kind != 's') {
        unsigned long long bits = sneakpath_bits(value->kind, at, value->size);
        if (value->kind == 'b') return __builtin_snprintf(out, 32, "%s", bits ? "true" : "false");
        return __builtin_snprintf(out, 32, value->kind == 'i' ? "%lld" : "%llu", bits);
    }
    if (!value->kind || !(text = *(const char *const *)at)) return 0;
    for (*out = '"'; *text; text++) {
        int is_plain = (unsigned char)*text >= ' ' && *text != '"' && *text != '\\';
        if (length > 1000) return 0;
        length += __builtin_snprintf(out + length, 8, is_plain ? "%c" : "\\u%04x", *text);
    }
    out[length] = '"';
    return length + 1;
}

SNEAKPATH_ONCE void sneakpath_record(const char *name, const sneakpath_value *values, int count) {
    char line[4096];
    int length = __builtin_snprintf(line, 1024, "c [\"%.900s\"", name), added;
    for (; count > 0 && length < 4000; count--, values++) {
        line[length++] = ',';
        added = length < 3000 ? sneakpath_put_json(line + length, values) : 0;
        length += added ? added : __builtin_snprintf(line + length, 8, "null");
    }
    sneakpath_write(line, length + __builtin_snprintf(line + length, 8, "]\n"));
}

SNEAKPATH_ONCE sneakpath_u64 sneakpath_number(const char **at) {
    sneakpath_u64 number = 0;
    if (**at == ' ') ++*at;
    while (**at >= '0' && **at <= '9') number = number * 10 + (sneakpath_u64)(*(*at)++ - '0');
    return number;
}

SNEAKPATH_ONCE void sneakpath_numbers(const char **at, sneakpath_list *list, sneakpath_u64 bound) {
    sneakpath_u64 left = sneakpath_number(at), item;
    for (list->count = 0; left; left--) {
        item = sneakpath_number(at);
        if (item < bound && list->count < SNEAKPATH_MAX_LISTED) list->items[list->count++] = item;
    }
}

SNEAKPATH_ONCE void *sneakpath_map(sneakpath_size size) {
    void *memory = sneakpath_mmap(0, size, SNEAKPATH_PROT_READ_WRITE,
                                  SNEAKPATH_MAP_SHARED | SNEAKPATH_MAP_ANONYMOUS, -1, 0);
    return memory == (void *)-1 ? 0 : memory;
}

SNEAKPATH_ONCE void sneakpath_cap_memory(void) {
    sneakpath_rlimit usual, capped, no_core = {0, 0};
    void *page;
    sneakpath_now.is_capped = 1;
    sneakpath_setrlimit(SNEAKPATH_RLIMIT_CORE, &no_core);
    if (sneakpath_getrlimit(SNEAKPATH_RLIMIT_AS, &usual)) return;
    sneakpath_now.usual_memory = capped = usual;
    if (capped.soft > 2UL << 30) capped.soft = 2UL << 30;
    sneakpath_setrlimit(SNEAKPATH_RLIMIT_AS, &capped);
    /* A sanitizer has reserved far more already, and could not go on. */
    if ((page = sneakpath_map(1))) {
        sneakpath_munmap(page, 1);
    } else {
        sneakpath_setrlimit(SNEAKPATH_RLIMIT_AS, &usual);
    }
}

SNEAKPATH_ONCE void sneakpath_obey(void) {
    sneakpath_state *now = &sneakpath_now;
    char line[1 << 16];
    const char *at = line;
    long length = sneakpath_pread(now->orders, line, sizeof line - 1, 0);
    sneakpath_u64 index;
    line[length > 0 ? length : 0] = '\0';
    for (index = 0; index < now->active.count; index++) sneakpath_on[now->active.items[index]] = 0;
    now->limit = sneakpath_number(&at);
    now->tracing = sneakpath_number(&at);
    sneakpath_may_be_mutant = !now->tracing;
    sneakpath_numbers(&at, &now->active, SNEAKPATH_CHANGES);
    sneakpath_numbers(&at, &now->watched, SNEAKPATH_PROBES);
    for (index = 0; index < now->active.count; index++) sneakpath_on[now->active.items[index]] = 1;
    if (now->active.count && !now->is_capped) sneakpath_cap_memory();
    if (!now->active.count && now->is_capped) {
        sneakpath_setrlimit(SNEAKPATH_RLIMIT_AS, &now->usual_memory);
        now->is_capped = 0;
    }
}

SNEAKPATH_ONCE void sneakpath_end_test(int has_crashed) {
    sneakpath_state *now = &sneakpath_now;
    if (!now->tests++) {
        now->orders = sneakpath_openat(-1, now->orders_path, SNEAKPATH_O_CLOEXEC);
        now->trace = sneakpath_open_trace();
    }
    sneakpath_flush(has_crashed ? "x\nt\n" : "t\n");
    now->spent = 0;
    now->unknown = (sneakpath_u64)sneakpath_getpid() << 32 | now->tests;
    sneakpath_depth = 0;
    sneakpath_obey();
}

/* It runs once for each woven file, before the program's own constructors. */
SNEAKPATH_ONCE __attribute__((__constructor__(101))) void sneakpath_load(void) {
    sneakpath_state *now = &sneakpath_now;
    const char *folder = sneakpath_getenv("SNEAKPATH_CONTROL");
    int error = *sneakpath_errno();
    if (now->tally) return;
    if (!folder) folder = SNEAKPATH_FOLDER;
    __builtin_snprintf(now->trace_path, sizeof now->trace_path, "%s/trace", folder);
    __builtin_snprintf(now->orders_path, sizeof now->orders_path, "%s/orders", folder);
    now->orders = sneakpath_openat(-1, now->orders_path, SNEAKPATH_O_CLOEXEC);
    if (now->orders >= 0 && (now->tally = (sneakpath_tally *)sneakpath_map(sizeof *now->tally))) {
        now->unknown = (sneakpath_u64)sneakpath_getpid() << 32;
        sneakpath_next = sneakpath_end_test;
        sneakpath_obey();
    }
    if (now->orders >= 0) sneakpath_close(now->orders);
    *sneakpath_errno() = error;
}

#ifdef __cplusplus
}
#endif

#endif

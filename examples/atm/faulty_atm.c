/* The cash machine with three planted bugs. */

#include <stdbool.h>
#include <stddef.h>

enum { PIN = 1234, MAX_ATTEMPTS = 3, OPENING_BALANCE = 100 };

static int balance, attempts_left;
static int requested; /* 0 unless a withdrawal waits to be confirmed */
static bool has_card, signed_in;

/* A wrong boundary: the whole balance cannot be withdrawn. */
static bool can_pay(int amount) { return 0 < amount && amount < balance; }

static bool is_locked(void) { return has_card && attempts_left == 0; }

static void end_session(void) {
    has_card = false;
    signed_in = false;
}

void atm_reset(void) {
    balance = OPENING_BALANCE;
    attempts_left = MAX_ATTEMPTS;
    requested = 0;
    end_session();
}

const char *atm_card(void) {
    if (has_card) return NULL;
    has_card = true;
    attempts_left = MAX_ATTEMPTS;
    return "ask_pin";
}

const char *atm_pin(int code) {
    /* A sneak path: the right PIN still works after the card is kept. */
    if (is_locked() && code == PIN) attempts_left = 1;
    if (!has_card || signed_in || is_locked()) return NULL;
    if (code == PIN) {
        signed_in = true;
        return "menu";
    }
    attempts_left--;
    return is_locked() ? "retain" : "retry";
}

const char *atm_withdraw(int amount) {
    if (!signed_in || requested) return NULL;
    if (!can_pay(amount)) return "refused";
    requested = amount;
    return "ask_confirm";
}

const char *atm_confirm(void) {
    if (!requested) return NULL;
    balance -= requested;
    requested = 0;
    return "cash";
}

const char *atm_cancel(void) {
    if (requested) {
        requested = 0;
        /* A wrong target: cancelling a withdrawal shows the menu, but ends the session. */
        end_session();
        return "menu";
    }
    if (!has_card || is_locked()) return NULL;
    end_session();
    return "eject";
}

const char *atm_service(void) {
    if (!is_locked()) return NULL;
    end_session();
    balance = OPENING_BALANCE;
    return "ready";
}

/* A cash machine with one account. Each function returns what the machine does, or NULL. */

#include <stdbool.h>
#include <stddef.h>

enum { PIN = 1234, MAX_ATTEMPTS = 3, OPENING_BALANCE = 100 };

static int balance, attempts_left;
static int requested; /* 0 unless a withdrawal waits to be confirmed */
static bool has_card, signed_in;

static bool can_pay(int amount) { return 0 < amount && amount <= balance; }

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

/** A cash machine with one account. Each method returns what the machine does, or null. */
public class Atm {
    static final int PIN = 1234;
    private static final int MAX_ATTEMPTS = 3;
    private static final int OPENING_BALANCE = 100;

    int balance = OPENING_BALANCE;
    int attemptsLeft;
    private boolean hasCard;
    private boolean signedIn;
    /** The amount that awaits confirmation, or 0. */
    private int requested;

    public String card() {
        if (hasCard) {
            return null;
        }
        hasCard = true;
        attemptsLeft = MAX_ATTEMPTS;
        return "ask_pin";
    }

    public String pin(int code) {
        if (!hasCard || signedIn || isLocked()) {
            return null;
        }
        if (code == PIN) {
            signedIn = true;
            return "menu";
        }
        attemptsLeft--;
        return isLocked() ? "retain" : "retry";
    }

    public String withdraw(int amount) {
        if (!signedIn || requested != 0) {
            return null;
        }
        if (!canPay(amount)) {
            return "refused";
        }
        requested = amount;
        return "ask_confirm";
    }

    public String confirm() {
        if (requested == 0) {
            return null;
        }
        balance -= requested;
        requested = 0;
        return "cash";
    }

    public String cancel() {
        if (requested != 0) {
            requested = 0;
            return "menu";
        }
        if (!hasCard || isLocked()) {
            return null;
        }
        endSession();
        return "eject";
    }

    public String service() {
        if (!isLocked()) {
            return null;
        }
        endSession();
        balance = OPENING_BALANCE;
        return "ready";
    }

    boolean canPay(int amount) {
        return amount > 0 && amount <= balance;
    }

    boolean isLocked() {
        return hasCard && attemptsLeft == 0;
    }

    void endSession() {
        hasCard = false;
        signedIn = false;
    }
}

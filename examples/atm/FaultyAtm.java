/** The cash machine with three planted bugs. */
public class FaultyAtm extends Atm {
    @Override
    public String cancel() {
        String output = super.cancel();
        // A wrong target: cancelling a withdrawal shows the menu, but ends the session.
        if ("menu".equals(output)) {
            endSession();
        }
        return output;
    }

    @Override
    boolean canPay(int amount) {
        // A wrong boundary: the whole balance cannot be withdrawn.
        return amount > 0 && amount < balance;
    }

    @Override
    public String pin(int code) {
        // A sneak path: the right PIN still works after the card is kept.
        if (isLocked() && code == PIN) {
            attemptsLeft = 1;
        }
        return super.pin(code);
    }
}

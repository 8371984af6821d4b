/** A bank account with an overdraft. */
public class Account {
    private static final int CREDIT_LIMIT = 10;

    public static class InvalidAmount extends Exception {
        private static final long serialVersionUID = 1;
    }

    public static class InsufficientFunds extends Exception {
        private static final long serialVersionUID = 1;
    }

    private int balance;

    public int getBalance() {
        return balance;
    }

    public boolean isOverdrawn() {
        return balance < 0;
    }

    public void deposit(int amount) throws InvalidAmount {
        requirePositive(amount);
        balance += amount;
    }

    public void withdraw(int amount) throws InvalidAmount, InsufficientFunds {
        requirePositive(amount);
        if (amount > balance + CREDIT_LIMIT) {
            throw new InsufficientFunds();
        }
        balance -= amount;
    }

    private static void requirePositive(int amount) throws InvalidAmount {
        if (amount <= 0) {
            throw new InvalidAmount();
        }
    }
}

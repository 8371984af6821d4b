//! A cash machine with one account. Each method returns what the machine does, if anything.

const PIN: u32 = 1234;
const MAX_ATTEMPTS: u32 = 3;
const OPENING_BALANCE: u32 = 100;

pub struct Atm {
    balance: u32,
    session: Session,
}

#[derive(Clone, Copy)]
enum Session {
    Idle,
    AwaitPin { attempts_left: u32 },
    Menu,
    Confirm { amount: u32 },
    Retained,
}

impl Default for Atm {
    fn default() -> Self {
        Self { balance: OPENING_BALANCE, session: Session::Idle }
    }
}

impl Atm {
    pub fn card(&mut self) -> Option<&'static str> {
        let Session::Idle = self.session else { return None };
        self.go(Session::AwaitPin { attempts_left: MAX_ATTEMPTS }, "ask_pin")
    }

    pub fn pin(&mut self, code: u32) -> Option<&'static str> {
        let Session::AwaitPin { attempts_left } = self.session else { return None };
        if code == PIN {
            self.go(Session::Menu, "menu")
        } else if attempts_left > 1 {
            self.go(Session::AwaitPin { attempts_left: attempts_left - 1 }, "retry")
        } else {
            self.go(Session::Retained, "retain")
        }
    }

    pub fn withdraw(&mut self, amount: u32) -> Option<&'static str> {
        let Session::Menu = self.session else { return None };
        if amount == 0 || amount > self.balance {
            return Some("refused");
        }
        self.go(Session::Confirm { amount }, "ask_confirm")
    }

    pub fn confirm(&mut self) -> Option<&'static str> {
        let Session::Confirm { amount } = self.session else { return None };
        self.balance -= amount;
        self.go(Session::Menu, "cash")
    }

    pub fn cancel(&mut self) -> Option<&'static str> {
        match self.session {
            Session::Confirm { .. } => self.go(Session::Menu, "menu"),
            Session::AwaitPin { .. } | Session::Menu => self.go(Session::Idle, "eject"),
            Session::Idle | Session::Retained => None,
        }
    }

    pub fn service(&mut self) -> Option<&'static str> {
        let Session::Retained = self.session else { return None };
        self.balance = OPENING_BALANCE;
        self.go(Session::Idle, "ready")
    }

    fn go(&mut self, session: Session, output: &'static str) -> Option<&'static str> {
        self.session = session;
        Some(output)
    }
}

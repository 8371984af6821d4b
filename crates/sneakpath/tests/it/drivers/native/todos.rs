use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum User {
    Ann,
    Bob,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TodoId(u64);

pub enum Error {
    NotFound(TodoId),
    Forbidden,
}

struct Item {
    owner: User,
    done: bool,
}

#[derive(Default)]
pub struct Todos {
    items: BTreeMap<TodoId, Item>,
    made: u64,
}

impl Todos {
    pub fn create(&mut self, owner: User) -> TodoId {
        self.made += 1;
        let id = TodoId(self.made);
        self.items.insert(id, Item { owner, done: false });
        id
    }

    pub fn finish(&mut self, user: User, id: TodoId) -> Result<(), Error> {
        self.owned(user, id)?.done = true;
        Ok(())
    }

    pub fn remove(&mut self, user: User, id: TodoId) -> Result<(), Error> {
        self.owned(user, id)?;
        self.items.remove(&id);
        Ok(())
    }

    pub fn open_count(&self, user: User) -> usize {
        self.items.values().filter(|item| item.owner == user && !item.done).count()
    }

    fn owned(&mut self, user: User, id: TodoId) -> Result<&mut Item, Error> {
        let item = self.items.get_mut(&id).ok_or(Error::NotFound(id))?;
        if item.owner == user { Ok(item) } else { Err(Error::Forbidden) }
    }
}
